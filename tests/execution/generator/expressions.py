"""Random expressions of a given type."""

import re
from typing import Optional

from .glsl_types import (BOOL, FLOAT, INT, UINT, Matrix, Numeric, Struct, Type, contains, parts,
                         scalar_count, select_part)
from .scope import Function, Scope, Variable

FLOAT_LIMIT = 255  # Sums of products of two such numbers are exact in 24 bits.
COST_LIMIT = 1500
CALL = re.compile(r"\bf\d+\(")
COMPARISONS = {"<": "lessThan", "<=": "lessThanEqual", ">": "greaterThan",
               ">=": "greaterThanEqual", "==": "equal", "!=": "notEqual"}

# In a form, a, b and c are values of the result's type, T is that type, k is a literal, p is a
# condition for each component, and s is a shift count. Names repeat only where that is harmless.
INTEGER_FORMS = (
    "({a} + {b})", "({a} - {b})", "({a} * {b})", "({a} & {b})", "({a} | {b})", "({a} ^ {b})",
    "({a} + {k})", "({k} - {a})", "({a} * {k})", "({a} & {k})", "({a} | {k})", "({a} ^ {k})",
    "(~{a})", "(-{a})", "({a} << {s})", "({a} >> {s})", "min({a}, {b})", "max({a}, {b})",
    "clamp({a}, {T}(3), {T}(100))", "mix({a}, {b}, {p})", "({a} / {divisor})",
    "(({a} & {T}({most})) % {divisor})", "(({a} + {k}) + {k})", "(({a} * {k}) * {k})",
    "(({a} << {s}) >> {s})", "(({a} >> {s}) >> {s})", "(({a} - {b}) + {b})", "(-(-{a}))",
    "(({a} & {k}) | ({b} & {k}))", "(({a} / {divisor}) / {divisor})", "({k} - ({a} - {k}))",
    "(({a} * {k}) / {divisor})", "({a} - {a})", "({a} ^ {a})", "({a} * {b} + {a} * {c})")
SIGNED_FORMS = ("abs({a})", "sign({a})", "((-{a}) / {divisor})", "({a} / {T}(-3))")
UNSIGNED_FORMS = ("({a} % {divisor})", "({a} / ({b} | {T}(1)))", "({a} % max({b}, {T}(1)))")
WORD_FORMS = ("{T}(bitCount({a}))", "{T}(findLSB({a}))", "{T}(findMSB({a}))",
              "bitfieldReverse({a})", "bitfieldExtract({a}, {range})",
              "bitfieldInsert({a}, {b}, {range})")
FLOAT_FORMS = ("(-{a})", "abs({a})", "sign({a})", "min({a}, {b})", "max({a}, {b})",
               "mix({a}, {b}, {p})", "step({a}, {b})", "floor({a} * 0.25)", "ceil({a} / 2.0)",
               "trunc({a} * 0.125)", "roundEven({a} * 0.5)", "(fract({a} * 0.25) * 4.0)",
               "({a} * 1.0)", "({a} + 0.0)", "(0.0 - {a})")
GROWING_FLOAT_FORMS = ("{a} + {b}", "{a} - {b}", "{a} * {k}", "{a} * {b} - {c}",
                       "fma({a}, {k}, {b})", "({a} + {k}) - {k}", "-{a} * -{k}")
BOOL_FORMS = ("({a} && {b})", "({a} || {b})", "({a} ^^ {b})", "(!{a})", "({a} == {b})",
              "(!({a} && !{b}))")


class _Operands(dict[str, str]):
    """Makes a form's operands as it names them. Only a, b and c are the same each time."""

    def __init__(self, maker: "Expressions", result: Numeric, depth: int) -> None:
        super().__init__(T=str(result), most=_literal(result.sized(1), 2 ** (result.bits - 1) - 1))
        self.maker, self.result, self.depth = maker, result, depth

    def __missing__(self, name: str) -> str:
        maker, result, depth = self.maker, self.result, self.depth
        if name in "abc":
            return self.setdefault(name, maker.value(result, depth))
        return {"k": lambda: maker.literal(result),
                "p": lambda: maker.value(BOOL.sized(result.size), depth),
                "s": lambda: maker.below(result.bits, depth),
                "divisor": lambda: maker.divisor(result, depth),
                "range": lambda: f"int({maker.below(16, 0)}), int({maker.below(17, 0)})"}[name]()


def _literal(scalar: Numeric, value: int) -> str:
    if scalar.kind == "bool":
        return "true" if value & 1 else "false"
    if scalar.kind == "float":
        return f"({value}.0)" if value < 0 else f"{value}.0"
    value %= 2 ** scalar.bits
    if scalar == UINT:
        return f"{value}u"
    if scalar == INT and value < 2 ** 31:
        return str(value)
    return f"{scalar}({value:#x}u{'l' if scalar.bits == 64 else ''})"


class Expressions:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.random = scope.random

    def literal(self, wanted: Type) -> str:
        if parts(wanted):
            if isinstance(wanted, Numeric) and self.scope.chance(0.4):
                return f"{wanted}({self.literal(wanted.sized(1))})"
            return f"{wanted}({', '.join(map(self.literal, parts(wanted)))})"
        assert isinstance(wanted, Numeric)
        if wanted == FLOAT:
            return _literal(FLOAT, self.random.choice((0, 1, -1, 2, self.random.randint(-9, 9))))
        sign_bit = 2 ** (wanted.bits - 1)
        return _literal(wanted, self.scope.weighted(
            (3, self.random.randint(0, 2)), (3, self.random.randint(2, 12)),
            (2, self.random.choice((-1, -2, sign_bit, sign_bit - 1, sign_bit + 1))),
            (1, 2 ** self.random.randrange(wanted.bits) - self.random.randint(0, 1)),
            (1, self.random.getrandbits(wanted.bits))))

    def below(self, limit: int, depth: int) -> str:
        """An int or a uint from 0 to limit - 1."""
        if depth < 0 or self.scope.chance(0.55):
            return str(self.random.randrange(limit))
        counters = [variable.name for variable in self.scope.variables if variable.name[0] == "i"]
        if counters and self.scope.chance(0.5):
            return f"(uint({self.random.choice(counters)}) % {limit}u)"
        if limit & (limit - 1) == 0 and self.scope.chance(0.5):
            return f"({self.value(INT, depth - 1)} & {limit - 1})"
        return f"({self.value(UINT, depth - 1)} % {limit}u)"

    def divisor(self, wanted: Numeric, depth: int) -> str:
        if self.scope.chance(0.6):
            return f"{wanted}({self.random.choice((1, 2, 3, 4, 7, 8, 16, 127))})"
        return f"(({self.value(wanted, depth)} & {wanted}(63)) + {wanted}(1))"

    def descend(self, text: str, whole: Type, wanted: Type, depth: int, writing: bool) -> str:
        """Indexes and swizzles `text` down to a part of the wanted type."""
        while not isinstance(whole, Numeric) and whole != wanted:
            inner = parts(whole)
            index = self.random.choice([i for i, part in enumerate(inner)
                                        if contains(part, wanted)])
            text += (select_part(whole, index) if isinstance(whole, Struct)
                     else f"[{self.below(len(inner), depth)}]")
            whole = inner[index]
        if not isinstance(whole, Numeric) or whole.size == 1:
            return text
        assert isinstance(wanted, Numeric)
        if whole == wanted and self.scope.chance(0.7):
            return text
        if wanted.size == 1 and self.scope.chance(0.3):
            return f"{text}[{self.below(whole.size, depth)}]"
        letters = "xyzw"[:whole.size]
        return text + "." + "".join(self.random.sample(letters, wanted.size) if writing
                                    else self.random.choices(letters, k=wanted.size))

    def pick(self, variables: list[Variable]) -> Variable:
        """Favours recent variables, so that values flow on."""
        return self.random.choice(variables[-4:] if self.scope.chance(0.5) else variables)

    def place(self, wanted: Type, depth: int, writing: bool) -> Optional[str]:
        roots = [variable for variable in self.scope.variables
                 if contains(variable.type, wanted) and (variable.writable or not writing)]
        if not roots:
            return None
        root = self.pick(roots)
        return self.descend(root.name, root.type, wanted, depth, writing)

    def value(self, wanted: Type, depth: int) -> str:
        scope = self.scope
        if depth <= 0 or scope.chance(0.15):
            found = self.place(wanted, depth, False) if scope.chance(0.85) else None
            if not found and wanted == BOOL and scope.chance(0.8):
                return f"({self.place(UINT, -1, False)} % 3u == 1u)"
            return found or self.literal(wanted)
        text = self.compound_value(wanted, depth - 1) or self.value(wanted, 0)
        self.remember(f"({text})", wanted, writable=False)
        return text

    def remember(self, text: str, type: Type, writable: bool) -> None:
        """Lets later code use the text as if it were a variable. A call's cost would be lost."""
        if (self.scope.is_repetitive and isinstance(type, Numeric) and len(text) < 60
                and not CALL.search(text) and self.scope.chance(0.4)):
            self.scope.variables.append(Variable(text, type, writable))

    def compound_value(self, wanted: Type, depth: int) -> Optional[str]:
        scope = self.scope
        return scope.one_of(
            (10, lambda: self.operation(wanted, depth)),
            # glslang 12 mistypes a choice between arrays or structs.
            (isinstance(wanted, (Numeric, Matrix)), lambda: self.choice(wanted, depth)),
            (2.5, lambda: self.call_for(wanted, depth)),
            (0.7, lambda: self.side_effect(wanted, depth)),
            (0.8, lambda: self.part_of_value(wanted, depth)),
            (3 * bool(parts(wanted)), lambda: self.construct(wanted, depth)))

    def choice(self, wanted: Type, depth: int) -> Optional[str]:
        return (f"({self.condition(depth)} ? {self.value(wanted, depth)} : "
                f"{self.value(wanted, depth)})")

    def condition(self, depth: int) -> str:
        """Often a test of one bit, which goes both ways."""
        if self.scope.chance(0.35):
            return f"(({self.value(UINT, depth)} & {1 << self.random.randrange(4)}u) == 0u)"
        return self.value(BOOL, depth + 1)

    def construct(self, wanted: Type, depth: int) -> Optional[str]:
        pieces = list(parts(wanted))
        if isinstance(wanted, Numeric) and self.scope.chance(0.6):
            first = self.random.randrange(1, wanted.size)
            pieces = [wanted.sized(first), wanted.sized(wanted.size - first)]
            pieces = [wanted.sized(1)] if self.scope.chance(0.25) else pieces
        depth = depth if scalar_count(wanted) <= 4 else 0
        return f"{wanted}({', '.join(self.value(piece, depth) for piece in pieces)})"

    def part_of_value(self, wanted: Type, depth: int) -> Optional[str]:
        wholes: list[Type] = [*self.scope.structs]
        wholes += [function.result for function in self.scope.functions if function.result]
        wholes += [wanted.sized(4)] if isinstance(wanted, Numeric) else []
        wholes = [whole for whole in wholes if contains(whole, wanted)]
        if not wholes:
            return None
        whole = self.random.choice(wholes)
        return self.descend(f"({self.value(whole, depth + 1)})", whole, wanted, 0, False)

    def call(self, function: Function, depth: int) -> Optional[str]:
        cost = self.scope.repeats * function.cost
        if self.scope.cost + cost > COST_LIMIT:
            return None
        self.scope.cost += cost
        arguments = [self.place(type, 0, True) if "out" in qualifier else self.value(type, depth)
                     for qualifier, type in function.parameters]
        return f"{function.name}({', '.join(map(str, arguments))})" if all(arguments) else None

    def call_for(self, wanted: Type, depth: int) -> Optional[str]:
        functions = [function for function in self.scope.functions if function.result == wanted]
        return self.call(self.random.choice(functions), depth) if functions else None

    def side_effect(self, wanted: Type, depth: int) -> Optional[str]:
        atomics = [variable.name for variable in self.scope.atomics if variable.type == wanted]
        if atomics and self.scope.chance(0.3):
            name = self.random.choice(("Add", "Min", "Max", "And", "Or", "Xor", "Exchange",
                                       "CompSwap"))
            values = [self.value(wanted, 0) for _ in range(1 + (name == "CompSwap"))]
            return f"atomic{name}({self.random.choice(atomics)}, {', '.join(values)})"
        target = self.place(wanted, 0, True)
        if target and isinstance(wanted, Numeric) and "int" in wanted.kind:
            form = self.random.choice(("({}++)", "(--{})", "({} += {})", "({} = {})"))
            return form.format(target, self.value(wanted, depth))
        return target and f"({target} = {self.value(wanted, depth)})"

    def fill(self, forms: tuple[str, ...], wanted: Numeric, depth: int) -> str:
        form = self.random.choice(forms)
        with self.scope.nested(trips=max(form.count("{a}"), form.count("{b}"))):
            return form.format_map(_Operands(self, wanted, depth))

    def operation(self, wanted: Type, depth: int) -> Optional[str]:
        if isinstance(wanted, Matrix):
            return self.matrix_operation(wanted, depth)
        if not isinstance(wanted, Numeric):
            return None
        if wanted.kind == "bool":
            return self.boolean_operation(wanted, depth)
        if wanted.kind == "float":
            return self.float_operation(wanted, depth)
        return self.integer_operation(wanted, depth)

    def integer_operation(self, wanted: Numeric, depth: int) -> str:
        if self.scope.chance(0.2):
            source = self.scope.scalar().sized(wanted.size)
            text = self.value(source, depth)
            if source.kind == "float":  # Its zero may have either sign.
                text = self.random.choice((f"{INT.sized(wanted.size)}({text})",
                                           f"{UINT.sized(wanted.size)}(abs({text}))",
                                           f"floatBitsToUint(abs({text}) + 1.0)"))
            return f"{wanted}({text})"
        forms = INTEGER_FORMS + (SIGNED_FORMS if wanted.kind == "int" else UNSIGNED_FORMS)
        return self.fill(forms + (WORD_FORMS if wanted.bits == 32 else ()), wanted, depth)

    def boolean_operation(self, wanted: Numeric, depth: int) -> str:
        if self.scope.chance(0.3):
            vector_forms = ("not({a})", "equal({a}, {b})", "mix({a}, {b}, {c})")
            return self.fill(BOOL_FORMS if wanted == BOOL else vector_forms, wanted, depth)
        if wanted == BOOL and self.scope.chance(0.15):
            if self.scope.chance(0.5):
                vector = self.value(BOOL.sized(self.random.randint(2, 4)), depth + 1)
                return f"{self.random.choice(('any', 'all'))}({vector})"
            compared = self.scope.any_type()
            return f"({self.value(compared, 0)} != {self.value(compared, 0)})"
        operand = FLOAT if self.scope.uses_floats and self.scope.chance(0.25) else (
            self.scope.integer())
        left, right = (self.value(operand.sized(wanted.size), levels) for levels in (depth, 0))
        symbol, name = self.random.choice(list(COMPARISONS.items()))
        return f"({left} {symbol} {right})" if wanted == BOOL else f"{name}({left}, {right})"

    def float_operation(self, wanted: Numeric, depth: int) -> str:
        size, inner = wanted.size, self.random.randint(2, 3)

        def operands(form: str, *types: Type) -> str:
            return form.format(*(self.value(type, depth) for type in types))

        if self.scope.chance(0.2):
            return operands(f"{wanted}(({{}} & 63) - 20)", INT.sized(size))
        if self.scope.chance(0.45):
            return self.fill(FLOAT_FORMS, wanted, depth)
        vector = FLOAT.sized(inner)
        grown = self.scope.one_of(
            (5, lambda: self.fill(GROWING_FLOAT_FORMS, wanted, depth)),
            (size == 1, lambda: operands("dot({}, {})", vector, vector)),
            (size > 1, lambda: operands("{} * {}", wanted, FLOAT)),
            (size > 1, lambda: operands("{} * {}", Matrix(inner, size), vector)),
            (size > 1, lambda: operands("{} * {}", vector, Matrix(size, inner))),
            (size > 1, lambda: operands("({} * {})[1]", Matrix(inner, size), Matrix(2, inner))),
            (size == 3, lambda: operands("cross({}, {})", wanted, wanted)))
        return f"clamp({grown}, -{FLOAT_LIMIT}.0, {FLOAT_LIMIT}.0)"

    def matrix_operation(self, wanted: Matrix, depth: int) -> str:
        column, row = FLOAT.sized(wanted.rows), FLOAT.sized(wanted.columns)
        return self.scope.one_of(
            (2, lambda: f"transpose({self.value(Matrix(wanted.rows, wanted.columns), depth)})"),
            (1, lambda: f"(-{self.value(wanted, depth)})"),
            (1, lambda: f"({self.value(wanted, depth)} * sign({self.value(FLOAT, 0)}))"),
            (1, lambda: f"{wanted}({self.value(FLOAT, depth)})"),
            (1, lambda: f"outerProduct({self.value(column, 0)}, sign({self.value(row, 0)}))"))
