"""Ports each shader in cross/ to SPIRV-Cross's languages, with and without -O.

A line at a shader's head, `// TARGET warns: ...`, gives part of a warning. Without one for a
target, the port must be silent and its consumer must take it. A compute shader without any is also
run on Mesa's OpenGL and OpenGL ES, and must leave the words that lavapipe leaves.
"""

import re
import struct
import subprocess
import tempfile
import unittest
from itertools import product
from pathlib import Path
from random import Random

from consumers import BUILD, CONSUMERS, CROSS_FLAGS, run
from opengl import GL_RUNNER, VERSIONS, Comparison, port

from cases import Case, make_case
from generator.program import Program
from runners import Job, Kind, Resource
from toolchain import compile_file

SHADERS = sorted((Path(__file__).parent / "cross").iterdir())
LEVELS = [], ["-O"]
WORDS = Job((Resource(Kind.STORAGE, struct.pack("<16I", *Random(1).sample(range(1 << 31), 16))),))
# Of the generator's assembly, each with a form of control flow that SPIRV-Cross gets wrong.
SEEDS = 63, 147, 172, 187
needs_opengl = unittest.skipUnless(GL_RUNNER.exists(), "EGL is not installed")


def warnings_of(shader, target=r"\w+"):
    return re.findall(rf"^// {target} warns: (.*)", shader.read_text(), re.M)


class Cross(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.modules = {shader: compile_file(shader) for shader in SHADERS}
        cls.ports = {}
        for shader, target, flags in product(SHADERS, CROSS_FLAGS, LEVELS):
            output = Path(scratch.name, f"{shader.name}.{target}{''.join(flags)}.spv")
            done = subprocess.run([BUILD / "spirv-hone", *flags, f"--target={target}", "-", "-o",
                                   output], input=cls.modules[shader], capture_output=True)
            cls.ports[shader, target, bool(flags)] = output, done.returncode, done.stderr.decode()

    def text(self, name, target):
        output = self.ports[SHADERS[0].with_name(name), target, True][0]
        return run(["spirv-cross", *CROSS_FLAGS[target], output]).stdout

    def test_only_gaps_are_warned_of(self):
        for (shader, target, _), (output, status, said) in self.ports.items():
            with self.subTest(output.name):
                expected = warnings_of(shader, target)
                self.assertEqual((status, bool(said)), (0, bool(expected)), said)
                for part in expected:
                    self.assertIn(part, said)

    def test_each_consumer_takes_what_is_not_warned_of(self):
        for target in CROSS_FLAGS:
            silent = [output for (_, wanted, _), (output, _, said) in self.ports.items()
                      if wanted == target and not said]
            verdicts = zip(silent, CONSUMERS[target][1](silent))
            self.assertEqual({path.name: verdict for path, verdict in verdicts if verdict}, {})

    def test_hlsl_has_the_forms_that_fxc_needs(self):
        returns = self.text("returns-in-loops.comp", "hlsl")
        self.assertIn("switch (", returns)
        self.assertNotRegex(returns, r"switch \(0u?\)|while ?\(false\)")
        for name in "bounded-search.frag", "counter-indexes-table.comp":
            self.assertRegex(self.text(name, "hlsl"), r"(for \([^;]*; |while \()\w+ < ")

    def comparison(self):
        comparison = Comparison()
        self.addCleanup(comparison.close)
        return comparison

    def assert_same_on_opengl(self, comparison, name, case):
        for target, flags in product(VERSIONS, LEVELS):
            with self.subTest(name, target=target, flags=flags):
                ported = port(case, target, flags)
                self.assertIsNotNone(ported)
                self.assertIsNone(comparison.fault(case, ported, target))

    def case_of(self, shader):
        return Case(0, Program(shader.read_text(), WORDS), "vulkan1.1", (), self.modules[shader])

    @needs_opengl
    def test_opengl_computes_the_same(self):
        comparison = self.comparison()
        for shader in SHADERS:
            if shader.suffix == ".comp" and not warnings_of(shader):
                self.assert_same_on_opengl(comparison, shader.name, self.case_of(shader))
        for seed in SEEDS:
            self.assert_same_on_opengl(comparison, seed, make_case(seed, mode="assembly"))

    @needs_opengl
    def test_the_harness_sees_a_refusal_and_a_wrong_word(self):
        comparison = self.comparison()
        self.assertIn("samplerCubeArray",
                      comparison.opengl.refusal(self.text("sprites.frag", "essl"), "frag"))
        one, other = (SHADERS[0].with_name(name)
                      for name in ("indexed-stores.comp", "load-before-loop.comp"))
        self.assertIn("word 0", comparison.fault(self.case_of(one), self.modules[other], "glsl"))
