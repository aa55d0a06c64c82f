"""The inputs of the shaders in shaders/."""

import struct
from random import Random

from runners import Job, Kind, Resource
from scene import make_scene


def whole_floats(seed, count):
    """Small whole numbers, so that no order of float operations rounds."""
    random = Random(seed)
    return struct.pack(f"<{count}f", *(random.randrange(1, 9) for _ in range(count)))


def compute_job():
    """Results go to binding 0. Binding 3 is an array of buffers, and 4 one of textures."""
    return Job((
        Resource(Kind.STORAGE, bytes(1024), binding=0),
        Resource(Kind.UNIFORM, whole_floats(1, 128), binding=1),
        Resource(Kind.STORAGE, whole_floats(2, 128), binding=2),
        *(Resource(Kind.UNIFORM, whole_floats(3 + i, 16), binding=3) for i in range(3)),
        *(Resource(Kind.TEXTURE, Random(i).randbytes(256), binding=4) for i in range(3)),
        Resource(Kind.PUSH_CONSTANTS, whole_floats(9, 32)),
        Resource(Kind.SPECIALIZATION, struct.pack("<i", 5), binding=7)))


def scene_with_array():
    textures = (Resource(Kind.TEXTURE, Random(i).randbytes(256), binding=4) for i in range(3))
    return Job((*make_scene().resources, *textures))
