"""Runs spirv-hone --pipeline on stages that are given as GLSL."""

import json
import subprocess
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Mapping, Sequence

from toolchain import BUILD, TIME_LIMIT_SECONDS, compile_glsl

Json = dict[str, Any]
Modules = dict[str, bytes]


@cache
def compile_stage(source: str, stage: str, *flags: str) -> bytes:
    """A source without a version gets one."""
    if "#version" not in source:
        source = f"#version 450\n{source}\n"
    environment = "vulkan1.2" if "mesh_shader" in source else "vulkan1.1"
    return compile_glsl(source, stage, environment, flags)


def compile_stages(sources: Mapping[str, str], *flags: str) -> Modules:
    return {stage: compile_stage(source, stage, *flags) for stage, source in sources.items()}


@dataclass(frozen=True)
class Outcome:
    status: int
    said: str
    modules: Modules
    reflection: Json


def run_pipeline(modules: Modules, flags: Sequence[str]) -> Outcome:
    """Each module's file is NAME.spv."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for stage, module in modules.items():
            (folder / f"{stage}.spv").write_bytes(module)
        outputs = [] if "--check" in flags else ["--out-dir", "out", "--reflect=out/layout.json"]
        done = subprocess.run(
            [BUILD / "spirv-hone", "--pipeline", *flags, *outputs,
             *(f"{stage}.spv" for stage in modules)],
            cwd=folder, capture_output=True, text=True, timeout=TIME_LIMIT_SECONDS)
        layout = folder / "out" / "layout.json"
        return Outcome(done.returncode, done.stdout + done.stderr,
                       {path.stem: path.read_bytes() for path in folder.glob("out/*.spv")},
                       json.loads(layout.read_text()) if layout.exists() else {})
