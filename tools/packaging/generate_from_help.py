"""Turns a program's --help, on standard input, into a reference or a shell completion.

The help lists the table of passes, so these can never fall behind it.
"""

import re
import sys
from dataclasses import dataclass, field


@dataclass
class Flag:
    spelling: str
    help: str

    def names(self) -> list[str]:
        """Each spelling, with `=` if an argument must follow that way."""
        return re.findall(r"(?:^|, )(-[\w-]+=?)", self.spelling)


@dataclass
class Help:
    program: str
    summary: str
    usage: list[str]
    description: str
    groups: dict[str, list[Flag]] = field(default_factory=dict)

    def flags(self) -> list[Flag]:
        return [flag for flags in self.groups.values() for flag in flags]


def parse(text: str) -> Help:
    title, usage, description, *groups = text.strip().split("\n\n")
    program, summary = title.rstrip(".").split(" ", 1)
    result = Help(program, summary, [line.strip() for line in usage.splitlines()[1:]], description)
    for group in groups:
        heading, *entries = re.split(r"\n  (?=-)", group)
        pairs = (re.split(r"\s{2,}", entry, maxsplit=1) for entry in entries)
        result.groups[heading.rstrip(":")] = [
            Flag(spelling, " ".join(words.split())) for spelling, words in pairs
        ]
    return result


def roff(text: str) -> str:
    return "\\&" + " ".join(text.split()).replace("\\", "\\e").replace("-", "\\-")


def manual(page: Help) -> list[str]:
    lines = [f".TH {page.program.upper()} 1", ".SH NAME"]
    lines += [f"{page.program} \\- {page.summary}", ".SH SYNOPSIS", ".nf"]
    lines += [roff(line) for line in page.usage]
    lines += [".fi", ".SH DESCRIPTION", roff(page.description)]
    for heading, flags in page.groups.items():
        lines.append(f".SH {heading.upper()}")
        for flag in flags:
            lines += [".TP", f"\\fB{roff(flag.spelling)}\\fR", roff(flag.help)]
    return lines


def markdown(page: Help) -> list[str]:
    lines = ["# Flags", "", f"Every flag of `{page.program}`. `make docs` writes this page."]
    for heading, flags in page.groups.items():
        lines += ["", f"## {heading}", "", "| Flag | Does |", "|---|---|"]
        for flag in flags:
            cells = [f"`{flag.spelling}`", re.sub(r"(?<![\w-])(-[\w-]*\w)", r"`\1`", flag.help)]
            lines.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
    return lines


def bash(page: Help) -> list[str]:
    function = "_" + page.program.replace("-", "_")
    names = " ".join(name for flag in page.flags() for name in flag.names())
    return [
        f"{function}() {{",
        '    [[ $2 == -* ]] || return 0',
        f'    COMPREPLY=($(compgen -W "{names}" -- "$2"))',
        "    [[ ${COMPREPLY[0]} != *= ]] || compopt -o nospace 2>/dev/null || true",
        "}",
        f"complete -o default -F {function} {page.program}",
    ]


def zsh(page: Help) -> list[str]:
    lines = [f"#compdef {page.program}", "_arguments \\"]
    for flag in page.flags():
        text = re.sub(r"([][:\\])", r"\\\1", flag.help).replace("'", "'\\''")
        for name in flag.names():
            argument = ":argument:_files" if name.endswith("=") else ""
            lines.append(f"  '*{name}[{text}]{argument}' \\")
    return lines + ["  '*:file:_files'"]


if __name__ == "__main__":
    writer = {"1": manual, "md": markdown, "bash": bash, "zsh": zsh}[sys.argv[1]]
    print("\n".join(writer(parse(sys.stdin.read()))))
