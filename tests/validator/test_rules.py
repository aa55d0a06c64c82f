"""Each rule of the validator has a case that breaks it alone.

A file in rules/ is a valid module. A line ";! RULE FLAGS: TEXT" in it replaces the instruction
above it, in the case for that rule. In TEXT, "&" is that instruction, and " | " comes between
instructions. A line with flags and no text changes no instruction. All lines of a file that name
one rule make one case. The flag --version=N is the header's.
"""

import os
import re
import struct
import subprocess
import unittest
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).parent
SOURCE = HERE.parent.parent / "ir" / "validate"
HONE = Path(os.environ["HONE_BUILD"]) / "spirv-hone"
# An older SPIRV-Tools has other rules, and cannot assemble every case.
TOOLS_ARE_CURRENT = bool(os.environ["TOOLS_ARE_CURRENT"])


@dataclass
class Case:
    flags: list = field(default_factory=list)
    edits: dict = field(default_factory=dict)


def read_cases(path):
    lines, cases = [], {}
    for line in path.read_text().splitlines():
        edit = re.fullmatch(r";! ([a-z-]+)((?: --[^:\s]+)*): ?(.*)", line)
        if not edit:
            lines.append(line)
            continue
        case = cases.setdefault(edit[1], Case())
        case.flags += edit[2].split()
        if edit[3] or not edit[2]:
            case.edits[len(lines) - 1] = edit[3].replace("&", lines[-1]).replace(" | ", "\n")
    return lines, cases


def run(*command, given):
    return subprocess.run(command, input=given, capture_output=True, timeout=60)


def build(lines, case):
    """Returns the assembler's run, its module, and the flags for a validator."""
    flags = dict(flag.partition("=")[::2] for flag in lines[0].split()[2:] + case.flags)
    text = "\n".join(case.edits.get(index, line) for index, line in enumerate(lines))
    done = run("spirv-as", "--target-env", flags["--target-env"], "-", "-o", "-",
               given=text.encode())
    module = done.stdout
    if "--version" in flags:
        module = module[:4] + struct.pack("<I", int(flags.pop("--version"), 0)) + module[8:]
    return done, module, flags


class RuleTest(unittest.TestCase):
    def expect(self, lines, case, rules):
        done, module, flags = build(lines, case)
        if done.returncode and not TOOLS_ARE_CURRENT:
            return
        self.assertEqual(done.returncode, 0, done.stderr.decode())
        check = [HONE, "--check", "-",
                 *(name + "=" * bool(value) + value for name, value in flags.items())]
        ours = run(*check, "--validator=native", given=module)
        report = (ours.stdout + ours.stderr).decode()
        self.assertEqual(set(re.findall(r"\[([a-z-]+)\]$", report, re.MULTILINE)), rules, report)
        self.assertEqual(ours.returncode, len(rules), report)
        if TOOLS_ARE_CURRENT:
            # Through the library, as spirv-val's command line mixes up some of the limits.
            theirs = run(*check, "--validator=spirv-tools", given=module)
            self.assertEqual(theirs.returncode, len(rules), theirs.stderr.decode())

    def test_each_case_breaks_its_rule_alone(self):
        for path in sorted(HERE.glob("rules/*.spvasm")):
            lines, cases = read_cases(path)
            with self.subTest(path.name):
                self.expect(lines, Case(), set())
            for rule, case in cases.items():
                with self.subTest(path.name, rule=rule):
                    self.expect(lines, case, {rule})

    def test_each_rule_has_a_case(self):
        source = "".join(path.read_text() for folder in ("words", "rules", "environments")
                         for path in (SOURCE / folder).rglob("*.[ch]"))
        rules = set(re.findall(r'"([a-z][a-z-]*):[ "]', re.sub(r'//.*|"\s+"', "", source)))
        tested = {rule for path in HERE.glob("rules/*.spvasm") for rule in read_cases(path)[1]}
        self.assertEqual(rules, tested)
