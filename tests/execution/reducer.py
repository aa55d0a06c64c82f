"""Shrinks a failing program by deleting flags, statements and the braces around them.

A deletion can make the program undefined or endless. The interpreter then gives another verdict,
so the deletion is not kept.
"""

import re
from bisect import bisect_left
from dataclasses import replace
from typing import Optional

from cases import Case, compile_valid
from judges import Finding, Judges

MOST_REWRITES = 1 << 18
DECLARED_NAME = re.compile(r"\b(?:[vfgtbauwKSi]|p_)\d+\b")


def _statement_end(lines: list[str], start: int) -> int:
    depth = 0
    for end in range(start, len(lines)):
        depth += lines[end].count("{") - lines[end].count("}")
        if depth <= 0:
            return end + 1
    return len(lines)


def _without_statement(lines: list[str], start: int) -> list[list[str]]:
    """The program without the statement at a line, and with only that statement's body."""
    if lines[start].lstrip().startswith(("}", "#")):
        return []
    end = _statement_end(lines, start)
    cuts = [[]] + ([lines[start + 1:end - 1]] if end - start > 2 and lines[start][0] == " " else [])
    visible = set(DECLARED_NAME.findall("\n".join(lines[:start])))
    declared = set(DECLARED_NAME.findall(lines[start])) - visible
    # Saves compiling what would miss a declaration.
    return [lines[:start] + kept + lines[end:] for kept in cuts
            if declared.isdisjoint(DECLARED_NAME.findall("\n".join(kept + lines[end:])))]


def first_faulty_rewrite(case: Case, finding: Finding, judges: Judges) -> Optional[int]:
    """An N such that --max-rewrites=N shows a fault and N - 1 does not."""
    def is_faulty(limit: int) -> bool:
        findings = judges.examine(case, [(*finding.flags, f"--max-rewrites={limit}")])
        return any(found.verdict == finding.verdict for found in findings)

    limit = bisect_left(range(MOST_REWRITES), True, key=is_faulty)
    return limit if 0 < limit < MOST_REWRITES else None


def reduce_case(case: Case, finding: Finding, judges: Judges) -> tuple[Case, Finding]:
    def same_fault(candidate: Case, flags: tuple[str, ...]) -> Optional[Finding]:
        findings = judges.examine(candidate, [flags]) if candidate.module else []
        return next((found for found in findings if found.verdict == finding.verdict), None)

    for index in reversed(range(len(finding.flags))):
        finding = same_fault(case, finding.flags[:index] + finding.flags[index + 1:]) or finding

    lines, shrank = case.program.source.splitlines(), True
    while shrank:
        shrank = False
        # Outer statements first, and uses before their declarations.
        for indentation in sorted({len(line) - len(line.lstrip()) for line in lines}):
            for start in reversed(range(len(lines))):
                if len(lines[start]) - len(lines[start].lstrip()) != indentation:
                    continue
                for shorter in _without_statement(lines, start):
                    source = "\n".join(shorter) + "\n"
                    candidate = replace(case, program=replace(case.program, source=source),
                                        module=compile_valid(source, case.target, case.debug_flags))
                    found = same_fault(candidate, finding.flags)
                    if found:
                        case, finding, lines, shrank = candidate, found, shorter, True
                        break
    return case, finding
