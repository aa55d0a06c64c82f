"""--verify --pipeline sees a fault in any stage, and no fault in what nothing reads."""

import subprocess
import tempfile
import unittest
from pathlib import Path

from pipelines import compile_stages, run_pipeline
from support import fragment, sources_of, vertex
from toolchain import BUILD

SAME, DIFFERENT = 0, 1

RECORDING = {
    "vert": vertex("""layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out vec4 kept;
                      layout(binding = 0) buffer Log { vec4 seen[]; };""",
                   "kept = p * 2.0; seen[gl_VertexIndex] = p * 3.0;"),
    "frag": fragment("", "1")}

FAULTS = [
    ("plain", "vert", "0.2, 0.3", "0.2, 0.4", "Fragment entry point"),
    ("plain", "vert", "world.x *= 0.9", "world.x *= 0.8", "output Position"),
    ("plain", "vert", "sameUv = texCoord.yx;", "", "Fragment entry point"),
    ("plain", "frag", "flatUv * 0.25", "sameUv * 0.25", "Fragment entry point"),
    ("plain", "frag", "vec2(0.25)", "vec2(0.125)", "Fragment entry point"),
    ("patches", "vert", "uv = texCoord", "uv = texCoord.yxzw", "Fragment entry point"),
    ("patches", "tesc", "reach[2].y,", "reach[1].y,", "Fragment entry point"),
    ("patches", "tesc", "= 3.0", "= 4.0", "output TessLevelInner"),
    ("patches", "geom", "uvIn[i]", "uvIn[0]", "Fragment entry point"),
    ("patches", "frag", "sameUv, lateUv", "sameUv, uv", "Fragment entry point"),
    ("meshes", "task", "= shift", "= -shift", "output Position"),
    ("meshes", "task", "(1, 1, 1)", "(2, 1, 1)", "TaskEXT entry point"),
    ("meshes", "frag", "face.xy", "shade.xy", "Fragment entry point"),
    ("recording", "vert", "p * 2.0", "p", "transform feedback"),
    ("recording", "vert", "p * 3.0", "p", "the buffer at set 0, binding 0"),
]


def compare(name, stage, old, new):
    sources = RECORDING if name == "recording" else sources_of(name)
    assert old in sources[stage]
    faulty = sources | {stage: sources[stage].replace(old, new)}
    sides = compile_stages(sources), compile_stages(faulty)
    with tempfile.TemporaryDirectory() as folder:
        paths = []
        for each in sources:
            for index, side in enumerate(sides):
                paths.append(Path(folder, f"{each}{index}"))
                paths[-1].write_bytes(side[each])
        return subprocess.run([BUILD / "compare-pipelines", *paths], capture_output=True, text=True)


class Verifying(unittest.TestCase):
    def test_seeded_faults(self):
        for *fault, message in FAULTS:
            with self.subTest(fault):
                done = compare(*fault)
                self.assertEqual(done.returncode, DIFFERENT, done.stdout + done.stderr)
                self.assertIn(message, done.stdout)

    def test_what_nothing_reads_may_change(self):
        done = compare("patches", "vert", "= weights", "= -weights")
        self.assertEqual(done.returncode, SAME, done.stdout + done.stderr)

    def test_the_pass_at_fault_is_named(self):
        outcome = run_pipeline(compile_stages(sources_of("plain")), ["-O", "--flip-y", "--verify"])
        self.assertEqual((outcome.status, outcome.modules), (1, {}))
        self.assertIn("vert.spv: error: --verify: --flip-y changed what the pipeline", outcome.said)

    def test_rounding_in_an_early_stage_is_tolerated(self):
        outcome = run_pipeline(compile_stages(sources_of("plain")),
                               ["-O", "--fast-math", "--verify", "-Werror"])
        self.assertEqual(outcome.status, 0, outcome.said)
