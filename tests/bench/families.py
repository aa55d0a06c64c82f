"""Generated shaders that each stress one dimension of an optimizer, at any size."""

from dataclasses import dataclass
from typing import Callable

PRELUDE = """#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 64) in;
layout(set = 0, binding = 0) buffer Source { uint src[]; };
layout(set = 0, binding = 1) buffer Destination { uint dst[]; };
"""


def _each(count: int, line: Callable[[int], str], separator: str = "\n") -> str:
    return separator.join(map(line, range(count))) + "\n"


def _odd(index: int) -> str:
    """A constant that looks random."""
    return f"{(index + 1) * 2654435761 % 2**32 | 1}u"


def _shader(body: str, declarations: str = "") -> str:
    return (f"{PRELUDE}{declarations}void main() {{\n"
            f"uint id = gl_GlobalInvocationID.x, x = src[id], y = src[id + 1u];\n"
            f"{body}dst[id] = x + y;\n}}\n")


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


def local_array(n: int) -> str:
    return _shader(f"uint a[{n}];\n" + _each(n, lambda i: f"a[{i}] = x += y;")
                   + _each(n, lambda i: f"y ^= a[{i * 7 % n}] + x;"))


def local_struct(n: int) -> str:
    return _shader("Wide s;\n" + _each(n, lambda i: f"s.m{i} = x += y;") + "Wide t = s;\n"
                   + _each(n, lambda i: f"y ^= t.m{i * 7 % n} + x;"),
                   "struct Wide {\n" + _each(n, lambda i: f"uint m{i};") + "};\n")


def constant_table(n: int) -> str:
    return _shader(_each(n // 20, lambda i: "x += look_up(x ^ y);"),
                   _table(n) + f"uint look_up(uint i) {{ return table[i % {n}u]; }}\n")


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


def module_variables(n: int) -> str:
    return _shader(_each(n, lambda i: f"x = f{i}(x);"), _each(
        n, lambda i: f"uint p{i} = {i}u; shared mat2 w{i};\n"
        f"uint f{i}(uint a) {{ w{i}[1].x += float(a); return p{i} += uint(w{i}[a & 1u].y); }}"))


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


FAMILIES = {
    "straight-line": Family(straight_line, 600),
    "sequential-ifs": Family(sequential_ifs, 250),
    "else-if-chain": Family(else_if_chain, 90),
    "switch-in-loop": Family(switch_in_loop, 750),
    "small-functions": Family(small_functions, 280),
    "call-chain": Family(call_chain, 430),
    "doubling-calls": Family(doubling_calls, 300),
    "early-returns": Family(early_returns, 700),
    "local-array": Family(local_array, 450),
    "local-struct": Family(local_struct, 400),
    "constant-table": Family(constant_table, 3500),
    "unrolled-loop": Family(unrolled_loop, 1500),
    "unrolled-table": Family(unrolled_table, 2000),
    "many-loops": Family(many_loops, 250),
    "many-descriptors": Family(many_descriptors, 270),
    "module-variables": Family(module_variables, 200),
    "mixed": Family(mixed, 90),
    "mixed-g": Family(mixed, 60, ("-g",)),
    "mixed-gVS": Family(mixed, 35, ("-gVS",)),
}
