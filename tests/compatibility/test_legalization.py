"""Legalizes what glslang makes of hlsl/, and the patterns of DXC written out in dxc/.

A shader's head comment says what must come of it:

    stage: comp        its stage, if that is not frag
    reads: a b[1] c    the descriptors that the result loads or points into
    has: REGEX         a line of the result's disassembly; `lacks` is the opposite
    error: TEXT        part of the error, if it cannot be legalized
"""

import re
import tempfile
import unittest
from pathlib import Path

from toolchain import ToolFailed, compile_file, disassemble, optimize, run_tool, validate

HERE = Path(__file__).parent
NOTE = re.compile(r"^(?://|;) (stage|reads|has|lacks|error): (.*)$", re.M)
FLAGS = ["--legalize-hlsl", "--target-env=vulkan1.1"]


def compile_hlsl(path, stage, flags):
    with tempfile.TemporaryDirectory() as folder:
        run_tool(["glslangValidator", "--quiet", "-V", "-D", "-Od", "--target-env", "vulkan1.1",
                  "-e", "main", "-S", stage, "--auto-map-bindings", *flags, path, "-o", "out.spv"],
                 folder=folder)
        return Path(folder, "out.spv").read_bytes()


def glslang_version():
    return int(re.search(rb"Version: \d+:(\d+)", run_tool(["glslangValidator", "--version"]))[1])


def descriptors_read(text):
    descriptors = set(re.findall(r"OpDecorate %(\w+) Binding", text))
    arrays = set(re.findall(r"%(\w+) = OpVariable %_ptr_\w+?__(?:runtime)?arr", text))
    found = set()
    uses = r"Op(?:Load|AccessChain|ImageTexelPointer) %\w+ %(\w+)(?: %(\w+))?"
    for name, index in re.findall(uses, text):
        constant = re.fullmatch(r"u?int_(\d+)", index)
        element = f"[{constant[1] if constant else '?'}]" if name in arrays else ""
        if name in descriptors:
            found.add(name + element)
    return found


class Legalization(unittest.TestCase):
    def check(self, notes, module):
        if "error" in dict(notes):
            with self.assertRaises(ToolFailed) as failure:
                optimize(module, FLAGS)
            self.assertIn(dict(notes)["error"], str(failure.exception))
            return
        legal = optimize(module, [*FLAGS, "--verify"])
        validate(legal, "vulkan1.1")
        text = disassemble(optimize(legal, ["--strip-nonsemantic"]))
        text = re.sub(r'OpSource .*? "[^"]*"', "", text)
        for kind, value in notes:
            if kind == "reads":
                self.assertEqual(descriptors_read(text), set(value.split()))
            elif kind == "has":
                self.assertRegex(text, value)
            elif kind == "lacks":
                self.assertNotRegex(text, value)

    def test_glslang(self):
        for path in sorted((HERE / "hlsl").iterdir()):
            notes = NOTE.findall(path.read_text())
            for debug in ([], ["-g"], ["-gV"]):
                with self.subTest(path.name, debug=debug):
                    if (path.name, debug) == ("statics.hlsl", ["-gV"]) and glslang_version() <= 12:
                        self.skipTest("glslang 12 garbles the debug record of a static texture")
                    self.check(notes, compile_hlsl(path, dict(notes).get("stage", "frag"), debug))

    def test_a_script_may_list_the_steps_itself(self):
        steps = ["--before-hlsl-legalization", "--inline-entry-points-exhaustive",
                 "--private-to-local", "--ssa-rewrite", "--eliminate-dead-branches",
                 "--ssa-rewrite", "--eliminate-dead-code-aggressive", "--verify"]
        for name, variables_left in (("statics", 0), ("nested-structs", 0),
                                     ("chosen-at-run-time", 1)):
            module = optimize(compile_hlsl(HERE / "hlsl" / f"{name}.hlsl", "frag", []), steps)
            validate(module, "spv1.3")
            left = re.findall(r"OpVariable %\w+ (?:Function|Private)", disassemble(module))
            self.assertEqual(len(left), variables_left, name)

    def test_dxc(self):
        for path in sorted((HERE / "dxc").iterdir()):
            with self.subTest(path.name):
                self.check(NOTE.findall(path.read_text()), compile_file(path))

    def test_forward_references_get_their_opcode_and_no_others_do(self):
        try:
            module = compile_file(HERE / "forward-references.spvasm")
        except ToolFailed:
            self.skipTest("this SPIRV-Tools lacks OpExtInstWithForwardRefsKHR")
        text = disassemble(optimize(module, FLAGS))
        self.assertEqual(re.findall(r"OpExtInstWithForwardRefsKHR %void %\w+ (\w+)", text),
                         ["DebugTypeFunction"])
