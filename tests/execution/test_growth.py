"""Where a pass's usual rewrite would multiply two dimensions of a shader, it takes another form.
The output must then stay in proportion to the input, and still compute the same."""

import re
import struct
import unittest
from typing import Callable, Sequence

from runners import Job, Kind, Resource, Runner
from toolchain import VULKAN_RUNNER, compile_glsl, disassemble, optimize, validate

# Outputs that grow with the square of the input would be four times as large.
MAX_GROWTH_WHEN_DOUBLED = 2.2
ELEMENTS = 8


def each(count: int, line: Callable[[int], str]) -> str:
    return "\n".join(map(line, range(count))) + "\n"


def compute_shader(declarations: str, body: str) -> bytes:
    return compile_glsl(f"""#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Words {{ uint words[]; }};
{declarations}
void main() {{
    uint x = words[0];
    {body}
    words[1] = x;
}}""", "comp")


def calling_each(count: int, declarations: str, value: Callable[[int], str]) -> bytes:
    functions = each(count, lambda i: f"uint f{i}(uint a) {{ return a * 3u ^ {value(i)}; }}")
    return compute_shader(declarations + functions, each(count, lambda i: f"x = f{i}(x);"))


def spec_chain(count: int) -> bytes:
    return calling_each(count, "layout(constant_id = 7) const uint s0 = 1u;\n" + each(
        count, lambda i: f"const uint s{i + 1} = s{i} * 5u + {i}u;"), lambda i: f"s{i + 1}")


def infinite_table(count: int) -> bytes:
    elements = each(count, lambda i: f", {i}.5")
    return calling_each(count, f"const float table[] = float[](1.0 / 0.0{elements});\n",
                        lambda i: f"floatBitsToUint(table[a % {count}u])")


def crowded_calls(count: int, qualifier: str = "") -> bytes:
    return compute_shader(
        each(count, lambda i: f"{qualifier} uint p{i};") + "uint stir(uint a) {\n"
        + each(count, lambda i: f"a = a * 3u ^ (p{i} += a);") + "return a;\n}",
        each(count, lambda i: f"p{i} = {i}u;") + each(4 * count, lambda i: "x = stir(x);"))


def indexed_descriptors(count: int, elements: int) -> bytes:
    """The accesses differ in member, in constant and variable operands, and in direction."""
    return compute_shader(f"""
layout(binding = 3) uniform Table {{ uvec4 rows[4]; uint last; }} tables[{elements}];
layout(set = 1, binding = 0) uniform sampler2D pictures[{elements}];
""", each(count, lambda i: f"""
x = x * 3u + tables[x % {elements}u].rows[{i % 4}].y;
x += tables[{i % elements}].rows[x % 4u].x ^ tables[x % {elements}u].last;
x += uint(round(255 * texelFetch(pictures[x % {elements}u], ivec2({i % 8}, 1), 0).x));"""))


class Growth(unittest.TestCase):
    def rewrite(self, module: bytes, flags: Sequence[str], adds: str) -> bytes:
        """`adds` is the name that shows the other form."""
        result = optimize(module, [*flags, "--verify", "--validate-after-all", "-Werror"])
        validate(result, "vulkan1.1")
        self.assertTrue(f'"{adds}"' in disassemble(result), f"{flags} added no '{adds}'")
        return result

    def assert_in_proportion(self, shader: Callable[[int], bytes], count: int, *flags: str) -> None:
        small, large = (optimize(shader(size), flags) for size in (count, 2 * count))
        self.assertLess(len(large), MAX_GROWTH_WHEN_DOUBLED * len(small), flags)

    def test_functions_share_a_chain_of_specialization_constants(self) -> None:
        self.assert_in_proportion(spec_chain, 300, "--target=webgpu")
        self.rewrite(spec_chain(600), ["--lower-spec-operations"], "constants")

    def test_shared_constants_follow_the_specialization(self) -> None:
        module = spec_chain(70)
        result = self.rewrite(module, ["--lower-spec-operations"], "constants")
        job = Job((Resource(Kind.STORAGE, struct.pack("<2I", 12345, 0)),
                   Resource(Kind.SPECIALIZATION, struct.pack("<I", 5), binding=7)))
        runner = Runner(VULKAN_RUNNER)
        self.addCleanup(runner.close)
        self.assertEqual(runner.compute(result, job), runner.compute(module, job))

    def test_functions_share_a_table_that_holds_an_infinity(self) -> None:
        self.assert_in_proportion(infinite_table, 150, "--target=webgpu")
        self.rewrite(infinite_table(100), ["--hide-non-finite-constants"], "constants")

    def test_private_variables_share_a_parameter(self) -> None:
        self.assert_in_proportion(crowded_calls, 100, "--target=msl")
        result = self.rewrite(crowded_calls(80), ["--module-vars-to-params"], "module_variables")
        self.assertFalse(re.search(r"OpVariable \S+ Private", disassemble(result)))

    def test_workgroup_variables_stay_global_in_the_end(self) -> None:
        self.assert_in_proportion(lambda count: crowded_calls(count, "shared"), 125, "--target=msl")

    def test_accesses_share_a_switch_over_descriptors(self) -> None:
        def shader(count: int) -> bytes:
            return indexed_descriptors(count, count // 10)

        for flag in ("--target=webgpu", "--target=essl", "--descriptor-scalar-replacement"):
            self.assert_in_proportion(shader, 80, flag)
            self.rewrite(shader(80), [flag], "access_element")

    def test_samples_and_writes_share_a_switch(self) -> None:
        module = compile_glsl(f"""#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(location = 0) in vec3 at;
layout(location = 1) flat in uint choice;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform sampler2D pictures[{ELEMENTS}];
layout(binding = 1) uniform sampler2DShadow shadows[{ELEMENTS}];
layout(binding = 2) buffer Counts {{ uint counts[]; }} buffers[{ELEMENTS}];
void main() {{
    colour = vec4(0);
""" + each(70, lambda i: f"""
    colour += texture(pictures[nonuniformEXT((choice + {i}u) % {ELEMENTS}u)], at.xy * {i}.5);
    colour += texture(shadows[nonuniformEXT(choice % {ELEMENTS}u)], at + {i}.0);
    buffers[nonuniformEXT(choice % {ELEMENTS}u)].counts[{i}] = {i}u;
    atomicAdd(buffers[nonuniformEXT(choice % {ELEMENTS}u)].counts[{i + 70}], {i}u);
""") + "}", "frag")
        result = self.rewrite(module, ["--split-samplers", "--split-descriptor-arrays"],
                              "access_element")
        self.assertEqual(disassemble(result).count("OpSwitch"), 4)
