"""A whole shader, with the inputs to run it on."""

import struct
from dataclasses import dataclass
from random import Random

from runners import Job, Kind, Resource

from .extensions import Addresses, Extension, Images, LongVectors, PlainImages, Subgroups
from .glsl_types import (BOOL, FLOAT, INT, UINT, Array, Matrix, Numeric, Struct, Type, contains,
                         most_bytes, scalar_count)
from .scope import MOST_SCALARS, Function, Lines, Scope, Variable
from .statements import Exits, Statements, indent

NEGATIVE_ZERO = struct.pack("<f", -0.0)
EDGE_WORDS = (0, 1, 2, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF)


@dataclass(frozen=True)
class Program:
    source: str
    job: Job
    float_bindings: frozenset[int] = frozenset()

    @property
    def is_assembly(self) -> bool:
        return self.source.startswith("OpCapability")

    def comparable(self, buffers: dict[int, bytes]) -> dict[int, bytes]:
        """Drops the sign of float zeros, which Vulkan lets a driver choose."""
        def unsigned_zeros(data: bytes) -> bytes:
            words = (data[i:i + 4] for i in range(0, len(data), 4))
            return b"".join(bytes(4) if word == NEGATIVE_ZERO else word for word in words)

        return {binding: unsigned_zeros(data) if binding in self.float_bindings else data
                for binding, data in buffers.items()}


class _Builder:
    def __init__(self, seed: int, for_webgpu: bool) -> None:
        self.random = Random(seed)
        self.for_webgpu = for_webgpu
        self.scope = Scope(self.random, uses_floats=self.random.random() < 0.6,
                           is_repetitive=seed % 4 == 3)
        self.statements = Statements(self.scope)
        self.expressions = self.statements.expressions
        self.shape = self.random.choice(((1, 1), (1, 1), (3, 1), (4, 1), (2, 2)))
        self.invocations = self.shape[0] * self.shape[1]
        self.lines = ["#version 450", "#extension GL_EXT_control_flow_attributes : require"]
        self.setup: Lines = []
        self.resources: list[Resource] = []
        self.float_bindings: set[int] = set()
        self.shared: list[tuple[str, Type]] = []

    def word(self) -> int:
        return self.scope.weighted((2, self.random.randrange(16)), (4, self.random.getrandbits(32)),
                                   (1, self.random.choice(EDGE_WORDS)))

    def contents(self, size: int, floats: bool) -> bytes:
        """Where there are floats every word is one, so that the layout need not be known."""
        count = size // 4
        if floats:
            return struct.pack(f"<{count}f", *self.random.choices(range(-20, 21), k=count))
        return struct.pack(f"<{count}I", *self.random.choices(
            [self.word() for _ in range(min(count, 64))], k=count))

    def bind(self, kind: Kind, size: int, floats: bool = False) -> int:
        binding = sum(resource.kind in (Kind.STORAGE, Kind.UNIFORM) for resource in self.resources)
        self.resources.append(Resource(kind, self.contents(size, floats), binding))
        if floats:
            self.float_bindings.add(binding)
        return binding

    def new_struct(self, in_buffer: bool = False) -> Struct:
        while True:
            members = tuple(self.scope.any_type() for _ in range(self.random.randint(1, 4)))
            if in_buffer and any(contains(member, BOOL) for member in members):
                continue  # glslang 12 cannot always copy them.
            if sum(map(scalar_count, members)) <= MOST_SCALARS:
                self.scope.structs.append(Struct(self.scope.new_name("S"), members))
                self.lines.append(self.scope.structs[-1].declaration())
                return self.scope.structs[-1]

    def declare_basics(self) -> None:
        scope = self.scope
        if scope.chance(0.3) and not self.for_webgpu:
            self.lines.append("#extension GL_EXT_shader_explicit_arithmetic_types : require")
            bits = self.random.choice((8, 16, 64))
            scope.integers += [UINT, INT, Numeric("uint", bits), Numeric("int", bits)]
        self.lines += [
            f"layout(local_size_x = {self.shape[0]}, local_size_y = {self.shape[1]}) in;",
            f"layout(binding = {self.bind(Kind.STORAGE, 64)}) readonly buffer Source "
            "{ uint src[]; };",
            f"layout(binding = {self.bind(Kind.STORAGE, 16 + 32 * self.invocations)}) "
            "buffer Destination { uint counters[4]; uint dst[]; };",
            "#define me gl_LocalInvocationIndex",
            "uint trace = 1u;"]
        scope.uses_counters = scope.chance(0.4)
        scope.variables += [Variable("me", UINT, False), Variable("src[me]", UINT, False),
                            Variable("src[me + 4u]", UINT, False), Variable("trace", UINT, False),
                            Variable("int(src[9])", INT, False), Variable("dst[me * 8u]", UINT)]
        if scope.uses_counters:
            scope.atomics.append(Variable("dst[me * 8u]", UINT))
        for _ in range(self.random.randint(0, 2)):
            self.new_struct()

    def declare_specialization_constants(self) -> None:
        for id in range(self.random.choice((0, 0, 1, 2, 4))):
            type = self.random.choice((BOOL, INT, UINT))
            name, is_count = self.scope.new_name("K"), type == INT and self.scope.chance(0.6)
            default = self.random.randint(1, 4) if is_count else self.expressions.literal(type)
            self.lines.append(f"layout(constant_id = {id}) const {type} {name} = {default};")
            self.scope.variables.append(Variable(name, type, False))
            if is_count:
                self.scope.trip_counts.append(name)
                self.declare_specialized_array(name)
            if self.scope.chance(0.7):
                value = self.random.randint(1, 4) if is_count else self.word()
                data = struct.pack("<I", value & 1 if type == BOOL else value)
                self.resources.append(Resource(Kind.SPECIALIZATION, data, id))

    def declare_specialized_array(self, length: str) -> None:
        name = self.scope.new_name("g")
        self.lines.append(f"uint {name}[{length} + 1];")
        self.setup.append(f"for (int n = 0; n <= {length}; n++) {name}[n] = src[n];")
        self.scope.variables += [Variable(f"{name}[{index}]", UINT) for index in (1, length)]

    def declare_records(self) -> None:
        record, name = self.new_struct(in_buffer=True), self.scope.new_name("b")
        binding = self.bind(Kind.STORAGE, most_bytes(record) * self.invocations,
                            contains(record, FLOAT))
        layout = self.random.choice(("std430", "std140", "std430, row_major"))
        memory = self.scope.weighted((8, ""), (1, "coherent "), (not self.for_webgpu, "volatile "),
                                     (1, "restrict "))
        length = self.random.choice(("", self.invocations))
        self.lines.append(f"layout(binding = {binding}, {layout}) {memory}buffer Block_{name} "
                          f"{{ {record} {name}[{length}]; }};")
        self.add_own_memory(f"{name}[me]", record)
        if not length:
            self.scope.variables.append(Variable(f"({name}.length() & 255)", INT, False))

    def add_own_memory(self, name: str, type: Type) -> None:
        self.scope.variables.append(Variable(name, type))
        for integer in (INT, UINT):
            if isinstance(type, Struct) and integer in type.members:
                self.scope.atomics.append(Variable(f"{name}.m{type.members.index(integer)}",
                                                   integer))

    def declare_aliases(self) -> None:
        """Views of one buffer, in which each invocation has the same 64 bytes."""
        floats = self.scope.uses_floats
        binding = self.bind(Kind.STORAGE, 64 * self.invocations, floats)
        views: list[tuple[str, Type]] = (
            [("column_major", Matrix(4, 4)), ("row_major", Matrix(4, 4)),
             ("row_major", Array(Matrix(2, 4), 2)), ("std430", Array(FLOAT, 16))] if floats else
            [("std430", Array(UINT.sized(4), 4)), ("std430", Array(INT, 16)),
             ("std430", Array(UINT, 16))])
        for layout, type in self.random.sample(views, 2):
            name = self.scope.new_name("a")
            self.lines.append(f"layout(binding = {binding}, {layout}) buffer Block_{name} "
                              f"{{ {type} {name}[]; }};")
            self.scope.variables.append(Variable(f"{name}[me]", type))

    def declare_uniforms(self) -> None:
        record, name = self.new_struct(in_buffer=True), self.scope.new_name("u")
        binding = self.bind(Kind.UNIFORM, most_bytes(record), contains(record, FLOAT))
        order = self.random.choice(("row_major", "column_major"))
        self.lines.append(f"layout(binding = {binding}, {order}) uniform Block_{name} "
                          f"{{ {record} {name}; }};")
        self.scope.variables.append(Variable(name, record, False))

    def declare_spaced_members(self) -> None:
        """Gaps between members, which naga's WGSL does not keep by itself."""
        kind = self.random.choice((Kind.UNIFORM, Kind.STORAGE))
        members, end, floats = [], 0, self.scope.uses_floats
        for _ in range(self.random.randint(1, 4)):
            type: Type = (self.new_struct(in_buffer=True) if self.scope.chance(0.4)
                          else FLOAT if floats else UINT)
            name, placing = self.scope.new_name("u"), ""
            if self.scope.chance(0.5):
                step = 16 if isinstance(type, Struct) else 4
                end = -(-end // 16) * 16 + step * self.random.randrange(6)
                placing = f"layout(offset = {end}) "
            members.append(f"{placing}{type} {name};")
            end += most_bytes(type) + 16
            self.scope.variables.append(Variable(name, type, False))
        self.lines.append(f"layout(binding = {self.bind(kind, -(-end // 16) * 16, floats)}) "
                          f"{'uniform' if kind == Kind.UNIFORM else 'readonly buffer'} "
                          f"Block_{name} {{ {' '.join(members)} }};")

    def declare_push_constants(self) -> None:
        self.resources.append(Resource(Kind.PUSH_CONSTANTS, self.contents(32, False)))
        self.lines.append("layout(push_constant) uniform Push { ivec3 p0; uint p1[5]; };")
        self.scope.variables += [Variable("p0", INT.sized(3), False),
                                 Variable("p1", Array(UINT, 5), False)]

    def declare_extension(self, extension: Extension) -> None:
        self.lines[1:1] = [f"#extension {name} : require" for name in extension.names]
        self.lines += extension.declarations
        self.setup[:0] = extension.setup
        self.resources += extension.resources
        self.scope.extension_statements.append(extension.statement)

    def declare_table(self) -> None:
        table = Array(self.scope.scalar().sized(self.random.choice((1, 1, 2))),
                      self.random.randint(2, 9))
        name = self.scope.new_name("t")
        self.lines.append(f"const {table} {name} = {self.expressions.literal(table)};")
        self.scope.variables.append(Variable(name, table, False))

    def declare_private(self, type: Type) -> None:
        name = self.scope.new_name("g")
        self.lines.append(f"{type} {name} = {self.expressions.literal(type)};")
        self.scope.variables.append(Variable(name, type))

    def declare_shared(self) -> None:
        type = self.new_struct() if self.scope.chance(0.5) else self.scope.any_type()
        name = self.scope.new_name("w")
        self.lines.append(f"shared {type} {name}[{self.invocations}];")
        self.setup.append(f"{name}[me] = {self.expressions.value(type, 0)};")
        self.add_own_memory(f"{name}[me]", type)
        self.shared.append((name, type))

    def define_function(self) -> None:
        scope = self.scope
        result = scope.weighted((2, None), (3, UINT), (1, BOOL), (3, scope.any_type()))
        name, declared, parameters, lines = scope.new_name("f"), [], [], []
        scope.cost = 1
        with scope.nested():
            for _ in range(self.random.randint(0, 3)):
                qualifier = scope.weighted((4, "in"), (1, "const in"), (3, "inout"), (1, "out"))
                type = (self.random.choice([v.type for v in scope.variables if v.writable])
                        if "out" in qualifier else scope.any_type())
                variable = Variable(scope.new_name("p_"), type, "const" not in qualifier)
                if qualifier == "out":
                    lines.append(f"{variable.name} = {self.expressions.value(type, 1)};")
                declared.append(f"{qualifier} {type} {variable.name}")
                parameters.append((qualifier, type))
                scope.variables.append(variable)
            lines += self.statements.sequence(self.random.randint(0, 9), Exits(result))
            lines += self.statements.return_statement(result) if result else []
        self.lines += [f"{result or 'void'} {name}({', '.join(declared)}) {{", *indent(lines), "}"]
        scope.functions.append(Function(name, result, tuple(parameters), scope.cost))

    def exchange(self) -> Lines:
        """Reads a neighbour's shared memory between barriers, in uniform control flow."""
        name, type = self.random.choice(self.shared)
        copy = Variable(self.scope.new_name("v"), type)
        self.scope.variables.append(copy)
        fence = self.random.choice(("", "memoryBarrierShared(); ", "groupMemoryBarrier(); "))
        return [f"{fence}barrier(); {type} {copy.name} = {name}[(me + 1u) % {self.invocations}u]; "
                "barrier();", *self.statements.observe(copy)]

    def phase(self) -> Lines:
        staying = Exits(can_return=False)
        if self.scope.chance(0.6):
            return self.statements.sequence(self.random.randint(1, 6), staying) + self.exchange()
        hint = self.random.choice(("", "[[unroll]] "))
        with self.scope.nested(trips=2):
            body = self.statements.sequence(self.random.randint(1, 4), staying) + self.exchange()
        return [f"{hint}for (int turn = 0; turn < 2; turn++) {{", *indent(body), "}"]

    def define_main(self) -> None:
        scope, statements = self.scope, self.statements
        scope.cost, scope.has_known_company = 0, True
        lines = list(self.setup)
        for _ in range(self.random.randint(1, 3)):
            lines += statements.declaration()
        for _ in range(self.random.randint(1, 2) if self.shared else 0):
            lines += self.phase()
        lines += statements.sequence(self.random.randint(4, 18), Exits(can_return=False))
        for variable in scope.variables:
            if variable.name[0] in "gvw" and scope.chance(0.7):
                lines += statements.observe(variable)
        lines.append("dst[me * 8u + 7u] ^= trace;")
        if scope.chance(0.5):
            lines += statements.sequence(self.random.randint(2, 8), Exits())
            lines.append("dst[me * 8u + 6u] ^= trace;")
        self.lines += ["void main() {", *indent(lines), "}"]

    def build(self) -> Program:
        self.declare_basics()
        self.declare_specialization_constants()
        for chance, declare in ((0.5, self.declare_records), (0.15, self.declare_records),
                                (0.3 * (not self.for_webgpu), self.declare_aliases),
                                (0.3, self.declare_uniforms), (0.2, self.declare_push_constants),
                                (0.3, self.declare_table)):
            if self.scope.chance(chance * (1 + self.scope.is_repetitive)):
                declare()
        if self.for_webgpu and self.scope.chance(0.4):
            self.declare_spaced_members()
        for chance, extension in [(0.15, PlainImages)] if self.for_webgpu else [
                (0.4 * (self.shape[1] == 1 < self.invocations), Subgroups), (0.15, Addresses),
                (0.15, Images), (0.06, LongVectors)]:
            if self.scope.chance(chance):
                self.declare_extension(extension(self.scope))
        for _ in range(self.random.randint(0, 3)):
            self.declare_private(self.scope.any_type())
        for _ in range(self.random.choice((0, 0, 0, 1, 1, 2))):
            self.declare_shared()
        for _ in range(self.random.randint(0, 4)):
            self.define_function()
        self.define_main()
        return Program("\n".join(self.lines) + "\n", Job(tuple(self.resources)),
                       frozenset(self.float_bindings))


def generate(seed: int, for_webgpu: bool = False) -> Program:
    """`for_webgpu` leaves out what core WebGPU lacks: integers of 8, 16 and 64 bits, buffer
    addresses, subgroups, long vectors, image atomics, volatile memory and shared bindings. It adds
    gaps between the members of buffers."""
    return _Builder(seed, for_webgpu).build()
