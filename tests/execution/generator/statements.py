"""Random statements: one to a line, with braces around every body, which the reducer relies on."""

from dataclasses import dataclass, replace
from typing import Optional

from .expressions import Expressions
from .glsl_types import INT, UINT, Numeric, Type, parts, scalar_count, select_part
from .scope import Lines, Scope, Variable

MOST_REPEATS = 40
COUNTER_OPERATIONS = ("Add", "Xor", "Max", "Or")  # One for each counter, so that they commute.


@dataclass(frozen=True)
class Exits:
    """The jumps that are allowed here."""
    result: Optional[Type] = None
    can_return: bool = True
    can_break: bool = False
    can_continue: bool = False


@dataclass(frozen=True)
class Loop:
    """In each text, {i} stands for the counter."""
    counter: Numeric
    trips: int
    head: str
    before: str = ""
    first: str = ""
    tail: str = "}}"


def indent(lines: Lines) -> Lines:
    return ["    " + line for line in lines]


def _digest(text: str, whole: Type) -> list[str]:
    """A uint for each scalar of a value."""
    if parts(whole):
        return [term for index, part in enumerate(parts(whole))
                for term in _digest(text + select_part(whole, index), part)]
    assert isinstance(whole, Numeric)
    if whole.bits == 64:
        return [f"uint({text} ^ ({text} >> 32))"]
    return [f"uint(int({text}))" if whole.kind == "float" else f"uint({text})"]


class Statements:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.random = scope.random
        self.expressions = Expressions(scope)
        self.value = self.expressions.value
        self.condition = self.expressions.condition

    def depth(self) -> int:
        return self.random.choice((0, 1, 1, 2, 2, 3))

    def observe(self, variable: Variable) -> Lines:
        """Makes some of a variable's scalars count in the result, and leaves the others dead."""
        terms = _digest(variable.name, variable.type)
        terms = self.random.sample(terms, min(len(terms), self.random.randint(1, 4)))
        target = ("trace" if self.scope.chance(0.7)
                  else f"dst[me * 8u + {self.random.randrange(8)}u]")
        mixed = " + ".join(f"{term} * {2 * i + 1}u" if i else term for i, term in enumerate(terms))
        return [f"{target} = {target} * 31u + {mixed};"]

    def sequence(self, size: int, exits: Exits) -> Lines:
        visible, lines = len(self.scope.variables), []
        while size > 0:
            share = self.random.randint(1, size) if self.scope.chance(0.5) else 1
            lines += self.compound(share - 1, exits) if share > 1 else self.simple(exits)
            size -= share
        for variable in self.scope.variables[visible:]:
            lines += self.observe(variable) if self.scope.chance(0.7) else []
        return lines

    def body(self, size: int, exits: Exits, jump_chance: float = 0.0) -> Lines:
        with self.scope.nested():
            lines = self.sequence(size, exits)
            return indent(lines + (self.jump(exits) if self.scope.chance(jump_chance) else []))

    def simple(self, exits: Exits) -> Lines:
        scope = self.scope
        scope.cost += scope.repeats
        return scope.one_of(
            (4, self.declaration), (6, self.assignment), (2, self.call),
            (1.5, lambda: self.observe(self.expressions.pick(scope.variables))),
            (0.5 + 1.5 * exits.can_break, lambda: self.conditional_jump(exits)),
            (4 * bool(scope.extension_statements), self.extension),
            (0.4 * scope.uses_counters, self.count), (0.2, self.extended_arithmetic))

    def compound(self, size: int, exits: Exits) -> Lines:
        self.scope.cost += self.scope.repeats
        return self.scope.weighted(
            (4, self.selection), (1.5, self.switch),
            (3.5 * (self.scope.repeats <= MOST_REPEATS), self.loop))(size, exits)

    def declaration(self) -> Lines:
        variable = Variable(self.scope.new_name("v"), self.scope.any_type())
        name, whole = variable.name, variable.type
        declared = f"{whole} {name}"
        lines = self.scope.one_of(
            (6, lambda: [f"{declared} = {self.value(whole, self.depth())};"]),
            (2, lambda: [f"{declared} = {self.expressions.literal(whole)};"]),
            (1, lambda: [f"{declared}; if ({self.condition(0)}) {name} = {self.value(whole, 1)}; "
                         f"else {name} = {self.value(whole, 0)};"]),
            (2 * bool(parts(whole)), lambda: [f"{declared}; " + " ".join(
                f"{name}{select_part(whole, index)} = {self.value(part, 1)};"
                for index, part in enumerate(parts(whole)))]))
        self.scope.variables.append(variable)
        return lines

    def assignment(self) -> Lines:
        root = self.expressions.pick([v for v in self.scope.variables if v.writable])
        wanted = root.type
        while parts(wanted) and self.scope.chance(0.65):
            wanted = self.random.choice(parts(wanted))
        if isinstance(wanted, Numeric) and wanted.size > 2 and self.scope.chance(0.3):
            wanted = wanted.sized(wanted.size - 1)
        target = self.expressions.descend(root.name, root.type, wanted, 1, True)
        is_integer = isinstance(wanted, Numeric) and "int" in wanted.kind
        symbol = self.random.choice(("=", "=", "+=", "^=", "-=")) if is_integer else "="
        depth = self.depth() if scalar_count(wanted) <= 4 else self.random.randint(0, 1)
        line = f"{target} {symbol} {self.value(wanted, depth)};"
        self.expressions.remember(target, wanted, writable=True)
        return [line]

    def call(self) -> Lines:
        if not self.scope.functions:
            return self.assignment()
        function = self.random.choice(self.scope.functions)
        call = self.expressions.call(function, 1)
        if not call:
            return self.assignment()
        if not function.result or self.scope.chance(0.2):
            return [f"{call};"]
        self.scope.variables.append(Variable(self.scope.new_name("v"), function.result))
        return [f"{function.result} {self.scope.variables[-1].name} = {call};"]

    def extension(self) -> Lines:
        return self.random.choice(self.scope.extension_statements)() or self.assignment()

    def count(self) -> Lines:
        index = self.random.randrange(len(COUNTER_OPERATIONS))
        return [f"atomic{COUNTER_OPERATIONS[index]}(counters[{index}], {self.value(UINT, 1)});"]

    def extended_arithmetic(self) -> Lines:
        high, low = self.scope.new_name("v"), self.scope.new_name("v")
        operands = f"{self.value(UINT, 1)}, {self.value(UINT, 1)}"
        self.scope.variables += [Variable(high, UINT), Variable(low, UINT)]
        return [f"uint {high}, {low}; " + self.random.choice((
            f"umulExtended({operands}, {high}, {low});", f"{low} = uaddCarry({operands}, {high});",
            f"{low} = usubBorrow({operands}, {high});"))]

    def return_statement(self, result: Optional[Type]) -> Lines:
        return [f"return {self.value(result, self.depth())};" if result else "return;"]

    def jump(self, exits: Exits) -> Lines:
        return self.scope.one_of(
            (3 * exits.can_break, lambda: ["break;"]),
            (3 * exits.can_continue, lambda: ["continue;"]),
            (2 * exits.can_return, lambda: self.return_statement(exits.result)),
            (0.01, self.assignment))

    def conditional_jump(self, exits: Exits) -> Lines:
        return [f"if ({self.condition(1)}) {self.jump(exits)[0]}"]

    def selection(self, size: int, exits: Exits) -> Lines:
        hint = self.scope.weighted((8, ""), (1, "[[flatten]] "), (1, "[[dont_flatten]] "))
        head = f"{hint}if ({self.condition(self.random.randint(0, 2))}) {{"
        if self.scope.chance(0.4):
            return [head, *self.body(size, exits, 0.3), "}"]
        first = self.random.randint(0, size)
        # Code that both arms start or end with invites hoisting and sinking.
        start, end = (indent(self.repeatable()) if self.scope.chance(0.2) else [] for _ in "se")
        arms = [start + self.body(share, exits, 0 if end else 0.25) + end
                for share in (first, size - first)]
        return [head, *arms[0], "} else {", *arms[1], "}"]

    def repeatable(self) -> Lines:
        with self.scope.nested(trips=2):
            return self.assignment()

    def switch(self, size: int, exits: Exits) -> Lines:
        selector = self.random.choice((INT, UINT))
        offset = self.random.choice((0, 0, -3, 2 ** 31 - 3))
        labels = [f"case {selector}({(offset + value) % 2 ** 32}u):"
                  for value in self.random.sample(range(6), self.random.randint(0, 5))]
        if not labels or self.scope.chance(0.7):
            labels.insert(self.random.randint(0, len(labels)), "default:")
        lines = [f"switch ({selector}({self.value(UINT, 1)} % 6u + {offset % 2 ** 32}u)) {{"]
        had_known_company, self.scope.has_known_company = self.scope.has_known_company, False
        for label in labels:
            if label != labels[-1] and self.scope.chance(0.15):
                lines.append(label)
                continue
            body = self.body(-(-size // len(labels)), replace(exits, can_break=True), 0.2)
            lines += [f"{label} {{", *body, "} break;" if self.scope.chance(0.65) else "}"]
        self.scope.has_known_company = had_known_company
        return [*lines, "}"]

    def loop_shape(self) -> Loop:
        scope, n = self.scope, self.random.choice((0, 1, 1, 2, 2, 3, 3, 4, 5))
        step, start = self.random.randint(1, 3), self.random.randint(-4, 4)
        with scope.nested(trips=6):
            extra, effect = self.condition(0), self.expressions.side_effect(UINT, 1) or "trace++"
            bound = f"({self.value(INT, 1)} & 3)"
        if scope.trip_counts and scope.chance(0.4):
            bound = self.random.choice(scope.trip_counts)
        near_limit = self.random.choice((2 ** 31 - 2, 2 ** 32 - 2))
        return scope.weighted(
            (4, Loop(INT, n, f"for (int {{i}} = 0; {{i}} < {n}; {{i}}++) {{{{")),
            (2, Loop(INT, 4, f"for (int {{i}} = 0; {{i}} < {bound}; ++{{i}}) {{{{")),
            (1, Loop(INT, n + 1, f"for (int {{i}} = {start}; {start + n * step} >= {{i}}; "
                                 f"{{i}} += {step}) {{{{")),
            (1, Loop(INT, n, f"for (int {{i}} = {n - 1}; {{i}} >= 0; {{i}}--) {{{{")),
            (1, Loop(UINT, n, f"for (uint {{i}} = {n}u - 1u; {{i}} < {n}u; {{i}}--) {{{{")),
            (1, Loop(UINT, n, f"for (uint {{i}} = {near_limit}u; {{i}} != {near_limit}u + {n}u; "
                              "{i}++) {{")),
            (0.5, Loop(UINT, 4, "for (uint {i} = 1u; {i} != 0u; {i} <<= 8) {{")),
            (1, Loop(INT, n, f"for (int {{i}} = 0; {{i}} < {n} && {extra}; {{i}}++) {{{{")),
            (1, Loop(INT, n, f"for (int {{i}} = 0; {{i}} < {n}; {{i}}++, {effect}) {{{{")),
            (1, Loop(INT, n, f"for (int {{i}} = 0; ({effect}, {{i}} < {n}); {{i}}++) {{{{")),
            (1, Loop(INT, n, f"for (; {{i}} < {n}; {{i}} += {extra} ? 1 : 2) {{{{",
                     "int {i} = 0;")),
            (1, Loop(INT, n, f"while ({{i}}++ < {n}) {{{{", "int {i} = 0;")),
            (1, Loop(UINT, n, "while (--{i} > 0u) {{", f"uint {{i}} = {n + 1}u;")),
            (1, Loop(INT, 4, "while (true) {{", "int {i} = 0;", f"if ({{i}}++ >= {bound}) break;")),
            (1.5, Loop(INT, n, "do {{", "int {i} = 0;", tail=f"}}}} while (++{{i}} < {n});")),
            (1, Loop(INT, 1, "do {{", "int {i} = 1;", tail="}} while (false);")))

    def loop(self, size: int, exits: Exits) -> Lines:
        loop = self.loop_shape()
        counter = Variable(self.scope.new_name("i"), loop.counter, writable=False)
        before, head, first, tail = (text.format(i=counter.name)
                                     for text in (loop.before, loop.head, loop.first, loop.tail))
        hint = self.scope.weighted((5, ""), (4 * (size < 12), "[[unroll]] "),
                                   (1, "[[dont_unroll]] "))
        with self.scope.nested(loop.trips):
            self.scope.variables.append(counter)
            body = self.body(size, replace(exits, can_break=True, can_continue=True), 0.1)
        if before:
            self.scope.variables.append(counter)
        lines = [before, hint + head, *indent([first] if first else []), *body, tail]
        return [line for line in lines if line]
