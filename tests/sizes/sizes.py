"""No other test notices an optimization that is lost. This one holds the size of each output to
sizes.txt, whose first line names the glslang that made the inputs."""

import difflib
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Iterator, Optional

from generator.assembly import generate_assembly
from generator.program import generate
from toolchain import BUILD, ROOT, ToolFailed, assemble, compile_glsl, run_tool

LEDGER = Path(__file__).with_name("sizes.txt")
FOLDERS = ("bench/shaders", "execution/drawings", "lowering/shaders", "targets/shaders")
STAGES = (".comp", ".frag", ".vert", ".geom", ".tesc")
PIPELINES = ("-O", "-Os", "--fast-math -O")
GLSL_SEEDS, ASSEMBLY_SEEDS = range(60), range(30)


def glslang_of(version: str) -> Optional[str]:
    for folder in os.get_exec_path():
        program = shutil.which("glslangValidator", path=folder)
        if program and run_tool([program, "--version"]).decode().startswith(version):
            return program
    return None


def sources() -> Iterator[tuple[str, str]]:
    for folder in FOLDERS:
        for path in sorted((ROOT / "tests" / folder).iterdir()):
            if path.suffix in STAGES:
                yield f"{folder.split('/')[0]}-{path.name}", path.read_text()
    yield from ((f"random-{seed}.comp", generate(seed).source) for seed in GLSL_SEEDS)
    yield from ((f"random-{seed}.spvasm", generate_assembly(seed).source)
                for seed in ASSEMBLY_SEEDS)


def build_module(glslang: str, name: str, source: str) -> bytes:
    """Empty if this glslang is too old for it."""
    if name.endswith(".spvasm"):
        return assemble(source, "vulkan1.1")
    try:
        return compile_glsl(source, Path(name).suffix[1:], glslang=glslang)
    except ToolFailed:
        return b""


def gather_inputs(glslang: str, folder: Path) -> None:
    cache = BUILD / "sizes"
    cache.mkdir(exist_ok=True)
    for name, source in sources():
        cached = cache / hashlib.sha256(f"{glslang} {name} {source}".encode()).hexdigest()
        if not cached.exists():
            cached.write_bytes(build_module(glslang, name, source))
        if cached.stat().st_size:
            shutil.copy(cached, folder / f"{name}.spv")


def measure(glslang: str) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        inputs = Path(scratch, "inputs")
        inputs.mkdir()
        gather_inputs(glslang, inputs)
        outputs = [Path(scratch, str(number)) for number in range(len(PIPELINES))]
        for flags, output in zip(PIPELINES, outputs):
            subprocess.run([BUILD / "spirv-hone", "--skip-validation", *flags.split(), inputs,
                            "--out-dir", output], check=True, capture_output=True)
        return [" ".join([path.stem, *(str((output / path.name).stat().st_size)
                                       for output in outputs)])
                for path in sorted(inputs.iterdir())]


def main() -> int:
    version, *expected = LEDGER.read_text().splitlines()
    glslang = glslang_of(version)
    if not glslang:
        print(f"skipping the sizes: no glslangValidator on the PATH says '{version}'")
        return 0
    actual = [f"bytes after {', '.join(PIPELINES)}", *measure(glslang)]
    if sys.argv[1:] == ["--update"]:
        LEDGER.write_text("\n".join([version, *actual, ""]))
    elif actual != expected:
        print(*difflib.unified_diff(expected, actual, "sizes.txt", "now", n=0, lineterm=""),
              "If that is intended, run make update-sizes.", sep="\n")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
