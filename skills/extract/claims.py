"""Turns the heads' scores into what a call says: each claim with its value, and whether it is sure."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import partial

from skills.extract.competitors import competitors_in, parties
from skills.extract.deadlines import date_claims, standing
from skills.extract.encoder import Floats
from skills.extract.features import LABELS, Line
from skills.extract.linear import Head
from skills.extract.overruling import with_cues
from skills.extract.sentences import Sentence

# These pass gates by themselves, so a person confirms them however plainly they were said.
TO_CONFIRM = ("sponsor", "plan-agreed", "accepts")
# How far below sure, in logits, a claim is still worth a person's tap, and how many such a call may ask for.
UNSURE_BAND, MAX_UNSURE = 1.25, 3
# Further below than this, no cue can make it sure.
POSSIBLE_BAND = 5
# Any more is a calendar being read out, and the record matches each of a call's dates against the others.
MAX_DATES_IN_CALL = 100
_ONLY_TRUE = ("champion-change", *TO_CONFIRM)


@dataclass(frozen=True)
class Claim:
    line: int
    label: str
    logit: float
    value: str | bool | None = None
    words: str = ""  # Those of the sentence that carry the value.
    unsure: bool = False


def buyers_claims(
    lines: Sequence[Line], logits: Sequence[Floats], call_date: date, header: str, heads: Mapping[str, Head]
) -> list[Claim]:
    """In the order in which they were said."""
    by_sellers = (line.sentence for line in lines if line.side == "seller")
    present = parties({line.speaker for line in lines}, header, by_sellers)
    named = partial(competitors_in, names=heads["names"], vocabulary=heads["other"], present=present)
    scored = list(_above(-UNSURE_BAND, "buyer", lines, logits))
    claims = [valued for claim in scored for valued in _valued(claim, lines[claim.line], named)]
    dates = {claim.line: claim.logit for claim in scored if claim.label == "date"}
    sure_dates = _dates(lines, {line: logit for line, logit in dates.items() if logit > 0}, call_date)
    claims += sure_dates or _dates(lines, dates, call_date)
    if any(claim.logit > 0 for claim in sure_dates):
        claims = [claim for claim in claims if claim.label != "no-deadline"]
    sure = _once([it for it in claims if it.logit > 0 and it.label not in TO_CONFIRM], lines)
    offered = [replace(claim, unsure=True) for claim in _worth_a_tap(claims, sure)]
    return sorted([*sure, *offered], key=lambda claim: claim.line)


def sellers_moves(lines: Sequence[Line], logits: Sequence[Floats]) -> list[Claim]:
    """A technique counts once a turn, by its plainest sentence."""
    moves = sorted(_above(0, "seller", lines, logits), key=lambda move: move.logit)
    best = {(lines[move.line].turn, move.label): move for move in moves if move.label != "pricing"}
    return sorted(best.values(), key=lambda move: move.line)


def talks_price(lines: Sequence[Line], logits: Sequence[Floats]) -> bool:
    return any(claim.label == "pricing" for side in LABELS for claim in _above(0, side, lines, logits))


def _above(floor: float, side: str, lines: Sequence[Line], logits: Sequence[Floats]) -> Iterator[Claim]:
    for index, (line, row) in enumerate(zip(lines, logits, strict=True)):
        for label, logit in zip(LABELS[side], row, strict=True) if line.side == side else ():
            if logit > -POSSIBLE_BAND and (settled := with_cues(float(logit), label, lines, index)) > floor:
                yield Claim(index, label, settled)


def _valued(claim: Claim, line: Line, named: Callable[[Sentence], list[str] | None]) -> list[Claim]:
    label, _, role = claim.label.partition("=")
    if label in ("date", "pricing") or (label == "impact" and "quantity" not in line.votes):
        return []
    if label == "competitor":
        if (names := named(line.sentence)) is not None:
            return [replace(claim, value=name, words=name) for name in names]
        # With no name, only plain talk of other vendors is sure.
        claim = claim if "rivals" in line.votes else replace(claim, logit=min(claim.logit, 0))
    value = None if label == "no-deadline" else True if label in _ONLY_TRUE else role or line.sentence.text
    return [replace(claim, label=label, value=value)]


def _dates(lines: Sequence[Line], logits: dict[int, float], call_date: date) -> list[Claim]:
    held = standing(list(date_claims(lines, [line in logits for line in range(len(lines))], call_date)))
    # A correction is as sure as the date that it corrects.
    least = min(logits.values(), default=0)
    return [
        Claim(
            it.line,
            "date",
            logits.get(it.line, least),
            it.mention.day.isoformat(),
            lines[it.line].sentence.plain[it.mention.start : it.mention.end],
        )
        for it in held[:MAX_DATES_IN_CALL]
    ]


def _once(claims: Sequence[Claim], lines: Sequence[Line]) -> list[Claim]:
    """A role counts once a speaker, and any other value once a turn."""
    kept: dict[object, Claim] = {}
    for claim in claims:
        line = lines[claim.line]
        kept.setdefault((line.speaker if claim.label == "role" else line.turn, claim.label, claim.value), claim)
    return list(kept.values())


def _worth_a_tap(claims: Sequence[Claim], sure: Sequence[Claim]) -> list[Claim]:
    """The likeliest of each thing that the call has not settled. One more pain is not worth asking about."""

    def question(claim: Claim) -> object:
        return (claim.label, claim.value) if claim.label in ("competitor", "role") else claim.label

    settled, best = set(map(question, sure)), {}
    for claim in sorted(claims, key=lambda claim: -claim.logit):
        if question(claim) not in settled:
            settled.add(question(claim))
            best[question(claim)] = claim
    doubtful = [claim for claim in best.values() if claim.label not in TO_CONFIRM]
    return [*doubtful[:MAX_UNSURE], *(best[label] for label in TO_CONFIRM if label in best)]
