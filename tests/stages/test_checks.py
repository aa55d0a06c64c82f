"""--check --pipeline finds each kind of mismatch, and passes what only looks like one."""

import json
import unittest
from xml.etree import ElementTree

from pipelines import compile_stages, run_pipeline
from support import fragment, sources_of, vertex

# Each test changes one stage of a pipeline that matches.
VERTEX = vertex("""
    layout(location = 0) out vec3 normal;
    layout(location = 1, component = 2) out vec2 uv;
    layout(location = 2) out float forgotten;
    layout(location = 3) out vec2 partial;
    layout(location = 4) out mat2 turn;
    layout(binding = 0) uniform Scene { vec4 eye; };
    layout(binding = 1) uniform sampler2D heights;
    layout(push_constant) uniform Draw { vec2 shift; float scale; float spare; };""", """
    normal = eye.xyz; uv = shift * scale; partial.x = p.x; turn = mat2(p);
    gl_Position += textureLod(heights, p.xy, 0.0);""")

ERRORS = [
    ("layout(location = 7) in vec4 v;", "v", "input 'v' at location 7 is not written"),
    ("layout(location = 1) in float v;", "v", "input 'v' at location 1 is not written"),
    ("layout(location = 2) in float v;", "v", "is declared, but is never written"),
    ("layout(location = 0) in vec4 v;", "v", "is vec3<f32>, and the input is vec4<f32>"),
    ("layout(location = 0) flat in ivec3 v;", "v, 1", "is vec3<f32>, and the input is vec3<i32>"),
    ("layout(location = 0, component = 1) in float v;", "v", "starts at another component"),
    ("layout(location = 4) in vec2 v[3];", "v[0], v[2]", "'v[2]' at location 6 is not written"),
    ("in float gl_ClipDistance[1];", "gl_ClipDistance[0]", "ClipDistance is read, but is not"),
    ("layout(binding = 0) uniform sampler2D s;", "texture(s, vec2(0))",
     "set 0, binding 0 is the uniform_buffer"),
    ("layout(binding = 0) buffer B { vec4 v; };", "v", "and the storage_buffer"),
    ("layout(binding = 1) uniform samplerCube s;", "texture(s, vec3(1))", "on the dimensions"),
    ("layout(push_constant) uniform D { vec2 shift; int mode; };", "mode",
     "byte 8: the vertex stage reads f32 in 'scale', and the fragment stage reads i32 in 'mode'"),
    ("layout(push_constant) uniform D { vec4 tint; };", "tint", "reads vec4<f32> in 'tint'"),
    ("layout(push_constant) uniform D { vec2 size; float spare; };", "spare", "byte 8"),
    ("layout(binding = 2) uniform A { vec4 a; }; layout(binding = 2) buffer B { vec4 b; };",
     "a + b", "set 0, binding 2 is the"),
]

WARNINGS = [
    ("layout(location = 7) in vec4 v;", "1", "is unused, and is not declared"),
    ("layout(location = 3) in vec2 v;", "v, v", "has a component that is never written"),
    ("layout(location = 4) in vec2 v;", "v, v", "is not in an array or a matrix of the same size"),
]

# A shorter vector with other interpolation, the image of a combined sampler, part of a block, and
# push constants that the other stage declares but does not read.
LOOKALIKE = fragment("""
    layout(location = 0) flat in vec2 normal;
    layout(location = 1, component = 2) in vec2 uv;
    layout(binding = 0) uniform Scene { float x; };
    layout(binding = 1) uniform texture2D heights;
    layout(binding = 2) uniform sampler smoothly;
    layout(push_constant) uniform Draw { layout(offset = 8) float scale; int mode; };""",
                     "texture(sampler2D(heights, smoothly), uv + normal) * x * scale * mode")


def check(sources, *flags):
    return run_pipeline(compile_stages(sources), ["--check", *flags])


def edited(name, stage, old, new):
    sources = sources_of(name)
    assert old in sources[stage]
    return sources | {stage: sources[stage].replace(old, new)}


class Checks(unittest.TestCase):
    def assert_fails(self, outcome, message):
        self.assertEqual(outcome.status, 1, outcome.said)
        self.assertIn(message, outcome.said)

    def test_errors(self):
        for declarations, value, message in ERRORS:
            with self.subTest(declarations):
                outcome = check({"frag": fragment(declarations, value), "vert": VERTEX})
                self.assert_fails(outcome, message)
                self.assertIn("frag.spv: error: ", outcome.said)

    def test_warnings(self):
        for declarations, value, message in WARNINGS:
            with self.subTest(declarations):
                sources = {"vert": VERTEX, "frag": fragment(declarations, value)}
                self.assertEqual(check(sources).status, 0)
                self.assert_fails(check(sources, "-Werror"), message)

    def test_what_matches_passes(self):
        for sources in ({"vert": VERTEX, "frag": LOOKALIKE}, {"vert": VERTEX},
                        *map(sources_of, ("plain", "patches", "meshes"))):
            outcome = check(sources, "-Werror")
            self.assertEqual(outcome.status, 0, outcome.said)

    def test_an_old_vulkan_wants_vectors_of_one_length(self):
        outcome = check({"vert": VERTEX, "frag": LOOKALIKE}, "--target-env=vulkan1.2", "-Werror")
        self.assert_fails(outcome, "needs maintenance4")

    def test_later_stages(self):
        for *edit, message in [
                ("patches", "tese", "7) patch in vec4 middle;",
                 "7) in vec4 m[];\n#define middle m[0]\n", "is per patch, and the input is not"),
                ("patches", "tese", "gl_Position = ", "gl_Position = gl_in[0].gl_Position + ",
                 "Position is read, but is not written by the tessellation control stage"),
                ("patches", "tese", "(triangles)", "(isolines)", "needs the mode InputLines"),
                ("patches", "frag", "tint, 1.0", "tint, gl_PrimitiveID", "PrimitiveId is read"),
                ("meshes", "frag", "perprimitiveEXT in float", "in float", "is per primitive"),
                ("meshes", "task", "vec4 unread;", "vec4 unread, more;", "payload has 32 bytes")]:
            with self.subTest(message):
                self.assert_fails(check(edited(*edit)), message)

    def test_stages_that_make_no_pipeline(self):
        modules = compile_stages(sources_of("patches") | {"comp": "void main() {}"})
        modules |= {"again": modules["vert"]} | {
            stage: module for stage, module in compile_stages(sources_of("meshes")).items()
            if stage != "frag"}
        for names, message in [("frag", "needs a vertex or a mesh stage"),
                               ("vert tesc", "needs a tessellation evaluation stage"),
                               ("vert tese", "needs a tessellation control stage"),
                               ("vert again", "is a second vertex stage"),
                               ("vert mesh", "does not go with a vertex stage"),
                               ("mesh", "a payload that no task stage writes"),
                               ("vert comp", "has no stage of a graphics pipeline")]:
            with self.subTest(names):
                chosen = {name: modules[name] for name in names.split()}
                self.assert_fails(run_pipeline(chosen, ["--check"]), message)

    def test_a_target_is_stricter_unless_it_ports(self):
        simple = vertex("layout(location = 0) out vec3 v;", "v = p.xyz;")
        for declaration, target, message in [("in vec2 v", "msl", "exactly the type"),
                                             ("flat in vec3 v", "essl", "the same interpolation")]:
            sources = {"vert": simple, "frag": fragment(f"layout(location = 0) {declaration};",
                                                        "v.xyxy")}
            self.assert_fails(check(sources, f"--check-target={target}"), message)
            self.assertEqual(check(sources, f"--target={target}").status, 0)

    def test_a_pass_may_be_what_makes_stages_match(self):
        sources = {"vert": vertex("layout(location = 0) out vec4 v;", "v = p;"),
                   "frag": fragment("layout(location = 7) in vec4 v;", "v")}
        self.assertEqual(check(sources, "--remap-locations=in:7=0").status, 0)

    def test_every_format_has_the_finding_and_its_line(self):
        modules = compile_stages({"vert": VERTEX}) | compile_stages(
            {"frag": fragment(*ERRORS[0][:2])}, "-g")
        said = {form: run_pipeline(modules, ["--check", f"--format={form}"]).said
                for form in ("json", "junit", "github")}
        (finding,) = json.loads(said["json"])["files"][1]["findings"]
        self.assertIn(ERRORS[0][2], finding["message"])
        self.assertEqual((finding["source_file"], finding["source_line"]), ("shader.frag", 3))
        failure = ElementTree.fromstring(said["junit"]).find(".//*[@name='frag.spv']/failure")
        self.assertEqual(failure.get("message"), finding["message"])
        self.assertIn("::error file=shader.frag,line=3,title=frag.spv::", said["github"])

    def test_nothing_is_written_unless_all_pass(self):
        modules = compile_stages({"vert": VERTEX, "frag": fragment(*ERRORS[0][:2])})
        for flags, given in ((["-O"], modules), ([], modules | {"frag": b"damaged"})):
            outcome = run_pipeline(given, flags)
            self.assert_fails(outcome, "vert.spv: error: the pipeline fails in another")
            self.assertEqual((outcome.modules, outcome.reflection), ({}, {}))
