"""Runs the programs in a folder of the test's own."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["HONE_BUILD"])

SHADER = """\
; Version: 1.0
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %in %out
OpExecutionMode %main OriginUpperLeft
%file = OpString "lit.frag"
OpName %main "main"
OpName %out "out"
OpDecorate %in Location 0
OpDecorate %out Location 0
%void = OpTypeVoid
%fn = OpTypeFunction %void
%float = OpTypeFloat 32
%one = OpConstant %float 1
%in_float = OpTypePointer Input %float
%out_float = OpTypePointer Output %float
%in = OpVariable %in_float Input
%out = OpVariable %out_float Output
%main = OpFunction %void None %fn
%entry = OpLabel
%x = OpLoad %float %in
%copy = OpCopyObject %float %x
OpLine %file 12 0
%sum = OpFAdd %float %copy %one
OpStore %out %sum
OpReturn
OpFunctionEnd
"""

# The verifier lets this one by: it lacks the capability for derivative control.
INVALID = SHADER.replace("OpFAdd %float %copy %one", "OpDPdxFine %float %copy")


class ProgramTest(unittest.TestCase):
    program = "spirv-hone"

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_program(self, *words, status=0, program=None, **options):
        options.setdefault("stdout", subprocess.PIPE)
        options.setdefault("input", b"")
        done = subprocess.run([BUILD / (program or self.program), *words], cwd=self.folder,
                              stderr=subprocess.PIPE, timeout=120, **options)
        done.errors = done.stderr.decode(errors="replace")
        self.assertEqual(done.returncode, status, done.errors)
        self.assertNotIn("Sanitizer", done.errors)
        return done

    def put(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def get(self, name):
        return (self.folder / name).read_bytes()

    def files(self, under="."):
        root = self.folder / under
        return sorted(str(path.relative_to(root)) for path in root.rglob("*") if path.is_file())

    def module(self, *flags, text=SHADER):
        return self.run_program(*flags, "-o", "-", program="spirv-hone", input=text.encode()).stdout

    def listing(self, name):
        return self.run_program("-S", name, program="spirv-hone").stdout.decode()
