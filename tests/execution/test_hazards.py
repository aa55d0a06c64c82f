"""Each shader in hazards/ aims at one kind of optimizer fault. Its output must be valid, and its
head comment says what else:

    env: NAME                 the environment; the default is vulkan1.1
    flags: FLAGS              one run; may repeat; the default is no pass, -O and -Os
    tool: glslang-hone        that program gets the source and the flags
    recent: WHY               only a recent toolchain can show it
    validate: FLAG            for spirv-val
    refusal: REGEX            the run fails with such an error, and does not blame itself
    expect: dst[0..n] = ...   the words that one workgroup leaves in binding 1, which starts as
                              zeros, when binding 0 holds 0, 1, 2 and so on
    keep: REGEX               a line of the disassembly matches; N do, if `count: N` follows
    in-loop: OPCODE           each such instruction is within a loop
    reflect: REGEX            --reflect's JSON matches, without its white space
    consumer: NAME...         SPIRV-Cross writes the module in these languages
"""

import re
import struct
import tempfile
import unittest
from pathlib import Path

from runners import Job, Kind, Resource, RunFailed, Runner
from toolchain import (BUILD, INTERPRETER_RUNNER, VULKAN_RUNNER, ToolFailed, compile_file,
                       disassemble, is_toolchain_recent, optimize, run_tool, validate)

WORDS = 64
JOB = Job((Resource(Kind.STORAGE, struct.pack(f"<{WORDS}I", *range(WORDS)), binding=0),
           Resource(Kind.STORAGE, bytes(4 * WORDS), binding=1)))
# Mesa 22 lacks or ignores what these need, so there the interpreter alone judges them.
BEYOND_OLD_LAVAPIPE = ("float-controls", "untyped", "elected", "negated-comparison", "stepped")
LANGUAGES = {"glsl": "-V", "essl": "--version 310 --es -V", "hlsl": "--hlsl --shader-model 51",
             "msl": "--msl --msl-version 20300"}


class Hazard:
    def __init__(self, path):
        self.path, self.text = path, path.read_text()
        self.environment = (self.notes("env") or ["vulkan1.1"])[0]

    def notes(self, key):
        return re.findall(rf"^(?://|;) {key}: (.*)$", self.text, re.M)

    def validate(self, module):
        validate(module, self.environment, *self.notes("validate"))

    def output(self, original, flags):
        if not self.notes("tool"):
            return optimize(original, ["--validate-after-all", *flags])
        with tempfile.TemporaryDirectory() as folder:
            run_tool([BUILD / "glslang-hone", "-V", "--target-env", self.environment, *flags,
                      self.path, "-o", "out.spv"], folder=folder)
            return Path(folder, "out.spv").read_bytes()


def run(runner, module):
    try:
        return list(struct.unpack(f"<{WORDS}I", runner.compute(module, JOB)[1]))
    except RunFailed as error:
        return str(error)


def blocks_in_loops(listing):
    blocks = dict(re.findall(r"(%\w+) = OpLabel\n(.*?\n)(?= *(?:%\w+ = OpLabel|OpFunctionEnd))",
                             listing, re.S))
    inside = set()
    for header, text in blocks.items():
        for merge in re.findall(r"OpLoopMerge (%\w+)", text):
            seen, pending = {merge}, [header]
            while pending:
                if (label := pending.pop()) not in seen:
                    seen.add(label)
                    pending += [w for w in blocks[label].splitlines()[-1].split() if w in blocks]
            inside |= seen - {merge}
    return "".join(blocks[label] for label in inside)


class Hazards(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.interpreter, cls.lavapipe = Runner(INTERPRETER_RUNNER), Runner(VULKAN_RUNNER)
        cls.addClassCleanup(cls.interpreter.close)
        cls.addClassCleanup(cls.lavapipe.close)

    def check_result(self, hazard, listed, original, module):
        expected = [int(word) for word in listed.split()]
        expected += [0] * (WORDS - len(expected))
        self.assertEqual(run(self.interpreter, module), expected, "in the interpreter")
        if (not hazard.path.name.startswith(BEYOND_OLD_LAVAPIPE)
                or run(self.lavapipe, original) == expected):
            self.assertEqual(run(self.lavapipe, module), expected, "on lavapipe")

    def check_listing(self, hazard, listing):
        lines = [line.strip() for line in listing.splitlines()]
        for pattern, count in re.findall(r" keep: (.*)(?:\n.* count: (\d+))?", hazard.text):
            found = [line for line in lines if re.search(pattern, line)]
            self.assertGreaterEqual(len(found), int(count or 1), pattern)
        for opcode in hazard.notes("in-loop"):
            self.assertIn(opcode, listing)
            self.assertEqual(blocks_in_loops(listing).count(opcode), listing.count(opcode))

    def check_run(self, hazard, original, flags):
        for pattern in hazard.notes("refusal"):
            with self.assertRaisesRegex(ToolFailed, f"(?s)status 1.*{pattern}") as refusal:
                hazard.output(original, flags)
            return self.assertNotIn("a fault in", str(refusal.exception))
        module = hazard.output(original, flags)
        hazard.validate(module)
        self.check_listing(hazard, disassemble(module))
        for listed in hazard.notes("expect"):
            self.check_result(hazard, listed.split("=")[1], original, module)
        for pattern in hazard.notes("reflect"):
            text = run_tool([BUILD / "spirv-hone", *flags, "--reflect=-", "-", "-o", "/dev/null"],
                            original)
            self.assertRegex("".join(text.decode().split()), pattern)
        for language in " ".join(hazard.notes("consumer")).split():
            run_tool(["spirv-cross", "-", *LANGUAGES[language].split()], module)

    def original(self, hazard):
        if hazard.notes("tool") and not (BUILD / "glslang-hone").exists():
            self.skipTest("built without glslang")
        if hazard.notes("recent") and not is_toolchain_recent():
            self.skipTest(hazard.notes("recent")[0])
        try:
            module = compile_file(hazard.path, environment=hazard.environment)
            hazard.validate(module)
        except ToolFailed:
            if is_toolchain_recent():
                raise
            self.skipTest("this toolchain is too old for it")
        return module

    def test_hazards(self):
        for hazard in map(Hazard, sorted((Path(__file__).parent / "hazards").iterdir())):
            with self.subTest(hazard.path.name):
                original = self.original(hazard)
                for flags in hazard.notes("flags") or ("", "-O", "-Os"):
                    with self.subTest(hazard.path.name, flags=flags):
                        self.check_run(hazard, original, flags.split())
