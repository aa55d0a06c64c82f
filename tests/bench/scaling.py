"""Measures how time and memory grow from a family's shader of size N to that of size 10N."""

import shlex
import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Optional, Sequence

from families import Family
from measure import MEMORY_LIMIT_BYTES, Run, Trial, best_of, executed_instructions
from report import milliseconds, row, start_table

LEGALIZE = "--legalize-hlsl"
PIPELINES = ("-O", *(f"--target={target}" for target in ("webgpu", "msl", "hlsl", "glsl", "essl")),
             LEGALIZE)
MAX_GROWTH = 15


@dataclass(frozen=True)
class Sample:
    name: str
    family: Family
    small: Path
    large: Path


@dataclass(frozen=True)
class Growth:
    time: float
    memory: float

    def __str__(self) -> str:
        text = f"{self.time:.1f}, {self.memory:.1f}"
        return f"**{text}**" if self.is_excessive else text

    @property
    def is_excessive(self) -> bool:
        return max(self.time, self.memory) > MAX_GROWTH


def _kilobytes(module: Path) -> int:
    return module.stat().st_size // 1000


def _trials(pattern: Trial, pipeline: str, sample: Sample) -> list[Trial]:
    """At N and at 10N."""
    flags = shlex.split(pipeline)
    if sample.family.is_hlsl and LEGALIZE not in flags:
        flags.insert(0, LEGALIZE)
    return [replace(pattern, flags=flags, modules=[module])
            for module in (sample.small, sample.large)]


def _runs(trials: Sequence[Trial], rounds: int) -> list[Optional[Run]]:
    return [runs.get(trial.modules[0]) for runs, trial in zip(best_of(rounds, trials), trials)]


def _pipeline_table(pattern: Trial, pipeline: str, samples: Sequence[Sample],
                    rounds: int) -> dict[str, Optional[Growth]]:
    """The growth of each family that the pipeline applies to; None if a run failed."""
    start_table(f"Scaling of `{pattern.optimizer.name} {pipeline}`", [
        "Family", "KB at N", "KB at 10N", "ms at N", "ms at 10N", "Time growth", "Peak MB at N",
        "Peak MB at 10N", "Memory growth", "KB out at N", "KB out at 10N"])
    growths: dict[str, Optional[Growth]] = {}
    for sample in samples:
        if LEGALIZE in pipeline and not sample.family.can_inline_all:
            continue
        small, large = runs = _runs(_trials(pattern, pipeline, sample), rounds)
        cells = [milliseconds(run.seconds) if run else "failed" for run in runs]
        growths[sample.name] = None
        if small and large:
            growths[sample.name] = growth = Growth(large.seconds / small.seconds,
                                                   large.peak_megabytes / small.peak_megabytes)
            cells += [f"{growth.time:.1f}x", f"{small.peak_megabytes:.0f}",
                      f"{large.peak_megabytes:.0f}", f"{growth.memory:.1f}x",
                      *(str(_kilobytes(run.output)) for run in (small, large))]
        row(sample.name, _kilobytes(sample.small), _kilobytes(sample.large),
            *cells, *[""] * (8 - len(cells)))
    return growths


def _instructions_table(pattern: Trial, excesses: Sequence[tuple[str, Sample, Growth]]) -> None:
    """Tells work that grows too fast from the same work on memory that has left the caches."""
    start_table("Where that is too much: growth of the instructions executed",
                ["Family", "Pipeline", "Time", "Instructions"])
    for pipeline, sample, growth in excesses:
        small, large = map(executed_instructions, _trials(pattern, pipeline, sample))
        row(sample.name, f"`{pipeline}`", f"{growth.time:.1f}x",
            f"{large / small:.1f}x" if small and large else "failed")


def report_scaling(pattern: Trial, pipelines: Sequence[str], samples: Sequence[Sample],
                   rounds: int) -> None:
    """Prints a table for each pipeline, then one of all. `pattern` lacks flags and modules."""
    tables = [_pipeline_table(pattern, pipeline, samples, rounds) for pipeline in pipelines]
    start_table("Growth of time and of memory, from N to 10N",
                ["Family", *(f"`{pipeline}`" for pipeline in pipelines)])
    for sample in samples:
        row(sample.name, *(table.get(sample.name, "n/a") or "**failed**" for table in tables))
    growths = [growth for table in tables for growth in table.values()]
    misses = sum(not growth or growth.is_excessive for growth in growths)
    print(f"\nValidation was {'on' if pattern.validates else 'off'}. {misses} of {len(growths)} "
          f"failed or grew more than {MAX_GROWTH} times. A run fails past "
          f"{pattern.limit_seconds:.0f} s or {MEMORY_LIMIT_BYTES >> 30} GB.")
    excesses = [(pipeline, sample, growth) for pipeline, table in zip(pipelines, tables)
                for sample in samples if (growth := table.get(sample.name)) and growth.is_excessive]
    if excesses and shutil.which("valgrind"):
        _instructions_table(pattern, excesses)
