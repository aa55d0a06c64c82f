"""Each shader in hazards/ aims at one kind of optimizer fault. Its head comment gives the answer:

    expect: dst[0..n] = ...   the words that one workgroup leaves in binding 1, which starts as
                              zeros, when binding 0 holds 0, 1, 2 and so on
    keep: REGEX               with `count: N`, at least N lines of the disassembly match
"""

import re
import struct
import unittest
from pathlib import Path

from runners import Job, Kind, Resource, Runner
from toolchain import (INTERPRETER_RUNNER, VULKAN_RUNNER, compile_file, disassemble, optimize,
                       validate)

NOTE = re.compile(r"^(?://|;) (expect|keep|count): (.*)$", re.M)
WORDS = 64
JOB = Job((Resource(Kind.STORAGE, struct.pack(f"<{WORDS}I", *range(WORDS)), binding=0),
           Resource(Kind.STORAGE, bytes(4 * WORDS), binding=1)))
# Mesa 22 ignores SignedZeroInfNanPreserve, so there the interpreter alone judges this one.
BEYOND_OLD_LAVAPIPE = "float-controls-nan-signed-zero.spvasm"


def run(runner, module):
    return list(struct.unpack(f"<{WORDS}I", runner.compute(module, JOB)[1]))


class Hazards(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.interpreter, cls.lavapipe = Runner(INTERPRETER_RUNNER), Runner(VULKAN_RUNNER)
        cls.addClassCleanup(cls.interpreter.close)
        cls.addClassCleanup(cls.lavapipe.close)

    def check_result(self, path, listed, original, module):
        expected = [int(word) for word in listed.split()]
        expected += [0] * (WORDS - len(expected))
        self.assertEqual(run(self.interpreter, module), expected, "in the interpreter")
        if path.name != BEYOND_OLD_LAVAPIPE or run(self.lavapipe, original) == expected:
            self.assertEqual(run(self.lavapipe, module), expected, "on lavapipe")

    def check_kept(self, pattern, count, module):
        lines = [line for line in disassemble(module).splitlines() if re.search(pattern, line)]
        self.assertGreaterEqual(len(lines), count, pattern)

    def test_hazards(self):
        for path in sorted((Path(__file__).parent / "hazards").iterdir()):
            notes = dict(NOTE.findall(path.read_text()))
            original = compile_file(path)
            for flags in ([], ["-O"], ["-Os"]):
                with self.subTest(path.name, flags=flags):
                    module = optimize(original, ["--validate-after-all", *flags])
                    validate(module, "vulkan1.1")
                    if "expect" in notes:
                        self.check_result(path, notes["expect"].split("=")[1], original, module)
                    else:
                        self.check_kept(notes["keep"], int(notes["count"]), module)
