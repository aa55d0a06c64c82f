"""spirv-opt's flags, as the tables of docs/migrating.md list them."""

import re
import subprocess
from dataclasses import dataclass

from toolchain import ROOT

UNLISTED = {"--code-sink", "--eliminate-dead-members", "--fix-storage-class",
            "--inline-entry-points-opaque", "--interpolate-fixup", "--remove-dont-inline",
            "--fix-opextinst-opcodes"}
ARGUMENTS = {
    "--convert-to-sampled-image": ["=0:1 0:2"],
    "--loop-unroll-partial": ["=2", "=3"],
    "--max-id-bound": ["=5000000"],
    "--modify-maximal-reconvergence": ["=add", "=remove"],
    "--reduce-load-size": ["", "=1.1"],
    "--scalar-replacement": ["", "=0"],
    "--set-spec-const-default-value": ["100:7 101:2.5"],
    "--struct-packing": ["=Packed:std140"],
    "--switch-descriptorset": ["=0:5"],
    "--target-env": ["=spv1.6"],
}
# These have tests of their own, in tests/cli.
NOT_ABOUT_MODULES = {"-h", "--help", "--version", "-Oconfig"}
CHANGE_MEANING = {"--convert-relaxed-to-half", "--convert-to-sampled-image",
                  "--graphics-robust-access", "--replace-invalid-opcode",
                  "--set-spec-const-default-value", "--freeze-spec-const", "--struct-packing",
                  "--strip-nonsemantic", "--strip-reflect"}
# What these find depends on locals being values already.
AFTER_PROMOTION = {"--loop-invariant-code-motion", "--loop-unswitch", "--loop-unroll-partial",
                   "--loop-unroll", "--code-sink", "--if-conversion", "--reduce-load-size"}


@dataclass(frozen=True)
class Flag:
    name: str
    section: str
    verdict: str

    @property
    def has_contract(self):
        return self.section == "Flags with a contract"

    def command_lines(self):
        if self.verdict == "refused" or self.name in NOT_ABOUT_MODULES:
            return []
        lines = [[self.name + argument] if argument[:1] in ("", "=") else [self.name, argument]
                 for argument in ARGUMENTS.get(self.name, [""])]
        if self.name in AFTER_PROMOTION:
            lines += [["--ssa-rewrite", *line] for line in lines]
        return lines


def documented_flags():
    flags, section = [], ""
    for line in (ROOT / "docs" / "migrating.md").read_text().splitlines():
        if line.startswith("## "):
            section = line[3:]
        row = re.match(r"\| (`-.*?) \| (same|stronger|refused) \|", line)
        if row:
            flags += [Flag(name, section, row[2]) for name in re.findall(r"`(-[-\w]+)", row[1])]
    return flags


def flags_in_help(program):
    text = subprocess.run([program, "--help"], capture_output=True, text=True, check=True).stdout
    return set(re.findall(r"^  (?:-h, )?(--?[a-zA-Z][-\w]*)", text, re.M))
