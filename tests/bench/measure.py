"""Measures one optimizer: its time in process and as a command, and the size of what it writes."""

import array
import resource
import subprocess
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Optional, Sequence

HEADER_WORDS = 5
OP_FUNCTION = 54
OP_FUNCTION_END = 56
MEMORY_LIMIT_BYTES = 4 << 30
FLAG_REFUSED = 2


@dataclass(frozen=True)
class Optimizer:
    name: str
    command: Path
    timer: Path
    outputs: Path

    def output_of(self, module: Path, flags: Sequence[str]) -> Path:
        label = "".join(flags).strip("-")[:100] or "none"
        return self.outputs / label / module.parent.name / module.name


@dataclass(frozen=True)
class Trial:
    """One process that optimizes each module once."""
    optimizer: Optimizer
    flags: Sequence[str]
    modules: Sequence[Path]
    limit_seconds: float = 600


@dataclass(frozen=True, order=True)
class Run:
    seconds: float
    peak_megabytes: float
    output: Path


def function_instructions(module: Path) -> int:
    """Counts the instructions from each OpFunction to its OpFunctionEnd."""
    words = array.array("I", module.read_bytes())
    if words[0] != 0x07230203:
        words.byteswap()
    count, inside, position = 0, False, HEADER_WORDS
    while position < len(words):
        opcode = words[position] & 0xFFFF
        inside = inside or opcode == OP_FUNCTION
        count += inside
        inside = inside and opcode != OP_FUNCTION_END
        position += max(1, words[position] >> 16)
    return count


def _limit_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT_BYTES, MEMORY_LIMIT_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _timer_answers(trial: Trial, jobs: str) -> list[bytes]:
    timer = trial.optimizer.timer
    try:
        done = subprocess.run([str(timer), *trial.flags], input=jobs.encode(),
                              capture_output=True, timeout=trial.limit_seconds,
                              preexec_fn=_limit_memory)
    except subprocess.TimeoutExpired as expired:
        return (expired.stdout or b"").splitlines()
    if done.returncode == FLAG_REFUSED:
        raise SystemExit(f"{timer.name} refuses the flags {' '.join(trial.flags)}")
    return done.stdout.splitlines()


def in_process(trial: Trial) -> dict[Path, Run]:
    """The run of each module that the optimizer manages; of one given twice, the faster."""
    runs: dict[Path, Run] = {}
    modules = trial.modules
    while modules:
        outputs = [trial.optimizer.output_of(module, trial.flags) for module in modules]
        for folder in {output.parent for output in outputs}:
            folder.mkdir(parents=True, exist_ok=True)
        jobs = "".join(f"{module}\n{output}\n" for module, output in zip(modules, outputs))
        answers = _timer_answers(trial, jobs)
        for module, output, answer in zip(modules, outputs, answers):
            if answer != b"failed":
                seconds, kibibytes = map(float, answer.split())
                run = Run(seconds, kibibytes / 1024, output)
                runs[module] = min(run, runs.get(module, run))
        modules = modules[len(answers) + 1:]  # Goes on past a module that ended the process.
    return runs


def best_of(rounds: int, trials: Sequence[Trial]) -> list[dict[Path, Run]]:
    """For each trial, the fastest run of each module. Each round is a new process, so no run
    profits from caches that the same module warmed. The trials take turns, so that a spell in
    which the machine is slow falls on all alike."""
    results = [in_process(trial) for trial in trials]
    for _ in range(rounds - 1):
        for trial, best in zip(trials, results):
            for module, run in in_process(replace(trial, modules=list(best))).items():
                best[module] = min(best[module], run)
    return results


def as_command(optimizer: Optimizer, flag: str, module: Path) -> Optional[float]:
    """Wall-clock seconds of one process with default options, or None if it fails."""
    optimizer.outputs.mkdir(parents=True, exist_ok=True)
    output = optimizer.outputs / "command.spv"
    output.unlink(missing_ok=True)
    start = time.perf_counter()
    status = subprocess.call([str(optimizer.command), flag, str(module), "-o", str(output)],
                             stderr=subprocess.DEVNULL)
    return time.perf_counter() - start if status == 0 else None
