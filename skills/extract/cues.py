"""The cue files, compiled. The opening comment of `patterns/words.yaml` explains the pattern language."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from ruamel.yaml import YAML

Pattern = re.Pattern[str]

_FILES = [files(__package__) / "patterns" / f"{job}.yaml" for job in ("words", "votes", "kinds", "dates")]
# Read as one document, so that a section given twice is an error.
_SOURCE: dict[str, Any] = YAML(typ="safe").load("\n".join(file.read_text(encoding="utf-8") for file in _FILES))
VERSION: str = _SOURCE["version"]
DOUBTS: dict[str, list[str]] = _SOURCE["doubts"]


@cache
def cues(section: str) -> dict[str, Pattern]:
    """Compiled on first use, so that commands which read no transcript do not pay for it."""
    # Neither edge may fall inside a word, though either may be a sign such as `$` or `%`.
    edge = r"(?:(?<!\w)|(?!\w))"
    return {name: re.compile(edge + _expanded(listed) + edge) for name, listed in _SOURCE[section].items()}


def _expanded(alternatives: Sequence[str]) -> str:
    source = "|".join(alternatives).replace(" ~~ ", r",? (?:\S+ ){0,12}?").replace(" ~ ", r",? (?:\S+ ){0,4}?")
    return "(?:" + re.sub(r"<([a-z_]+)>", lambda word: _expanded(_SOURCE["words"][word[1]]), source) + ")"
