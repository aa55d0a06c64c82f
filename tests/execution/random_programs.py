"""Runs random programs before and after the optimizer. See docs/testing.md."""

import argparse
import shlex
import sys
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

from cases import MODES, Case, make_case
from judges import JUDGES, Finding, Judges, is_beyond_lavapipe
from plans import DEFAULT_PLANS, PLANS, planned_flags
from reducer import first_faulty_rewrite, reduce_case
from toolchain import BUILD


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--first", type=int, default=0, help="the first seed")
    add("--count", type=int, default=1000, help="how many seeds")
    add("--mode", choices=MODES, default=MODES[0], help="which generator makes the programs")
    add("--judges", nargs="+", choices=JUDGES, default=list(JUDGES))
    add("--plans", nargs="+", choices=PLANS, default=DEFAULT_PLANS, help="which flags to try")
    add("--flags", action="append", help="try these flags instead; may be repeated")
    add("--reduce", action="store_true", help="shrink each GLSL program that fails")
    add("--cache", type=Path, help="a folder that keeps glslang's output between runs")
    add("--keep", type=Path, default=BUILD / "execution" / "failures",
        help="the folder for programs that fail")
    return parser.parse_args()


def keep(case: Case, stem: Path) -> None:
    stem.parent.mkdir(parents=True, exist_ok=True)
    suffix = ".spvasm" if case.program.is_assembly else ".comp"
    stem.with_suffix(suffix).write_text(case.program.source)
    stem.with_suffix(".spv").write_bytes(case.module)


def report(case: Case, findings: list[Finding], judges: Judges,
           options: argparse.Namespace) -> None:
    for finding in findings:
        print(f"seed {case.seed} ({' '.join((case.target, *case.debug_flags))}): {finding}",
              flush=True)
    keep(case, options.keep / str(case.seed))
    if options.reduce and not case.program.is_assembly:
        reduced, finding = reduce_case(case, findings[0], judges)
        keep(reduced, options.keep / f"{case.seed}-reduced")
        print(f"reduced to {options.keep}/{case.seed}-reduced.comp: {finding}", flush=True)
        case, findings = reduced, [finding]
    limit = first_faulty_rewrite(case, findings[0], judges) if findings[0].flags else None
    if limit:
        print(f"  the fault appears with --max-rewrites={limit}", flush=True)


def main() -> int:
    options = parse_options()
    judges = Judges(options.judges)
    programs, uncompiled, unsupported, runs, verdicts = 0, 0, 0, 0, Counter[str]()
    with closing(judges), suppress(KeyboardInterrupt):
        for seed in range(options.first, options.first + options.count):
            case = make_case(seed, options.cache, options.mode)
            if not case:
                uncompiled += 1
                continue
            flag_lists = ([shlex.split(flags) for flags in options.flags] if options.flags
                          else planned_flags(case, options.plans))
            findings = judges.examine(case, flag_lists)
            programs, runs = programs + 1, runs + len(flag_lists)
            unsupported += is_beyond_lavapipe(case)
            verdicts.update(finding.verdict.value for finding in findings)
            if findings:
                report(case, findings, judges, options)
    print(f"{programs} programs, {runs} runs of the optimizer; glslang failed on {uncompiled} "
          f"more. Judged by {' and '.join(judges.runners)}; {unsupported} are beyond lavapipe.")
    for verdict, count in verdicts.most_common():
        print(f"{count:6} {verdict}")
    return 0 if programs and programs + uncompiled == options.count and not verdicts else 1


if __name__ == "__main__":
    sys.exit(main())
