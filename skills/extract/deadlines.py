"""The dates in a buyer's words: which one a deadline means, and which still hold when the call ends."""

from calendar import monthrange
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from skills.extract.cues import cues
from skills.extract.features import Line
from skills.extract.sentences import clauses_of
from skills.extract.spoken_dates import Mention, mentions

# Any more is a schedule being read out.
MAX_DATES_IN_SENTENCE = 4
_NOT_THEIR_WORD = frozenset({"question", "hypothetical", "other_company", "sellers_claim"})


@dataclass(frozen=True)
class DateClaim:
    line: int
    mention: Mention
    # `replaces` also takes back the date said last; `withdraws` takes back this same date.
    stance: Literal["states", "replaces", "withdraws"]


def date_claims(lines: Sequence[Line], is_deadline: Sequence[bool], call_date: date) -> Iterator[DateClaim]:
    """Only a sentence that is a deadline states a date, but any of a buyer's may take one back or correct it."""
    patterns, stated_in = cues("dates"), None
    for index, line in enumerate(lines):
        if line.side != "buyer" or "date_ahead" not in line.votes:
            continue
        if not is_deadline[index] and line.votes & _NOT_THEIR_WORD:
            continue
        plain, meant = line.sentence.plain, []
        for mention in mentions(plain, call_date)[:MAX_DATES_IN_SENTENCE]:
            clause, before, after = _clause_around(plain, mention)
            is_due, is_moved = (bool(patterns[name].search(before)) for name in ("due", "moved_to"))
            if patterns["not_critical"].search(clause) or mention.day < call_date:
                continue
            if not mention.by_the_calendar and patterns["fiscal"].search(plain):
                continue
            if patterns["negated"].search(before) or patterns["withdrawn"].search(after):
                yield DateClaim(index, mention, "withdraws")
            elif stated_in == line.turn and patterns["correction"].search(before):
                yield DateClaim(index, mention, "replaces")
            elif is_deadline[index] and (is_moved or not patterns["former"].search(before)):
                meant.append(((not mention.monthless, is_moved, mention.by_the_calendar, is_due), mention))
        # "We open in May, so it has to be in by April" is one deadline. Dates that are said alike are several.
        for rank, mention in meant:
            if rank == max(other for other, _ in meant):
                stated_in = line.turn
                yield DateClaim(index, mention, "states")


def is_borne_out(lines: Sequence[Line], index: int) -> bool:
    """Whether the date takes the place of another, or the sentence beside it says what falls due or is at stake."""
    line, patterns = lines[index], cues("dates")
    if "date_ahead" not in line.votes:
        return False
    follows_event = not line.opens_turn and "falls_due" in lines[index - 1].votes
    return bool(
        patterns["replaced"].search(line.sentence.plain)
        or (follows_event and patterns["refers_back"].search(line.sentence.plain))
        or (not line.closes_turn and patterns["if_missed"].search(lines[index + 1].sentence.plain))
    )


def standing(claims: Sequence[DateClaim]) -> list[DateClaim]:
    """The dates that hold when the call ends, each once."""
    kept: dict[date, DateClaim] = {}
    days_of_month: set[int] = set()
    for claim in claims:
        day = claim.mention.day
        if claim.stance == "withdraws":
            for other in [day] if claim.mention.exact else _month_of(day):
                kept.pop(other, None)
            continue
        if claim.mention.monthless and day.day in days_of_month:
            continue  # "The 15th" is the March 15th that was said before.
        days_of_month |= {day.day} if claim.mention.exact else set()
        if claim.stance == "replaces" and kept:
            kept.popitem()
        if day not in kept or (claim.mention.exact and not kept[day].mention.exact):
            kept[day] = claim
    # "By March" beside "March 15th" is one event, said loosely the second time.
    exact = {day.replace(day=1) for day, claim in kept.items() if claim.mention.exact}
    return [claim for day, claim in kept.items() if claim.mention.exact or day.replace(day=1) not in exact]


def _month_of(day: date) -> list[date]:
    return [day.replace(day=number + 1) for number in range(monthrange(day.year, day.month)[1])]


def _clause_around(plain: str, mention: Mention) -> tuple[str, str, str]:
    """The clause that holds the date, and its words before and after the date."""
    before, after = clauses_of(plain[: mention.start])[-1], clauses_of(plain[mention.end :])[0]
    return before + plain[mention.start : mention.end] + after, before, after
