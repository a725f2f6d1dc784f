"""A closed deal as it could have been seen at a moment before its close."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime, time
from typing import Any, NamedTuple

from actors.stored_deals import deal_lengths
from ledger.events import DEAL_STREAM, Entry, to_entry
from ledger.record.crm import outcome_of, patch
from ledger.store import Store
from ledger.times import HOUR_US, to_us
from predicates.replay import replay
from predicates.rules import Rules
from pulse.backtest.inputs import Inputs, inputs_of

_DEALS_AT_ONCE = 200
_TYPED = ("manual", "rep", "manager")


class Learnt(NamedTuple):
    entry: Entry
    recorded_us: int


class Life(NamedTuple):
    """From the first word of a deal in an open stage to its first close."""

    opened_us: int
    closed_us: int
    known_us: int  # When the CRM was seen to say so, which an export can make much later.
    is_won: bool
    recorded_us: int  # Of the close.


class Record(NamedTuple):
    deal: str
    moment_us: int
    inputs: Inputs
    is_won: bool


def histories(
    store: Store, only: Sequence[str] | None, progress: Callable[[int, int], None]
) -> Iterator[tuple[str, list[Learnt]]]:
    deals = list(deal_lengths(store)) if only is None else only
    for start in range(0, len(deals), _DEALS_AT_ONCE):
        found = defaultdict(list)
        for stored in store.read(DEAL_STREAM, deals[start : start + _DEALS_AT_ONCE]):
            found[stored.scope].append(Learnt(to_entry(stored), stored.recorded_us))
        yield from found.items()
        progress(min(start + _DEALS_AT_ONCE, len(deals)), len(deals))


def life_of(rules: Rules, history: Sequence[Learnt]) -> Life | None:
    """None if it is open, was never seen open, or was merged into another deal, which then has its events."""
    if any(it.entry.type == "merge" for it in history):
        return None
    attributes: dict[str, Any] = {}
    open_us: list[int] = []
    for entry, recorded_us in sorted(it for it in history if it.entry.type == "deal"):
        attributes = patch(attributes, entry.data)
        if not (outcome := outcome_of(attributes, rules.basis.stages.find(attributes))):
            open_us += [entry.at_us] * ("crm_stage" in attributes)
            continue
        if not open_us or open_us[0] == entry.at_us:
            return None
        # Between the close and the export that told of it, a kickoff on the calendar would give the outcome away.
        day = attributes.get("close_date")
        said_us = to_us(datetime.combine(date.fromisoformat(day), time.min, rules.basis.zone)) if day else entry.at_us
        closed_us = said_us if open_us[-1] < said_us < entry.at_us else entry.at_us
        return Life(open_us[0], closed_us, entry.at_us, outcome == "won", recorded_us)
    return None


def records_of(
    rules: Rules, deal: str, history: Sequence[Learnt], life: Life, moments: Sequence[int]
) -> Iterator[Record]:
    """The moments are in order, so what was knowable only grows."""
    count, snapshot = 0, None
    for moment_us in moments:
        seen = [it.entry for it in history if _was_knowable(it, life, moment_us)]
        if len(seen) != count:
            count, snapshot = len(seen), replay(rules, seen).snapshot
        if snapshot:
            yield Record(deal, moment_us, inputs_of(rules, snapshot, moment_us), life.is_won)


def _was_knowable(learnt: Learnt, life: Life, moment_us: int) -> bool:
    """Imported history is taken at its date, but for what a person typed in once Pulse had the outcome."""
    entry, recorded_us = learnt
    is_hindsight = entry.data.get("source", "").casefold() in _TYPED and recorded_us > life.recorded_us + HOUR_US
    return entry.at_us < moment_us and (recorded_us < moment_us or (entry.is_history and not is_hindsight))
