"""Shaders compute and draw on wgpu after --target=webgpu what they did on Vulkan before."""

import os
import struct
import unittest
from pathlib import Path
from random import Random

from host import port_job, reflect
from runners import Job, Kind, Resource, Runner
from scene import largest_difference, make_scene
from toolchain import BUILD, VULKAN_RUNNER, compile_file

SHADERS = Path(__file__).parent / "shaders"
RECIPES = (["--target=webgpu"], ["-O", "--target=webgpu"])
ROW_BYTES = 32 * 16
# Mirrored triangles interpolate with other rounding, and the filter has 8 bits of precision.
TOLERANCE = 0.02


def upside_down(picture):
    rows = range(0, len(picture), ROW_BYTES)
    return b"".join(picture[at:at + ROW_BYTES] for at in reversed(rows))


def whole_floats(seed, count):
    """Small whole numbers, so that no order of float operations rounds."""
    random = Random(seed)
    return struct.pack(f"<{count}f", *(random.randrange(1, 9) for _ in range(count)))


def compute_job():
    """Results go to binding 0. Binding 3 is an array of buffers, and 4 one of textures."""
    return Job((
        Resource(Kind.STORAGE, bytes(1024), binding=0),
        Resource(Kind.UNIFORM, whole_floats(1, 128), binding=1),
        Resource(Kind.STORAGE, whole_floats(2, 128), binding=2),
        *(Resource(Kind.UNIFORM, whole_floats(3 + i, 16), binding=3) for i in range(3)),
        *(Resource(Kind.TEXTURE, Random(i).randbytes(256), binding=4) for i in range(3)),
        Resource(Kind.PUSH_CONSTANTS, whole_floats(9, 32)),
        Resource(Kind.SPECIALIZATION, struct.pack("<i", 5), binding=7)))


def scene_with_array():
    textures = (Resource(Kind.TEXTURE, Random(i).randbytes(256), binding=4) for i in range(3))
    return Job((*make_scene().resources, *textures))


@unittest.skipUnless(os.environ.get("HAS_WGPU"), "wgpu-native is not installed")
class Ports(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.vulkan, cls.wgpu = Runner(VULKAN_RUNNER), Runner(BUILD / "execution" / "run-on-wgpu")
        cls.addClassCleanup(cls.vulkan.close)
        cls.addClassCleanup(cls.wgpu.close)

    def test_compute_shaders_write_the_same_bytes(self):
        job = compute_job()
        for path in sorted(SHADERS.glob("*.comp")):
            module = compile_file(path)
            expected = self.vulkan.compute(module, job)
            self.assertGreater(len(set(struct.iter_unpack("<f", expected[0]))), 8, path.name)
            for flags in RECIPES:
                with self.subTest(path.name, flags=flags):
                    ported, reflection = reflect(module, flags)
                    actual = self.wgpu.compute(ported, port_job(job, [reflection]))
                    self.assertIn(0, actual)
                    self.assertEqual(actual, {binding: expected[binding] for binding in actual})

    def check_drawing(self, vertex, recipes):
        scene = scene_with_array()
        modules = [compile_file(path) for path in (vertex, vertex.with_suffix(".frag"))]
        expected = self.vulkan.draw(*modules, scene)
        self.assertGreater(len(set(struct.iter_unpack("<4f", expected))), 300, vertex.stem)
        for flags in recipes:
            with self.subTest(vertex.stem, flags=flags):
                ported, reflections = zip(*(reflect(module, flags) for module in modules))
                actual = self.wgpu.draw(*ported, port_job(scene, reflections))
                self.assertLess(largest_difference(expected, upside_down(actual)), TOLERANCE)

    def test_drawings_keep_their_pixels(self):
        for vertex in sorted(SHADERS.glob("*.vert")):
            self.check_drawing(vertex, RECIPES)

    def test_the_user_chooses_slots(self):
        self.check_drawing(SHADERS / "sprite.vert", [[
            "--move-push-constants=1:0", "--split-samplers=10", "--remap-bindings=0:11=2:5",
            "--target=webgpu"]])
