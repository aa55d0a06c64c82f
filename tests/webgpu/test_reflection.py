"""What --reflect says of a module, and of the changes that the host must follow."""

import unittest

from host import EXAMPLE, SHADERS, reflect
from toolchain import compile_file, compile_glsl, run_tool


def reflect_glsl(source, stage, *flags):
    return reflect(compile_glsl("#version 460\n" + source, stage), flags)[1]


def entry_of(source, stage, *flags):
    (entry,) = reflect_glsl(source, stage, *flags)["entry_points"]
    return entry


def pick(entries, *keys):
    return [tuple(entry.get(key) for key in keys) for entry in entries]


WORKGROUP = """
    layout(local_size_x = 8, local_size_y_id = 3) in;
    layout(constant_id = 1) const int count = 3;
    struct Pair { vec3 point; float weight; };
    shared float single;
    shared vec3 points[count * 2];
    shared Pair pair;
    shared mat2x3 basis;
    shared float unused;
    void main() { single = points[1].x + pair.weight + basis[1].y; }"""


class EntryPoints(unittest.TestCase):
    def test_workgroup_memory(self):
        for flags in ((), ("--lower-workgroup-matrices",)):
            entry = entry_of(WORKGROUP, "comp", *flags)
            self.assertEqual(
                sorted(pick(entry["workgroup_variables"],
                            "name", "bytes", "align", "contains_matrix", "metal_bytes")),
                [("basis", 32, 16, True, 32), ("pair", 16, 16, False, 32),
                 ("points", 96, 16, False, 96), ("single", 4, 4, False, 16)])

    def test_the_output_is_described(self):
        reflection = reflect_glsl(WORKGROUP, "comp", "--specialize=3:4")
        self.assertEqual(reflection["format"], 1)
        (entry,) = reflection["entry_points"]
        self.assertEqual(pick([entry], "name", "stage", "workgroup_size"),
                         [("main", "compute", [8, 4, 1])])
        self.assertEqual(pick(entry["specialization_constants"], "id"), [(1,)])
        self.assertEqual(set(pick(reflection["host_changes"]["frozen_constants"], "id", "value")),
                         {(3, 4)})

    def test_constants_keep_their_values(self):
        entry = entry_of("""
            layout(constant_id = 0) const int low = -7;
            layout(constant_id = 1) const float half_way = 0.5;
            layout(constant_id = 2) const bool on = true;
            layout(constant_id = 3) const float endless = 1.0 / 0.0;
            void main() { gl_Position = vec4(low, half_way, on, endless); }""", "vert")
        self.assertIsNone(entry["workgroup_size"])
        self.assertEqual(sorted(pick(entry["specialization_constants"], "id", "type", "default")),
                         [(0, "i32", -7), (1, "f32", 0.5), (2, "bool", True), (3, "f32", None)])

    def test_inputs_and_outputs(self):
        entry = entry_of("""
            layout(location = 2) in Surface { mat2 basis; flat ivec3 cell; } surface;
            layout(location = 0, index = 1) out vec4 second;
            void main() { second = gl_FragCoord * surface.basis[0].x; }""", "frag")
        self.assertCountEqual(
            pick(entry["inputs"], "name", "type", "location", "interpolation", "built_in"),
            [("basis", "mat2x2<f32>", 2, "perspective", None),
             ("cell", "vec3<i32>", 4, "flat", None),
             ("gl_FragCoord", "vec4<f32>", None, None, "frag_coord")])
        self.assertIn(("frag_coord", 15), pick(entry["inputs"], "built_in", "built_in_id"))
        self.assertEqual(pick(entry["outputs"], "location", "index"), [(0, 1)])

    def test_resources(self):
        resources = entry_of("""
            layout(push_constant) uniform Push { layout(offset = 16) float scale; };
            layout(set = 1, binding = 0) readonly buffer List { int count; vec3 items[]; } list;
            layout(binding = 4) uniform Sizes { vec3 size; };
            layout(binding = 2) uniform sampler2DArrayShadow shadows[2];
            layout(binding = 3, rgba8_snorm) uniform writeonly image3D volume;
            layout(binding = 9) uniform sampler unused;
            void main() {
                imageStore(volume, ivec3(list.items[0] * size),
                           vec4(texture(shadows[1], vec4(scale))));
            }""", "frag")["resources"]
        self.assertEqual(pick(resources, "name", "kind", "set", "binding", "count", "size"), [
            ("shadows", "combined_image_sampler", 0, 2, 2, None),
            ("volume", "storage_texture", 0, 3, 1, None),
            ("Sizes", "uniform_buffer", 0, 4, 1, 12),
            ("list", "storage_buffer", 1, 0, 1, 16),
            ("Push", "push_constants", None, None, 1, 20)])
        self.assertEqual(pick(resources[:1], "dimension", "arrayed", "depth", "comparison"),
                         [("2d", True, True, True)])
        self.assertEqual(
            pick(resources[1:4], "format", "access", "min_binding_size", "array_stride"),
            [("rgba8_snorm", "write", None, None), (None, None, 16, None), (None, "read", 32, 16)])

    def test_each_entry_point_lists_its_own_and_any_name_stays_text(self):
        module = run_tool(["spirv-as", "--target-env", "vulkan1.1", "-", "-o", "-"], b"""
            OpCapability Shader
            OpMemoryModel Logical GLSL450
            OpEntryPoint GLCompute %first "a\\"b\\\\\t\xff\xc3\xa9"
            OpEntryPoint GLCompute %second "second"
            OpExecutionMode %first LocalSize 1 2 3
            OpExecutionMode %second LocalSize 4 5 6
            %void = OpTypeVoid
            %type = OpTypeFunction %void
            %int = OpTypeInt 32 1
            %pointer = OpTypePointer Workgroup %int
            %shared = OpVariable %pointer Workgroup
            %first = OpFunction %void None %type
            %1 = OpLabel
            OpReturn
            OpFunctionEnd
            %second = OpFunction %void None %type
            %2 = OpLabel
            %value = OpLoad %int %shared
            OpReturn
            OpFunctionEnd""")
        output, reflection = reflect(module)
        self.assertEqual(output, module)
        first, second = reflection["entry_points"]
        self.assertEqual(pick([first, second], "name", "workgroup_size"),
                         [('a"b\\\t\ufffd\xe9', [1, 2, 3]), ("second", [4, 5, 6])])
        self.assertEqual(first["workgroup_variables"], [])
        self.assertEqual(pick(second["workgroup_variables"], "name", "bytes"), [(None, 4)])


class HostChanges(unittest.TestCase):
    def test_none_without_passes(self):
        changes = reflect(compile_file(EXAMPLE / "sprite.frag"), ["-O"])[1]["host_changes"]
        self.assertEqual(changes, {"bindings": [], "added_buffers": [], "locations": [],
                                   "entry_points": [], "frozen_constants": [], "assumed_zero": []})

    def test_bindings_lead_back_to_the_input_through_every_pass(self):
        changes = reflect_glsl("""
            layout(location = 0) out vec4 color;
            layout(set = 1, binding = 2) uniform sampler2D layers[3];
            layout(input_attachment_index = 5, binding = 7) uniform subpassInput before;
            void main() { color = texture(layers[2], vec2(0)) + subpassLoad(before); }""", "frag",
                               "--switch-descriptorset=1:3", "--lower-input-attachments",
                               "--split-samplers", "--split-descriptor-arrays",
                               "--remap-bindings=3:578=2:0")["host_changes"]
        self.assertEqual(
            pick(changes["bindings"], "kind", "set", "binding", "old_set", "old_binding",
                 "old_element", "notes", "input_attachment_index"),
            [("texture", 0, 7, 0, 7, None, ["input_attachment"], 5),
             ("sampler", 2, 0, 1, 2, 2, ["split_from_combined"], None),
             ("texture", 3, 66, 1, 2, 2, ["split_from_combined"], None)])

    def test_added_buffers_have_the_layout_of_the_source(self):
        changes = reflect_glsl("""
            layout(push_constant) uniform Push { mat2 turn; float weights[3]; };
            void main() { gl_Position = vec4(turn[1], weights[gl_DrawID], gl_BaseVertex); }""",
                               "vert", "--assume=zero-base-vertex", "-O",
                               "--target=webgpu")["host_changes"]
        draw, push = changes["added_buffers"]
        self.assertEqual(pick([draw, push], "holds", "set", "binding", "min_binding_size"),
                         [("draw_parameters", 0, 998, 16), ("push_constants", 0, 999, 32)])
        self.assertEqual(pick(draw["members"], "name", "offset"), [
            ("base_vertex", 0), ("base_instance", 4), ("draw_index", 8), ("view_index", 12)])
        self.assertEqual(push["members"], [
            {"name": "turn", "offset": 0, "size": 16, "matrix_stride": 8, "row_major": False},
            {"name": "weights", "offset": 16, "size": 12, "array_stride": 4}])
        self.assertEqual(changes["assumed_zero"], ["base_vertex"])

    def test_locations_lead_back_through_two_moves(self):
        flags = ["--remap-locations=in:1=5,out:0=2", "--remap-locations=in:5=6", "--verify"]
        changes = reflect(compile_file(EXAMPLE / "sprite.vert"), flags)[1]["host_changes"]
        self.assertEqual(pick(changes["locations"], "direction", "old_location", "location"),
                         [("input", 1, 6), ("output", 0, 2)])

    def test_a_second_port_changes_nothing(self):
        for path in sorted((*SHADERS.iterdir(), *EXAMPLE.glob("sprite.*"))):
            with self.subTest(path.name):
                once, first = reflect(compile_file(path), ["--target=webgpu"])
                _, second = reflect(once, ["--target=webgpu"])
                self.assertFalse(any(second["host_changes"].values()))
                self.assertEqual(first["entry_points"], second["entry_points"])
