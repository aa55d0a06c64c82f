"""Stages that are ported together agree, and --reflect gives their one layout."""

from pipelines import compile_stages, run_pipeline
from support import PipelineTest, entry_point, fragment, ports, vertex
from toolchain import disassemble

WEBGPU = ("--target=webgpu", "--target-env=spv1.3")


def entries(outcome):
    (group,) = outcome.reflection["layout"]["bind_group_layouts"]
    return {entry["binding"]: entry for entry in group["entries"]}


def varyings(outcome, stage, side):
    return {port["location"]: (port["type"], port["interpolation"], port["sampling"])
            for port in entry_point(outcome, stage)[side] if "location" in port}


class Porting(PipelineTest):
    def test_varyings_agree(self):
        sources = {
            "vert": vertex("""layout(location = 0) out vec4 longer;
                              layout(location = 1) noperspective out vec2 rough;
                              layout(location = 2) out vec2 first;
                              layout(location = 2, component = 2) out vec2 second;
                              layout(location = 3) out Block { vec2 member; };""",
                           "longer = p; rough = -p.xy; first = p.zw * 2.0; second = p.xz;"
                           "member = p.yw * 3.0;"),
            "frag": fragment("""layout(location = 0) centroid in vec2 longer;
                                layout(location = 1) flat in vec2 rough;
                                layout(location = 2) in vec2 first;
                                layout(location = 3) in Block { flat vec2 member; };""",
                             "longer + rough, first + member")}
        for flags in (WEBGPU, ("-O", *WEBGPU), ("--preserve-interface", *WEBGPU),
                      ("--target=essl",), ("--target=hlsl",)):
            with self.subTest(flags):
                outcome = self.changed(sources, *flags)
                self.assertEqual(varyings(outcome, "vertex", "outputs"),
                                 varyings(outcome, "fragment", "inputs"))

    def test_clip_distances_need_no_count(self):
        sources = {"vert": vertex("layout(location = 0) out vec4 v; out float gl_ClipDistance[2];",
                                  "v = p; gl_ClipDistance[0] = p.x; gl_ClipDistance[1] = p.y;"),
                   "frag": fragment("layout(location = 0) in vec4 v;", "v")}
        outcome = self.changed(sources, "-O", *WEBGPU)
        self.assertEqual(ports(outcome, "fragment", "inputs"), {0: "vec4<f32>", 1: "vec2<f32>"})
        self.assertIn("OpKill", disassemble(outcome.modules["frag"]))
        outcome = self.changed(sources, "--webgpu-features=clip-distances", *WEBGPU)
        self.assertEqual(outcome.reflection["required_features"], ["clip-distances"])

    def test_buffers_have_one_form(self):
        table = "layout(binding = 0) buffer Table { vec4 rows[]; };"
        outcome = self.changed({
            "vert": vertex(table + "layout(push_constant) uniform D { float scale; };",
                           "gl_Position = rows[0] * scale;"),
            "frag": fragment(table + "layout(push_constant) uniform D { float s; vec4 tint; };",
                             "rows[1] * tint")}, *WEBGPU)
        self.assertEqual(entries(outcome), {
            0: {"binding": 0, "visibility": 3,
                "buffer": {"type": "read-only-storage", "minBindingSize": 16}},
            999: {"binding": 999, "visibility": 3,
                  "buffer": {"type": "uniform", "minBindingSize": 32}}})
        for entry in outcome.reflection["entry_points"]:
            self.assertEqual(entry["resources"][1]["min_binding_size"], 32)
        (added,) = outcome.reflection["host_changes"]["added_buffers"]
        self.assertLessEqual({"scale", "tint"}, {member["name"] for member in added["members"]})

    def test_a_binding_stands_for_one_thing(self):
        sampler = "layout(binding = 1) uniform sampler s;"
        outcome = self.changed({
            "vert": vertex(sampler + """layout(binding = 0) uniform texture2D t;
                                        layout(binding = 514) uniform High { vec4 high; };""",
                           "gl_Position = textureLod(sampler2D(t, s), p.xy, 0.0) + high;"),
            "frag": fragment(sampler + """layout(binding = 3) uniform texture2D depth;
                                          layout(binding = 2) uniform sampler2D picture;""",
                             "texture(picture, vec2(0)) * "
                             "texture(sampler2DShadow(depth, s), vec3(gl_FragCoord))")}, *WEBGPU)
        found = entries(outcome)
        self.assertEqual([found[binding]["sampler"]["type"] for binding in (513, 997, 996)],
                         ["filtering", "comparison", "filtering"])
        self.assertIn("buffer", found[514])
        moved = {each["binding"]: each["old_binding"]
                 for each in outcome.reflection["host_changes"]["bindings"]}
        self.assertEqual((moved[513], moved[997], moved[996]), (1, 1, 2))

    def test_the_layout_for_vulkan(self):
        outcome = run_pipeline(compile_stages({
            "frag": fragment("""layout(binding = 0) uniform Scene { vec4 a; vec4 b; };
                                layout(binding = 1) uniform sampler2D picture;
                                layout(push_constant) uniform D { layout(offset = 16) vec4 c; };""",
                             "texture(picture, b.xy) + c"),
            "vert": vertex("""layout(binding = 0) uniform Scene { vec4 a; };
                              layout(push_constant) uniform D { float s; };""",
                           "gl_Position += a * s;")}), [])
        layout = outcome.reflection["layout"]
        self.assertEqual([(each["stage"], each["module"])
                          for each in outcome.reflection["entry_points"]],
                         [("vertex", 1), ("fragment", 0)])
        self.assertEqual([(each["kind"], each["size"], each["stages"])
                          for each in layout["resources"]],
                         [("uniform_buffer", 32, ["vertex", "fragment"]),
                          ("combined_image_sampler", None, ["fragment"]),
                          ("push_constants", 32, ["vertex", "fragment"])])
        self.assertEqual(layout["push_constant_ranges"],
                         [{"stages": ["vertex"], "offset": 0, "size": 4},
                          {"stages": ["fragment"], "offset": 16, "size": 16}])
