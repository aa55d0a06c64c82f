"""The interpreter shares its arithmetic with the constant folder, so lavapipe judges both."""

import struct
import unittest
from pathlib import Path

from runners import Job, Kind, Resource, Runner
from toolchain import (INTERPRETER_RUNNER, VULKAN_RUNNER, compile_file, disassemble, optimize)

RESULTS = 1024
JOB = Job((Resource(Kind.STORAGE, bytes(4 * RESULTS)),))


class Folding(unittest.TestCase):
    def results(self, program, module):
        runner = Runner(program)
        self.addCleanup(runner.close)
        return struct.unpack(f"<{RESULTS}f", runner.compute(module, JOB)[0])

    def test_constants_are_what_lavapipe_computes(self):
        original = compile_file(Path(__file__).with_name("folding.comp"))
        folded = optimize(original, ["--inline=exhaustive", "-O"])
        self.assertNotRegex(disassemble(folded), "OpExtInst .* (Sin|Cross|Pack)|OpDot|OpMatrix")
        expected = self.results(VULKAN_RUNNER, original)
        for module in (original, folded):
            for index, value in enumerate(self.results(INTERPRETER_RUNNER, module)):
                # Vulkan allows the inverse trigonometric functions this much.
                self.assertAlmostEqual(value, expected[index], msg=f"result {index}",
                                       delta=5e-4 * min(max(1, abs(value)), 1000))
