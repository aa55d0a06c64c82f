"""glslang-hone's output must compute on lavapipe what glslangValidator's does."""

import unittest
from pathlib import Path

from runners import Runner
from test_hazards import BEYOND_OLD_LAVAPIPE, Hazard, run
from toolchain import BUILD, VULKAN_RUNNER, compile_file, run_tool

DRIVER = BUILD / "glslang-hone"


@unittest.skipUnless(DRIVER.exists(), "built without glslang")
class Driver(unittest.TestCase):
    def test_it_agrees_with_glslang_validator(self):
        lavapipe = Runner(VULKAN_RUNNER)
        self.addCleanup(lavapipe.close)
        shaders = [path for path in sorted((Path(__file__).parent / "hazards").glob("*.comp"))
                   if Hazard(path).notes("expect")
                   and not path.name.startswith(BEYOND_OLD_LAVAPIPE)]
        self.assertTrue(shaders)
        for path in shaders:
            with self.subTest(path.name):
                module = run_tool([DRIVER, "-V", "--target-env", "vulkan1.1", path, "-o", "-"])
                self.assertEqual(run(lavapipe, module), run(lavapipe, compile_file(path)))
