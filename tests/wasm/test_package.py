"""The package as a user gets it: `npm pack`'s archive, installed in a project of its own."""

import gzip
import json
import os
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from chromium import Chromium
from toolchain import BUILD, ROOT, assemble, compile_file, compile_glsl, run_tool

NATIVE = BUILD / "spirv-hone"
SOURCES = [ROOT / path for path in (
    "docs/examples/web/sprite.vert", "docs/examples/web/sprite.frag",
    "tests/bench/shaders/pbr.frag",
    "tests/bench/shaders/path-tracer.comp", "tests/webgpu/shaders/layouts.comp",
    "tests/webgpu/shaders/descriptor-arrays.comp", "tests/targets/shaders/storage-cube.comp",
    "tests/targets/shaders/draw-parameters.vert", "tests/targets/shaders/many-obstacles.frag",
    "tests/targets/shaders/spec-constant-workgroup-size.comp")]
TARGETS = ("webgpu", "msl", "hlsl", "glsl", "essl")
WEBGPU = ["-O", "--target=webgpu"]
PRELUDE = """
import * as hone from 'spirv-hone';
import {readFileSync} from 'node:fs';
const read = name => readFileSync(`shaders/${name}.spv`);
const thrown = work => { try { work(); } catch (error) { return String(error); } };
"""
AS_JSON = "JSON.stringify({}, (_, each) => each instanceof Uint32Array ? [...each] : each)"


def setUpModule():
    global PROJECT, PACKAGE, COMMAND
    folder = tempfile.TemporaryDirectory(prefix="a pröject ")
    unittest.addModuleCleanup(folder.cleanup)
    PROJECT = Path(folder.name)
    PACKAGE = PROJECT / "node_modules/spirv-hone"
    COMMAND = PROJECT / "node_modules/.bin/spirv-hone"
    (PROJECT / "package.json").write_text("{}")
    run_tool(["npm", "install", "--offline", "--no-audit", os.environ["HONE_ARCHIVE"]],
             folder=PROJECT)
    (PROJECT / "shaders").mkdir()
    for source in SOURCES:
        shader(source.name).write_bytes(compile_file(source))


def shader(name):
    return PROJECT / "shaders" / f"{name}.spv"


def in_node(expression, data=b""):
    script = f"{PRELUDE} console.log({AS_JSON.format(expression)});"
    return json.loads(run_tool(["node", "--input-type=module", "-e", script], data, PROJECT))


def words_of(module):
    return list(struct.unpack(f"<{len(module) // 4}I", module))


def native_result(module, flags):
    reflection = PROJECT / "reflection.json"
    output = run_tool([NATIVE, *flags, f"--reflect={reflection}", "-o", "-"], module)
    return {"status": "ok", "words": words_of(output), "diagnostics": [], "log": "",
            "reflection": json.loads(reflection.read_text())}


class Library(unittest.TestCase):
    def test_words_and_reflection_equal_the_native_ones(self):
        self.assertEqual(in_node(f"hone.optimize(read('sprite.frag'), {WEBGPU})"),
                         native_result(shader("sprite.frag").read_bytes(), WEBGPU))

    def test_a_reflection_that_is_read_late_is_that_of_the_call(self):
        reflection = in_node("""((bytes, flags) => {
            const result = hone.optimize(bytes, flags);
            bytes.fill(0);
            flags.push('--strip-debug');
            hone.optimize(read('sprite.vert'), flags);
            return result.reflection;
        })(read('pbr.frag'), ['-O'])""")
        self.assertEqual(reflection,
                         native_result(shader("pbr.frag").read_bytes(), ["-O"])["reflection"])

    def test_each_kind_of_buffer_is_taken(self):
        results = in_node("""(bytes => {
            const padded = Uint8Array.from([1, ...bytes, 2]);
            const buffer = Uint8Array.from(bytes).buffer;
            return [bytes, buffer, new Uint32Array(buffer), padded.subarray(1, -1)]
                .map(module => hone.optimize(module).words);
        })(read('sprite.vert'))""")
        expected = native_result(shader("sprite.vert").read_bytes(), ["-O"])["words"]
        self.assertEqual(results, [expected] * 4)

    def test_a_failure_is_a_result_and_spoils_no_later_call(self):
        *failures, later = in_node("""[new Uint8Array(), read('pbr.frag').subarray(0, 4000),
            read('pbr.frag')].map(module => hone.optimize(module))""")
        for failure in failures:
            self.assertEqual((failure["status"], failure["words"], failure["reflection"]),
                             ("failed", None, None))
            self.assertEqual(failure["diagnostics"][0]["severity"], "error")
        self.assertEqual(later["status"], "ok")

    def test_a_diagnostic_has_its_place_in_the_source(self):
        module = compile_file(ROOT / "tests/targets/shaders/many-obstacles.frag", ["-g"])
        found = in_node("hone.optimize(readFileSync(0), ['--target=webgpu']).diagnostics", module)
        printed = subprocess.run([NATIVE, "--target=webgpu", "-o", "-"], input=module,
                                 capture_output=True).stderr.decode()
        placed = [each for each in found if each["file"]]
        self.assertTrue(placed)
        for each in placed:
            self.assertIn("{file}:{line}: {severity}: ".format(**each), printed)

    def test_wrong_arguments_throw(self):
        for arguments, words in (("['--sink-lats']", "--sink-lats"), ("'-O'", "TypeError"),
                                 ("['--target']", "--target"), ("['-O\\0s']", "TypeError"),
                                 ("['-Oconfig=flags']", "only the command"),
                                 ("['--print-all']", "SPIRV-Tools")):
            with self.subTest(arguments):
                self.assertIn(words, in_node(
                    f"thrown(() => hone.optimize(read('sprite.vert'), {arguments}))"))
        self.assertIn("TypeError", in_node("thrown(() => hone.optimize('sprite.spv'))"))

    def test_an_argument_may_be_the_next_word_and_the_log_comes_back(self):
        result = in_node("hone.optimize(read('sprite.frag'), "
                         "['-O', '--target', 'webgpu', '--verify', '--stats', '--time-report'])")
        self.assertEqual(result["words"],
                         native_result(shader("sprite.frag").read_bytes(), WEBGPU)["words"])
        self.assertIn("instructions", result["log"])

    def test_a_pipeline_equals_the_native_one(self):
        names = ["sprite.frag", "sprite.vert"]
        result = in_node(f"hone.optimizePipeline({names}.map(read), {WEBGPU})")
        run_tool([NATIVE, *WEBGPU, "--pipeline", *map(shader, names), "--out-dir=linked",
                  "--reflect=linked.json"], folder=PROJECT)
        self.assertEqual(result["reflection"], json.loads((PROJECT / "linked.json").read_text()))
        self.assertEqual([each["words"] for each in result["modules"]],
                         [words_of((PROJECT / f"linked/{name}.spv").read_bytes())
                          for name in names])

    def test_calls_leave_no_memory_behind(self):
        growth = in_node("""(bytes => {
            const after = calls => {
                while (calls--) {
                    hone.optimize(bytes);
                    thrown(() => hone.optimize(bytes, ['--unknown']));
                }
                return process.memoryUsage().external - process.memoryUsage().arrayBuffers;
            };
            return -after(5) + after(100);
        })(Buffer.concat([read('sprite.vert'), new Uint8Array(1 << 20)]))""")
        self.assertLess(growth, 8 << 20)

    def test_the_deepest_nesting_fits_the_stack(self):
        depth = 500
        types = "".join(f"%t{at + 1} = OpTypeArray %t{at} %one\n" for at in range(depth))
        opening = "".join(f"OpSelectionMerge %m{at} None\nOpBranchConditional %if %b{at} %m{at}\n"
                          f"%b{at} = OpLabel\n" for at in range(2 * depth))
        closing = "".join(f"OpBranch %m{at}\n%m{at} = OpLabel\n" for at in range(2 * depth)[::-1])
        module = assemble(f"""OpCapability Shader\nOpMemoryModel Logical GLSL450
            OpEntryPoint GLCompute %main "main"\nOpExecutionMode %main LocalSize 1 1 1
            %void = OpTypeVoid\n%function = OpTypeFunction %void\n%bool = OpTypeBool
            %if = OpSpecConstantTrue %bool\n%t0 = OpTypeInt 32 0\n%one = OpConstant %t0 1\n{types}
            %pointer = OpTypePointer Workgroup %t{depth}\n%shared = OpVariable %pointer Workgroup
            %zero = OpConstantNull %t{depth}\n%main = OpFunction %void None %function
            %entry = OpLabel\n{opening}OpStore %shared %zero\n{closing}OpReturn\nOpFunctionEnd""",
                          "vulkan1.1")
        self.assertEqual(in_node("hone.optimize(readFileSync(0))", module),
                         native_result(module, ["-O"]))

    def test_folded_floats_equal_the_native_ones(self):
        calls = [f"{name}(x)" for name in "sin cos tan exp log exp2 log2 sqrt asin atan".split()]
        calls += ["pow(x, 2.7)", "fma(x, x, x)", "x / 3.0"]
        body = "".join(f"values[{at}] = {call};" for at, call in enumerate(calls))
        module = compile_glsl("#version 450\nlayout(binding = 0) buffer B { float values[]; };"
                              f"void main() {{ float x = 0.7; {body} }}", "comp")
        self.assertEqual(in_node("hone.optimize(readFileSync(0))", module),
                         native_result(module, ["-O"]))

    def test_real_results_have_the_declared_types(self):
        # As literals, so that a field which the types lack is an error too.
        results = in_node(f"""{[source.name for source in SOURCES]}.flatMap(name =>
            [['-O'], {WEBGPU}].map(flags => hone.optimize(read(name), flags).reflection))""")
        linked = in_node("hone.optimizePipeline(['sprite.vert', 'sprite.frag'].map(read), "
                         f"{WEBGPU}).reflection")
        (PROJECT / "typed.mts").write_text(
            "import type {PipelineReflection, Reflection} from 'spirv-hone';\n"
            f"const alone: (Reflection | null)[] = {json.dumps(results, indent=1)};\n"
            f"const linked: PipelineReflection = {json.dumps(linked, indent=1)};\n")
        run_tool([BUILD / "tools/lint/node_modules/.bin/tsc", "--noEmit", "--strict", "--lib",
                  "es2022", "--module", "nodenext", "typed.mts"], folder=PROJECT)

    @unittest.skipIf("WASM_CFLAGS" in os.environ, "the limit is for the default flags")
    def test_the_download_is_small(self):
        self.assertLess(len(gzip.compress((PACKAGE / "hone.wasm").read_bytes())), 500_000)


class Command(unittest.TestCase):
    def test_batches_equal_the_native_ones(self):
        def written_by(program, flags):
            with tempfile.TemporaryDirectory() as out:
                subprocess.run([program, *flags, PROJECT / "shaders", "--out-dir", out,
                                "--reflect", out], capture_output=True)
                return {path.name: path.read_bytes() for path in Path(out).iterdir()}

        for flags in (["-O"], ["-Os"], *(["-O", f"--target={target}"] for target in TARGETS)):
            with self.subTest(flags):
                expected = written_by(NATIVE, flags)
                self.assertTrue(expected)
                self.assertTrue(written_by(COMMAND, flags) == expected)

    def test_each_mode_answers_as_the_native_program_does(self):
        module = shader("pbr.frag").read_bytes()
        (PROJECT / "flags").write_text("-Os --strip-debug")
        for status, line in (
                (0, "-O -o -"), (0, "-Oconfig=flags -o -"), (0, "--help"),
                (0, "--check --format=json shaders"), (0, "/dev/stdin -o /dev/stdout"),
                (1, "--check --format=json --max-bytes=9 shaders"), (2, "-o x --reflect=./x"),
                (0, "--compare shaders/sprite.frag.spv shaders/sprite.frag.spv"),
                (1, "absent.spv -o out.spv"), (1, "-o absent/out.spv"), (2, "--unknown")):
            with self.subTest(line):
                answers = [subprocess.run([program, *line.split()], cwd=PROJECT, input=module,
                                          capture_output=True) for program in (NATIVE, COMMAND)]
                native, ours = ((each.returncode, each.stdout, each.stderr) for each in answers)
                self.assertEqual(ours, native)
                self.assertEqual(ours[0], status)

    def test_slow_pipes_are_waited_for(self):
        path = shader("pbr.frag")
        script = '(sleep 0.3; cat "$1") | "$0" -o - | (sleep 0.5; cat)'
        self.assertEqual(run_tool(["sh", "-c", script, COMMAND, path]),
                         run_tool([NATIVE, path, "-o", "-"]))

    def test_a_file_is_replaced_through_its_link(self):
        path, link = PROJECT / "größe.spv", PROJECT / "link.spv"
        module = shader("sprite.vert").read_bytes()
        path.write_bytes(module)
        path.chmod(0o640)
        link.symlink_to(path.name)
        run_tool([COMMAND, "-O", path.name, "-o", link.name], folder=PROJECT)
        self.assertEqual(words_of(path.read_bytes()), native_result(module, ["-O"])["words"])
        self.assertEqual(path.stat().st_mode & 0o777, 0o640)


class Browser(unittest.TestCase):
    def test_a_page_and_a_worker_port_a_shader(self):
        (PROJECT / "index.html").write_text("<!doctype html>")
        (PROJECT / "port.js").write_text(f"""
            import {{optimize}} from './node_modules/spirv-hone/index.mjs';
            const bytes = await (await fetch('shaders/sprite.frag.spv')).arrayBuffer();
            export const result = {AS_JSON.format(f"optimize(bytes, {WEBGPU})")};
            postMessage(result);""")
        chromium = Chromium({"project": PROJECT})
        self.addCleanup(chromium.close)
        chromium.open("project/")
        results = chromium.evaluate("""Promise.all([
            import('./port.js').then(module => module.result),
            new Promise((resolve, reject) => Object.assign(new Worker('port.js', {type: 'module'}),
                {onmessage: event => resolve(event.data), onerror: reject}))])""")
        expected = native_result(shader("sprite.frag").read_bytes(), WEBGPU)
        self.assertEqual([json.loads(result) for result in results], [expected] * 2)
