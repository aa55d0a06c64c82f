"""What lies beyond core GLSL: each class declares what it needs, and makes statements."""

from runners import Kind, Resource

from .expressions import Expressions
from .glsl_types import UINT
from .scope import Lines, Scope, Variable

SCRATCH_BINDING = 14


class Extension:
    names: tuple[str, ...] = ()
    resources: tuple[Resource, ...] = ()

    def __init__(self, scope: Scope) -> None:
        self.scope, self.random = scope, scope.random
        self.expressions = Expressions(scope)
        self.declarations: Lines = []
        self.setup: Lines = []

    def word(self) -> str:
        return self.expressions.value(UINT, 1)

    def statement(self) -> Lines:
        raise NotImplementedError


class Subgroups(Extension):
    """Only for a workgroup that is one subgroup on any device."""
    names = tuple(f"GL_KHR_shader_subgroup_{part}" for part in ("arithmetic", "ballot", "vote"))

    def statement(self) -> Lines:
        if not self.scope.has_known_company:
            return []
        value, condition = self.word(), self.expressions.condition(0)
        if self.scope.chance(0.25):
            key = self.scope.new_name("key")
            return [f"uint {key} = {value} % 3u; while (true) {{ if (subgroupBroadcastFirst({key}) "
                    f"== {key}) {{ trace = trace * 31u + {key}; break; }} trace += "
                    "subgroupAdd(1u); }"]
        result = self.random.choice((
            f"subgroupAdd({value})", f"subgroupXor({value})", f"subgroupInclusiveAdd({value})",
            f"subgroupBroadcastFirst({value})", f"subgroupBallot({condition}).x", "subgroupAdd(1u)",
            f"uint(subgroupAny({condition}))", "uint(subgroupElect())"))
        return [f"trace = trace * 31u + {result};"]


class Addresses(Extension):
    """Each invocation has 16 words, past those that hold the address."""
    names = ("GL_EXT_buffer_reference", "GL_EXT_buffer_reference_uvec2")
    resources = (Resource(Kind.SCRATCH_MEMORY, bytes(512), SCRATCH_BINDING),)

    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        self.declarations = [
            "layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint at[8]; };",
            f"layout(binding = {SCRATCH_BINDING}) uniform Address {{ uvec2 address; }};",
            "Words words_from(uint first) { uint carry, low = uaddCarry(address.x, "
            "64u + me * 64u + first * 4u, carry); return Words(uvec2(low, address.y + carry)); }",
            "Words near, far;"]
        self.setup = ["near = words_from(0u); far = words_from(8u);",
                      "for (int n = 0; n < 8; n++) { near.at[n] = src[n]; far.at[n] = ~src[n]; }"]
        scope.variables += [Variable(f"{pointer}.at[{index}]", UINT)
                            for pointer in ("near", "far") for index in (0, 5)]

    def statement(self) -> Lines:
        pointer, below = self.random.choice(("near", "far")), self.expressions.below
        return [self.random.choice((
            f"{pointer} = words_from(uint({below(9, 1)}));",
            f"if ({self.expressions.condition(0)}) near = far;",
            f"{pointer}.at[{below(8, 1)}] = {self.word()};",
            f"trace = trace * 31u + {pointer}.at[{below(8, 1)}];"))]


class Images(Extension):
    """Each invocation has a row of four texels."""
    resources = (Resource(Kind.SCRATCH_IMAGE, bytes(4 * 4 * 4), SCRATCH_BINDING + 1),)
    qualifiers: tuple[str, ...] = ("", "coherent ", "volatile ")
    has_atomics = True

    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        memory = self.random.choice(self.qualifiers)
        self.declarations = [f"layout(binding = {SCRATCH_BINDING + 1}, r32ui) {memory}uniform "
                             "uimage2D picture;"]
        self.setup = ["for (int n = 0; n < 4; n++) "
                      "imageStore(picture, ivec2(n, me), uvec4(src[n]));"]

    def statement(self) -> Lines:
        texel = f"picture, ivec2({self.expressions.below(4, 1)}, me)"
        forms = [f"imageStore({texel}, uvec4({self.word()}));",
                 f"trace = trace * 31u + imageLoad({texel}).x;"]
        if self.has_atomics:
            forms.append(f"trace = trace * 31u + imageAtomicAdd({texel}, {self.word()});")
        return [self.random.choice(forms)]


class PlainImages(Images):
    qualifiers = ("", "coherent ")
    has_atomics = False


class LongVectors(Extension):
    names = ("GL_EXT_long_vector",)

    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        self.size = self.random.choice((5, 8, 16, 17, 40))
        self.type = f"vector<uint, {self.size}>"
        self.declarations = [f"{self.type} wide, other;"]
        self.setup = [f"other = {self.type}(src[3]); for (int n = 0; n < {self.size}; n++) "
                      "wide[n] = src[n % 16] + n;"]
        scope.variables += [Variable(f"wide[{lane}]", UINT) for lane in (0, self.size - 1)]

    def statement(self) -> Lines:
        left, right = self.random.sample(("wide", "other"), 2)
        lane = self.expressions.below(self.size, 1)
        return [self.random.choice((
            f"{left} = {left} {self.random.choice('+-*^&')} {right};", f"{left} = {right};",
            f"{left} += {self.type}({self.word()});", f"{left}[{lane}] = {self.word()};",
            f"trace = trace * 31u + {left}[{lane}];", f"trace += {right}[{lane}];"))]
