"""The names of people who have been forgotten, as salted hashes: enough to know a name again, and not to read it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from hashlib import sha256
from typing import Any

MASK = "▇"
_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # Written without spaces, so each character is a word.
_WORD = re.compile(rf"[{_CJK}]|(?:[^\W_{_CJK}]|[\u0300-\u036f])+")
_JSON_ESCAPE = re.compile(r"\\+(?:u[0-9a-f]{4}|[nrtbf])")


class Tombstones:
    def __init__(self, notes: Sequence[Mapping[str, Any]]) -> None:
        self._salts = {note["salt"] for note in notes}  # One, unless a restore has joined two ledgers' tombstones.
        self._names = {name for note in notes for name in note["names"]}
        self._first_words = {word for note in notes for word in note["first_words"]}
        self._lengths = sorted({length for note in notes for length in note["lengths"]}, reverse=True)
        self._may_begin = lru_cache(maxsize=50_000)(lambda word: self._has(self._first_words, [word]))

    def __bool__(self) -> bool:
        return bool(self._names)

    def may_be_in(self, body: str) -> bool:
        """A quick look at JSON text, which is wrong only by saying yes."""
        text = f"{body} {_JSON_ESCAPE.sub(' ', body)}" if "\\" in body else body
        return any(map(self._may_begin, set(_WORD.findall(text))))

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        words = list(_WORD.finditer(text))
        for n, word in enumerate(words):
            if self._may_begin(word[0]):
                for length in self._lengths:
                    if self._has(self._names, [it[0] for it in words[n : n + length]]):
                        yield word.start(), words[n : n + length][-1].end()
                        break

    def is_one(self, person: str) -> bool:
        """`Dana Whitfield (Acme)` is Dana Whitfield. `Dana Smith` is not Dana."""
        words = _WORD.findall(person)
        lengths = [it for it in self._lengths if it == len(words) or 1 < it < len(words)]
        return any(self._has(self._names, words[:length]) for length in lengths)

    def _has(self, hashes: set[str], words: list[str]) -> bool:
        return any(_hash(salt, words) in hashes for salt in self._salts)


def tombstone(names: Iterable[str], salt: str) -> dict[str, Any]:
    spellings = [words for name in names if (words := _WORD.findall(name))]
    spellings += [words[::-1] for words in spellings if len(words) == 2]  # As in "Whitfield, Dana".
    return {
        "salt": salt,
        "names": sorted({_hash(salt, words) for words in spellings}),
        "first_words": sorted({_hash(salt, words[:1]) for words in spellings}),
        "lengths": sorted(set(map(len, spellings))),
    }


def masked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Of the same length and layout, so that offsets hold and a CSV still reads."""
    pieces, done = [], 0
    for start, end in sorted(spans):
        start = max(start, done)
        pieces += [text[done:start], _WORD.sub(lambda word: MASK * len(word[0]), text[start:end])]
        done = max(start, end)
    return "".join([*pieces, text[done:]])


def _hash(salt: str, words: Iterable[str]) -> str:
    plain = "".join(
        it for it in unicodedata.normalize("NFKD", " ".join(words).casefold()) if not unicodedata.combining(it)
    )
    return sha256(f"{salt}{plain}".encode()).hexdigest()[:24]
