"""What the code being generated can see, and how much work it may still add."""

from contextlib import contextmanager
from dataclasses import dataclass, field
from random import Random
from typing import Callable, Iterator, Optional, TypeVar

from .glsl_types import BOOL, FLOAT, INT, UINT, Array, Matrix, Numeric, Struct, Type, scalar_count

Choice = TypeVar("Choice")
Lines = list[str]
MOST_SCALARS = 18


@dataclass(frozen=True)
class Variable:
    name: str
    type: Type
    writable: bool = True


@dataclass(frozen=True)
class Function:
    name: str
    result: Optional[Type]
    parameters: tuple[tuple[str, Type], ...]  # Each has its qualifier.
    cost: int


@dataclass
class Scope:
    random: Random
    integers: list[Numeric] = field(default_factory=lambda: [UINT, INT])
    uses_floats: bool = True
    # Repeats expressions and places, so that there is much to merge, forward and overwrite.
    is_repetitive: bool = False
    structs: list[Struct] = field(default_factory=list)
    variables: list[Variable] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    atomics: list[Variable] = field(default_factory=list)  # That only this invocation touches.
    trip_counts: list[str] = field(default_factory=list)  # Ints from 0 to 4.
    uses_counters: bool = False
    extension_statements: list[Callable[[], Lines]] = field(default_factory=list)
    # Whether all devices agree on which invocations run the current statement together.
    has_known_company: bool = False
    repeats: int = 1  # How often the current statement can run in one call of its function.
    cost: int = 0  # How many statements that call can run so far.
    names: int = 0

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def weighted(self, *options: tuple[float, Choice]) -> Choice:
        weights, choices = zip(*options)
        chosen: Choice = self.random.choices(choices, weights)[0]
        return chosen

    def one_of(self, *options: tuple[float, Callable[[], Choice]]) -> Choice:
        return self.weighted(*options)()

    def new_name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    @contextmanager
    def nested(self, trips: int = 1) -> Iterator[None]:
        visible, repeats = len(self.variables), self.repeats
        self.repeats *= max(1, trips)
        yield
        del self.variables[visible:]
        self.repeats = repeats

    def integer(self) -> Numeric:
        return self.random.choice(self.integers)

    def scalar(self) -> Numeric:
        return self.weighted((6, self.integer()), (1, BOOL), (2 * self.uses_floats, FLOAT))

    def any_type(self) -> Type:
        between = self.random.randint
        while True:
            chosen: Type = self.one_of(
                (8, self.scalar),
                (4, lambda: self.scalar().sized(between(2, 4))),
                (self.uses_floats, lambda: Matrix(between(2, 4), between(2, 3))),
                (2.5, lambda: Array(self.any_type(), between(1, 4))),
                (2.5 * bool(self.structs), lambda: self.random.choice(self.structs)))
            if scalar_count(chosen) <= MOST_SCALARS:
                return chosen
