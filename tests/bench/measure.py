"""Measures one optimizer: its time in process and as a command, and the size of what it writes."""

import array
import os
import re
import resource
import shutil
import subprocess
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar, Optional, Sequence, Union

HEADER_WORDS = 5
OP_FUNCTION = 54
OP_FUNCTION_END = 56
MEMORY_LIMIT_BYTES = 4 << 30
FLAG_REFUSED = 2

Command = Sequence[Union[str, Path]]


@dataclass(frozen=True)
class Optimizer:
    name: str
    command: Path
    timer: Path
    outputs: Path
    one_thread_flags: Sequence[str] = ()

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
    validates: bool = False
    limits_memory: ClassVar[bool] = True

    @property
    def timer_command(self) -> list[str]:
        return [str(self.optimizer.timer), *self.flags,
                *([] if self.validates else ["--skip-validation"])]


@dataclass(frozen=True, order=True)
class Run:
    seconds: float
    peak_megabytes: float
    output: Path


@dataclass(frozen=True)
class Cost:
    """Of a process and its children, from start to exit."""
    processor_seconds: float
    wall_seconds: float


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
        done = subprocess.run(trial.timer_command, input=jobs.encode(),
                              capture_output=True, timeout=trial.limit_seconds,
                              preexec_fn=_limit_memory if trial.limits_memory else None)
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
            managed = [module for module in trial.modules if module in best]
            for module, run in in_process(replace(trial, modules=managed)).items():
                best[module] = min(best[module], run)
    return results


def executed_instructions(trial: Trial) -> Optional[int]:
    """As valgrind counts them, while the optimizer runs. None if that takes too long."""
    jobs = "".join(f"{module}\n{os.devnull}\n" for module in trial.modules)
    counter = ["valgrind", "--tool=callgrind", "--toggle-collect=engine_run",
               f"--callgrind-out-file={os.devnull}"]
    try:
        # A second thread would be outside engine_run.
        done = subprocess.run([*counter, *trial.timer_command, *trial.optimizer.one_thread_flags],
                              input=jobs, text=True, capture_output=True,
                              timeout=trial.limit_seconds)
    except subprocess.TimeoutExpired:
        return None
    count = re.search(r"Collected : (\d+)", done.stderr)
    return int(count[1]) if count else None


def as_command(command: Command) -> Optional[Cost]:
    """None if it fails. It is spawned, as a forked child would pay for a copy of this process."""
    words = list(map(str, command))
    silence = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(words[0], words, os.environ,
                                                file_actions=silence), 0)
    wall_seconds = time.perf_counter() - start
    return Cost(usage.ru_utime + usage.ru_stime, wall_seconds) if status == 0 else None


def best_commands(rounds: int, commands: Sequence[Command], outputs: Path) -> Optional[list[Cost]]:
    """The least cost of each command, or None if any fails. They take turns, and each finds the
    folder `outputs` empty."""
    costs: list[list[Cost]] = [[] for _ in commands]
    for _ in range(rounds):
        for command, seen in zip(commands, costs):
            shutil.rmtree(outputs, ignore_errors=True)
            outputs.mkdir(parents=True)
            cost = as_command(command)
            if cost is None:
                return None
            seen.append(cost)
    return [Cost(min(cost.processor_seconds for cost in seen),
                 min(cost.wall_seconds for cost in seen)) for seen in costs]
