"""What a port asks of a WebGPU device is warned of, and --reflect says how to request it."""

import os
import re
import unittest
from concurrent.futures import ThreadPoolExecutor

from demanding import DEVICE_LIMITS, NESTING_LIMITS, PREAMBLE, RESULT, SIZE_LIMITS, buffer_of
from host import port
from toolchain import ToolFailed, assemble, compile_glsl, optimize

COLOR = "layout(location = 0) out vec4 color;"


def port_glsl(source, stage, *flags):
    return port(compile_glsl(PREAMBLE + source, stage), flags)


def just_beyond(demands):
    def ported(demand):
        return demand, port(demand.module(demand.most + demand.step), demand.flags)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(ported, demands))


class Limits(unittest.TestCase):
    def test_each_limit_of_a_device(self):
        for demand, beyond in just_beyond(DEVICE_LIMITS):
            with self.subTest(demand.limit, stage=demand.stage):
                amount = demand.most + demand.step
                self.assertIn(f"{demand.limit} must be raised from {demand.most} to {amount} ",
                              beyond.warnings)
                self.assertEqual(beyond.reflection["required_limits"][demand.limit], amount)

    def test_each_limit_of_wgsl(self):
        for demand, beyond in just_beyond(NESTING_LIMITS + SIZE_LIMITS):
            with self.subTest(demand.limit, most=demand.most):
                most, found = map(int, re.search(
                    rf"WGSL promises only (\d+) .*{demand.limit}.* has (\d+)",
                    beyond.warnings).groups())
                self.assertIn(found - most, range(1, 5))

    def test_the_limit_itself_needs_nothing(self):
        for demand in (DEVICE_LIMITS[0], NESTING_LIMITS[0], SIZE_LIMITS[0]):
            ported = port(demand.module(demand.most))
            self.assertEqual((ported.warnings, ported.reflection["required_limits"]), ("", {}))

    def test_werror_refuses_until_the_device_is_said_to_have_enough(self):
        module = compile_glsl(PREAMBLE + buffer_of("buffer")(300_000_000), "comp")
        enough = "--webgpu-limits=maxStorageBufferBindingSize:300000000,maxBufferSize:"
        with self.assertRaisesRegex(ToolFailed, "status 1.*from 299999999 to 300000000 .*'Big'"):
            port(module, ["-Werror", enough + "299999999"])
        self.assertEqual(
            port(module, ["-Werror", enough + "300000000"]).reflection["required_limits"],
            {"maxStorageBufferBindingSize": 300_000_000, "maxBufferSize": 300_000_000})

    def test_sets(self):
        source = "layout(set = 5, binding = 0) buffer Far { int far; }; void main() { far++; }"
        for flag in ("--webgpu-features=more-bind-groups", "--webgpu-limits=maxBindGroups:6"):
            ported = port_glsl(source, "comp", flag)
            self.assertEqual((ported.warnings, ported.reflection["required_limits"]),
                             ("", {"maxBindGroups": 6}))
        self.assertIn("from 5 to 6",
                      port_glsl(source, "comp", "--webgpu-limits=maxBindGroups:5").warnings)

    def test_what_moves_after_the_target_counts_where_it_ends(self):
        module = compile_glsl(
            PREAMBLE + "layout(location = 20) out vec4 late; void main() { late = vec4(1); }",
            "vert")
        flags = ["-Werror", "--target=webgpu"]
        optimize(module, [*flags, "--remap-locations=out:20=3"])
        with self.assertRaisesRegex(ToolFailed, "from 16 to 31 "):
            optimize(module, [*flags, "--remap-locations=out:20=30"])

    def test_flags_that_are_wrong_or_idle(self):
        module = compile_glsl(PREAMBLE + "void main() {}", "comp")
        for flag in ("--webgpu-limits=maxBindGroups", "--webgpu-limits=maxBindGroups:5,",
                     "--webgpu-limits=maxTextureDimension2D:1", "--webgpu-reader=dawn"):
            with self.assertRaisesRegex(ToolFailed, "status 2.*expected"):
                port(module, [flag])
        for flag in ("--webgpu-limits=maxBufferSize:1", "--webgpu-reader=tint"):
            optimize(module, ["-Werror", "--target=webgpu", flag])
            with self.assertRaisesRegex(ToolFailed, "no effect without --target=webgpu"):
                optimize(module, ["-Werror", "--target=msl", flag])


class Features(unittest.TestCase):
    def test_only_those_in_use_are_required(self):
        allowed = "--webgpu-features=f16,subgroups,clip-distances,texture-formats-tier2"
        ported = port_glsl(f"""#extension GL_KHR_shader_subgroup_arithmetic : require
            #extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
            {RESULT} layout(binding = 0, r8) uniform image2D mask;
            void main() {{ result = subgroupAdd(imageLoad(mask, ivec2(0))) * f16vec4(result); }}""",
                           "comp", allowed)
        self.assertEqual(ported.reflection["required_features"],
                         ["shader-f16", "subgroups", "texture-formats-tier1"])

    def test_formats_that_are_read_and_written(self):
        def source(name):
            return f"""layout(binding = 0, {name}) uniform image2D picture;
                void main() {{ imageStore(picture, ivec2(0), imageLoad(picture, ivec2(1))); }}"""

        tier2 = "--webgpu-features=texture-formats-tier2"
        self.assertEqual(port_glsl(source("r32f"), "comp").warnings, "")
        ported = port_glsl(source("rgba16f"), "comp")
        self.assertRegex(ported.warnings, f"rgba16float.*'picture'; {tier2}")
        self.assertEqual(ported.reflection["required_features"], ["texture-formats-tier2"])
        self.assertEqual(port_glsl(source("r8"), "comp", tier2).warnings, "")
        self.assertRegex(port_glsl(source("rg32f"), "comp", tier2).warnings,
                         "no WebGPU device .* rg32float")

    def test_precise_floats(self):
        source = RESULT + "void main() { %s float sum = result.x + result.y; result.z = sum; }"
        self.assertEqual(port_glsl(source % "", "comp").warnings, "")
        self.assertIn("NoContraction", port_glsl(source % "precise", "comp").warnings)

    def test_a_vertex_shader_may_only_read(self):
        source = RESULT + "layout(binding = 0, r32f) uniform image2D depths; void main() { %s; }"
        reading = "gl_Position = result + imageLoad(depths, ivec2(0))"
        self.assertEqual(port_glsl(source % reading, "vert").warnings, "")
        for store, name in (("result.x++", "Result"),
                            ("imageStore(depths, ivec2(0), result)", "depths")):
            self.assertIn(f"vertex shader bind '{name}' for writing",
                          port_glsl(source % store, "vert").warnings)


class Readers(unittest.TestCase):
    def test_the_reader_chooses_the_form_of_the_sample_mask(self):
        module = compile_glsl(
            PREAMBLE + "void main() { gl_SampleMask[0] = gl_SampleMaskIn[0] & 5; }", "frag")
        for flags, form in (([], "u32"), (["--webgpu-reader=naga"], "u32"),
                            (["--webgpu-reader=tint", "--target-env=vulkan1.1"], "array<i32, 1>")):
            ported = port(module, flags)
            (entry,) = ported.reflection["entry_points"]
            self.assertEqual([each["type"] for each in entry["inputs"] + entry["outputs"]],
                             [form, form])
            self.assertEqual("SampleMask" in ported.warnings, not flags)

    def test_naga_loses_sampling_with_perspective(self):
        module = compile_glsl(PREAMBLE + COLOR + """
            layout(location = 0) centroid in float inside;
            layout(location = 1) sample in float each;
            layout(location = 2) noperspective sample in float kept;
            void main() { color = vec4(inside, each, kept, 1); }""", "frag")
        for flags in ([], ["--webgpu-reader=naga"]):
            self.assertEqual(re.findall(r"ignores (\w+) on '(\w+)'", port(module, flags).warnings),
                             [("Centroid", "inside"), ("Sample", "each")])
        self.assertEqual(port(module, ["--webgpu-reader=tint"]).warnings, "")

    def test_tint_refuses_stages_of_one_name(self):
        module = assemble("""
            OpCapability Shader
            OpMemoryModel Logical GLSL450
            OpEntryPoint Vertex %vertex "main"
            OpEntryPoint Fragment %fragment "main"
            OpExecutionMode %fragment OriginUpperLeft
            %void = OpTypeVoid
            %type = OpTypeFunction %void
            %vertex = OpFunction %void None %type
            %1 = OpLabel
            OpReturn
            OpFunctionEnd
            %fragment = OpFunction %void None %type
            %2 = OpLabel
            OpReturn
            OpFunctionEnd""", "vulkan1.1")
        ported = port(module, ["--verify"])
        self.assertIn("Fragment entry point is now named 'main_1'", ported.warnings)
        self.assertEqual([entry["name"] for entry in ported.reflection["entry_points"]],
                         ["main", "main_1"])
        self.assertEqual(ported.reflection["host_changes"]["entry_points"],
                         [{"name": "main_1", "old_name": "main"}])
        self.assertEqual(port(module, ["--webgpu-reader=naga"]).warnings, "")


class Layouts(unittest.TestCase):
    def layouts(self, source, stage):
        (entry,) = port_glsl(source, stage).reflection["entry_points"]
        return {(layout["group"], item.pop("binding")): item
                for layout in entry["bind_group_layouts"] for item in layout["entries"]}

    def test_buffers_and_storage_images(self):
        self.assertEqual(self.layouts(RESULT + """
            layout(push_constant) uniform Push { float scale; };
            layout(set = 3, binding = 2) readonly buffer List { int count; vec3 items[]; };
            layout(binding = 5, rgba16ui) uniform uimageCube faces;
            void main() { imageStore(faces, ivec3(items[0]), uvec4(result * scale)); }
            """, "comp"), {
                (0, 5): {"visibility": 4, "storageTexture": {
                    "access": "write-only", "format": "rgba16uint", "viewDimension": "2d-array"}},
                (0, 999): {"visibility": 4, "buffer": {"type": "uniform", "minBindingSize": 4}},
                (1, 0): {"visibility": 4, "buffer": {"type": "storage", "minBindingSize": 16}},
                (3, 2): {"visibility": 4,
                         "buffer": {"type": "read-only-storage", "minBindingSize": 32}}})

    def test_only_what_can_be_filtered_is(self):
        layouts = self.layouts(COLOR + """
            layout(binding = 0) uniform samplerCubeArray sky;
            layout(binding = 1) uniform sampler2DShadow shadow;
            layout(binding = 2) uniform isampler2D cells;
            layout(binding = 3) uniform texture2DMS samples;
            layout(binding = 4) uniform texture3D fetched;
            void main() {
                color = texture(sky, vec4(1)) + texture(shadow, vec3(0))
                        + textureGather(cells, vec2(0)) + texelFetch(samples, ivec2(0), 1)
                        + texelFetch(fetched, ivec3(0), 0);
            }""", "frag")
        self.assertEqual(
            {binding: tuple((item.get("texture") or item["sampler"]).values())
             for (_, binding), item in layouts.items() if item["visibility"] == 2},
            {0: ("float", "cube-array", False), 512: ("filtering",),
             1: ("depth", "2d", False), 513: ("comparison",),
             2: ("sint", "2d", False), 514: ("non-filtering",),
             3: ("unfilterable-float", "2d", True), 4: ("unfilterable-float", "3d", False)})

    def test_long_arrays_stay_under_the_limit_and_stages_agree(self):
        def places(use):
            ported = port_glsl(f"""layout(binding = 9) uniform sampler2D layers[64]; {COLOR}
                                   void main() {{ color = {use}; }}""", "frag", "--verify")
            self.assertNotIn("maxBindingsPerBindGroup", ported.warnings)
            return {(moved["kind"], moved["old_element"]): moved["binding"]
                    for moved in ported.reflection["host_changes"]["bindings"]}

        every = places("texture(layers[int(gl_FragCoord.x)], vec2(0))")
        self.assertEqual(len(set(every.values())), 128)
        self.assertLess(max(every.values()), 998)
        self.assertLess(places("texture(layers[47], vec2(0))").items(), every.items())
