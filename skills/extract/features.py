"""A call as the heads see it. Training and extraction both come through here."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby, pairwise

import numpy as np

from skills.extract.cues import cues
from skills.extract.encoder import Encoder, Floats
from skills.extract.linear import Features, Head, chance
from skills.extract.sentences import Sentence, sentences_of
from skills.extract.spoken_dates import mentions

LABELS = {
    "buyer": (
        *("situation", "pain", "impact", "date", "no-deadline", "criteria", "process", "competitor", "champion-change"),
        *("consequence", "urgency", "role=user", "role=champion", "role=decider"),
        *("sponsor", "plan-agreed", "accepts", "pricing"),
    ),
    "seller": (
        *("ask.situation", "ask.pain", "ask.impact", "ask.criticalEvent", "ask.decision"),
        *("agenda", "summarize", "nextStep", "pricing"),
    ),
}
CONTEXT_CHARS = 160
# A seller's "right, go on" leaves their question standing.
MAX_BACKCHANNEL_WORDS = 3
_VOTE = 0.3  # Beside a sentence's words, which together have length 1.
_KIND = 0.6
_KIND_DOUBT = 2  # As if this many cues of no kind had been heard, so that one or two settle nothing.
_DENIAL_REACH_CHARS = 40
_NUMBER = re.compile(r"\d[\d,.]*")
_TOKEN = re.compile(r"[\w']+|[?$£€%]")


@dataclass(frozen=True)
class Line:
    """A sentence in its place in the call."""

    turn: int
    speaker: str
    side: str
    sentence: Sentence
    opens_turn: bool
    closes_turn: bool
    before: str  # The last words spoken before it, by anyone.
    votes: frozenset[str]


def lines_of(turns: Iterable[tuple[str, str]], sellers: Collection[str], call_date: date, stops: Head) -> list[Line]:
    """Each turn is its speaker and its text."""
    lines, before = [], ""
    for number, (speaker, text) in enumerate(turns):
        sentences = sentences_of(text, stops)
        for index, sentence in enumerate(sentences):
            votes = set(_votes(sentence.plain))
            votes |= {
                "date_ahead" if it.day >= call_date else "date_gone" for it in mentions(sentence.plain, call_date)
            }
            side, is_last = "seller" if speaker in sellers else "buyer", index == len(sentences) - 1
            lines.append(Line(number, speaker, side, sentence, index == 0, is_last, before, frozenset(votes)))
            before = f"{before} {sentence.text}"[-CONTEXT_CHARS:]
    return lines


def wording(line: Line) -> Features:
    """Sorted, since a set's order changes from run to run, and a sum of floats with it."""
    words = _words(line)
    grams = sorted({*words, *map(" ".join, pairwise(["^", *words, "|"]))})
    shape = (f"length={min(len(words), 24) // 3}", f"opens={line.opens_turn}", f"closes={line.closes_turn}")
    return dict.fromkeys(grams, len(grams) ** -0.5) | {f"#{name}": _VOTE for name in (*sorted(line.votes), *shape)}


def kinds_heard(lines: Sequence[Line]) -> dict[str, float]:
    """How many cues there are of each kind of call. One counts for less each time it is repeated."""
    spoken = "\n".join(line.sentence.plain for line in lines)
    return {
        kind: sum(count**0.5 for count in Counter(cue.findall(spoken)).values()) for kind, cue in cues("kinds").items()
    }


def call_wording(lines: Sequence[Line]) -> Features:
    """The call's vocabulary, and each kind's share of its cues."""
    words, heard = sorted({word for line in lines for word in _words(line)}), kinds_heard(lines)
    shares = {f"#{kind}": _KIND * count / (sum(heard.values()) + _KIND_DOUBT) for kind, count in heard.items()}
    return dict.fromkeys(words, max(len(words), 1) ** -0.5) | shares


def embedded(lines: Sequence[Line], model: Encoder | None) -> Floats:
    """Each sentence twice: after what led up to it, which a short answer needs, and alone, where that would mislead."""
    if not model or not lines:
        return np.zeros((len(lines), 0), np.float32)
    said = [(before, line.sentence.text) for line in lines for before in (line.before, "")]
    return model.embed(said).reshape(len(lines), -1)


def surroundings(lines: Sequence[Line], first: Sequence[Floats]) -> Iterator[Floats]:
    """For each line, its first logits and then what was first made of the sentences and turns around it."""
    buyers = len(LABELS["buyer"])
    votes = ["date_ahead", *cues("votes"), *(sign + name for name in cues("claims") for sign in ("", "not_"))]
    heard = np.zeros((len(lines), buyers + len(LABELS["seller"])), np.float32)
    for row, line in enumerate(lines):
        heard[row, slice(buyers) if line.side == "buyer" else slice(buyers, None)] = chance(first[row])
    nothing = np.zeros(heard.shape[1], np.float32)
    turns = [list(rows) for _, rows in groupby(range(len(lines)), lambda row: lines[row].turn)]
    whole = [heard[rows].max(axis=0) for rows in turns]
    last = {"buyer": nothing, "seller": nothing}
    for rows, this, reply in zip(turns, whole, [*whole[1:], nothing], strict=False):
        side = lines[rows[0]].side
        prompt = last["seller" if side == "buyer" else "buyer"]
        for row in rows:
            line = lines[row]
            previous = nothing if line.opens_turn else heard[row - 1]
            following = nothing if line.closes_turn else heard[row + 1]
            voted = np.array([name in line.votes for name in votes], np.float32)
            around = (previous, following, prompt, prompt * line.opens_turn, reply, last[side])
            yield np.concatenate([first[row], heard[row], *around, voted])
        is_backchannel = sum(len(lines[row].sentence.text.split()) for row in rows) <= MAX_BACKCHANNEL_WORDS
        last[side] = np.maximum(this, last[side]) if is_backchannel else this


def _votes(plain: str) -> Iterator[str]:
    yield from (name for name, pattern in cues("votes").items() if pattern.search(plain))
    for name, pattern in cues("claims").items():
        for match in pattern.finditer(plain):
            is_denied = cues("denial")["leads_up"].search(
                plain, max(match.start() - _DENIAL_REACH_CHARS, 0), match.start()
            )
            yield f"not_{name}" if is_denied else name


def _words(line: Line) -> list[str]:
    return _TOKEN.findall(_NUMBER.sub("0", line.sentence.plain))
