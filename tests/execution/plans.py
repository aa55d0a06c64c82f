"""The lists of flags that a random program goes through. All of them keep its meaning."""

import struct
from random import Random
from typing import Callable

from cases import Case
from runners import Kind
from toolchain import pass_flags

Flags = list[str]

# Pipelines, passes with an argument, and others that keep the meaning of just these programs.
OTHER_FLAGS = """
    --eliminate-dead-branches --eliminate-dead-code-aggressive --graphics-robust-access
    --infer-storage-access --inline-entry-points-exhaustive --legalize-hlsl --loop-unroll-partial=2
    --remove-unused-interface-variables --scalar-replacement --simplify-instructions
    --strip-nonsemantic""".split()


def pipelines(case: Case, random: Random) -> list[Flags]:
    return [["-O"], ["-Os"]]


def shuffled(case: Case, random: Random) -> list[Flags]:
    """Any passes in any order, so that none relies on what another leaves."""
    pool = (pass_flags("OPTIMIZES") + ["-O", "-Os"]) * 3
    return [random.choices(pool + pass_flags("KEEPS_BEHAVIOUR"), k=random.randint(2, 10))]


def other_passes(case: Case, random: Random) -> list[Flags]:
    start = random.choice(([], ["--promote-variables"], ["-O"]))
    pool = OTHER_FLAGS * 2 + pass_flags("KEEPS_BEHAVIOUR")
    return [start + random.sample(pool, 10) + random.choice(([], ["-O"]))]


def each_optimization(case: Case, random: Random) -> list[Flags]:
    return [[flag] for flag in pass_flags("OPTIMIZES")]


def each_lowering(case: Case, random: Random) -> list[Flags]:
    return [[flag] for flag in pass_flags("KEEPS_BEHAVIOUR")]


def all_lowering(case: Case, random: Random) -> list[Flags]:
    flags = pass_flags("KEEPS_BEHAVIOUR") + random.choice(([], ["-O"], ["-Os"]))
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
    for plan in (pipelines, shuffled, each_optimization, each_lowering, all_lowering,
                 other_passes, specialized, fast_math)}
DEFAULT_PLANS = ("pipelines", "shuffled", "all-lowering", "specialized")


def planned_flags(case: Case, plans: list[str]) -> list[Flags]:
    # That model needs a later version of SPIR-V than Vulkan 1.0 has.
    beyond = {"--upgrade-memory-model"} if case.environment == "vulkan1.0" else set()
    return [[flag for flag in flags if flag not in beyond]
            for name in plans for flags in PLANS[name](case, Random(f"{name} {case.seed}"))]
