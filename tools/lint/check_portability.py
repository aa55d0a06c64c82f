"""Keeps compilers and systems out of the library and spirv-hone, but for the files that are
there to name them, and keeps the library from what differs between C libraries."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

LIBRARY = ("ir", "passes", "tools/libhone")
PROGRAMS = ("tools/spirv-hone",)
# The public header must stand alone, and so spells out how a function is exported.
EXEMPT = ("ir/base/platform.h", "ir/base/platform.c", "tools/libhone/hone.h")

HEADERS = ("errno|float|hone|inttypes|limits|math|setjmp|stdarg|stdbool|stddef|stdint|stdio|stdlib|"
           "string|spirv/.*|spirv-tools/.*")
INEXACT_MATH = "a?(sin|cos|tan)h?|atan2|cbrt|erfc?|exp(2|m1)?|fma|hypot|[lt]gamma|log(2|10|1p)?|pow"
TOKEN = re.compile(r"""//.*|/\*(?s:.*?)\*/|'(?:\\.|[^'\\])+'|"(?:\\.|[^"\\])*\"""")

Rules = list[tuple[str, str]]

EVERYWHERE: Rules = [
    (rf"#\s*include\s*<(?!({HEADERS})\.h>).*", "is not a header for portable code"),
    (r"\b__(?!VA_ARGS__|FILE__|LINE__|func__)\w+|\b_[A-Z][A-Z_]\w*|\b(asm|typeof|_Pragma)\b",
     "names a compiler or a system"),
    (r"#\s*pragma (?!once).*", "names a compiler"),
    (r"(?<!long )\blong\b(?! long)", "differs in size between systems"),
    (r"\b(strn?dup|strnlen|stpcpy|strn?casecmp|strsep|strtok_r|memmem|ssize_t)\b", "is not C11"),
]
IN_LIBRARY: Rules = [
    (rf"\b({INEXACT_MATH})[fl]?(?=\()", "differs between C libraries: see ir/eval/elementary.h"),
    (r"\b(strto(d|f|ld|u?ll?)|ato[fil]|v?s?scanf|strcoll)(?=\()",
     "follows the locale: see ir/base/parse.h"),
    (r"\bqsort(?=\()", "orders equal items as it likes: see ir/base/sort.h"),
    (r"\b(f(re)?open|tmpfile|v?f?printf|f?puts|getenv|s?rand|exit(?=\()|stdin|stdout|stderr)\b",
     "belongs to the host program"),
]
IN_LIBRARY_STRINGS: Rules = [
    (r"(?<!%)%[-+#0-9.*]*[aefgAEFG](?![a-z])", "follows the locale: see ir/base/exact.h"),
]


def breaches(source: Path, text: str, rules: Rules) -> Iterator[str]:
    for pattern, complaint in rules:
        for match in re.finditer(pattern, text):
            line = text.count("\n", 0, match.start()) + 1
            yield f"{source}:{line}: {match[0]} {complaint}"


def faults(source: Path, is_library: bool) -> Iterator[str]:
    text = source.read_text()
    code = TOKEN.sub(lambda token: "\n" * token[0].count("\n"), text)
    yield from breaches(source, code, EVERYWHERE + IN_LIBRARY if is_library else EVERYWHERE)
    if is_library:
        strings = ("".join(token for token in TOKEN.findall(line) if token[0] == '"')
                   for line in text.split("\n"))
        yield from breaches(source, "\n".join(strings), IN_LIBRARY_STRINGS)


def main() -> int:
    found = [fault for root in LIBRARY + PROGRAMS for source in sorted(Path(root).rglob("*"))
             if source.suffix in (".c", ".h", ".def") and str(source) not in EXEMPT
             for fault in faults(source, root in LIBRARY)]
    for fault in found:
        print(fault, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
