"""The word lists in `words/`, and finding their entries in a text."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from ruamel.yaml import YAML

_WORD = re.compile(r"[^\W_]+")
_UNSEEN = dict.fromkeys(map(ord, "\u00ad\u200b\u200c\u200d\u2060\ufeff"))


@cache
def lists(name: str) -> dict[str, list[str]]:
    return dict(YAML(typ="safe").load(_text(f"{name}.yaml")))


@cache
def words(name: str) -> frozenset[str]:
    return frozenset(_text(f"{name}.txt").split())


def even(text: str) -> str:
    """The same however its characters are encoded."""
    return unicodedata.normalize("NFKC", text).translate(_UNSEEN)


def words_in(text: str) -> list[str]:
    return _WORD.findall(even(text))


class Phrases:
    """Whole words are compared, so hyphens and line breaks between them make no difference."""

    def __init__(self, entries: Iterable[str], exact_capitals: bool = True) -> None:
        self._by_first: dict[str, list[tuple[list[str], str]]] = {}
        self._exact_capitals = exact_capitals
        for entry in entries:
            if parts := words_in(entry):
                for first in {parts[0].casefold(), f"{parts[0].casefold()}s"}:
                    self._by_first.setdefault(first, []).append((parts, entry))

    def found_in(self, text: list[str]) -> list[str]:
        """`text` is from `words_in`."""
        found = {
            entry: None
            for n, word in enumerate(text)
            for parts, entry in self._by_first.get(word.casefold(), ())
            if self._matches(" ".join(parts), " ".join(text[n : n + len(parts)]))
        }
        return list(found)

    def _matches(self, entry: str, given: str) -> bool:
        if not (self._exact_capitals and entry.isalpha() and entry.isupper() and len(entry) < 4):
            entry, given = entry.casefold(), given.casefold()
        return given in (entry, f"{entry}s")


def _text(name: str) -> str:
    return (files("skills.ring") / "words" / name).read_text(encoding="utf-8")
