"""Shaders that ask for as much of a limit as one wants. tests/browser/ shows them to Chromium."""

from dataclasses import dataclass
from typing import Callable

from toolchain import compile_glsl, optimize

PREAMBLE = """#version 450
#extension GL_EXT_samplerless_texture_functions : require
"""
RESULT = "layout(set = 1, binding = 0) buffer Result { vec4 result; };"


@dataclass(frozen=True)
class Demand:
    limit: str
    most: int  # by default
    stage: str
    source: Callable[[int], str]
    step: int = 1
    flags: tuple[str, ...] = ()

    def module(self, amount):
        """A specialization constant gets the amount too, for one that glslang would refuse."""
        source = self.source(amount)
        module = compile_glsl(PREAMBLE + source, self.stage)
        return optimize(module, [f"--specialize=0:{amount}"]) if "_id = 0" in source else module


def each(pattern, count):
    return "".join(pattern.replace("#", str(at)) for at in range(count))


def bound(declaration, use):
    return lambda count: (RESULT + each(f"layout(binding = #) {declaration};", count)
                          + "void main() {" + each(f"result += {use};", count) + "}")


def workgroup(size):
    return f"layout({size}) in; {RESULT} void main() {{ result.x++; }}"


def buffer_of(kind):
    return lambda size: (f"{RESULT} layout(binding = 0) {kind} Big {{ vec4 big[{size // 16}]; }};"
                         "void main() { result = big[1]; }")


DEVICE_LIMITS = (
    Demand("maxBindingsPerBindGroup", 1000, "comp", lambda count: f"""
        layout(binding = {count - 1}) buffer Late {{ int late; }}; void main() {{ late++; }}"""),
    Demand("maxSampledTexturesPerShaderStage", 16, "comp",
           bound("uniform texture2D t#", "texelFetch(t#, ivec2(0), 0)")),
    Demand("maxSamplersPerShaderStage", 16, "comp", lambda count:
           "layout(set = 2, binding = 0) uniform texture2D t;"
           + bound("uniform sampler s#", "textureLod(sampler2D(t, s#), vec2(0), 0)")(count)),
    Demand("maxStorageBuffersPerShaderStage", 8, "comp",
           lambda count: bound("buffer B# { vec4 b#; }", "b#")(count - 1)),
    Demand("maxStorageTexturesPerShaderStage", 4, "comp",
           bound("layout(rgba8) uniform image2D i#", "imageLoad(i#, ivec2(0))")),
    Demand("maxUniformBuffersPerShaderStage", 12, "comp", bound("uniform U# { vec4 u#; }", "u#")),
    Demand("maxUniformBufferBindingSize", 1 << 16, "comp", buffer_of("uniform"), step=16),
    Demand("maxStorageBufferBindingSize", 1 << 27, "comp", buffer_of("buffer"), step=16),
    Demand("maxVertexAttributes", 16, "vert", lambda count: f"""
        layout(location = {count - 1}) in vec4 late; void main() {{ gl_Position = late; }}"""),
    Demand("maxInterStageShaderVariables", 16, "vert", lambda count: f"""
        layout(location = {count - 2}) out mat2 late; void main() {{ late = mat2(1); }}"""),
    Demand("maxInterStageShaderVariables", 16, "vert", lambda count: f"""
        out float gl_ClipDistance[5]; layout(location = {count - 3}) out float late;
        void main() {{ gl_ClipDistance[4] = late = 1; }}""",
           flags=("--webgpu-features=clip-distances",)),
    Demand("maxInterStageShaderVariables", 16, "frag", lambda count:
           each("layout(location = #) in float v#;", count - 1)
           + "layout(location = 0) out vec4 color; void main() { color = vec4(gl_FrontFacing)"
           + each("+ v#", count - 1) + "+ gl_FragCoord; }"),
    Demand("maxColorAttachments", 8, "frag", lambda count: f"""
        layout(location = {count - 1}) out vec4 late; void main() {{ late = vec4(1); }}"""),
    Demand("maxComputeWorkgroupStorageSize", 1 << 14, "comp", lambda size: f"""
        {RESULT} shared float one; shared vec3 rest[{size // 16 - 1}];
        void main() {{ result = vec4(rest[1], one); }}""", step=16),
    Demand("maxComputeInvocationsPerWorkgroup", 256, "comp",
           lambda count: workgroup(f"local_size_x = {count // 4}, local_size_z = 4"), step=4),
    Demand("maxComputeWorkgroupSizeX", 256, "comp", lambda x: workgroup(f"local_size_x = {x}")),
    Demand("maxComputeWorkgroupSizeY", 256, "comp", lambda y: workgroup(f"local_size_y = {y}")),
    Demand("maxComputeWorkgroupSizeZ", 64, "comp", lambda _: workgroup("local_size_z_id = 0")),
)


def nest(opening, count, closing="}"):
    return f"{RESULT} void main() {{ {each(opening, count)} {closing * count} }}"


def indexed_array(length):
    return f"float items[{length}];", "items[int(result.y)] = 1; result.x = items[int(result.z)];"


# Here `limit` is part of the warning, and the amount is in the source's terms.
NESTING_LIMITS = (
    Demand("nested statements", 62, "comp", lambda n: nest("if (result.x > #) { result.x--;", n)),
    Demand("nested statements", 62, "comp",
           lambda n: nest("do { result.x--;", n, "} while (result.x > 0);")),
    Demand("nested statements", 41, "comp",
           lambda n: nest("switch (int(result.x)) { case #: result.x--;", n)),
)
SIZE_LIMITS = (
    Demand("members", 1023, "comp", lambda n:
           f"layout(binding = 0) buffer Wide {{ {each('int m#;', n)} }}; void main() {{ m0++; }}"),
    Demand("nested types", 15, "comp", lambda n:
           f"{RESULT} float deep{'[1]' * n}; void main() {{ result.x = deep{'[0]' * n}; }}"),
    Demand("constructor", 2047, "comp", lambda n: f"""{RESULT} void main() {{
        result.x = float[]({each('#.0,', n - 1)} 0.0)[int(result.y)]; }}"""),
    Demand("private variables", 2048, "comp",
           lambda n: RESULT + "{} void main() {{ {} }}".format(*indexed_array(n))),
    Demand("variables in a function", 2048, "comp",
           lambda n: RESULT + "void main() {{ {} {} }}".format(*indexed_array(n))),
    Demand("cases", 1023, "comp", lambda n: f"""{RESULT}
        void main() {{ switch (int(result.x)) {{ {each('case #:', n - 1)} result.y++; }} }}"""),
)
