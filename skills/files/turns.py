"""Turns of speech that remember where each of their characters stands in the file."""

import html
import re
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_SPACE = re.compile(r"[^\S ]|\x00")
_NO_FIRST_NAME = frozenset(["customer", "client", "prospect", "buyer", "seller", "sales", "speaker", "guest"])


class Speech(NamedTuple):
    """A stretch of the file that holds spoken words only: no label, time or tag."""

    speaker: str
    start: int
    end: int
    is_entity: bool = False  # `&amp;` and the like, which read shorter than they are written.
    glued: bool = False  # No space parts it from the stretch before.
    at_s: int | None = None


class Scan(NamedTuple):
    """What a format's reader found."""

    speech: list[Speech]
    header_lines: list[str]
    duration_s: int | None
    is_typed: bool = False  # A person wrote the labels, and may have shortened names once they were known.


class Piece(NamedTuple):
    at: int  # Offset in the turn's text.
    length: int
    start: int  # Offsets in the file's text.
    end: int
    follows_on: bool  # Only white space parts it from the piece before, so one quote can hold both.


@dataclass(frozen=True)
class Turn:
    speaker: str
    text: str
    pieces: tuple[Piece, ...] = field(default=(), repr=False, compare=False)
    start_s: int | None = None  # From the start of the recording.

    def spans(self, start: int, end: int) -> list[tuple[int, int]]:
        """Where `text[start:end]` stands in the file: several spans if a time, label or tag interrupts it."""
        spans: list[tuple[int, int]] = []
        first = max(bisect_right(self.pieces, start, key=attrgetter("at")) - 1, 0)
        for index in range(first, len(self.pieces)):
            piece = self.pieces[index]
            if piece.at >= end:
                break
            if piece.at + piece.length <= start:
                continue
            left = piece.start + max(start - piece.at, 0)
            right = piece.end - max(piece.at + piece.length - end, 0)
            if spans and piece.follows_on:
                left = spans.pop()[0]
            spans.append((left, right))
        return spans


def lines_of(text: str) -> Iterator[tuple[int, str]]:
    """Each line without its outer white space, and the offset at which that begins."""
    offset = 0
    for raw in text.split("\n"):
        line = raw.lstrip().lstrip("\ufeff")
        yield offset + len(raw) - len(line), line.rstrip().rstrip("\x1a")
        offset += len(raw) + 1


def seconds_of(stamp: str) -> int:
    """`1:02:03.500` or `02:03` in whole seconds."""
    parts = re.split(r"[.,]", stamp)[0].split(":")
    return sum(int(part) * 60**power for power, part in enumerate(reversed(parts)))


def words_of(text: str) -> list[str]:
    """What is left of speech in any format, case or punctuation."""
    return re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold())


def bare_name(label: str) -> str:
    """A label as it is compared: without its bracketed role, letter case or extra spaces."""
    return " ".join((_BRACKETED.sub(" ", label).strip() or label).casefold().split())


def join_turns(text: str, speech: Sequence[Speech], is_typed: bool = False) -> tuple[Turn, ...]:
    # An accent can be written as one character or two. Either way it is the same person, in this call and the next.
    composed = {stretch.speaker: unicodedata.normalize("NFC", stretch.speaker) for stretch in speech}
    names = _one_name_each(list(composed.values()))
    if is_typed:
        full = _full_names([name for name, _ in groupby(names[composed[stretch.speaker]] for stretch in speech)])
        names = {label: full.get(name, name) for label, name in names.items()}
    grouped = groupby(speech, key=lambda stretch: names[composed[stretch.speaker]])
    return tuple(_turn(text, speaker, list(stretches)) for speaker, stretches in grouped)


def _one_name_each(labels: Sequence[str]) -> dict[str, str]:
    """`Kim (CFO)`, `Kim` and `KIM` are one person, but `Kim (Rep)` and `Kim (Customer)` are two."""
    spelt: dict[str, str] = {}
    with_role: dict[str, set[str]] = defaultdict(set)
    for label in labels:
        first_spelling = spelt.setdefault(_spelling(label), label)
        if bare_name(label) != label.casefold():
            with_role[bare_name(label)].add(first_spelling)
    only = {name: min(fuller) for name, fuller in with_role.items() if len(fuller) == 1}
    return {label: only.get(bare_name(label), spelt[_spelling(label)]) for label in labels}


def _spelling(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold().rstrip(".")


def _full_names(order: Sequence[str]) -> dict[str, str]:
    """`Dan` stands for an earlier `Dan Ott`, unless there is another Dan or one of them answers the other."""
    place = {name: index for index, name in enumerate(dict.fromkeys(order))}
    by_first: dict[str, list[str]] = defaultdict(list)
    for name in place:
        first, _, rest = bare_name(name).partition(" ")
        if len(rest) > 1 and rest[0].isalpha() and first not in _NO_FIRST_NAME:
            by_first[first].append(name)
    neighbours = set(map(frozenset, pairwise(order)))
    only = {name: fuller[0] for name in place if len(fuller := by_first[name.casefold()]) == 1}
    return {it: full for it, full in only.items() if place[full] < place[it] and {it, full} not in neighbours}


def _turn(text: str, speaker: str, stretches: Sequence[Speech]) -> Turn:
    words: list[str] = []
    pieces: list[Piece] = []
    at = 0
    for stretch in stretches:
        written = text[stretch.start : stretch.end]
        spoken = html.unescape(written) if stretch.is_entity else written
        if pieces and not stretch.glued:
            words.append(" ")
            at += 1
        follows_on = bool(pieces) and not text[pieces[-1].end : stretch.start].strip()
        pieces.append(Piece(at, len(spoken), stretch.start, stretch.end, follows_on))
        words.append(_SPACE.sub(" ", spoken))
        at += len(spoken)
    return Turn(speaker, "".join(words), tuple(pieces), stretches[0].at_s)
