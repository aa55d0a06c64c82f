"""The small changes that can be made to a C file: one operator, constant or condition each."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

# Formatted source has a space on each side of a binary operator.
SWAPS = {" == ": " != ", " != ": " == ", " < ": " <= ", " <= ": " < ", " > ": " >= ", " >= ": " > ",
         " && ": " || ", " || ": " && ", " + ": " - ", " - ": " + ", " * ": " + ", " / ": " * ",
         " << ": " >> ", " >> ": " << ", " & ": " | ", " | ": " & ", " |= ": " &= ",
         " &= ": " |= ", " += ": " -= ", "true": "false", "false": "true"}
NOT_CODE = re.compile(r'//.*|"(?:\\.|[^"\\])*"|^#.*', re.M)
SITE = re.compile("|".join(re.escape(token) for token in SWAPS if " " in token)
                  + r"|\b(?:true|false)\b|(?<![\w.])\d+(?![\w.])|!(?!=)")


@dataclass(frozen=True)
class Mutant:
    path: Path
    offset: int
    old: str
    new: str

    def applied_to(self, source: str) -> str:
        return source[:self.offset] + self.new + source[self.offset + len(self.old):]

    def describe(self, source: str) -> str:
        line = source.count("\n", 0, self.offset)
        return (f"{self.path}:{line + 1}: '{self.old.strip()}' to '{self.new.strip()}': "
                f"{self.applied_to(source).splitlines()[line].strip()}")


def replacement(token: str) -> str:
    if token.isdigit():
        return "0" if token == "1" else str(int(token) + 1)
    return "" if token == "!" else SWAPS[token]


def mutants_of(path: Path, source: str) -> Iterator[Mutant]:
    code = NOT_CODE.sub(lambda match: "\0" * len(match[0]), source)
    for site in SITE.finditer(code):
        yield Mutant(path, site.start(), site[0], replacement(site[0]))
