"""Runs the compute shaders of tests/lowering on lavapipe, before and after each lowering pass."""

import struct
import unittest
from random import Random

from runners import Job, Kind, Resource, Runner
from toolchain import ROOT, VULKAN_RUNNER, compile_file, optimize, pass_flags

# The kind of buffer at each binding.
SHADERS = {
    "buffer-aggregates.comp": (Kind.UNIFORM, Kind.STORAGE),
    "buffer-storage-only.comp": (Kind.UNIFORM, Kind.STORAGE),
    "buffer-widths.comp": (Kind.STORAGE, Kind.STORAGE),
    "many-globals.comp": (Kind.STORAGE,),
    "workgroup.comp": (Kind.STORAGE,),
}


def ordinary_numbers(random, size):
    """Bytes that are neither a NaN nor subnormal, read as floats of any width."""
    return bytes(random.randrange(0x10, 0x50) for _ in range(size))


class Lowering(unittest.TestCase):
    def setUp(self):
        self.runner = Runner(VULKAN_RUNNER)
        self.addCleanup(self.runner.close)

    def test_buffers_keep_every_byte(self):
        lowering = pass_flags("KEEPS_BEHAVIOUR")
        # Mesa 22 goes wrong when this one follows --zero-init-workgroup-memory. Mesa 26 does not.
        mixed = [flag for flag in lowering if flag != "--upgrade-memory-model"]
        for name, kinds in SHADERS.items():
            random = Random(name)
            job = Job(tuple(Resource(kind, ordinary_numbers(random, 2048), binding)
                            for binding, kind in enumerate(kinds)))
            original = compile_file(ROOT / "tests/lowering/shaders" / name)
            expected = self.runner.compute(original, job)
            for flags in [[flag] for flag in lowering] + [random.sample(mixed, len(mixed))]:
                module = optimize(original, flags)
                if module != original:
                    with self.subTest(name, flags=flags):
                        self.assertEqual(self.runner.compute(module, job), expected)

    def test_unwritten_memory_reads_as_zero(self):
        module = optimize(compile_file(ROOT / "tests/lowering/shaders/reads-unwritten.comp"),
                          ["--generate-webgpu-initializers", "--zero-init-workgroup-memory"])
        job = Job((Resource(Kind.STORAGE, struct.pack("<2I", 0, 0)),))
        # Each run leaves ones behind, which the next would see without the clearing.
        for _ in range(3):
            self.assertEqual(struct.unpack("<2I", self.runner.compute(module, job)[0]), (0, 6))
