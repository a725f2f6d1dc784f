"""Which of the dates that a buyer says are critical events."""

from calendar import monthrange
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from skills.extract.cues import affirms, cues
from skills.extract.sentences import Sentence, clauses_of
from skills.extract.spoken_dates import Mention, mentions

# Any more is a schedule being read out.
MAX_DATES_IN_SENTENCE = 4


@dataclass(frozen=True)
class DateClaim:
    turn: int
    sentence: Sentence
    mention: Mention
    # `replaces` also takes back the date said last; `withdraws` takes back this same date.
    stance: Literal["states", "replaces", "withdraws"]


def date_claims(
    turn: int, sentences: Sequence[Sentence], guards: Sequence[frozenset[str]], asked: Collection[str], call_date: date
) -> Iterator[DateClaim]:
    patterns = cues().dates
    took_back = stated = False
    for index, sentence in enumerate(sentences):
        if guards[index] & cues().date_guards:
            continue
        plain = sentence.plain
        for mention in mentions(plain, call_date)[:MAX_DATES_IN_SENTENCE]:
            clause, before, after = _clause_around(plain, mention)
            if patterns["not_critical"].search(clause) or _is_unclear(mention, plain):
                continue
            moved, corrected = patterns["moved_to"].search(before), stated and patterns["correction"].search(before)
            if patterns["negated"].search(before) or patterns["withdrawn"].search(after):
                took_back = True
                yield DateClaim(turn, sentence, mention, "withdraws")
            elif mention.day < call_date or (not moved and patterns["past"].search(before)):
                took_back = took_back or bool(patterns["former"].search(before))
            elif corrected:
                yield DateClaim(turn, sentence, mention, "replaces")
            elif _is_critical(sentences, index, mention, "ask.criticalEvent" in asked, took_back and bool(moved)):
                stated = True
                yield DateClaim(turn, sentence, mention, "states")


def standing(claims: Sequence[DateClaim]) -> list[DateClaim]:
    """The dates that hold when the call ends, each once."""
    kept: dict[date, DateClaim] = {}
    for claim in claims:
        day = claim.mention.day
        if claim.stance == "withdraws":
            for other in [day] if claim.mention.exact else _month_of(day):
                kept.pop(other, None)
            continue
        if claim.stance == "replaces" and kept:
            kept.popitem()
        if day not in kept or (claim.mention.exact and not kept[day].mention.exact):
            kept[day] = claim
    # "By March" beside "March 15th" is one event, said loosely the second time.
    exact = {day.replace(day=1) for day, claim in kept.items() if claim.mention.exact}
    return [claim for day, claim in kept.items() if claim.mention.exact or day.replace(day=1) not in exact]


def _month_of(day: date) -> list[date]:
    return [day.replace(day=number + 1) for number in range(monthrange(day.year, day.month)[1])]


def _is_unclear(mention: Mention, plain: str) -> bool:
    return not mention.by_the_calendar and bool(cues().dates["fiscal"].search(plain))


def _is_critical(sentences: Sequence[Sentence], index: int, mention: Mention, asked: bool, moved: bool) -> bool:
    patterns = cues().dates
    plain = sentences[index].plain
    if mention.counted:
        return bool(patterns["falls_due"].search(plain[: mention.start]))
    if affirms(patterns["event"], plain):
        return True
    if patterns["not_critical"].search(plain):
        return False
    previous = sentences[index - 1].plain if index else ""
    if patterns["refers_back"].search(plain) and patterns["not_critical"].search(previous):
        return False
    if moved or (patterns["refers_back"].search(plain) and affirms(patterns["event"], previous)):
        return True
    if any(patterns["stakes"].search(other.plain) for other in sentences[index : index + 2]):
        return True
    # Asked for a deadline, a buyer may answer with a mere wish, so the turn has to hold some force as well.
    near = sentences[max(index - 1, 0) : index + 3]
    forced = any(affirms(patterns[name], other.plain) for other in near for name in ("event", "force"))
    return asked and forced


def _clause_around(plain: str, mention: Mention) -> tuple[str, str, str]:
    """The clause that holds the date, and its words before and after the date."""
    before, after = clauses_of(plain[: mention.start])[-1], clauses_of(plain[mention.end :])[0]
    return before + plain[mention.start : mention.end] + after, before, after
