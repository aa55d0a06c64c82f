"""Checks that debug info never changes the code, and which variables it still describes."""

import re
from typing import Optional

from toolchain import disassemble, optimize

STRIP = ["--strip-debug", "--strip-nonsemantic"]


def canonical_code(module: bytes) -> list[str]:
    """The functions' instructions, with ids numbered in the order of their first mention. That
    of a type, constant or global variable comes with its definition."""
    header, start, code = disassemble(module, "--raw-id", "--no-indent").partition(" OpFunction ")
    header, _, first_function = header.rpartition("\n")
    definitions = dict(re.findall(r"^(%\d+) = (.*)$", header, re.M))
    numbers: dict[str, int] = {}

    def rename(match: re.Match[str]) -> str:
        id = match[0]
        if id in numbers:
            return f"%{numbers[id]}"
        numbers[id] = len(numbers)
        return f"%{numbers[id]}" + (f"<{renamed(definitions[id])}>" if id in definitions else "")

    def renamed(text: str) -> str:
        return re.sub(r"%\d+", rename, text)

    return renamed(first_function + start + code).splitlines()


def debug_info_effect(module: bytes, flag: str) -> Optional[str]:
    """The first instruction that differs between stripping before and after `flag`."""
    before, after = (canonical_code(optimize(module, flags)) + ["the end"]
                     for flags in ([*STRIP, flag], [flag, *STRIP]))
    for index, (without_info, with_info) in enumerate(zip(before, after)):
        if without_info != with_info:
            return f"instruction {index} is '{with_info}' with debug info, else '{without_info}'"
    return None


def variables_without_values(module: bytes) -> set[str]:
    """The names of the local variables that no DebugDeclare or DebugValue is about."""
    text = disassemble(module, "--raw-id", "--no-indent")
    strings = dict(re.findall(r'^(%\d+) = OpString "(\w+)"$', text, re.M))
    noted = set(re.findall(r" Debug(?:Declare|Value) (%\d+)", text))
    return {strings.get(name, name) for variable, name
            in re.findall(r"^(%\d+) = .* DebugLocalVariable (%\d+)", text, re.M)
            if variable not in noted}
