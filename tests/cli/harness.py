"""Runs the programs in a folder of the test's own."""

import functools
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["HONE_BUILD"])
# If set, this stands for spirv-hone, under wine. It has no SPIRV-Tools, so it gets binaries.
WINDOWS_PROGRAM = os.environ.get("HONE_WINDOWS_PROGRAM")
COMMAND = ["wine", WINDOWS_PROGRAM] if WINDOWS_PROGRAM else [BUILD / "spirv-hone"]

posix_only = unittest.skipIf(WINDOWS_PROGRAM, "it takes what wine does not pass on")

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
if WINDOWS_PROGRAM:  # only SPIRV-Tools gives the source line for that
    INVALID = SHADER.replace("OpStore %out", "OpStore %in")


@functools.cache
def as_input(contents):
    """The bytes of a file or a stream, in a form that the program under test reads."""
    if not WINDOWS_PROGRAM or not contents.startswith((b"; Version", b"OpCapability")):
        return contents
    version = "spv1.0" if contents.startswith(b"; Version: 1.0") else "spv1.6"
    done = subprocess.run(["spirv-as", "--target-env", version, "-", "-o", "-"], input=contents,
                          capture_output=True)
    return done.stdout or contents


class ProgramTest(unittest.TestCase):
    program = "spirv-hone"

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_program(self, *words, status=0, program=None, **options):
        options.setdefault("stdout", subprocess.PIPE)
        options["input"] = as_input(options.get("input", b""))
        program = program or self.program
        if WINDOWS_PROGRAM and program != "spirv-hone":
            self.skipTest(f"{program} is not built for Windows")
        command = COMMAND if program == "spirv-hone" else [BUILD / program]
        done = subprocess.run([*command, *words], cwd=self.folder, stderr=subprocess.PIPE,
                              timeout=120, **options)
        done.errors = done.stderr.decode(errors="replace")
        if WINDOWS_PROGRAM and done.returncode != status and "needs SPIRV-Tools" in done.errors:
            self.skipTest("the build for Windows has no SPIRV-Tools")
        self.assertEqual(done.returncode, status, done.errors)
        self.assertNotIn("Sanitizer", done.errors)
        return done

    def put(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_input(contents.encode()) if isinstance(contents, str) else contents)
        return path

    def get(self, name):
        return (self.folder / name).read_bytes()

    def files(self, under="."):
        root = self.folder / under
        return sorted(str(path.relative_to(root)) for path in root.rglob("*") if path.is_file())

    def module(self, *flags, text=SHADER):
        return self.run_program(*flags, "-o", "-", program="spirv-hone", input=text.encode()).stdout

    def listing(self, name):
        return subprocess.run([BUILD / "spirv-hone", "-S", name], cwd=self.folder, check=True,
                              stdout=subprocess.PIPE).stdout.decode()
