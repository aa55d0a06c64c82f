"""Runs shaders in a separate program, so that a driver's crash or hang is only a failed job.

runner/job.h describes what passes through the pipes.
"""

import os
import select
import struct
import subprocess
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Optional

TIME_LIMIT_SECONDS = 120


class Kind(IntEnum):
    """As ItemKind in runner/job.h."""
    COMPUTE_SHADER = 0
    VERTEX_SHADER = 1
    FRAGMENT_SHADER = 2
    STORAGE = 3
    UNIFORM = 4
    TEXTURE = 5
    PUSH_CONSTANTS = 6
    SPECIALIZATION = 7
    VERTICES = 8
    SAMPLER = 9
    SCRATCH_IMAGE = 10
    SCRATCH_MEMORY = 11
    CONTROL_SHADER = 12
    EVALUATION_SHADER = 13
    GEOMETRY_SHADER = 14
    END = 15


@dataclass(frozen=True)
class Resource:
    kind: Kind
    data: bytes
    binding: int = 0
    set: int = 0

    def encode(self) -> bytes:
        return struct.pack("=4I", self.kind, self.set, self.binding, len(self.data)) + self.data


@dataclass(frozen=True)
class Job:
    resources: tuple[Resource, ...]


class RunFailed(Exception):
    pass


class Runner:
    def __init__(self, program: Path) -> None:
        self.program = program
        self.process: Optional[subprocess.Popen[bytes]] = None

    def compute(self, module: bytes, job: Job) -> dict[int, bytes]:
        """Runs one workgroup. Returns each storage buffer by its binding."""
        answer = self._exchange(Resource(Kind.COMPUTE_SHADER, module), *job.resources)
        buffers = {}
        for resource in job.resources:
            if resource.kind == Kind.STORAGE:
                size = len(resource.data)
                buffers[resource.binding], answer = answer[:size], answer[size:]
        return buffers

    def draw(self, vertex: bytes, fragment: bytes, job: Job) -> bytes:
        """Draws the job's triangles. Returns the pixels, as four floats each."""
        return self._exchange(Resource(Kind.VERTEX_SHADER, vertex),
                              Resource(Kind.FRAGMENT_SHADER, fragment), *job.resources)

    def close(self) -> None:
        if self.process:
            self.process.kill()
            self.process.communicate()
            self.process = None

    def _exchange(self, *resources: Resource) -> bytes:
        if not self.process:
            self.process = subprocess.Popen([self.program], stdin=subprocess.PIPE,
                                            stdout=subprocess.PIPE)
        assert self.process.stdin
        try:
            self.process.stdin.write(
                b"".join(item.encode() for item in (*resources, Resource(Kind.END, b""))))
            self.process.stdin.flush()
            failed, size = struct.unpack("=2I", self._read(8))
            answer = self._read(size)
        except (BrokenPipeError, EOFError, TimeoutError) as error:
            self.close()
            fate = "hung" if isinstance(error, TimeoutError) else "died"
            raise RunFailed(f"{self.program.name} {fate}") from error
        if failed:
            raise RunFailed(f"{self.program.name}: {answer.decode()}")
        return answer

    def _read(self, size: int) -> bytes:
        assert self.process and self.process.stdout
        data = b""
        while len(data) < size:
            if not select.select([self.process.stdout], [], [], TIME_LIMIT_SECONDS)[0]:
                raise TimeoutError
            piece = os.read(self.process.stdout.fileno(), size - len(data))
            if not piece:
                raise EOFError
            data += piece
        return data
