"""The names in a sentence that speaks of an alternative."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby

from skills.extract.cues import cues
from skills.extract.linear import Features, Head
from skills.extract.sentences import Sentence, around, clauses_of, plain_form

IN_HOUSE = "in-house build"

_TOKEN = re.compile(r"\w+(?:[&.-]\w+)*|['’]\w+|[,;:?]")
_OWN_COMPANY = re.compile(
    r"(?i:(?:\bI'm|\bI am|this is|\bit's|name is|calling|here|\bwe) (?:\S+ ){0,3}?(?:from|with|at)) ([A-Z]\w+)"
)


def tokens_of(text: str, vocabulary: Head) -> list[tuple[re.Match[str], Features]]:
    """Each word, with what tells a vendor's name: its neighbours, its capitals, and that few calls use it."""
    found = list(_TOKEN.finditer(text))
    is_cased = not text.islower()
    known = [
        token[0].lower() if vocabulary.knows(token[0].lower()) or not token[0][0].isalpha() else "*" for token in found
    ]
    shapes = [
        f"{is_cased}{token[0][0].isupper()}{index == 0}{word == '*'}"
        for index, (token, word) in enumerate(zip(found, known, strict=True))
    ]
    return [
        (
            token,
            {
                **around(known, index),
                **{f"#{name}": 2 for name in around(shapes, index) if name[:2] in ("21", "31", "41")},
            },
        )
        for index, token in enumerate(found)
    ]


def parties(speakers: Iterable[str], header: str, by_sellers: Iterable[Sentence]) -> frozenset[str]:
    """Words that name someone on the call, or the seller's company."""
    own = [match[1] for one in by_sellers if one.text[-1] != "?" for match in _OWN_COMPANY.finditer(one.text)]
    return frozenset(word.casefold() for word in _TOKEN.findall(" ".join([*speakers, header, *own])))


def competitors_in(sentence: Sentence, names: Head, vocabulary: Head, present: Collection[str]) -> list[str] | None:
    """Those still in the running, or None if the sentence names nobody."""
    said = list(_names_in(sentence.text, names, vocabulary))
    said += [IN_HOUSE] * bool(cues("claims")["in_house"].search(sentence.plain))
    live = [
        name
        for name in said
        if not all(word in present for word in name.casefold().split()) and not _is_rejected(name, said, sentence)
    ]
    return list(dict.fromkeys(live)) if said else None


def _names_in(text: str, names: Head, vocabulary: Head) -> Iterator[str]:
    for is_name, run in groupby(tokens_of(text, vocabulary), lambda token: bool(names.logit(token[1])[0] > 0)):
        if is_name:
            words = [token for token, _ in run]
            yield text[words[0].start() : words[-1].end()]


def _is_rejected(name: str, others: Collection[str], sentence: Sentence) -> bool:
    """In "we saw Acme, but they are out", the next clause speaks of the same vendor, since it names no other."""
    clauses = clauses_of(sentence.plain)
    own = cues("claims")["in_house"] if name == IN_HOUSE else re.compile(re.escape(plain_form(name)))
    for clause, following in zip(clauses, [*clauses[1:], ""], strict=True):
        if own.search(clause):
            goes_on = not any(plain_form(other) in following for other in others)
            return bool(cues("votes")["rejected"].search(f"{clause}, {following}" if goes_on else clause))
    return False
