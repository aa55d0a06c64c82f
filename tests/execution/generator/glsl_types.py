"""GLSL's types, as far as the generator needs them."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Union


@dataclass(frozen=True)
class Numeric:
    """A scalar or a vector."""
    kind: str  # bool, int, uint or float
    bits: int = 32
    size: int = 1

    def __str__(self) -> str:
        if self.size == 1:
            return self.kind if self.bits == 32 else f"{self.kind}{self.bits}_t"
        if self.kind == "float":
            return f"vec{self.size}"
        return f"{self.kind[0]}{'' if self.bits == 32 else self.bits}vec{self.size}"

    def sized(self, size: int) -> "Numeric":
        return Numeric(self.kind, self.bits, size)


@dataclass(frozen=True)
class Matrix:
    columns: int
    rows: int

    def __str__(self) -> str:
        return f"mat{self.columns}x{self.rows}"


@dataclass(frozen=True)
class Array:
    element: "Type"
    length: int

    def __str__(self) -> str:
        base, bracket, inner = str(self.element).partition("[")
        return f"{base}[{self.length}]{bracket}{inner}"


@dataclass(frozen=True)
class Struct:
    name: str
    members: tuple["Type", ...]

    def __str__(self) -> str:
        return self.name

    def declaration(self) -> str:
        members = " ".join(f"{member} m{i};" for i, member in enumerate(self.members))
        return f"struct {self.name} {{ {members} }};"


Type = Union[Numeric, Matrix, Array, Struct]
BOOL, INT, UINT, FLOAT = (Numeric(kind) for kind in ("bool", "int", "uint", "float"))


def parts(whole: Type) -> tuple[Type, ...]:
    """The members, elements, columns or components."""
    if isinstance(whole, Struct):
        return whole.members
    if isinstance(whole, Array):
        return (whole.element,) * whole.length
    if isinstance(whole, Matrix):
        return (FLOAT.sized(whole.rows),) * whole.columns
    return (whole.sized(1),) * whole.size if whole.size > 1 else ()


def select_part(whole: Type, index: int) -> str:
    return f".m{index}" if isinstance(whole, Struct) else f"[{index}]"


@lru_cache(maxsize=4096)
def contains(whole: Type, wanted: Type) -> bool:
    """Whether indexing or swizzling a `whole` can give a `wanted`."""
    if isinstance(whole, Numeric):
        return (isinstance(wanted, Numeric) and wanted.size <= whole.size
                and wanted.sized(whole.size) == whole)
    return whole == wanted or any(contains(part, wanted) for part in parts(whole))


def scalar_count(whole: Type) -> int:
    return sum(map(scalar_count, parts(whole))) or 1


def most_bytes(whole: Type) -> int:
    """A bound on the size and padding under any layout."""
    if isinstance(whole, Numeric):
        return 2 * whole.bits
    if isinstance(whole, Matrix):
        return 80
    return 32 + sum(map(most_bytes, parts(whole)))
