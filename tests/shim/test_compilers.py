"""Compilers with the stand-in inside must make modules that compute what plain ones do."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from runners import Runner
from test_hazards import BEYOND_OLD_LAVAPIPE, Hazard, run
from toolchain import BUILD, VULKAN_RUNNER, compile_file

TESTS = Path(__file__).parent.parent
LIBRARY = BUILD / "hone/libSPIRV-Tools-opt.so"
GLSLC = os.environ.get("GLSLC") or shutil.which("glslc")
SHADERS = [path for path in sorted(TESTS.glob("execution/hazards/*.comp"))
           if Hazard(path).notes("expect") and not path.name.startswith(BEYOND_OLD_LAVAPIPE)]


def printed(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout


def can_preload_into(program):
    """A sanitized library cannot be, as its runtime is not there."""
    return (program and "libSPIRV-Tools-opt" in printed("ldd", shutil.which(program))
            and not re.search("__[atu]b?san_", printed("nm", "-D", LIBRARY)))


class Compilers(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.output = Path(folder.name) / "out.spv"

    def compile(self, command, path, **variables):
        """--stats shows that it was our optimizer that ran."""
        self.output.unlink(missing_ok=True)
        done = subprocess.run(command, input=path.read_bytes(), capture_output=True, env={
            **os.environ, "SPIRV_HONE_FLAGS": "--stats --validate=both", **variables})
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn(b"instructions", done.stderr)
        self.assertNotIn(b"error:", done.stderr)
        return self.output.read_bytes() if self.output.exists() else done.stdout

    def check(self, quarter, command_for, **variables):
        lavapipe = Runner(VULKAN_RUNNER)
        self.addCleanup(lavapipe.close)
        shaders = SHADERS if os.environ.get("EVERY_SHADER") else SHADERS[quarter::4]
        self.assertTrue(shaders)
        for path in shaders:
            with self.subTest(path.name):
                module = self.compile(command_for(path), path, **variables)
                self.assertEqual(run(lavapipe, module), run(lavapipe, compile_file(path)))

    @unittest.skipUnless(can_preload_into("glslangValidator"), "glslang holds its optimizer")
    def test_preloaded_glslang(self):
        self.check(0, lambda path: ["glslangValidator", "-V", "--target-env", "vulkan1.1", "-Os",
                                    path, "-o", self.output], LD_PRELOAD=LIBRARY)

    @unittest.skipUnless(can_preload_into(GLSLC), "there is no glslc with a shared optimizer")
    def test_preloaded_glslc(self):
        self.check(1, lambda path: [GLSLC, "--target-env=vulkan1.1", "-O", path, "-o", "-"],
                   LD_PRELOAD=LIBRARY)

    @unittest.skipUnless((BUILD / "shim/compiler").exists(), "built without glslang")
    def test_the_archive_linked_into_glslang(self):
        self.check(2, lambda path: [BUILD / "shim/compiler"])

    @unittest.skipUnless((BUILD / "glslc-hone").exists(), "built without glslang")
    def test_glslc_hone(self):
        self.check(3, lambda path: [BUILD / "glslc-hone", "--target-env=vulkan1.1", "-O", path,
                                    "-o", "-"])


class Exports(unittest.TestCase):
    def test_every_factory_of_the_header_is_there(self):
        declared = re.findall(r"^Optimizer::PassToken (\w+)\(",
                              Path(os.environ["SHIM_HEADER"]).read_text(), re.MULTILINE)
        symbols = printed("nm", "-DC", "--defined-only", LIBRARY)
        defined = re.findall(r"spvtools::(Create\w+)", symbols)
        self.assertGreater(len(declared), 60)
        self.assertEqual([name for name in declared if defined.count(name) < declared.count(name)],
                         [])

    def test_every_flag_of_a_factory_is_known(self):
        source = (TESTS.parent / "tools/spirv-opt-shim/factories.cpp").read_text()
        supported = printed(BUILD / "spirv-hone", "--help").split("that are refused")[0]
        known = set(re.findall(r"^  (--[\w-]+)", supported, re.MULTILINE))
        self.assertEqual(set(re.findall(r'"(--[\w-]+)', source)) - known, set())
