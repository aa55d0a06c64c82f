"""Decides whether flags harmed a random program."""

import struct
from dataclasses import dataclass
from enum import Enum
from typing import Optional, Sequence, Union

from cases import Case
from debug_info import debug_info_effect
from runners import RunFailed, Runner
from toolchain import INTERPRETER_RUNNER, VULKAN_RUNNER, ToolFailed, optimize

JUDGES = {"interpreter": INTERPRETER_RUNNER, "lavapipe": VULKAN_RUNNER}
Outcome = Union[dict[int, bytes], str]  # The buffers, or why there are none.


class Verdict(Enum):
    NO_OUTPUT = "no valid output"
    WRONG = "wrong result"
    DEBUG_INFO = "debug info changed the code"
    UNDEFINED = "the interpreter cannot run the original"
    # In these two the optimizer may be blameless: a second driver tells.
    JUDGES_DISAGREE = "lavapipe and the interpreter disagree on the original"
    LAVAPIPE_ALONE = "only lavapipe sees a wrong result"


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    flags: tuple[str, ...]
    detail: str

    def __str__(self) -> str:
        return f"{self.verdict.value}: [{' '.join(self.flags)}] {self.detail}"


def is_beyond_lavapipe(case: Case) -> bool:
    """It has no long vectors, and Mesa 22 takes no forward references in debug information."""
    return any(name in case.module for name in (b"_long_vector", b"_relaxed_extended_instruction"))


def difference(expected: Outcome, actual: Outcome) -> Optional[str]:
    if isinstance(expected, str) or isinstance(actual, str):
        return actual if isinstance(actual, str) else str(expected)
    for binding, data in expected.items():
        pairs = zip(struct.iter_unpack("<I", data), struct.iter_unpack("<I", actual[binding]))
        for index, ((right,), (found,)) in enumerate(pairs):
            if right != found:
                return f"binding {binding}, word {index} is {found:#x}, not {right:#x}"
    return None


class Judges:
    def __init__(self, names: Sequence[str]) -> None:
        self.runners = {name: Runner(JUDGES[name]) for name in JUDGES if name in names}

    def close(self) -> None:
        for runner in self.runners.values():
            runner.close()

    def outcome(self, judge: str, case: Case, module: bytes) -> Outcome:
        try:
            return case.program.comparable(self.runners[judge].compute(module, case.program.job))
        except RunFailed as error:
            return str(error)

    def examine(self, case: Case, flag_lists: Sequence[Sequence[str]]) -> list[Finding]:
        """The first judge's result for the original is what all others must match."""
        expected = self.outcome(next(iter(self.runners)), case, case.module)
        if isinstance(expected, str):
            return [Finding(Verdict.UNDEFINED, (), expected)]
        findings, judged = [], set()
        for flags in map(tuple, flag_lists):
            try:
                module = optimize(case.module, [f"--target-env={case.environment}", *flags])
                finding = None if module in judged else self.compare(case, module, expected)
                judged.add(module)
                finding = finding or self.check_debug_info(case, flags)
            except ToolFailed as error:
                finding = Verdict.NO_OUTPUT, str(error)
            if finding:
                findings.append(Finding(finding[0], flags, finding[1]))
        return findings

    def compare(self, case: Case, module: bytes,
                expected: Outcome) -> Optional[tuple[Verdict, str]]:
        for judge, verdict in zip(self.runners, (Verdict.WRONG, Verdict.LAVAPIPE_ALONE)):
            if judge == "lavapipe" and is_beyond_lavapipe(case):
                continue
            detail = difference(expected, self.outcome(judge, case, module))
            if detail:
                disagrees = difference(expected, self.outcome(judge, case, case.module))
                return Verdict.JUDGES_DISAGREE if disagrees else verdict, detail
        return None

    @staticmethod
    def check_debug_info(case: Case, flags: tuple[str, ...]) -> Optional[tuple[Verdict, str]]:
        if not case.debug_flags or flags not in (("-O",), ("-Os",)):
            return None
        detail = debug_info_effect(case.module, flags[0])
        return (Verdict.DEBUG_INFO, detail) if detail else None
