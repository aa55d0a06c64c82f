"""Counts the vertex, fragment and compute modules that each consumer accepts, before and after
--target. Fails if a consumer refuses what it accepted before or, for WebGPU, what we passed."""

import argparse
import json
import re
import shlex
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Sequence

from consumers import BUILD, CONSUMERS, first_stage, run


def find_modules(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.rglob("*.spv"))
            if first_stage(path) in ("vert", "frag", "comp")]


def port(folder: Path, flags: Sequence[str], output: Path) -> dict[Path, str]:
    """Writes each module under `output`, and returns our first reason for each that we refuse."""
    done = run([BUILD / "spirv-hone", *flags, folder, "--out-dir", output])
    if done.returncode not in (0, 1):
        raise RuntimeError(f"spirv-hone ended with status {done.returncode}: {done.stderr[-500:]}")
    refused = [path for path in find_modules(folder)
               if not (output / path.relative_to(folder)).exists()]
    if not refused:
        return {}
    report = run([BUILD / "spirv-hone", *flags, "--check", "--format=json", *refused])
    return {Path(file["path"]): next(finding["message"] for finding in file["findings"]
                                     if finding["severity"] == "error")
            for file in json.loads(report.stdout)["files"]}


def print_reasons(title: str, reasons: dict[Path, str]) -> None:
    groups = defaultdict(list)
    for path, reason in reasons.items():
        groups[re.sub(r"(?<= )'[^']*'|\[\d+\]|%?\b\d+\b", "_", reason)[:200]].append(path)
    for reason, paths in sorted(groups.items(), key=lambda group: -len(group[1])):
        smallest = min(paths, key=lambda path: path.stat().st_size)
        print(f"{title}: {len(paths)} x {reason}\n    {smallest}", file=sys.stderr)


def measure(name: str, options: argparse.Namespace, output: Path) -> bool:
    target, judge = CONSUMERS[name]
    inputs = find_modules(options.folder)
    refused = port(options.folder, shlex.split(options.flags.format(target=target)), output)
    passed = [path for path in inputs if path not in refused]
    verdicts = dict(zip(inputs, judge(inputs)))
    good_before = {path for path in inputs if not verdicts[path]}
    outputs = {path: output / path.relative_to(options.folder) for path in passed}
    changed = [path for path in passed if outputs[path].read_bytes() != path.read_bytes()]
    verdicts.update(zip(changed, judge([outputs[path] for path in changed])))
    failed = {path: verdict for path in passed if (verdict := verdicts[path])}
    lost = {path: reason for path, reason in {**refused, **failed}.items() if path in good_before}

    print(f"| {name} | {len(inputs)} | {len(good_before)} | {len(passed) - len(failed)} "
          f"| {len(refused)} | {len(failed)} | {len(lost)} |", flush=True)
    if options.reasons:
        print_reasons("refused by us", refused)
        print_reasons(f"refused by {name}", failed)
        print_reasons("accepted only before", lost)
    return not (failed if target == "webgpu" else lost)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--consumers", nargs="+", choices=CONSUMERS, default=list(CONSUMERS))
    parser.add_argument("--flags", default="--target={target}", help="for spirv-hone")
    parser.add_argument("--reasons", action="store_true", help="group and list the refusals")
    parser.add_argument("--keep", type=Path, help="a new folder to leave the modules in")
    options = parser.parse_args()

    print("| Consumer | Modules | Accepted before | Accepted after | Refused by us "
          "| Refused by it | Accepted only before |\n|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        results = [measure(name, options, folder / name) for name in options.consumers]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
