"""A host program's side of a port to WebGPU: it binds by the reflection alone."""

import json
import struct
import subprocess
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Sequence

from runners import Job, Kind, Resource
from toolchain import BUILD, ROOT, TIME_LIMIT_SECONDS, ToolFailed, optimize

Json = dict[str, Any]
SHADERS = Path(__file__).parent / "shaders"
EXAMPLE = ROOT / "docs" / "examples" / "web"


def reflect(module: bytes, flags: Sequence[str] = ()) -> tuple[bytes, Json]:
    """The output module and its reflection."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "reflection.json")
        output = optimize(module, [*flags, f"--reflect={path}"])
        return output, json.loads(path.read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Port:
    module: bytes
    reflection: Json
    warnings: str


def port(module: bytes, flags: Sequence[str] = ()) -> Port:
    """Runs --target=webgpu after the flags."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "reflection.json")
        done = subprocess.run(
            [BUILD / "spirv-hone", *flags, "--target=webgpu", f"--reflect={path}", "-", "-o", "-"],
            input=module, capture_output=True, timeout=TIME_LIMIT_SECONDS)
        said = done.stderr.decode(errors="replace")
        if done.returncode:
            raise ToolFailed(f"spirv-hone ended with status {done.returncode}: {said}")
        return Port(done.stdout, json.loads(path.read_text(encoding="utf-8")),
                    "\n".join(line for line in said.splitlines() if "warning: " in line))


def _slot(entry: Json) -> tuple[int, int]:
    return entry["set"], entry["binding"]


def _added_bytes(added: Json, job: Job) -> bytes:
    if added["holds"] == "push_constants":
        return next(item.data for item in job.resources if item.kind == Kind.PUSH_CONSTANTS)
    values = {"base_vertex": 0, "base_instance": 0, "draw_index": 0, "view_index": 0}
    data = bytearray(added["min_binding_size"])
    for member in added["members"]:
        struct.pack_into("<I", data, member["offset"], values[member["name"]])
    return bytes(data)


def _old_bytes(resource: Json, changes: Json, job: Job) -> bytes:
    for added in changes["added_buffers"]:
        if _slot(added) == _slot(resource):
            return _added_bytes(added, job)
    slot, element = _slot(resource), 0
    for moved in changes["bindings"]:
        if _slot(moved) == _slot(resource):
            slot, element = (moved["old_set"], moved["old_binding"]), moved.get("old_element", 0)
    descriptors = (Kind.STORAGE, Kind.UNIFORM, Kind.TEXTURE, Kind.SCRATCH_IMAGE)
    return [item.data for item in job.resources
            if item.kind in descriptors and (item.set, item.binding) == slot][element]


def _bind(resource: Json, changes: Json, job: Job) -> Resource:
    kind = {"uniform_buffer": Kind.UNIFORM, "storage_buffer": Kind.STORAGE,
            "texture": Kind.TEXTURE, "sampler": Kind.SAMPLER,
            "storage_texture": Kind.SCRATCH_IMAGE}[resource["kind"]]
    data = b"" if kind == Kind.SAMPLER else _old_bytes(resource, changes, job)
    return Resource(kind, data.ljust(resource.get("min_binding_size", 0), b"\0"),
                    binding=resource["binding"], set=resource["set"])


def port_job(job: Job, reflections: Sequence[Json]) -> Job:
    """The WebGPU job that does what a Vulkan job did. Stages must agree on each slot."""
    bound: dict[tuple[int, int], Resource] = {}
    overrides = set()
    for reflection in reflections:
        (entry,) = reflection["entry_points"]
        overrides |= {constant["id"] for constant in entry["specialization_constants"]}
        for resource in entry["resources"]:
            item = _bind(resource, reflection["host_changes"], job)
            other = bound.setdefault(_slot(resource), item)
            short, long = sorted((item, other), key=lambda one: len(one.data))
            if replace(long, data=long.data[:len(short.data)]) != short:
                raise ValueError(f"the stages disagree on {_slot(resource)}")
            bound[_slot(resource)] = long
    kept = [item for item in job.resources if item.kind == Kind.VERTICES
            or (item.kind == Kind.SPECIALIZATION and item.binding in overrides)]
    return Job((*kept, *bound.values()))
