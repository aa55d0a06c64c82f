"""Counts the vertex, fragment and compute modules that each consumer accepts, before and after
--target. Fails if a consumer refuses what we ported without a warning."""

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
from pipelines import make_pipelines

Reasons = dict[Path, str]
# Only real consumers count, and tint-rules is a model.
REAL_CONSUMERS = {"chromium": ("webgpu", make_pipelines),
                  **{name: row for name, row in CONSUMERS.items() if name != "tint-rules"}}


def find_modules(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.rglob("*.spv"))
            if first_stage(path) in ("vert", "frag", "comp")]


def port(folder: Path, flags: Sequence[str], output: Path) -> tuple[Reasons, Reasons]:
    """Writes each module and its reflection under `output`. Returns our first error for each that
    we refuse, and our first warning for each of the others that has one."""
    done = run([BUILD / "spirv-hone", *flags, folder, "--out-dir", output, f"--reflect={output}"])
    if done.returncode not in (0, 1):
        raise RuntimeError(f"spirv-hone ended with status {done.returncode}: {done.stderr[-500:]}")
    report = run([BUILD / "spirv-hone", *flags, "--check", "--format=json", *find_modules(folder)])
    first: dict[str, Reasons] = defaultdict(dict)
    for file in json.loads(report.stdout)["files"]:
        for finding in file["findings"]:
            first[finding["severity"]].setdefault(Path(file["path"]), finding["message"])
    return first["error"], {path: message for path, message in first["warning"].items()
                            if path not in first["error"]}


def print_reasons(title: str, reasons: Reasons) -> None:
    groups = defaultdict(list)
    for path, reason in reasons.items():
        groups[re.sub(r"(?<= )'[^']*'|\[\d+\]|%?\b\d+\b", "_", reason)[:200]].append(path)
    for reason, paths in sorted(groups.items(), key=lambda group: -len(group[1])):
        smallest = min(paths, key=lambda path: path.stat().st_size)
        print(f"{title}: {len(paths)} x {reason}\n    {smallest}", file=sys.stderr)


def measure(name: str, options: argparse.Namespace, output: Path) -> bool:
    target, judge = REAL_CONSUMERS[name]
    inputs = find_modules(options.folder)
    refused, warned = port(options.folder, shlex.split(options.flags.format(target=target)), output)
    passed = [path for path in inputs if path not in refused]
    good_before = {path for path, verdict in zip(inputs, judge(inputs)) if not verdict}
    verdicts = judge([output / path.relative_to(options.folder) for path in passed])
    failed = {path: verdict for path, verdict in zip(passed, verdicts) if verdict}
    foretold = {path: warned[path] for path in failed if path in warned}
    unforetold = {path: verdict for path, verdict in failed.items() if path not in warned}
    lost = {path: reason for path, reason in {**refused, **failed}.items() if path in good_before}

    print(f"| {name} | {len(inputs)} | {len(good_before)} | {len(passed) - len(failed)} "
          f"| {len(refused)} | {len(foretold)} | {len(unforetold)} | {len(lost)} |", flush=True)
    if options.reasons:
        print_reasons("refused by us", refused)
        print_reasons(f"refused by {name} after our warning", foretold)
        print_reasons(f"refused by {name}", unforetold)
        print_reasons("accepted only before", lost)
    return not unforetold


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--consumers", nargs="+", choices=REAL_CONSUMERS,
                        default=list(REAL_CONSUMERS))
    parser.add_argument("--flags", default="--target={target}", help="for spirv-hone")
    parser.add_argument("--reasons", action="store_true", help="group and list the refusals")
    parser.add_argument("--keep", type=Path, help="a new folder to leave the modules in")
    options = parser.parse_args()

    print("| Consumer | Modules | Accepted before | Accepted after | Refused by us "
          "| Refused by it after our warning | Refused by it with no warning "
          "| Accepted only before |\n" + "|---" * 8 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        results = [measure(name, options, folder / name) for name in options.consumers]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
