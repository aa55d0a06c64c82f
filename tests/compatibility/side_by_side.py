"""Runs each of spirv-opt's flags through both tools, and lists where spirv-hone falls short.

Wherever spirv-opt's output is valid, ours must be too. --verify must find no difference for a flag
that keeps meaning, and for a flag with a contract the two interfaces must match.
"""

import argparse
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from flags import CHANGE_MEANING, flags_in_help, known_flags
from interface import lacking
from toolchain import BUILD, ToolFailed, optimize, run_tool


def peer_output(peer, line, module):
    try:
        return run_tool([peer, *line, "-", "-o", "-"], module)
    except ToolFailed:
        return None


def is_valid(peer, module):
    """By the validator that the peer is built with, which it runs on its input."""
    return module is not None and peer_output(peer, [], module) is not None


def counts_as_fault(error, peer, theirs):
    # Old headers lack a mode, and the descriptor flags demand that the next bindings are free.
    if "SPIRV-Headers" in error or "is taken already" in error:
        return False
    is_refusal = "status 1:" in error and "fault in spirv-hone" not in error
    return not is_refusal or "--verify" in error or is_valid(peer, theirs)


def compare(peer, flag, line, module):
    """Returns what is wrong with our output, or None; and both outputs."""
    theirs = peer_output(peer, line, module)
    try:
        ours = optimize(module, line if flag.name in CHANGE_MEANING else [*line, "--verify"])
    except ToolFailed as error:
        return str(error) if counts_as_fault(str(error), peer, theirs) else None, None, theirs
    if flag.has_contract and theirs:
        only_ours, only_theirs = lacking(ours, theirs), lacking(theirs, ours)
        if (only_ours or only_theirs) and is_valid(peer, theirs):
            return f"only our interface has {only_ours}, only theirs {only_theirs}", ours, theirs
    return None, ours, theirs


def unknown_flags(peer):
    return sorted(flags_in_help(peer) - {flag.name for flag in known_flags()})


def run_all(peer, modules, only=None):
    """Yields a command line, its faults by module, and the bytes of both tools' outputs."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for flag in known_flags():
            for line in flag.command_lines() if not only or flag.name in only else []:
                results = list(pool.map(lambda module: compare(peer, flag, line, module),
                                        modules.values()))
                faults = {name: fault for name, (fault, _, _) in zip(modules, results) if fault}
                pairs = [(ours, theirs) for _, ours, theirs in results if ours and theirs]
                yield line, faults, [sum(len(pair[side]) for pair in pairs) for side in (0, 1)]


def spread(folders, count, start):
    """Evenly spaced modules that this build takes."""
    paths = sorted(path for folder in folders for path in folder.rglob("*.spv"))
    return {str(path): path.read_bytes() for path in paths[start::max(1, len(paths) // count)]
            if subprocess.run([BUILD / "spirv-hone", "--check", path],
                              capture_output=True).returncode == 0}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path, help="folders of .spv files")
    parser.add_argument("--peer", default="spirv-opt")
    parser.add_argument("--count", type=int, default=100, help="about how many modules to take")
    parser.add_argument("--start", type=int, default=0, help="the first, for another spread")
    parser.add_argument("--only", help="flags without their dashes, separated by commas")
    options = parser.parse_args()

    missing = unknown_flags(options.peer)
    if missing:
        sys.exit(f"flags.py lacks {' '.join(missing)}")
    modules = spread(options.corpus, options.count, options.start)
    if not modules:
        sys.exit("no module that spirv-hone takes is in those folders")
    only = options.only and {"--" + name for name in options.only.split(",")}
    runs = failures = 0
    for line, faults, (ours, theirs) in run_all(options.peer, modules, only):
        size = f"{ours / theirs:.3f} of spirv-opt's size" if theirs else "no output to compare"
        print(f"{' '.join(line)}: {len(faults)} faults, {size}", flush=True)
        for name, fault in faults.items():
            print(f"    {name}: {fault}")
        runs += len(modules)
        failures += len(faults)
    print(f"{len(modules)} modules, {runs} runs, {failures} faults")
    sys.exit(failures != 0)


if __name__ == "__main__":
    main()
