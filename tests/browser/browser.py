"""Shows ported modules to Chromium, as WGSL. naga writes that, unless the environment says:

    WGSL_COMMAND   a shell command that prints the WGSL of the SPIR-V file "$1"
    WGSL_READER    tint or naga: which of the two that command is; tint by default
"""

import json
import os
import struct
import tempfile
from base64 import b64decode, b64encode
from pathlib import Path
from typing import Any, Optional

from chromium import Chromium
from host import Json, Port, port_job
from runners import Job, Kind
from toolchain import BUILD, ToolFailed, run_tool

COMMAND = os.environ.get("WGSL_COMMAND")
READER = os.environ.get("WGSL_READER", "tint") if COMMAND else "naga"
# naga flips y itself.
READER_FLAGS = (f"--webgpu-reader={READER}", *(["--flip-y"] if READER == "tint" else []))
FOLDERS = {"example": BUILD / "web-example", "page": Path(__file__).parent / "page"}
CONSTANT_FORMATS = {"bool": "<I", "u32": "<I", "i32": "<i", "f32": "<f"}


class Refused(Exception):
    """By the reader, or by WebGPU."""


def _text(data: bytes) -> str:
    return b64encode(data).decode()


def _contents(job: Job) -> dict[str, str]:
    return {f"{item.set}:{item.binding}": _text(item.data) for item in job.resources
            if item.kind not in (Kind.VERTICES, Kind.SPECIALIZATION)}


def _constants(reflection: Json, job: Job) -> dict[int, float]:
    given = {item.binding: item.data for item in job.resources if item.kind == Kind.SPECIALIZATION}
    return {each["id"]: struct.unpack(CONSTANT_FORMATS[each["type"]], given[each["id"]])[0]
            for each in reflection["entry_points"][0]["specialization_constants"]
            if each["id"] in given}


class Browser:
    def __init__(self) -> None:
        self.chromium = Chromium(FOLDERS)
        self.chromium.open("page/")

    def close(self) -> None:
        self.chromium.close()

    def offers(self, reflection: Json) -> bool:
        """Whether the adapter has what a module requires."""
        offered = self._call("offer")
        return (set(reflection["required_features"]) <= set(offered["features"])
                and all(offered["limits"][name] >= value
                        for name, value in reflection["required_limits"].items()))

    def refusal(self, module: bytes, reflection: Json, asks_for_more: bool) -> Optional[str]:
        """Why an entry point makes no pipeline: on a default device, or on the one that the
        reflection requires."""
        try:
            self._call("accept", self._wgsl(module, reflection), reflection, asks_for_more)
        except Refused as refused:
            return str(refused)
        return None

    def compute(self, ported: Port, job: Job) -> dict[int, bytes]:
        """As Runner.compute, given the job for Vulkan. Unused buffers are left out."""
        buffers = self._call("compute", self._stage(ported, job),
                             _contents(port_job(job, [ported.reflection])))
        return {binding: b64decode(data) for binding, data in buffers}

    def draw(self, vertex: Port, fragment: Port, job: Job) -> bytes:
        """As Runner.draw, given the job for Vulkan."""
        (vertices,) = (item.data for item in job.resources if item.kind == Kind.VERTICES)
        contents = _contents(port_job(job, [vertex.reflection, fragment.reflection]))
        return b64decode(self._call("draw", [self._stage(vertex, job), self._stage(fragment, job)],
                                    contents, _text(vertices)))

    def _stage(self, ported: Port, job: Job) -> Json:
        return {"code": self._wgsl(ported.module, ported.reflection),
                "reflection": ported.reflection,
                "constants": _constants(ported.reflection, job)}

    def _wgsl(self, module: bytes, reflection: Json) -> str:
        if not COMMAND:
            # As docs/webgpu-host.md tells users: naga leaves this line out.
            enables = "enable subgroups;" * ("subgroups" in reflection.get("required_features", ()))
            return enables + self._call("translate", _text(module))
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "module.spv")
            path.write_bytes(module)
            try:
                return run_tool(["sh", "-c", COMMAND, "sh", path]).decode()
            except ToolFailed as failure:
                raise Refused(f"WGSL_COMMAND: {failure}") from None

    def _call(self, name: str, *parameters: Any) -> Any:
        answer = self.chromium.evaluate(
            f"import('/page/main.js').then(page => page.call('{name}', {json.dumps(parameters)}))")
        if answer.get("isPanic"):
            self.chromium.open("page/")
        if "refusal" in answer:
            raise Refused(" ".join(answer["refusal"].split()))
        return answer.get("value")
