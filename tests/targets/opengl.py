"""Runs random programs as SPIRV-Cross's GLSL and ESSL on Mesa, against lavapipe's result for the
module that was not ported. Fails if one that was ported without a warning is refused or differs."""

import argparse
import struct
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Optional, Sequence

sys.path.append(str(Path(__file__).resolve().parents[1] / "execution"))

from cases import Case, make_case  # noqa: E402
from judges import difference  # noqa: E402
from runners import Job, Kind, Resource, RunFailed, Runner  # noqa: E402
from toolchain import BUILD, VULKAN_RUNNER, ToolFailed, run_tool  # noqa: E402

GL_RUNNER = BUILD / "run-on-gl"
VERSIONS = {"glsl": ["--version", "450", "--no-es"], "essl": ["--version", "310", "--es"]}
STAGES = "comp", "vert", "tesc", "tese", "geom", "frag"  # in the order of run_on_gl.c
# SPIRV-Cross makes push constants loose uniforms, which the runner cannot fill from bytes.
PUSH_CONSTANTS_BINDING = 20


def first_error(log: str) -> str:
    lines = log.strip().splitlines()
    return next((line for line in lines if "error" in line), lines[0])


class OpenGL(Runner):
    def __init__(self) -> None:
        super().__init__(GL_RUNNER)

    def refusal(self, text: str, stage: str) -> Optional[str]:
        """Why a shader does not compile and link, or None."""
        try:
            self._exchange(Resource(Kind.COMPUTE_SHADER, text.encode(), STAGES.index(stage)))
        except RunFailed as error:
            return first_error(str(error))
        return None

    def run(self, text: str, job: Job) -> dict[int, bytes]:
        """Does for the job's specialization and push constants what a host for OpenGL would."""
        version, body = text.split("\n", 1)
        lines, resources = [version], []
        for resource in job.resources:
            if resource.kind == Kind.SPECIALIZATION:
                lines.append(specialization(body, resource))
            elif resource.kind == Kind.PUSH_CONSTANTS:
                resources.append(Resource(Kind.UNIFORM, resource.data, PUSH_CONSTANTS_BINDING))
            else:
                resources.append(resource)
        return self.compute("\n".join([*lines, body]).encode(), Job(tuple(resources)))


def specialization(text: str, constant: Resource) -> str:
    """Defines the constant's macro, in the type of its default."""
    definition = f"#define SPIRV_CROSS_CONSTANT_ID_{constant.binding} "
    default = text.partition(definition)[2].partition("\n")[0]
    type = "bool" if default in ("true", "false") else "uint" if default.endswith("u") else "int"
    return f"{definition}{type}({struct.unpack('<I', constant.data)[0]}u)"


def port(case: Case, target: str, flags: Sequence[str]) -> Optional[bytes]:
    """None if spirv-hone refuses the module or warns of it."""
    done = subprocess.run(
        [BUILD / "spirv-hone", f"--target-env={case.environment}", *flags, "-Werror",
         f"--move-push-constants=0:{PUSH_CONSTANTS_BINDING}", f"--target={target}", "-", "-o", "-"],
        input=case.module, capture_output=True)
    if done.returncode not in (0, 1) or b"a fault in spirv-hone" in done.stderr:
        raise ToolFailed(done.stderr.decode())
    return None if done.returncode else done.stdout


class Comparison:
    def __init__(self) -> None:
        self.vulkan, self.opengl = Runner(VULKAN_RUNNER), OpenGL()

    def close(self) -> None:
        self.vulkan.close()
        self.opengl.close()

    def fault(self, case: Case, ported: bytes, target: str) -> Optional[str]:
        program = case.program
        expected = self.vulkan.compute(case.module, program.job)
        try:
            text = run_tool(["spirv-cross", *VERSIONS[target], "-"], ported).decode()
            found = self.opengl.run(text, program.job)
        except (ToolFailed, RunFailed) as error:
            return first_error(str(error))
        return difference(program.comparable(expected), program.comparable(found))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--cache", type=Path, help="a folder for glslang's output")
    options = parser.parse_args()

    comparison = Comparison()
    counts: dict[str, Counter[str]] = {}
    for seed in range(options.first, options.first + options.count):
        case = make_case(seed, options.cache)
        for target, flags in ((t, f) for t in VERSIONS for f in ([], ["-O"]) if case):
            name, ported = " ".join([*flags, f"--target={target}"]), port(case, target, flags)
            fault = ported and comparison.fault(case, ported, target)
            outcome = "failed" if fault else "same" if ported else "refused or warned of"
            counts.setdefault(name, Counter())[outcome] += 1
            if fault:
                print(f"seed {seed}, {name}: {fault}", flush=True)
    comparison.close()
    for name, outcomes in counts.items():
        print(f"{name}: " + ", ".join(f"{count} {what}" for what, count in outcomes.most_common()))
    return any(outcomes["failed"] for outcomes in counts.values())


if __name__ == "__main__":
    sys.exit(main())
