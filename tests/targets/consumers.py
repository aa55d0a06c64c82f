"""The compilers that read our output. Each judges many modules, and gives for each the reason why
it refuses, or None."""

import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Callable, Optional, Sequence

import tint_rules

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("HONE_BUILD", ROOT / "build"))
WGPU_ACCEPTS = BUILD / "wgpu-accepts"

Verdict = Optional[str]
Consumer = Callable[[Sequence[Path]], list[Verdict]]

STAGES = {0: "vert", 1: "tesc", 2: "tese", 3: "geom", 4: "frag", 5: "comp"}
CROSS_FLAGS = {
    "msl": ["--msl", "--msl-version", "20300"],
    "hlsl": ["--hlsl", "--shader-model", "51"],
    "glsl": ["--version", "450", "--no-es"],
    "essl": ["--version", "310", "--es"],
}


def run(command: Sequence[object], text: str = "") -> "subprocess.CompletedProcess[str]":
    return subprocess.run([str(word) for word in command], input=text, capture_output=True,
                          text=True, errors="replace")


def first_stage(path: Path) -> Optional[str]:
    """The stage of a module's first entry point, as glslang names it."""
    words = memoryview(path.read_bytes()).cast("I")
    at = 5
    while at < len(words) and words[at] & 0xFFFF != 15:
        at += max(words[at] >> 16, 1)
    return STAGES.get(words[at + 1]) if at < len(words) else None


def in_parallel(judge: Callable[[Path], Verdict], paths: Sequence[Path]) -> list[Verdict]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(judge, paths))


def wgpu(paths: Sequence[Path], features: Sequence[str] = ()) -> list[Verdict]:
    verdicts: list[Verdict] = []
    while len(verdicts) < len(paths):
        done = run([WGPU_ACCEPTS, *features], "".join(f"{p}\n" for p in paths[len(verdicts):]))
        if done.returncode > 0:
            raise RuntimeError(done.stderr)
        for line in done.stdout.splitlines():
            reason = " ".join(line.split()).rpartition("wgpuDeviceCreateShaderModule ")[2]
            verdicts.append(None if line == "accepted" else reason)
        if done.returncode < 0:
            panic = done.stderr.partition("panicked at ")[2].splitlines()[:2]
            verdicts.append("aborted: " + " ".join(panic).rpartition("/src/")[2])
    return verdicts


def tint_verdict(path: Path) -> Verdict:
    checked = run(["spirv-val", "--target-env", "vulkan1.1", "--uniform-buffer-standard-layout",
                   path])
    if checked.returncode:
        return checked.stderr.partition("\n")[0]
    return next(tint_rules.refusals(run(["spirv-dis", "--raw-id", path]).stdout), None)


def cross_verdict(language: str, path: Path) -> Verdict:
    emitted = run(["spirv-cross", *CROSS_FLAGS[language], path])
    if emitted.returncode:
        return "SPIRV-Cross: " + emitted.stderr.strip().rpartition("\n")[2]
    if language == "msl":
        return None
    command = ["glslangValidator", "--stdin", "-S", first_stage(path)]
    source = emitted.stdout
    if language == "hlsl":
        command += ["-D", "-V", "-Od", "-e", "main", "-o", os.devnull]
        # glslang does not know this intrinsic, which only marks its argument.
        source = source.replace("NonUniformResourceIndex(", "(")
    compiled = run(command, source)
    errors = re.findall(r"ERROR: (?:\S+:\d+: )?(.*)", compiled.stdout) or ["it failed"]
    return f"glslang: {errors[0]}" if compiled.returncode else None


CONSUMERS: dict[str, tuple[str, Consumer]] = {
    "wgpu": ("webgpu", wgpu),
    "tint-rules": ("webgpu", partial(in_parallel, tint_verdict)),
    **{name: (name, partial(in_parallel, partial(cross_verdict, name))) for name in CROSS_FLAGS},
}
