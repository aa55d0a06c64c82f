"""Holds includes and symbols to the layers, and refuses large circles of calls.

Usage: check_layers.py LAYERS BUILD OBJECT...
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

Graph = dict[str, set[str]]

MAX_FILES_IN_CIRCLE = 3
PUBLIC_HEADER = "hone.h"
PUBLIC_PREFIX = "hone_"
# Only these may include SPIRV-Tools.
SPIRV_TOOLS_FOLDERS = ("tools/libhone/spirv_tools/", "tools/spirv-opt-shim/")


def reachable(graph: Graph, start: str) -> set[str]:
    found, pending = {start}, [start]
    while pending:
        fresh = graph.get(pending.pop(), set()) - found
        found |= fresh
        pending += fresh
    return found


class Layers:
    def __init__(self, table: str) -> None:
        rows = re.split(r"^(\S+):", re.sub(r"#.*", "", table), flags=re.MULTILINE)[1:]
        direct = {folder: set(used.split()) for folder, used in zip(rows[::2], rows[1::2])}
        self.may_use = {folder: reachable(direct, folder) for folder in direct}

    def of(self, path: str) -> str | None:
        folders = (str(parent) for parent in Path(path).parents)
        return next((folder for folder in folders if folder in self.may_use), None)

    def allow(self, user: str, used: str) -> bool:
        allowed = self.may_use.get(self.of(user) or "", set())
        return self.of(used) in allowed or used in allowed


def layer_faults(layers: Layers) -> Iterator[str]:
    for folder, used in layers.may_use.items():
        if any(folder in layers.may_use.get(other, ()) for other in used - {folder}):
            yield f"{folder}: its row is part of a circle"


def include_faults(layers: Layers, source: str) -> Iterator[str]:
    if not layers.of(source):
        yield f"{source}: its folder has no row in the table of layers"
        return
    for number, line in enumerate(Path(source).read_text().splitlines(), 1):
        match = re.match(r'\s*#\s*include\s*["<](.*)[">]', line)
        header = match.group(1) if match else ""
        if header.startswith("spirv-tools/"):
            is_allowed = source.startswith(SPIRV_TOOLS_FOLDERS)
        elif header.startswith(("ir/", "passes/", "tools/", "tests/", "../")):
            is_allowed = layers.allow(source, header)
        else:
            is_allowed = header != PUBLIC_HEADER or layers.allow(source, header)
        if not is_allowed:
            yield f"{source}:{number}: may not include {header}"


def symbol_uses(build: Path, objects: list[str]) -> Iterator[tuple[str, str, list[str]]]:
    """Each source file, a symbol that it needs, and the source files that define that."""
    command = ["nm", "--portability", "--print-file-name", "--extern-only", *objects]
    listing = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    definers: dict[str, list[str]] = {}
    needs = []
    for file, symbol, kind in re.findall(r"^(.*\.o): (\S+) (\w)", listing, flags=re.MULTILINE):
        source = str(Path(file).relative_to(build).with_suffix(".c"))
        if kind == "U":
            needs.append((source, symbol))
        else:
            definers.setdefault(symbol, []).append(source)
    return ((source, symbol, definers[symbol]) for source, symbol in needs if symbol in definers)


def symbol_faults(layers: Layers, build: Path, objects: list[str]) -> Iterator[str]:
    calls: Graph = {}
    for source, symbol, definers in symbol_uses(build, objects):
        allowed = {definer for definer in definers if layers.allow(source, definer)}
        calls.setdefault(source, set()).update(allowed)
        is_public = symbol.startswith(PUBLIC_PREFIX) and layers.allow(source, PUBLIC_HEADER)
        if not allowed and not is_public:
            yield f"{source}: may not use {symbol} of {definers[0]}"

    reach = {source: reachable(calls, source) for source in calls}
    circles = {tuple(sorted(other for other in reach[source] if source in reach.get(other, ())))
               for source in calls}
    for circle in sorted(circles):
        if len(circle) > MAX_FILES_IN_CIRCLE:
            yield f"{len(circle)} files call each other in a circle: {' '.join(circle)}"


def main() -> int:
    table, build, *objects = sys.argv[1:]
    layers = Layers(Path(table).read_text())
    faults = list(layer_faults(layers))
    for root in ("ir", "passes", "tools"):
        for source in sorted([*Path(root).rglob("*.[ch]"), *Path(root).rglob("*.[ch]pp")]):
            faults += include_faults(layers, str(source))
    faults += symbol_faults(layers, Path(build), objects)
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
