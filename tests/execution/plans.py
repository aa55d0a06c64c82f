"""The lists of flags that a random program goes through. All of them keep its meaning."""

import struct
from random import Random
from typing import Callable

from cases import Case
from runners import Kind
from toolchain import pass_flags

Flags = list[str]

# The passes outside optimize/ and lower/ that can change one of these programs, and that leave its
# results and bindings as they were.
OTHER_PASSES = """
    --add-loop-exits --canonicalize-ids --code-sink --compact-ids --drop-hints
    --eliminate-dead-branches --eliminate-dead-code-aggressive --expand-extended-arithmetic
    --expand-geometry --expand-signed-modulo --expand-vector-logic --fix-func-call-param
    --fold-spec-const-op-composite --graphics-robust-access --infer-storage-access
    --inline-entry-points-exhaustive --legalize-hlsl --loop-invariant-code-motion
    --loop-unroll-partial=2 --loop-unswitch --lower-barriers --lower-spec-operations
    --lower-version --match-signedness --reduce-load-size --remove-duplicates --remove-fallthrough
    --remove-unused-interface-variables --repack-buffers --scalar-replacement
    --simplify-instructions --strength-reduction --strip-debug --strip-lines --strip-nonsemantic
    --trim-capabilities --upgrade-buffer-blocks --zero-undefs""".split()


def pipelines(case: Case, random: Random) -> list[Flags]:
    return [["-O"], ["-Os"]]


def shuffled(case: Case, random: Random) -> list[Flags]:
    """Any passes in any order, so that none relies on what another leaves."""
    pool = (pass_flags("optimize") + ["-O", "-Os"]) * 3
    return [random.choices(pool + pass_flags("lower"), k=random.randint(2, 10))]


def other_passes(case: Case, random: Random) -> list[Flags]:
    start = random.choice(([], ["--promote-variables"], ["-O"]))
    return [start + random.sample(OTHER_PASSES, 10) + random.choice(([], ["-O"]))]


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
    for plan in (pipelines, shuffled, each_optimization, each_lowering, all_lowering,
                 other_passes, specialized, fast_math)}
DEFAULT_PLANS = ("pipelines", "shuffled", "all-lowering", "specialized")


def planned_flags(case: Case, plans: list[str]) -> list[Flags]:
    return [flags for name in plans for flags in PLANS[name](case, Random(f"{name} {case.seed}"))]
