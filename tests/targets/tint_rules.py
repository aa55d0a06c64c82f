from typing import Iterator


def refusals(assembly: str) -> Iterator[str]:
    yield "no rules are written yet"
