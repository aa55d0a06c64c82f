"""A seed's program, compiled for the SPIR-V version and debug info that the seed chooses."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Optional

from generator.assembly import generate_assembly
from generator.program import Program, generate
from toolchain import ToolFailed, assemble, compile_glsl, validate

# glslang's name for each environment, and SPIRV-Tools'.
ENVIRONMENTS = {"vulkan1.0": "vulkan1.0", "vulkan1.1": "vulkan1.1", "spirv1.4": "vulkan1.1spv1.4",
                "vulkan1.2": "vulkan1.2", "vulkan1.3": "vulkan1.3"}
MODES = ("mixed", "glsl", "assembly", "webgpu")
ASSEMBLY_PERIOD = 5  # of the modes mixed and webgpu
DEBUG_FLAGS = ((), (), (), ("-g",), ("-gVS",), ("-gVS",))


@dataclass(frozen=True)
class Case:
    seed: int
    program: Program
    target: str
    debug_flags: tuple[str, ...]
    module: bytes

    @property
    def environment(self) -> str:
        return ENVIRONMENTS[self.target]


def compile_valid(source: str, target: str, debug_flags: tuple[str, ...]) -> bytes:
    """Empty where glslang crashes or writes an invalid module, as its older versions do."""
    try:
        module = compile_glsl(source, "comp", target, debug_flags)
        validate(module, ENVIRONMENTS[target])
    except ToolFailed:
        return b""
    return module


def _compile_cached(source: str, target: str, debug_flags: tuple[str, ...],
                    cache: Optional[Path]) -> bytes:
    if not cache:
        return compile_valid(source, target, debug_flags)
    path = cache / hashlib.sha256(repr((source, target, debug_flags)).encode()).hexdigest()
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(f".{os.getpid()}")
        partial.write_bytes(compile_valid(source, target, debug_flags))
        partial.replace(path)
    return path.read_bytes()


def make_case(seed: int, cache: Optional[Path] = None, mode: str = "mixed") -> Optional[Case]:
    """None if glslang fails on the program, even with less debug info."""
    if mode == "assembly" or mode != "glsl" and seed % ASSEMBLY_PERIOD == ASSEMBLY_PERIOD - 1:
        program = generate_assembly(seed, joins_early=mode == "webgpu")
        module = assemble(program.source, "vulkan1.1")
        validate(module, "vulkan1.1")
        return Case(seed, program, "vulkan1.1", (), module)
    random, program = Random(f"compile {seed}"), generate(seed, mode == "webgpu")
    target, chosen = random.choice(list(ENVIRONMENTS)), random.choice(DEBUG_FLAGS)
    if target == "vulkan1.0" and "subgroup" in program.source:
        target = "vulkan1.1"
    for debug_flags in [chosen, ("-g",)] if chosen == ("-gVS",) else [chosen]:
        module = _compile_cached(program.source, target, debug_flags, cache)
        if module:
            return Case(seed, program, target, debug_flags, module)
    return None
