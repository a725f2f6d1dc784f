"""The labelled calls. `calls/README.md` gives their format."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from skills.extract.sentences import stops_in

FOLDER = Path(__file__).parent

# A shorter sentence may owe its label to the question before it.
MIN_WORDS_ALONE = 8
SENTENCES_A_CALL = 60

_LABELS = re.compile(r"((?: ?\{[^{}]+\})+)")
# What speech recognition leaves out. Marks inside a number or a word stay.
_PUNCTUATION = re.compile(r"[.,:](?!\d)|(?<!\d)[.,:]|[?!;\"“”…—()]|--")


class Mark(NamedTuple):
    start: int  # Offsets in the turn's text, of the words since the last mark or the end of the last sentence.
    end: int
    label: str
    value: str


@dataclass(frozen=True)
class LabelledTurn:
    speaker: str
    text: str
    marks: tuple[Mark, ...]


@dataclass(frozen=True)
class LabelledCall:
    name: str  # Its file and its place there. The first letter is the writer's.
    day: date
    sellers: frozenset[str]
    turns: tuple[LabelledTurn, ...]

    @property
    def is_sales(self) -> bool:
        return any(turn.marks for turn in self.turns)


def read_calls() -> list[LabelledCall]:
    return [call for file in sorted(FOLDER.glob("calls/*.txt")) for call in _calls_in(file)]


def unpunctuated(call: LabelledCall) -> LabelledCall:
    """The call as raw speech recognition would give it."""
    return replace(call, turns=tuple(map(_unpunctuated, call.turns)))


def scattered(call: LabelledCall) -> LabelledCall:
    """Its sentences in random order, so that the heads learn to read what nobody asked for."""
    sentences = []
    for turn in call.turns:
        for start, end in pairwise([0, *stops_in(turn.text)]):
            text = turn.text[start:end].strip()
            marks = tuple(mark._replace(start=0, end=len(text)) for mark in turn.marks if start < mark.end <= end)
            if not marks or len(text.split()) >= MIN_WORDS_ALONE:
                sentences.append(LabelledTurn(turn.speaker, text, marks))
    random.Random(call.name).shuffle(sentences)
    return replace(call, turns=_joined(sentences))


def read_sentences(deals: int) -> list[list[LabelledCall]]:
    """The loose sentences in groups. Each group is dealt several times, into as many calls."""
    sentences, chance = [it for side in ("buyer", "seller") for it in _sentences_of(side)], random.Random(0)
    chance.shuffle(sentences)
    groups = [sentences[start : start + SENTENCES_A_CALL] for start in range(0, len(sentences), SENTENCES_A_CALL)]
    return [
        [
            LabelledCall(
                "sentences", date(2026, 1, 5), frozenset(["seller"]), _joined(chance.sample(group, len(group)))
            )
            for _ in range(deals)
        ]
        for group in groups
    ]


def bare(text: str) -> str:
    return " ".join(_PUNCTUATION.sub(" ", text).lower().split())


def _unpunctuated(turn: LabelledTurn) -> LabelledTurn:
    marks = (
        mark._replace(start=len(bare(turn.text[: mark.start])), end=len(bare(turn.text[: mark.end])))
        for mark in turn.marks
    )
    return LabelledTurn(turn.speaker, bare(turn.text), tuple(marks))


def _sentences_of(side: str) -> Iterator[LabelledTurn]:
    for block in (FOLDER / "sentences" / f"{side}.txt").read_text(encoding="utf-8").split("===")[1:]:
        head, *lines = block.splitlines()
        label, _, value = head.strip().partition("=")
        for line in lines:
            text, values = re.sub("[<>]", "", line), re.findall("<(.*?)>", line) or [value]
            yield LabelledTurn(side, text, tuple(Mark(0, len(text), label, it) for it in values if label))


def _joined(parts: Sequence[LabelledTurn]) -> tuple[LabelledTurn, ...]:
    """One speaker's words in a row are one turn, as the transcript readers have it."""
    turns: list[LabelledTurn] = []
    for part in parts:
        if turns and turns[-1].speaker == part.speaker:
            before = turns.pop()
            shift = len(before.text) + 1
            moved = (mark._replace(start=mark.start + shift, end=mark.end + shift) for mark in part.marks)
            part = LabelledTurn(part.speaker, f"{before.text} {part.text}", (*before.marks, *moved))
        turns.append(part)
    return tuple(turns)


def _calls_in(file: Path) -> Iterator[LabelledCall]:
    for number, block in enumerate(re.split(r"^=== ", file.read_text(encoding="utf-8"), flags=re.M)[1:], 1):
        head, *lines = filter(str.strip, block.splitlines())
        day, sellers, _ = (part.strip() for part in head.split("|", 2))
        turns = _joined([_turn(*line.split(": ", 1)) for line in lines])
        selling = frozenset(name.strip() for name in sellers.split(","))
        yield LabelledCall(f"{file.stem}.{number}", date.fromisoformat(day), selling, turns)


def _turn(speaker: str, said: str) -> LabelledTurn:
    text, marks = "", []
    parts = _LABELS.split(said)
    for words, labels in zip(parts[::2], [*parts[1::2], ""], strict=True):
        start, text = len(text), f"{text} {words.strip()}".strip()
        start = max([start, *(end for end in stops_in(text) if end < len(text))])
        for label in re.findall(r"\{(.*?)\}", labels):
            name, _, value = label.partition("=")
            marks.append(Mark(start, len(text), name, value))
    return LabelledTurn(speaker, text, tuple(marks))
