"""Builds mutants of the optimizer's source in a copy of the tree. Those that change some module's
output must fail a test. See docs/testing.md."""

import argparse
import hashlib
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from random import Random
from typing import Optional

from mutants import Mutant, mutants_of

ROOT = Path(__file__).resolve().parents[2]
MUTATED = ("passes/optimize", "ir/eval")
COPIED = ("Makefile", "ir", "passes", "tools", "tests")
# A part of `make test`, with the quickest first.
TESTS = ("test-cases", "test-sizes", "test-execution ONLY=Folding", "test-unit",
         "test-execution ONLY=RandomPrograms")
PIPELINES = (("-O",), ("--fast-math", "-Os"))
BUILD_SECONDS, TEST_SECONDS, OUTPUT_SECONDS = 900, 180, 15


class Tree:
    def __init__(self, folder: Path, corpus: Path) -> None:
        self.folder = folder.resolve()
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        present = [name for name in (*COPIED, "local.mk") if (ROOT / name).exists()]
        subprocess.run(["cp", "-R", *present, self.folder], cwd=ROOT, check=True)
        self.inputs = corpus.resolve()

    def run(self, seconds: int, *command: object) -> int:
        # timeout also ends the command's children, which a mutant can leave looping.
        return subprocess.run(["timeout", str(seconds), *map(str, command)], cwd=self.folder,
                              stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).returncode

    def make(self, seconds: int, target: str) -> bool:
        return not self.run(seconds, "make", "BUILD=build", "CFLAGS=-O1", "WERROR=",
                            *target.split())

    def digest_of_output(self) -> bytes:
        digest, output = hashlib.sha256(), self.folder / "output"
        for flags in PIPELINES:
            shutil.rmtree(output, ignore_errors=True)
            status = self.run(OUTPUT_SECONDS, "build/spirv-hone", "--skip-validation", *flags,
                              self.inputs, "--out-dir", output)
            digest.update(str(status).encode())
            for path in sorted(output.rglob("*.spv")):
                digest.update(path.read_bytes())
        return digest.digest()

    def first_failing_test(self) -> Optional[str]:
        return next((test for test in TESTS if not self.make(TEST_SECONDS, test)), None)

    def fate(self, mutant: Mutant, source: str, right_digest: bytes) -> str:
        path = self.folder / mutant.path
        path.write_text(mutant.applied_to(source))
        try:
            if not self.make(BUILD_SECONDS, "build/spirv-hone"):
                return "not built"
            if self.digest_of_output() == right_digest:
                return "same output"
            test = self.first_failing_test()
            return f"killed by {test}" if test else "survived"
        finally:
            path.write_text(source)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--work", type=Path, required=True, help="the folder for the copy; it is emptied")
    add("--corpus", type=Path, required=True, help="the modules whose output counts")
    add("--count", type=int, default=200, help="how many mutants that change some output")
    add("--seed", type=int, default=0)
    add("--floor", type=float, default=95, help="the percentage that must be killed")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    tree = Tree(options.work, options.corpus)
    if not tree.make(BUILD_SECONDS, "all") or tree.first_failing_test():
        sys.exit("the unchanged source must build and pass its tests")
    right_digest = tree.digest_of_output()
    sources = {path.relative_to(tree.folder): path.read_text() for folder in MUTATED
               for path in sorted((tree.folder / folder).rglob("*.c"))}
    mutants = [mutant for path, source in sources.items() for mutant in mutants_of(path, source)]
    Random(options.seed).shuffle(mutants)
    fates, judged = Counter[str](), 0
    for mutant in mutants:
        fate = tree.fate(mutant, sources[mutant.path], right_digest)
        print(f"{fate}: {mutant.describe(sources[mutant.path])}", flush=True)
        fates[fate] += 1
        judged += fate.startswith(("killed", "survived"))
        if judged == options.count:
            break
    score = 100 * (judged - fates["survived"]) / max(judged, 1)
    print(", ".join(f"{count} {fate}" for fate, count in fates.most_common()))
    print(f"killed {score:.1f}% of {judged} mutants that change some output")
    return 0 if score >= options.floor else 1


if __name__ == "__main__":
    sys.exit(main())
