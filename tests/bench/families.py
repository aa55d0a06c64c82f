"""Generated shaders that each stress one dimension of an optimizer, at any size."""

from dataclasses import dataclass
from typing import Callable

PRELUDE = """#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 64) in;
layout(set = 0, binding = 0) buffer Source { uint src[]; };
layout(set = 0, binding = 1) buffer Destination { uint dst[]; };
"""
FRAGMENT_PRELUDE = """#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(set = 0, binding = 0) uniform Choice { uint choice; };
"""
HLSL_PRELUDE = """[[vk::binding(0)]] SamplerState smooth_sampler;
[[vk::binding(1)]] Texture2D albedo;
"""


def _each(count: int, line: Callable[[int], str], separator: str = "\n") -> str:
    return separator.join(map(line, range(count))) + "\n"


def _odd(index: int) -> str:
    """A constant that looks random."""
    return f"{(index + 1) * 2654435761 % 2**32 | 1}u"


def _spaced_slot(index: int) -> str:
    """Leaves room for the bindings that the targets add."""
    return f"layout(set = {1 + index % 3}, binding = {index // 96 * 1024 + index // 3 % 32})"


def _shader(body: str, declarations: str = "") -> str:
    return (f"{PRELUDE}{declarations}void main() {{\n"
            f"uint id = gl_GlobalInvocationID.x, x = src[id], y = src[id + 1u];\n"
            f"{body}dst[id] = x + y;\n}}\n")


def _fragment_shader(body: str, declarations: str = "") -> str:
    return (f"{FRAGMENT_PRELUDE}{declarations}void main() {{\nvec4 c = vec4(uv, uv);\n"
            f"{body}colour = c;\n}}\n")


def _hlsl_shader(body: str, declarations: str) -> str:
    return (f"{HLSL_PRELUDE}{declarations}float4 main(float2 uv : UV) : SV_Target {{\n"
            f"float4 c = uv.xyxy;\n{body}return c;\n}}\n")


def _struct(name: str, count: int, type_name: str = "uint") -> str:
    return f"struct {name} {{\n" + _each(count, lambda i: f"{type_name} m{i};") + "};\n"


def _table(size: int) -> str:
    return f"const uint table[{size}] = uint[](" + _each(size, _odd, ",\n") + ");\n"


def straight_line(n: int) -> str:
    return _shader(_each(n, lambda i: f"x = x * {_odd(i)} + y; y ^= x >> {i % 31 + 1};"))


def sequential_ifs(n: int) -> str:
    return _shader(
        _each(n, lambda i: f"uint v{i} = src[{i}];")
        + _each(n, lambda i: f"if (v{i * 7 % n} > x) v{i} += y; else x ^= v{i};")
        + _each(n, lambda i: f"y += v{i};"))


def else_if_chain(n: int) -> str:
    """SPIR-V nests 1,023 deep at most, so the arms are long instead."""
    return _shader(_each(n, lambda i: f"if (id == {i}u) {{\n" + _each(
        6, lambda j: f"x = x * {_odd(i + j)} + y; y ^= x >> {j + 1};") + "}", " else "))


def switch_in_loop(n: int) -> str:
    cases = _each(n, lambda i: f"case {i}u: x = x * {_odd(i)} + y; "
                  + ("break;", "y ^= x; break;", "continue;")[i % 3])
    return _shader(f"for (uint pc = 0u; pc < src[0]; pc++) {{\nswitch (src[pc]) {{\n{cases}}}\n"
                   "y++;\n}\n")


def small_functions(n: int) -> str:
    return _shader(_each(n, lambda i: f"x = f{i}(x, y);"),
                   _each(n, lambda i: f"uint f{i}(uint a, uint b) {{ return a * {_odd(i)} ^ b; }}"))


def call_chain(n: int) -> str:
    return _shader(f"x = f{n}(x);\n", "uint f0(uint a) { return a; }\n" + _each(
        n, lambda i: f"uint f{i + 1}(uint a) {{ return f{i}(a * {_odd(i)}) ^ a; }}"))


def doubling_calls(n: int) -> str:
    return _shader(f"x = f{n}(x);\n", "uint f0(uint a) { return src[a]; }\n" + _each(
        n, lambda i: f"uint f{i + 1}(uint a) {{ return f{i}(a + {_odd(i)}) ^ f{i}(a >> 1); }}"))


def early_returns(n: int) -> str:
    return _shader(_each(n, lambda i: f"x = find(x, {_odd(i)});"), """
uint find(uint a, uint b) {
    if (a < b) return a + b;
    for (uint i = 0u; i < src[1]; i++)
        if (src[i] == a) return i;
    return a ^ b;
}
""")


def _calling(body: str) -> str:
    return _shader("x = find(x, y);\n", f"uint find(uint a, uint b) {{\n{body}return a;\n}}\n")


def sequential_returns(n: int) -> str:
    return _calling(_each(n, lambda i: f"a = a * {_odd(i)} + b; if (a < b) return a;"))


def returns_in_loop(n: int) -> str:
    return _calling("for (uint i = 0u; i < src[1]; i++) {\n" + _each(
        n, lambda i: f"a = a * {_odd(i)} + i; if (a < b) return a;") + "}\n")


def returning_loops(n: int) -> str:
    return _calling(_each(n, lambda i: f"for (uint i = 0u; i < b; i++) {{ a += {_odd(i)}; "
                          "if (src[i] == a) return i; }"))


def breaks_in_loop(n: int) -> str:
    return _shader("for (uint i = 0u; i < src[1]; i++) {\n" + _each(
        n, lambda i: f"x = x * {_odd(i)} + i; if (x < y) {('break', 'continue')[i % 2]};") + "}\n")


def fallthrough(n: int) -> str:
    return _shader("switch (id) {\n" + _each(
        n, lambda i: f"case {i}u: x = x * {_odd(i)} + y;") + "}\n")


def deep_nest(n: int) -> str:
    """As in else_if_chain, the levels are long."""
    return _shader(_each(n, lambda i: f"if (x > {i}u) {{\n" + _each(
        6, lambda j: f"x = x * {_odd(i + j)} + y; y ^= x >> {j + 1};")) + "}" * n)


def local_array(n: int) -> str:
    return _shader(f"uint a[{n}];\n" + _each(n, lambda i: f"a[{i}] = x += y;")
                   + _each(n, lambda i: f"y ^= a[{i * 7 % n}] + x;"))


def local_struct(n: int) -> str:
    return _shader("Wide s;\n" + _each(n, lambda i: f"s.m{i} = x += y;") + "Wide t = s;\n"
                   + _each(n, lambda i: f"y ^= t.m{i * 7 % n} + x;"),
                   _struct("Wide", n))


def buffer_struct(n: int) -> str:
    return _shader("Wide s = before;\n" + _each(n, lambda i: f"x += s.m{i}; after.m{i} = x;"),
                   _struct("Wide", n)
                   + "layout(set = 1, binding = 0) uniform Before { Wide before; };\n"
                   "layout(set = 1, binding = 1) buffer After { Wide after; };\n")


def wide_block(n: int) -> str:
    """Each member has several decorations, and WebGPU cannot declare their layout."""
    return _shader(_each(n, lambda i: f"x += uint(m{i}[1].x);"),
                   "layout(set = 1, binding = 0, row_major) uniform Wide {\n"
                   + _each(n, lambda i: f"layout(offset = {64 * i}) mat2 m{i};") + "};\n")


def shared_struct(n: int) -> str:
    return _shader(_each(n, lambda i: f"s.m{i}[1].x = float(x); x += uint(s.m{i * 7 % n}[0].y);"),
                   _struct("Wide", n, "mat2") + "shared Wide s;\n")


def hlsl_struct(n: int) -> str:
    """The texture must be traced through a struct that is filled, copied and passed."""
    return _hlsl_shader(
        "Material m;\nm.image = albedo;\n" + _each(n, lambda i: f"m.wide.m{i} = c.x += c.y;")
        + "c += shade(m, uv);\n",
        _struct("Wide", n, "float") + "struct Material { Texture2D image; Wide wide; };\n"
        "float4 shade(Material m, float2 uv) {\n" + _each(n, lambda i: f"uv.x += m.wide.m{i};")
        + "return m.image.Sample(smooth_sampler, uv);\n}\n")


def hlsl_resources(n: int) -> str:
    return _hlsl_shader(
        "Wide s;\n" + _each(n, lambda i: f"s.m{i} = t{i};") + "c += shade(s, uv);\n",
        _each(n, lambda i: f"[[vk::binding({i}, 1)]] Texture2D t{i};")
        + _struct("Wide", n, "Texture2D") + "float4 shade(Wide s, float2 uv) {\nfloat4 c = 0;\n"
        + _each(n, lambda i: f"c += s.m{i}.Sample(smooth_sampler, uv);") + "return c;\n}\n")


def hlsl_constants(n: int) -> str:
    return _hlsl_shader("Wide s = wide;\n" + _each(n, lambda i: f"c += s.m{i};"),
                        _struct("Wide", n, "float4")
                        + "[[vk::binding(2)]] cbuffer Constants { Wide wide; };\n")


def constant_table(n: int) -> str:
    return _shader(_each(n // 20, lambda i: "x += look_up(x ^ y);"),
                   _table(n) + f"uint look_up(uint i) {{ return table[i % {n}u]; }}\n")


def _users_of(n: int, value: Callable[[int], str], declarations: str) -> str:
    return _shader(_each(n, lambda i: f"x = f{i}(x);"), declarations + _each(
        n, lambda i: f"uint f{i}(uint a) {{ return a ^ {value(i)}; }}"))


def spec_constants(n: int) -> str:
    return _users_of(n, lambda i: f"(s{i} + 1u)", _each(
        n, lambda i: f"layout(constant_id = {i % 2000}) const uint s{i} = {i}u;" if i < 2000
        else f"const uint s{i} = s{i % 2000} * {i}u;"))


def spec_chain(n: int) -> str:
    """Each function needs all the operations before its own."""
    return _users_of(n, lambda i: f"s{i + 1}", "layout(constant_id = 0) const uint s0 = 1u;\n"
                     + _each(n, lambda i: f"const uint s{i + 1} = s{i} * {_odd(i)};"))


def infinite_table(n: int) -> str:
    """WebGPU can declare no such constant, and every function passes it on."""
    limits = "Limits(float[](1.0 / 0.0" + _each(n - 1, lambda i: f", {i}.5") + "))"
    return _users_of(n, lambda i: f"uint(pick(limits, a + {i}u))", f"""
struct Limits {{ float most[{n}]; }};
const Limits limits = {limits};
float pick(const in Limits from, uint a) {{ return a > 0u ? from.most[0] : 1.0; }}
""")


def unrolled_loop(n: int) -> str:
    return _shader(f"[[unroll]] for (uint i = 0u; i < {n}u; i++) {{ x = x * y + i; y ^= x; }}\n")


def unrolled_table(n: int) -> str:
    return _shader(f"[[unroll]] for (int i = 0; i < {n}; i++) x = x * y + table[i];\n", _table(n))


def many_loops(n: int) -> str:
    return _shader(_each(n, lambda i: (
        f"[[unroll]] for (uint i = 0u; i < 3u; i++) y += x ^ (i * {_odd(i)});" if i % 4 == 0
        else f"for (uint i = 0u; i < src[{i}]; i++) x = x * {_odd(i)} + y;")))


def many_descriptors(n: int) -> str:
    return _shader(_each(n, lambda i: f"x += b{i}.scale * b{i}.words[y];"), _each(
        n, lambda i: f"layout(set = 1, binding = {i}) buffer B{i} "
        f"{{ uint scale; uint words[]; }} b{i};"))


def descriptor_array(n: int) -> str:
    return _shader(_each(n, lambda i: f"x += b[{i}].words[y];"),
                   f"layout(set = 1, binding = 0) buffer B {{ uint words[]; }} b[{n}];\n")


def texture_array(n: int) -> str:
    return _fragment_shader(_each(n, lambda i: f"c += texture(t[{i}], c.xy);"),
                            f"layout(set = 1, binding = 0) uniform sampler2D t[{n}];\n")


def indexed_textures(n: int) -> str:
    """Both the array and the number of accesses by a variable index grow."""
    return _fragment_shader(_each(n, lambda i: f"c += texture(t[choice + {i}u], c.xy);"),
                            f"layout(set = 1, binding = 0) uniform sampler2D t[{n // 40}];\n")


def many_arrays(n: int) -> str:
    return _fragment_shader(_each(n, lambda i: f"c += texture(t{i}[choice], c.xy);"), _each(
        n, lambda i: f"{_spaced_slot(i)} uniform sampler2D t{i}[2];"))


def many_textures(n: int) -> str:
    return _fragment_shader(_each(n, lambda i: f"c += look_up(t{i}, c.xy);"), _each(
        n, lambda i: f"{_spaced_slot(i)} uniform sampler2D t{i};")
        + "vec4 look_up(sampler2D t, vec2 at) { return texture(t, at); }\n")


def divergent_samples(n: int) -> str:
    return _fragment_shader(
        _each(n, lambda i: f"if (c.x > {i}.5) c += texture(t, uv * {i}.5); "
              f"if (c.y < -{i}.5) discard;"),
        "layout(set = 1, binding = 0) uniform sampler2D t;\n")


def module_variables(n: int) -> str:
    return _shader(_each(n, lambda i: f"x = f{i}(x);"), _each(
        n, lambda i: f"uint p{i} = {i}u; shared mat2 w{i};\n"
        f"uint f{i}(uint a) {{ w{i}[1].x += float(a); return p{i} += uint(w{i}[a & 1u].y); }}"))


def many_globals(n: int) -> str:
    """One function, with many calls, uses them all."""
    return _shader(_each(n, lambda i: "x = mix_all(x);"), _each(n, lambda i: f"uint p{i} = {i}u;")
                   + "uint mix_all(uint a) {\n" + _each(n, lambda i: f"a ^= p{i} += a;")
                   + "return a;\n}\n")


def chained_globals(n: int, declaration: str = "uint") -> str:
    """Each is used one call further down."""
    return _shader(f"x = f{n}(x);\n", "uint f0(uint a) { return a; }\n" + _each(
        n, lambda i: f"{declaration} p{i};\nuint f{i + 1}(uint a) {{ return f{i}(p{i} += a); }}"))


def chained_shared(n: int) -> str:
    return chained_globals(n, "shared uint")


def shared_variables(n: int) -> str:
    return _shader(_each(n, lambda i: f"atomicAdd(w{i}, x); barrier(); x ^= w{i};"),
                   _each(n, lambda i: f"shared uint w{i};"))


def mixed(n: int) -> str:
    return _shader(_each(n, lambda i: f"x = f{i}(x, y);"), _each(n, lambda i: f"""
uint f{i}(uint a, inout uint b) {{
    uvec2 pair = uvec2(a, {_odd(i)});
    if (a > b)
        return pair.y;
    for (uint i = 0u; i < a; i++)
        pair = pair.yx + src[i];
    b += pair.x;
    return pair.y;
}}"""))


@dataclass(frozen=True)
class Family:
    source: Callable[[int], str]
    n: int  # Makes about 100 KB of SPIR-V, before or after unrolling.
    glslang_flags: tuple[str, ...] = ()
    stage: str = "comp"
    # Legalization inlines every call, however much that multiplies the code.
    can_inline_all: bool = True

    @property
    def is_hlsl(self) -> bool:
        return self.glslang_flags == HLSL


HLSL = ("-D", "-e", "main", "-Od")


FAMILIES = {
    "straight-line": Family(straight_line, 600),
    "sequential-ifs": Family(sequential_ifs, 250),
    "else-if-chain": Family(else_if_chain, 90),
    "switch-in-loop": Family(switch_in_loop, 750),
    "small-functions": Family(small_functions, 280),
    "call-chain": Family(call_chain, 430),
    "doubling-calls": Family(doubling_calls, 300, can_inline_all=False),
    "early-returns": Family(early_returns, 700),
    "sequential-returns": Family(sequential_returns, 480),
    "returns-in-loop": Family(returns_in_loop, 480),
    "returning-loops": Family(returning_loops, 200),
    "breaks-in-loop": Family(breaks_in_loop, 500),
    "fallthrough": Family(fallthrough, 850),
    "deep-nest": Family(deep_nest, 90),
    "local-array": Family(local_array, 450),
    "local-struct": Family(local_struct, 400),
    "buffer-struct": Family(buffer_struct, 350),
    "wide-block": Family(wide_block, 500),
    "shared-struct": Family(shared_struct, 450),
    "hlsl-struct": Family(hlsl_struct, 300, HLSL, "frag"),
    "hlsl-resources": Family(hlsl_resources, 250, HLSL, "frag"),
    "hlsl-constants": Family(hlsl_constants, 400, HLSL, "frag"),
    "spec-constants": Family(spec_constants, 300),
    "spec-chain": Family(spec_chain, 300),
    "infinite-table": Family(infinite_table, 250),
    "constant-table": Family(constant_table, 3500),
    "unrolled-loop": Family(unrolled_loop, 1500),
    "unrolled-table": Family(unrolled_table, 2000),
    "many-loops": Family(many_loops, 250),
    "many-descriptors": Family(many_descriptors, 270),
    "descriptor-array": Family(descriptor_array, 750),
    "texture-array": Family(texture_array, 600, stage="frag"),
    "indexed-textures": Family(indexed_textures, 480, stage="frag"),
    "many-arrays": Family(many_arrays, 400, stage="frag"),
    "many-textures": Family(many_textures, 450, stage="frag"),
    "divergent-samples": Family(divergent_samples, 270, stage="frag"),
    "module-variables": Family(module_variables, 200),
    "many-globals": Family(many_globals, 450, can_inline_all=False),
    "chained-globals": Family(chained_globals, 370),
    "chained-shared": Family(chained_shared, 370),
    "shared-variables": Family(shared_variables, 650),
    "mixed": Family(mixed, 90),
    "mixed-g": Family(mixed, 60, ("-g",)),
    "mixed-gVS": Family(mixed, 35, ("-gVS",)),
}
