"""What the shaders in drawings/ draw: overlapping triangles with textures and constants."""

import math
import struct
from pathlib import Path
from random import Random

from runners import Job, Kind, Resource

DRAWINGS = Path(__file__).parent / "drawings"
TEXTURE_SIDE = 8


def _floats(*values: float) -> bytes:
    return struct.pack(f"<{len(values)}f", *values)


def make_scene() -> Job:
    """Set 0 has a uniform buffer at binding 0, textures at 1 and 2, and a storage buffer at 3.
    The push constants are a mat2, a vec4 and two ints."""
    random = Random(1)

    def noise(count: int) -> list[float]:
        return [random.random() for _ in range(count)]

    corners = [(-1, -1), (1, -1), (-1, 1), (1, -1), (1, 1), (-1, 1), (-0.7, 0.8), (0.9, 0.4),
               (0.1, -0.9)]
    vertices = b"".join(_floats(x, y, 0.5, 1, x * 0.7 + 0.5, y * 0.6 + 0.5, 0, 0, *noise(4))
                        for x, y in corners)
    transform = [0.9, 0.1, 0, 0, -0.1, 0.9, 0, 0, 0, 0, 1, 0.2, 0.02, 0.03, 0, 1]
    cosine, sine = math.cos(0.4), math.sin(0.4)
    return Job((
        Resource(Kind.VERTICES, vertices),
        Resource(Kind.UNIFORM, _floats(*transform, *noise(48)), binding=0),
        Resource(Kind.TEXTURE, random.randbytes(4 * TEXTURE_SIDE ** 2), binding=1),
        Resource(Kind.TEXTURE, random.randbytes(4 * TEXTURE_SIDE ** 2), binding=2),
        Resource(Kind.STORAGE, _floats(*noise(64)), binding=3),
        Resource(Kind.PUSH_CONSTANTS, _floats(cosine, sine, -sine, cosine, 0.9, 0.8, 0.7, 0.3)
                 + struct.pack("<2i", 3, 1))))


def largest_difference(first: bytes, second: bytes) -> float:
    """Over all channels of two pictures. Infinite if one is not a number."""
    pairs = zip(struct.iter_unpack("<f", first), struct.iter_unpack("<f", second), strict=True)
    return max(math.inf if math.isnan(a - b) else abs(a - b) for (a,), (b,) in pairs)
