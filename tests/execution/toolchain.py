"""The programs that the execution tests drive."""

import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Sequence

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("HONE_BUILD", ROOT / "build"))
VULKAN_RUNNER = BUILD / "execution" / "run-on-vulkan"
INTERPRETER_RUNNER = BUILD / "execution" / "run-in-interpreter"
TIME_LIMIT_SECONDS = 120


class ToolFailed(Exception):
    pass


def run_tool(command: Sequence[object], data: bytes = b"", folder: str = ".") -> bytes:
    words = [str(word) for word in command]
    try:
        done = subprocess.run(words, input=data, capture_output=True, cwd=folder,
                              timeout=TIME_LIMIT_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise ToolFailed(f"{Path(words[0]).name} hung") from error
    if done.returncode != 0:
        message = (done.stderr or done.stdout).decode(errors="replace").strip()
        raise ToolFailed(f"{Path(words[0]).name} ended with status {done.returncode}: {message}")
    return done.stdout


def compile_glsl(source: str, stage: str, environment: str = "vulkan1.1",
                 flags: Sequence[str] = (), glslang: str = "glslangValidator") -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, f"shader.{stage}").write_text(source)
        run_tool([glslang, "--quiet", "-V", "--target-env", environment, *flags,
                  f"shader.{stage}", "-o", "shader.spv"], folder=folder)
        return Path(folder, "shader.spv").read_bytes()


def assemble(source: str, environment: str) -> bytes:
    return run_tool(["spirv-as", "--target-env", environment, "-", "-o", "-"], source.encode())


def compile_file(path: Path, flags: Sequence[str] = (), environment: str = "vulkan1.1") -> bytes:
    if path.suffix == ".spvasm":
        return assemble(path.read_text(), environment)
    return compile_glsl(path.read_text(), path.suffix[1:], environment, flags)


def validate(module: bytes, environment: str, *flags: str) -> None:
    run_tool(["spirv-val", "--target-env", environment, *flags, "-"], module)


def is_toolchain_recent() -> bool:
    """Whether SPIRV-Tools, and the glslang that came with it, know every extension in the tests."""
    return run_tool(["spirv-val", "--version"]) >= b"SPIRV-Tools v2026.2"


def disassemble(module: bytes, *flags: str) -> str:
    return run_tool(["spirv-dis", "--no-header", *flags, "-"], module).decode()


def optimize(module: bytes, flags: Sequence[str]) -> bytes:
    return run_tool([BUILD / "spirv-hone", *flags, "-", "-o", "-"], module)


def pass_flags(has: str, lacks: str = "REBINDS") -> list[str]:
    """The flags of the passes that need no argument, by the properties of their rows."""
    table = (ROOT / "passes" / "pipeline" / "passes.def").read_text()
    rows = re.findall(r'^PASS(?:_WITH)?\([^"]*"(--[\w-]+)",([^"]*)', table, re.M)
    return [flag for flag, rest in rows
            if has in rest and lacks not in rest and "ARGUMENT_REQUIRED" not in rest]
