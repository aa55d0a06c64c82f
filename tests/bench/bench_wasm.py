"""Compares the npm package under Node.js with native spirv-opt. See docs/webassembly.md."""

import argparse
import gzip
from pathlib import Path

from measure import Optimizer, Trial, best_of
from report import milliseconds, row, start_table

# V8 compiles a function when it is first called, and again with optimization once it is hot.
WARM_SWEEPS = 5


class NodeTrial(Trial):
    # V8 reserves far more addresses for WebAssembly than it uses.
    limits_memory = False

    @property
    def timer_command(self) -> list[str]:
        timer, *flags = super().timer_command
        return ["node", timer, str(self.optimizer.command.parent), *flags]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--package", type=Path, required=True)
    add("--peer", type=Path, required=True, help="the spirv-opt command")
    add("--work", type=Path, required=True, help="receives our outputs")
    add("--peer-work", type=Path, required=True, help="holds timer-peer and the peer's outputs")
    add("--corpus", type=Path, required=True, help="a folder of .spv files, or of such folders")
    add("--only", nargs="*", help="the corpus folders to measure")
    add("--rounds", type=int, default=3, help="each time is the best of this many processes")
    options = parser.parse_args()
    ours = Optimizer("spirv-hone", options.package / "cli.mjs",
                     Path(__file__).with_name("timer.mjs"), options.work)
    peer = Optimizer("spirv-opt", options.peer, options.peer_work / "timer-peer", options.peer_work)

    folders: dict[str, list[Path]] = {}
    for module in sorted(options.corpus.resolve().rglob("*.spv")):
        if module.parent.name in options.only if options.only else module.parent.name != "invalid":
            folders.setdefault(module.parent.name, []).append(module)
    if not folders:
        raise SystemExit(f"{options.corpus}: no .spv files")

    code = (options.package / "hone.wasm").read_bytes()
    print(f"hone.wasm has {len(code):,} bytes, and {len(gzip.compress(code)):,} gzipped.")
    start_table("`-O` in process, without validation", [
        "Folder", "Modules", "Native spirv-opt, ms", "Ours, ms", "With `--reflect`, ms",
        "First sweep, ms"])
    for name, modules in folders.items():
        sweeps = modules * WARM_SWEEPS
        sides = best_of(options.rounds, [
            Trial(peer, ["-O"], sweeps), NodeTrial(ours, ["-O"], sweeps),
            NodeTrial(ours, ["-O", "--reflect"], sweeps), NodeTrial(ours, ["-O"], modules)])
        shared = [module for module in modules if all(module in side for side in sides)]
        if not shared:
            raise SystemExit(f"{name}: there is no module that both optimize")
        theirs, *mine = (sum(side[module].seconds for module in shared) for side in sides)
        row(name, f"{len(shared)} of {len(modules)}", milliseconds(theirs),
            *(f"{milliseconds(seconds)} ({theirs / seconds:.1f}x)" for seconds in mine))


if __name__ == "__main__":
    main()
