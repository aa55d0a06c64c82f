"""Chromium as a consumer for tests/targets/acceptance.py."""

import json
from pathlib import Path
from typing import Optional, Sequence

from browser import Browser
from chromium import BrowserFailed
from host import Json, reflect
from toolchain import ToolFailed


def _reflection(path: Path) -> Json:
    """The one that a port has left beside the module, or else one of its interface alone."""
    beside = Path(f"{path}.json")
    if beside.exists():
        return json.loads(beside.read_text(encoding="utf-8"))
    return reflect(path.read_bytes(), ["--flatten-interfaces"])[1]


def make_pipelines(paths: Sequence[Path]) -> list[Optional[str]]:
    """For each module, why a default device makes no pipeline of it, or None."""
    verdicts = []
    browser = Browser()
    try:
        for path in paths:
            try:
                verdicts.append(browser.refusal(path.read_bytes(), _reflection(path), False))
            except ToolFailed as failure:
                verdicts.append(f"no reflection: {failure}")
            except BrowserFailed as failure:
                verdicts.append(str(failure))
                fresh = Browser()
                browser.close()
                browser = fresh
    finally:
        browser.close()
    return verdicts
