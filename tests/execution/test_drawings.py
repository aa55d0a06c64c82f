"""Vertex and fragment shaders draw the same pixels on lavapipe after the passes as before."""

import struct
import unittest
from random import Random

from runners import Runner
from scene import DRAWINGS, largest_difference, make_scene
from toolchain import VULKAN_RUNNER, compile_file, optimize, pass_flags

# The driver fuses and regroups floats as it likes, and differently for different code.
TOLERANCE = 1e-4


class Drawings(unittest.TestCase):
    def test_passes_keep_pixels(self):
        runner, scene, lowering = Runner(VULKAN_RUNNER), make_scene(), pass_flags("KEEPS_BEHAVIOUR")
        self.addCleanup(runner.close)
        for vertex in sorted(DRAWINGS.glob("*.vert")):
            modules = [compile_file(path) for path in (vertex, vertex.with_suffix(".frag"))]
            expected = runner.draw(*modules, scene)
            self.assertGreater(len(set(struct.iter_unpack("<4f", expected))), 300, vertex.stem)
            mixed = Random(vertex.stem).sample(lowering + ["-O"], len(lowering) + 1)
            for flags in (["-O"], ["-Os"], lowering, mixed):
                with self.subTest(vertex.stem, flags=flags):
                    changed = [optimize(module, ["--validate-after-all", *flags])
                               for module in modules]
                    actual = runner.draw(*changed, scene)
                    self.assertLess(largest_difference(expected, actual), TOLERANCE)
