"""The compilers that read our output. Each judges many modules, and gives for each the reason why
it refuses, or None.

GLSL and ESSL go to Mesa. glslang stands in for it where EGL is absent, and always for FXC and DXC.
"""

import os
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Callable, Optional, Sequence

import tint_rules
from opengl import GL_RUNNER, VERSIONS, OpenGL

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("HONE_BUILD", ROOT / "build"))
WGPU_ACCEPTS = BUILD / "wgpu-accepts"

Verdict = Optional[str]
Consumer = Callable[[Sequence[Path]], list[Verdict]]

STAGES = {0: "vert", 1: "tesc", 2: "tese", 3: "geom", 4: "frag", 5: "comp"}
CROSS_FLAGS = {
    "msl": ["--msl", "--msl-version", "20300"],
    "hlsl": ["--hlsl", "--shader-model", "51"],
    **VERSIONS,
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


def first_error(log: str) -> Verdict:
    errors = re.findall(r"ERROR: (?:\S+:\d+: )?(.*)", log)
    return f"glslang: {errors[0]}" if errors else None


def recompile_glsl(sources: Sequence[Path]) -> list[Verdict]:
    """One process for all, as glslang takes far longer to start than to compile."""
    if not sources:
        return []
    log = run(["glslangValidator", *sources]).stdout
    starts = [log.index(f"{source}\n") for source in sources]
    return [first_error(log[start:end]) for start, end in zip(starts, [*starts[1:], len(log)])]


def compile_on_mesa(sources: Sequence[Path]) -> list[Verdict]:
    with closing(OpenGL()) as opengl:
        return [opengl.refusal(source.read_text(), source.suffix[1:]) for source in sources]


def recompile_hlsl(source: Path) -> Verdict:
    done = run(["glslangValidator", "-D", "-V", "-Od", "-e", "main", source, "-o", os.devnull])
    return (first_error(done.stdout) or "glslang failed") if done.returncode else None


def spirv_cross(language: str, paths: Sequence[Path]) -> list[Verdict]:
    verdicts: list[Verdict] = []
    sources: dict[int, Path] = {}
    with tempfile.TemporaryDirectory() as folder:
        for at, path in enumerate(paths):
            done = run(["spirv-cross", *CROSS_FLAGS[language], path])
            reason = done.stderr.strip().rpartition("\n")[2]
            verdicts.append(f"SPIRV-Cross: {reason}" if done.returncode else None)
            if not done.returncode and language != "msl":
                sources[at] = Path(folder, f"{at}.{first_stage(path)}")
                # glslang does not know this HLSL intrinsic, which only marks its argument.
                sources[at].write_text(done.stdout.replace("NonUniformResourceIndex(", "("))
        files = list(sources.values())
        if language == "hlsl":
            recompiled = in_parallel(recompile_hlsl, files)
        else:
            recompiled = compile_on_mesa(files) if GL_RUNNER.exists() else recompile_glsl(files)
    for at, verdict in zip(sources, recompiled):
        verdicts[at] = verdict
    return verdicts


CONSUMERS: dict[str, tuple[str, Consumer]] = {
    "wgpu": ("webgpu", wgpu),
    "tint-rules": ("webgpu", partial(in_parallel, tint_verdict)),
    **{name: (name, partial(spirv_cross, name)) for name in CROSS_FLAGS},
}
