"""Compares spirv-hone with spirv-opt and prints Markdown tables. See docs/performance.md."""

import argparse
import os
import shutil
import subprocess
from dataclasses import astuple, replace
from functools import partial
from pathlib import Path
from typing import Callable, Sequence

from families import FAMILIES
from measure import (Command, Optimizer, Run, Trial, best_commands, best_of, function_instructions,
                     in_process)
from report import draw_chart, milliseconds, row, start_table
from scaling import PIPELINES as FAMILY_PIPELINES, Sample, report_scaling

SHADERS = Path(__file__).parent / "shaders"
PIPELINES = ("-O", "-Os")
CORPUS_PARTS = ("speed", "validated", "command", "check", "batch", "size")
DEFAULT_PARTS = (*CORPUS_PARTS, "shaders", "glslc", "specialize", "families")
OUR_FAMILY_SECONDS = 60

Pairs = list[tuple[float, float]]  # Our seconds and the peer's, on each module.

# Values for all of pbr.frag's specialization constants, in the order of their ids.
MATERIALS = {
    "unlit": (0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0),
    "standard": (1, 4, 1, 1, 1, 0, 0, 0, 0, 1, 0, 1, 1, 0),
    "everything": (1, 16, 2, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 1),
}
BOOLEAN_CONSTANTS = {0, 3, 4, 5, 6, 7, 8, 9, 10, 13}


def byte_size(module: Path) -> int:
    return module.stat().st_size


class Benchmark:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.work: Path = options.work
        self.ours = Optimizer("spirv-hone", options.hone, self.work / "timer-hone",
                              self.work / "ours", ["--single-thread"])
        self.peer = Optimizer("spirv-opt", options.peer, options.peer_work / "timer-peer",
                              options.peer_work)
        self.command_outputs = self.work / "commands"
        self.speedups: dict[str, dict[str, float]] = {}

    def selects(self, name: str) -> bool:
        return not self.options.only or name in self.options.only

    def folders(self) -> dict[str, list[Path]]:
        if not self.options.corpus:
            return {}
        folders: dict[str, list[Path]] = {}
        for module in sorted(self.options.corpus.resolve().rglob("*.spv")):
            if self.selects(module.parent.name) and module.parent.name != "invalid":
                folders.setdefault(module.parent.name, []).append(module)
        return folders

    def compile(self, name: str, source: str, flags: Sequence[str] = ()) -> Path:
        path = self.work / "inputs" / name
        module = path.with_suffix(".spv")
        if not (module.exists() and path.exists() and path.read_text() == source):
            path.parent.mkdir(parents=True, exist_ok=True)
            module.unlink(missing_ok=True)
            path.write_text(source)
            subprocess.run(["glslangValidator", "--quiet", "-V", "--target-env", "vulkan1.1",
                            *flags, name, "-o", module.name], cwd=path.parent, check=True)
        return module

    def both(self, flag: str, modules: Sequence[Path],
             validates: bool = False) -> dict[Path, tuple[Run, Run]]:
        """Our run and the peer's, of each module that both manage."""
        ours, theirs = best_of(self.options.rounds, [
            Trial(optimizer, [flag], modules, validates=validates)
            for optimizer in (self.ours, self.peer)])
        return {module: (ours[module], theirs[module]) for module in ours if module in theirs}

    def outputs(self, flag: str, modules: Sequence[Path]) -> list[tuple[Path, Path, Path]]:
        """Each module with our output and the peer's, which is kept from run to run."""
        def is_current(module: Path) -> bool:
            output = self.peer.output_of(module, [flag])
            sources = (module, self.peer.timer)
            return output.exists() and all(
                output.stat().st_mtime >= source.stat().st_mtime for source in sources)

        stale = [module for module in modules if not is_current(module)]
        in_process(Trial(self.peer, [flag], stale))
        return [(module, run.output, self.peer.output_of(module, [flag]))
                for module, run in in_process(Trial(self.ours, [flag], modules)).items()
                if is_current(module)]

    def speed(self) -> None:
        start_table("Optimizer alone", ["Folder", "Modules", *(
            f"`{flag}` {column}" for flag in PIPELINES
            for column in ("ours, ms", "spirv-opt, ms", "speed-up"))])
        for name, modules in self.folders().items():
            cells, compared = [], modules
            for flag in PIPELINES:
                pairs = self.both(flag, modules)
                ours, theirs = (sum(pair[side].seconds for pair in pairs.values())
                                for side in (0, 1))
                compared = [module for module in compared if module in pairs]
                cells += [milliseconds(ours), milliseconds(theirs), _speedup(ours, theirs)]
                if flag == "-O" and pairs:
                    self.speedups.setdefault("optimizer alone", {})[name] = theirs / ours
            row(name, _share(len(compared), len(modules)), *cells)

    def folder_table(self, title: str, peer: str,
                     seconds: Callable[[list[Path]], Pairs]) -> dict[str, float]:
        """Sums our time and the peer's over each folder. Returns the speed-ups."""
        start_table(title, ["Folder", "Modules", "Ours, ms", f"{peer}, ms", "Speed-up"])
        speedups = {}
        for name, modules in self.folders().items():
            pairs = seconds(modules)
            ours, theirs = (sum(pair[side] for pair in pairs) for side in (0, 1))
            row(name, _share(len(pairs), len(modules)), milliseconds(ours), milliseconds(theirs),
                _speedup(ours, theirs))
            if pairs:
                speedups[name] = theirs / ours
        return speedups

    def validated(self) -> None:
        def seconds(modules: list[Path]) -> Pairs:
            return [(ours.seconds, theirs.seconds)
                    for ours, theirs in self.both("-O", modules, validates=True).values()]

        self.speedups["in process, validating"] = self.folder_table(
            "In process with validation, `-O`", "spirv-opt", seconds)

    def per_file(self, ours: Command, theirs: Command, modules: list[Path]) -> Pairs:
        """The processor time of two commands, on each module that both manage."""
        costs = (best_commands(self.options.rounds, [[*ours, module], [*theirs, module]],
                               self.command_outputs) for module in modules)
        return [(pair[0].processor_seconds, pair[1].processor_seconds) for pair in costs if pair]

    def command(self) -> None:
        flags: Command = ["-O", "-o", self.command_outputs / "out.spv"]
        self.speedups["one process per file, validating"] = self.folder_table(
            "One process per file, `-O`", "spirv-opt",
            partial(self.per_file, [self.ours.command, *flags], [self.peer.command, *flags]))

    def check(self) -> None:
        self.folder_table("One process per file, `--check`", "spirv-val", partial(
            self.per_file, [self.ours.command, "--check"],
            [self.peer.command.with_name("spirv-val")]))

    def batch(self) -> None:
        cores = len(os.sched_getaffinity(0))
        start_table(f"A folder as one batch on {cores} cores, `-O`", ["Folder", "Modules", *(
            f"{clock}: {column}" for clock in ("Processor", "Wall")
            for column in ("ours, ms", "spirv-opt, ms", "speed-up"))])
        outputs, arguments = self.command_outputs, self.work / "xargs-arguments"
        for name, modules in self.folders().items():
            arguments.write_text("".join(
                f"{module}\0-o\0{outputs / module.name}\0" for module in modules))
            costs = best_commands(self.options.rounds, [
                [self.ours.command, "-O", f"-j{cores}", "--out-dir", outputs, *modules],
                ["xargs", "-0", "-a", arguments, "-n3", f"-P{cores}", self.peer.command, "-O"],
            ], outputs)
            if not costs:
                row(name, len(modules), "failed", *[""] * 5)
                continue
            row(name, len(modules), *(
                cell for ours, theirs in zip(*map(astuple, costs))
                for cell in (milliseconds(ours), milliseconds(theirs), _speedup(ours, theirs))))

    def size(self) -> None:
        start_table("Output size, ours over spirv-opt's", [
            "Folder", "Modules", "Instructions in", "`-O` ours", "`-O` spirv-opt",
            "`-O` instructions", "`-O` bytes", "`-Os` instructions", "`-Os` bytes"])
        for name, modules in self.folders().items():
            results = {flag: self.outputs(flag, modules) for flag in PIPELINES}
            totals = [[sum(measure(files[side]) for files in results[flag]) for side in range(3)]
                      for flag in PIPELINES for measure in (function_instructions, byte_size)]
            row(name, _share(min(map(len, results.values())), len(modules)),
                *(f"{count:,}" for count in totals[0]),
                *(_ratio(ours, theirs) for _, ours, theirs in totals))

    def worst(self) -> None:
        modules = [module for folder in self.folders().values() for module in folder]
        for flag, unit, measure in (("-O", "instructions", function_instructions),
                                    ("-Os", "bytes", byte_size)):
            sizes = [(measure(ours), measure(theirs), measure(module), module)
                     for module, ours, theirs in self.outputs(flag, modules)]
            sizes.sort(key=lambda size: size[1] - size[0] if self.options.by_excess
                       else -size[0] / max(1, size[1]))
            start_table(f"Our worst modules, in {unit} after `{flag}`",
                        ["Module", "In", "Ours", "spirv-opt", "Ratio"])
            for ours, theirs, before, module in sizes[:self.options.count]:
                row(f"{module.parent.name}/{module.name}", before, ours, theirs,
                    _ratio(ours, theirs))
        print(f"\nThe outputs are under {self.ours.outputs} and {self.peer.outputs}.")

    def shaders(self) -> None:
        start_table("Large shaders, optimizer alone", [
            "Shader", "KB", "`-O` ours, ms", "`-O` spirv-opt, ms", "Speed-up",
            "`-O` instructions", "`-Os` bytes"])
        modules = [self.compile(path.name, path.read_text()) for path in sorted(SHADERS.iterdir())]
        small = {module: sizes for module, *sizes in self.outputs("-Os", modules)}
        for module, (ours, theirs) in self.both("-O", modules).items():
            row(module.stem, byte_size(module) // 1000, milliseconds(ours.seconds),
                milliseconds(theirs.seconds), _speedup(ours.seconds, theirs.seconds),
                _ratio(function_instructions(ours.output), function_instructions(theirs.output)),
                _ratio(*map(byte_size, small[module])) if module in small else "failed")

    def glslc(self) -> None:
        """The optimizer's share is what -O adds to -O0."""
        glslc, stand_in = self.options.glslc, self.options.stand_in
        if not (glslc and stand_in):
            print("\nSkipped 'glslc', which needs the stand-in, and glslc or GLSLC=program.")
            return
        start_table("`glslc -O`, processor time", [
            "Shader", "`-O0`, ms", "Stock, ms", "With the stand-in, ms", "Speed-up",
            "Optimizer's share: stock, ms", "stand-in, ms"])
        for path in sorted(SHADERS.iterdir()):
            words: Command = [glslc, "--target-env=vulkan1.1", path, "-o",
                              self.command_outputs / "out.spv"]
            costs = best_commands(self.options.rounds, [
                ["env", *preload, *words, level]
                for preload in ([], [f"LD_PRELOAD={stand_in.resolve()}"]) for level in ("-O0", "-O")
            ], self.command_outputs)
            if not costs:
                row(path.stem, "failed", *[""] * 5)
                continue
            plain, stock, our_plain, ours = (cost.processor_seconds for cost in costs)
            row(path.stem, *map(milliseconds, (plain, stock, ours)), _speedup(ours, stock),
                milliseconds(stock - plain), milliseconds(ours - our_plain))

    def specialize(self) -> None:
        module = self.compile("pbr.frag", (SHADERS / "pbr.frag").read_text())
        for validates in (False, True):
            suffix = ", with validation" if validates else ""
            start_table(f"Specializing the ubershader through the library{suffix}", [
                "Material", "Loaded, ms", "From words, ms", "Gain of loading", "spirv-opt, ms",
                "Speed-up from words", "Instructions: loaded", "from words", "spirv-opt"])
            for name, numbers in MATERIALS.items():
                loaded, ours, theirs = runs = self.material(module, numbers, validates)
                row(name, milliseconds(loaded.seconds), milliseconds(ours.seconds),
                    _speedup(loaded.seconds, ours.seconds), milliseconds(theirs.seconds),
                    _speedup(ours.seconds, theirs.seconds),
                    *(f"{function_instructions(run.output):,}" for run in runs))

    def material(self, module: Path, numbers: Sequence[int], validates: bool) -> list[Run]:
        """Our run on the loaded module, ours from the words, and the peer's."""
        values = [f"{id}:{str(bool(number)).lower() if id in BOOLEAN_CONSTANTS else number}"
                  for id, number in enumerate(numbers)]
        sides = [(replace(self.ours, timer=self.work / "timer-loaded"),
                  [",".join(map(str, numbers)), "-O"]),
                 (self.ours, [f"--specialize={','.join(values)}", "-O"]),
                 (self.peer, [f"--set-spec-const-default-value={' '.join(values)}",
                              "--freeze-spec-const", "--fold-spec-const-op-composite", "-O"])]
        # An engine's process is warm, so each side repeats the module in one process.
        trials = [Trial(optimizer, flags, [module] * 10, validates=validates)
                  for optimizer, flags in sides]
        rounds = [[in_process(trial)[module] for trial in trials]
                  for _ in range(self.options.rounds)]
        return [min(runs) for runs in zip(*rounds)]

    def families(self) -> None:
        self.scaling(self.ours, FAMILY_PIPELINES, OUR_FAMILY_SECONDS, self.options.rounds)

    def peer_families(self) -> None:
        self.scaling(self.peer, ["-O"], self.options.peer_seconds, 1)

    def sample(self, name: str) -> Sample:
        family = FAMILIES[name]
        small, large = (self.compile(f"{name}-{scale}.{family.stage}",
                                     family.source(family.n * scale), family.glslang_flags)
                        for scale in (1, 10))
        return Sample(name, family, small, large)

    def scaling(self, optimizer: Optimizer, pipelines: Sequence[str], limit_seconds: float,
                rounds: int) -> None:
        samples = [self.sample(name) for name in FAMILIES if self.selects(name)]
        pattern = Trial(optimizer, [], [], limit_seconds, not self.options.skip_validation)
        report_scaling(pattern, [self.options.flags] if self.options.flags else pipelines, samples,
                       rounds)


def _speedup(ours: float, theirs: float) -> str:
    return f"{theirs / ours:.1f}x" if ours else ""


def _ratio(ours: int, theirs: int) -> str:
    return f"{ours / theirs:.3f}" if theirs else ""


def _share(compared: int, total: int) -> str:
    return str(total) if compared == total else f"{compared} of {total}"


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--parts", nargs="*", choices=[*DEFAULT_PARTS, "worst", "peer-families"])
    add("--hone", type=Path, required=True, help="the spirv-hone command")
    add("--peer", type=Path, required=True, help="the spirv-opt command")
    add("--glslc", default=shutil.which("glslc"), help="one that loads libSPIRV-Tools-opt.so")
    add("--stand-in", type=Path, help="our libSPIRV-Tools-opt.so")
    add("--work", type=Path, required=True, help="holds our timers, and receives all files")
    add("--peer-work", type=Path, required=True, help="holds timer-peer and the peer's outputs")
    add("--corpus", type=Path, help="a folder of .spv files, or of such folders")
    add("--only", nargs="*", help="the corpus folders or families to measure")
    add("--rounds", type=int, default=5, help="each time is the best of this many")
    add("--flags", help="run the families with these flags, not under every pipeline")
    add("--skip-validation", action="store_true", help="run the families without validation")
    add("--peer-seconds", type=float, default=30, help="spirv-opt's limit on a family")
    add("--count", type=int, default=20, help="how many worst modules to list")
    add("--by-excess", action="store_true", help="rank those by difference, not by ratio")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    benchmark = Benchmark(options)
    if options.corpus and not any(options.corpus.rglob("*.spv")):
        raise SystemExit(f"{options.corpus}: no .spv files")
    subprocess.run([options.peer, "--version"], check=True)
    for part in options.parts or DEFAULT_PARTS:
        if part in (*CORPUS_PARTS, "worst") and not options.corpus:
            print(f"\nSkipped '{part}', which needs CORPUS=dir.")
        else:
            getattr(benchmark, part.replace("-", "_"))()
    if any(benchmark.speedups.values()):
        chart = options.work / "performance.svg"
        draw_chart(chart, "spirv-hone -O: times as fast as spirv-opt -O", benchmark.speedups)
        print(f"\nThe chart is {chart}.")


if __name__ == "__main__":
    main()
