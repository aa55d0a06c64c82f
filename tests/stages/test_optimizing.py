"""What -O --pipeline takes out from between the stages, and what it leaves."""

import struct
from pathlib import Path

from pipelines import compile_stages, run_pipeline
from runners import Job, Kind, Resource, Runner
from scene import largest_difference, make_scene
from support import PipelineTest, entry_point, fragment, ports, sources_of, vertex
from toolchain import VULKAN_RUNNER, assemble, disassemble

# The driver interpolates a constant, and fuses floats differently for different code.
TOLERANCE = 1e-5
VEC2, VEC3, VEC4 = (f"vec{count}<f32>" for count in (2, 3, 4))


def bindings(outcome):
    return {each["binding"]: each["stages"] for each in outcome.reflection["layout"]["resources"]}


class Optimizing(PipelineTest):
    def test_between_vertex_and_fragment(self):
        outcome = self.changed(sources_of("plain"), "-O")
        expected = {1: VEC2, 4: VEC2, 9: "i32", 10: VEC3, 12: "array<f32, 3>"}
        self.assertEqual(ports(outcome, "vertex", "outputs"), expected)
        self.assertEqual(ports(outcome, "fragment", "inputs"), expected)
        self.assertEqual(sorted(ports(outcome, "vertex", "inputs")), [0, 1])
        self.assertEqual(bindings(outcome), {0: ["vertex"], 1: ["fragment"]})

    def test_through_five_stages(self):
        outcome = self.changed(sources_of("patches"), "-O")
        self.assertEqual(ports(outcome, "fragment", "inputs"), {2: VEC2, 4: VEC2})
        self.assertEqual(ports(outcome, "tessellation_evaluation", "outputs"), {1: VEC2})
        self.assertEqual(ports(outcome, "tessellation_control", "outputs"), {
            0: f"array<{VEC4}, 3>", 1: f"array<{VEC2}, 3>", 5: "array<f32, 3>", 7: "f32"})
        self.assertEqual(ports(outcome, "vertex", "outputs"), {0: VEC4, 2: VEC2})
        self.assertEqual(sorted(ports(outcome, "vertex", "inputs")), [0, 1])

    def test_after_a_mesh_stage(self):
        outcome = self.changed(sources_of("meshes"), "-O")
        self.assertEqual(ports(outcome, "fragment", "inputs"), {1: VEC2, 2: VEC2})
        self.assertEqual(bindings(outcome), {0: ["mesh"], None: ["task"]})

    def test_the_order_of_the_inputs_does_not_matter(self):
        modules = compile_stages(sources_of("patches"))
        self.assertEqual(run_pipeline(modules, ["-O"]).modules,
                         run_pipeline(dict(reversed(modules.items())), ["-O"]).modules)

    def test_stages_in_one_module(self):
        text = (Path(__file__).parent / "one_module.spvasm").read_text()
        outcome = self.changed({"both": assemble(text, "vulkan1.1")}, "-O", "--compact-locations")
        self.assertEqual(ports(outcome, "vertex", "outputs"), {0: "f32"})
        self.assertEqual(ports(outcome, "fragment", "inputs"), {0: "f32"})
        self.assertIn("GLCompute", disassemble(outcome.modules["both"]))

    def test_without_a_fragment_stage(self):
        outcome = self.changed({"vert": sources_of("plain")["vert"]}, "-O")
        self.assertEqual(ports(outcome, "vertex", "outputs"), {})
        self.assertEqual(sorted(ports(outcome, "vertex", "inputs")), [0])

    def test_compact_locations(self):
        outcome = self.changed(sources_of("plain"), "-O", "--compact-locations")
        self.assertEqual(sorted(ports(outcome, "fragment", "inputs")), [0, 1, 2, 3, 4])
        outcome = self.changed(sources_of("patches"), "--compact-locations")
        self.assertEqual(sorted(ports(outcome, "geometry", "outputs")), [0, 1, 2, 3, 4])
        self.assertEqual(sorted(ports(outcome, "fragment", "inputs")), [0, 1, 2, 4])

    def test_what_the_user_preserves(self):
        sources = sources_of("plain")
        before = run_pipeline(compile_stages(sources), [])
        outcome = self.changed(sources, "-O", "--preserve-interface")
        for stage, side in (("vertex", "inputs"), ("vertex", "outputs"), ("fragment", "inputs")):
            self.assertEqual(ports(outcome, stage, side), ports(before, stage, side))
        outcome = self.changed(sources, "-O", "--preserve-bindings")
        self.assertIn("Binding 3", disassemble(outcome.modules["vert"]))

    def test_what_fixed_function_reads_stays(self):
        outcome = self.changed({
            "vert": vertex("""layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out vec4 kept;
                              layout(location = 1) out vec4 gone;
                              layout(location = 2) out vec4 shaded;""",
                           """kept = p * 2.0; gone = p; shaded = p;
                              gl_PointSize = p.x; gl_ClipDistance[0] = p.y;"""),
            "frag": fragment("layout(location = 2) sample in vec4 shaded;", "1")}, "-O")
        self.assertEqual(ports(outcome, "vertex", "outputs"), {0: VEC4, 2: "f32"})
        self.assertEqual(entry_point(outcome, "fragment")["inputs"][0]["sampling"], "sample")

    def test_nothing_is_folded_into_an_invariant_stage(self):
        sources = sources_of("patches")
        sources["geom"] = sources["geom"].replace("void main", "invariant gl_Position; void main")
        self.assertIn(6, ports(self.changed(sources, "-O"), "vertex", "outputs"))

    def test_components_of_one_location(self):
        places = """layout(location = 0) {0} float a;
                    layout(location = 0, component = 1) {0} vec3 b;
                    layout(location = 1) flat {0} dvec4 wide;"""
        outcome = self.changed({
            "vert": vertex(places.format("out"), "a = p.x; b = p.yzw; wide = dvec4(p);"),
            "frag": fragment(places.format("in"), "b.z, wide.yww")}, "-O", "--compact-locations")
        self.assertEqual(ports(outcome, "fragment", "inputs"), {(0, 1): "f32", 1: "vec2<f64>"})

    def test_what_cannot_be_taken_apart_goes_whole(self):
        head = "#version 450\n#extension GL_AMD_gpu_shader_half_float : require\n"
        places = """layout(location = 0) {0} f16vec4 narrow; layout(location = 1) {0} f16vec4 idle;
                    layout(location = 2) {0} float steps[4];"""
        modules = compile_stages({
            "vert": head + vertex(places.format("out"), """
                narrow = f16vec4(p); idle = f16vec4(-p);
                for (int i = 0; i < 4; i++) steps[i] = p[i];
                gl_Position.x = steps[gl_VertexIndex & 3];"""),
            "frag": head + fragment(places.format("in"), "float(narrow.y)")})
        outcome = self.changed({
            stage: assemble(disassemble(module).replace("OpCapability Float16\n", ""), "vulkan1.1")
            for stage, module in modules.items()}, "-O")
        self.assertEqual(ports(outcome, "vertex", "outputs"), {0: "vec4<f16>"})

    def test_inputs_that_are_read_at_each_vertex(self):
        head = "#version 450\n#extension GL_EXT_fragment_shader_barycentric : require\n"
        outcome = self.changed({
            "vert": vertex("layout(location = 0) out vec4 a; layout(location = 1) out vec4 b;",
                           "a = b = p;"),
            "frag": head + fragment("""layout(location = 0) pervertexEXT in vec4 a[];
                                       layout(location = 1) in vec4 b;""",
                                    "a[1].zw - a[2].zw, b.zw")}, "-O")
        self.assertEqual(ports(outcome, "fragment", "inputs"), {0: f"array<{VEC2}, 3>", 1: VEC2})

    def test_debug_information_changes_nothing(self):
        plain = self.changed(sources_of("plain"), "-O")
        outcome = self.changed(compile_stages(sources_of("plain"), "-g"), "-O")
        self.assertEqual(ports(outcome, "vertex", "outputs"), ports(plain, "vertex", "outputs"))

    def test_lavapipe_draws_the_same_pixels(self):
        runner, scene = Runner(VULKAN_RUNNER), make_scene()
        self.addCleanup(runner.close)
        kinds = {"tesc": Kind.CONTROL_SHADER, "tese": Kind.EVALUATION_SHADER,
                 "geom": Kind.GEOMETRY_SHADER}

        def draw(modules):
            between = [Resource(kinds[stage], modules[stage])
                       for stage in kinds if stage in modules]
            return runner.draw(modules["vert"], modules["frag"], Job((*between, *scene.resources)))

        for name in ("plain", "patches"):
            modules = compile_stages(sources_of(name))
            expected = draw(modules)
            self.assertGreater(len(set(struct.iter_unpack("<4f", expected))), 300, name)
            for flags in (["-O"], ["-Os", "--compact-locations"]):
                with self.subTest(name, flags=flags):
                    actual = draw(run_pipeline(modules, flags).modules)
                    self.assertLess(largest_difference(expected, actual), TOLERANCE)
