"""The lists of flags that a random program goes through. All of them keep its meaning."""

import struct
from random import Random
from typing import Callable

from cases import Case
from runners import Kind
from toolchain import pass_flags

Flags = list[str]

# The passes of passes/interface/ that leave a compute shader's results and bindings as they were.
HARMLESS_INTERFACE_PASSES = [
    "--canonicalize-ids", "--compact-ids", "--fold-spec-const-op-composite",
    "--graphics-robust-access", "--remove-duplicates", "--remove-unused-interface-variables",
    "--strip-debug", "--strip-nonsemantic", "--trim-capabilities"]


def pipelines(case: Case, random: Random) -> list[Flags]:
    return [["-O"], ["-Os"]]


def shuffled(case: Case, random: Random) -> list[Flags]:
    """Any passes in any order, so that none relies on what another leaves."""
    pool = (pass_flags("optimize") + ["-O", "-Os"]) * 3
    pool += pass_flags("lower") + HARMLESS_INTERFACE_PASSES
    return [random.choices(pool, k=random.randint(2, 10))]


def each_optimization(case: Case, random: Random) -> list[Flags]:
    return [[flag] for flag in pass_flags("optimize")]


def each_lowering(case: Case, random: Random) -> list[Flags]:
    return [[flag] for flag in pass_flags("lower")]


def all_lowering(case: Case, random: Random) -> list[Flags]:
    flags = pass_flags("lower") + random.choice(([], ["-O"], ["-Os"]))
    return [random.sample(flags, len(flags))]


def specialized(case: Case, random: Random) -> list[Flags]:
    """Fixes some constants at the values that the job gives them anyway."""
    def setting(id: int, data: bytes) -> str:
        declaration = case.program.source.split(f"constant_id = {id}) const ")[1]
        return f"{id}:{struct.unpack('<i' if declaration.startswith('int') else '<I', data)[0]}"

    settings = [setting(resource.binding, resource.data) for resource in case.program.job.resources
                if resource.kind == Kind.SPECIALIZATION and random.random() < 0.8]
    return [[f"--specialize={','.join(settings)}", "-O"]] if settings else []


def fast_math(case: Case, random: Random) -> list[Flags]:
    """The programs' floats are exact however they are regrouped."""
    return [["--fast-math", "-O"]] if "float" in case.program.source else []


PLANS: dict[str, Callable[[Case, Random], list[Flags]]] = {
    plan.__name__.replace("_", "-"): plan
    for plan in (pipelines, shuffled, each_optimization, each_lowering, all_lowering, specialized,
                 fast_math)}
DEFAULT_PLANS = ("pipelines", "shuffled", "all-lowering", "specialized")


def planned_flags(case: Case, plans: list[str]) -> list[Flags]:
    return [flags for name in plans for flags in PLANS[name](case, Random(f"{name} {case.seed}"))]
