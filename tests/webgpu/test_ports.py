"""Shaders compute and draw on wgpu after --target=webgpu what they did on Vulkan before."""

import os
import struct
import unittest

from host import EXAMPLE, SHADERS, port_job, reflect
from jobs import compute_job, scene_with_array
from pipelines import compile_stages, run_pipeline
from runners import Runner
from scene import largest_difference
from toolchain import BUILD, VULKAN_RUNNER, compile_file

RECIPES = (["--target=webgpu"], ["-O", "--target=webgpu"])
TOGETHER = SHADERS.parent / "together"
ROW_BYTES = 32 * 16
# Mirrored triangles interpolate with other rounding, and the filter has 8 bits of precision.
TOLERANCE = 0.02


def upside_down(picture):
    rows = range(0, len(picture), ROW_BYTES)
    return b"".join(picture[at:at + ROW_BYTES] for at in reversed(rows))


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
        for vertex in (EXAMPLE / "sprite.vert", *sorted(SHADERS.glob("*.vert"))):
            self.check_drawing(vertex, RECIPES)

    def test_stages_that_link_only_when_ported_together(self):
        scene = scene_with_array()
        modules = compile_stages({path.suffix[1:]: path.read_text()
                                  for path in TOGETHER.glob("*.[vf]*")})
        expected = self.vulkan.draw(modules["vert"], modules["frag"], scene)
        self.assertGreater(len(set(struct.iter_unpack("<4f", expected))), 300)
        for flags in RECIPES:
            with self.subTest(flags=flags):
                outcome = run_pipeline(modules, flags)
                stages = [outcome.reflection | {"entry_points": [entry]}
                          for entry in outcome.reflection["entry_points"]]
                actual = self.wgpu.draw(outcome.modules["vert"], outcome.modules["frag"],
                                        port_job(scene, stages))
                self.assertLess(largest_difference(expected, upside_down(actual)), TOLERANCE)

    def test_the_user_chooses_slots(self):
        self.check_drawing(EXAMPLE / "sprite.vert", [[
            "--move-push-constants=1:0", "--split-samplers=10", "--remap-bindings=0:11=2:5",
            "--target=webgpu"]])
