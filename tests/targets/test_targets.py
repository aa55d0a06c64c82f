"""Ports each shader in shaders/ and shows the result to the real consumers.

Every shader is for WebGPU. Lines at its head say more:
    // flags: ...                further flags for spirv-hone
    // refused: ...              it is refused, and this is part of what is said
    // warns: ...                it is accepted, and this is part of a warning
    // also for: essl ...        SPIRV-Cross fails on it for these targets, until it is ported
    // tint-rules refuses: ...   why the result cannot suit Tint too
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import groupby, product
from pathlib import Path

from consumers import BUILD, CONSUMERS, CROSS_FLAGS, ROOT, WGPU_ACCEPTS, run, wgpu

SHADERS = sorted((Path(__file__).parent / "shaders").iterdir())
# The newer environment also has lines, and is ported with -O.
ENVIRONMENTS = "vulkan1.1", "vulkan1.3"
HONE = BUILD / "spirv-hone"
needs_wgpu = unittest.skipUnless(WGPU_ACCEPTS.exists(), "wgpu-native is not installed")


def shader_named(name):
    return SHADERS[0].with_name(name)


def notes(shader, key):
    return re.findall(rf"^// {key}: (.*)", shader.read_text(), re.M)


def words(shader, key):
    return " ".join(notes(shader, key)).split()


class Targets(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        if not WGPU_ACCEPTS.exists():
            print("skipping the tests on wgpu: set WGPU_PREFIX to run them", file=sys.stderr)
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        cls.portable = [shader for shader in SHADERS if not notes(shader, "refused")]
        cls.ported = {}
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(cls.compile, *zip(*product(SHADERS, ENVIRONMENTS))))

    @classmethod
    def module(cls, shader, environment="vulkan1.1"):
        return cls.folder / f"{shader.name}.{environment}.spv"

    @classmethod
    def compile(cls, shader, environment):
        subprocess.run(["glslangValidator", "--quiet", "-V", "--target-env", environment,
                        *(["-g"] if environment == "vulkan1.3" else []), shader,
                        "-o", cls.module(shader, environment)], check=True)

    def port(self, shader, target, environment="vulkan1.1"):
        key = shader, target, environment
        if key not in self.ported:
            output = self.folder / f"{shader.name}.{environment}.{target}.spv"
            flags = words(shader, "flags") + (["-O"] if environment == "vulkan1.3" else [])
            done = run([HONE, f"--target={target}", *flags, "--verify",
                        self.module(shader, environment), "-o", output])
            self.ported[key] = output, done
        return self.ported[key]

    def outputs(self, shaders, target):
        results = [self.port(shader, target, environment)
                   for shader in shaders for environment in ENVIRONMENTS]
        self.assertEqual([done.stderr for _, done in results if done.returncode], [])
        return [output for output, _ in results]

    def assert_accepts(self, judge, paths):
        refusals = {path.name: verdict for path, verdict in zip(paths, judge(paths)) if verdict}
        self.assertEqual(refusals, {})

    @needs_wgpu
    def test_wgpu_accepts_what_we_pass(self):
        def features(shader):
            return re.findall(r"--webgpu-features=(\S+)", " ".join(words(shader, "flags")))

        for names, shaders in groupby(sorted(self.portable, key=features), features):
            self.assert_accepts(partial(wgpu, features=names), self.outputs(shaders, "webgpu"))

    @needs_wgpu
    def test_the_harness_reports_refusals_and_outlives_an_abort(self):
        names = "add-with-carry.frag", "layered-storage-image.comp", "isnan-isinf.frag"
        refused, aborted, accepted = wgpu([self.module(shader_named(n)) for n in names])
        self.assertIn("IAddCarry", refused)
        self.assertIn("aborted", aborted)
        self.assertIsNone(accepted)

    def test_tint_rules_hold_for_what_we_pass(self):
        shaders = [shader for shader in self.portable if not notes(shader, "tint-rules refuses")]
        self.assert_accepts(CONSUMERS["tint-rules"][1], self.outputs(shaders, "webgpu"))

    def test_tint_rules_refuse_what_tint_does(self):
        expected = {"isnan-isinf.frag": "OpIsNan", "switch-fallthrough.frag": "fallthrough",
                    "conservative-depth.frag": "OpExecutionMode DepthGreater",
                    "non-finite-constants.frag": "a NaN or infinite constant",
                    "override-operations.frag": "a specialized array length",
                    "barriers.comp": "OpMemoryBarrier", "int64.comp": "OpCapability Int64"}
        paths = [self.module(shader_named(name)) for name in expected]
        self.assertEqual(dict(zip(expected, CONSUMERS["tint-rules"][1](paths))), expected)

    def test_only_what_cannot_be_hoisted_is_warned_of(self):
        for shader in self.portable:
            said = self.port(shader, "webgpu", "vulkan1.3")[1].stderr
            with self.subTest(shader.name):
                self.assertEqual("uniform control flow" in said, bool(notes(shader, "warns")), said)
                for part in notes(shader, "warns"):
                    self.assertIn(part, said)

    def test_refusals_name_every_obstacle_and_write_nothing(self):
        for shader in sorted(set(SHADERS) - set(self.portable)):
            output, done = self.port(shader, "webgpu", "vulkan1.3")
            with self.subTest(shader.name):
                self.assertEqual((done.returncode, output.exists()), (1, False))
                for part in notes(shader, "refused"):
                    self.assertIn(part, done.stderr)

    def test_spirv_cross_needs_the_port_and_takes_it(self):
        for target in CROSS_FLAGS:
            shaders = [shader for shader in SHADERS if target in words(shader, "also for")]
            judge = CONSUMERS[target][1]
            with self.subTest(target):
                verdicts = judge([self.module(shader) for shader in shaders])
                self.assertNotIn(None, verdicts, [shader.name for shader in shaders])
                self.assert_accepts(judge, self.outputs(shaders, target))

    def test_glsl_takes_outputs_indexed_by_an_unsigned_invocation(self):
        source = ROOT / "tests/passes/sign-invocation-id/through-a-bitcast.spvasm"
        paths = [self.folder / "unsigned.spv", self.folder / "signed.spv"]
        run([HONE, source, "-o", paths[0]])
        run([HONE, "--target=glsl", source, "-o", paths[1]])
        before, after = CONSUMERS["glsl"][1](paths)
        self.assertIn("gl_InvocationID", before)
        self.assertIsNone(after)

    def test_the_order_of_the_flags_is_moot(self):
        module = self.module(shader_named("fallthrough-chains.frag"))
        first, second = (run([HONE, *flags, "-S", module, "-o", "-"]).stdout
                         for flags in (["-O", "--target=webgpu"], ["--target=webgpu", "-O"]))
        self.assertIn("OpSwitch", first)
        self.assertEqual(first, second)

    def test_only_sizing_overrides_are_frozen(self):
        report = self.folder / "overrides.json"
        run([HONE, "--target=webgpu", f"--reflect={report}", "-o", self.folder / "overrides.spv",
             self.module(shader_named("override-operations.frag"))])
        entry = json.loads(report.read_text())["entry_points"][0]
        self.assertEqual([constant["name"] for constant in entry["specialization_constants"]],
                         ["bias", "flip"])

    def test_the_manual_lists_each_pass_of_each_target(self):
        module = self.module(shader_named("derivatives-after-discard.frag"))
        for target in ("webgpu", *CROSS_FLAGS):
            page = "webgpu.md" if target == "webgpu" else "cross-compilers.md"
            manual = (ROOT / "docs" / page).read_text()
            times = run([HONE, f"--target={target}", "--time-report", module, "-o", "/dev/null"])
            passes = set(re.findall(r"--[a-z0-9-]+", times.stderr))
            self.assertIn("--check-target", passes)
            self.assertEqual([flag for flag in passes if f"`{flag}" not in manual], [])
