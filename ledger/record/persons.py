"""When two spellings are one person. A calendar gives an address where a transcript gives a first name."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_WORD = re.compile(r"[^\W_]+")


def person_id(name: str) -> str:
    """The same however the name is cased or spaced, and whichever way its accents are encoded."""
    return " ".join(unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold()).split())


@lru_cache(maxsize=10_000)
def name_words(name: str) -> tuple[str, ...]:
    """Given name first, since company directories write `Surname, Given`. A role in brackets is left out."""
    surname, _, given = person_id(_BRACKETED.sub(" ", name).strip() or name).partition(",")
    return tuple(f"{given} {surname}".replace("’", "'").split())


def one_each(names: Iterable[str]) -> dict[str, str]:
    """Each name, and who that is. A short form joins a whole name that it fits, so nobody counts twice."""
    words = {name: name_words(name) for name in names}
    whole: dict[str, set[str]] = {}
    for its in words.values():
        for short in _short_forms(its) if len(its) > 1 else ():
            whole.setdefault(short, set()).add(" ".join(its))
    people, alone = {}, {its[0] for its in words.values() if len(its) == 1}
    for name, its in words.items():
        short = its[0].partition("@")[0] if len(its) == 1 else ""
        fitting = short and whole.get(_letters(short))
        people[name] = min(fitting) if fitting else short if short in alone else " ".join(its)
    return people


def _short_forms(words: tuple[str, ...]) -> Iterator[str]:
    first, last = _letters(words[0]), _letters(words[-1])
    yield from (first, last, first + last, last + first, first[:1] + last, first + last[:1])


def _letters(word: str) -> str:
    return "".join(_WORD.findall(unicodedata.normalize("NFKD", word)))
