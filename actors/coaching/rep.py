"""One rep's own stream: their scored calls, the gaps that follow from them, and what they have been told."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from actors.coaching.deals import Deals
from ledger.events import Entry
from ledger.times import parse_us
from predicates.rules import failing


def call_id(call: Mapping[str, Any]) -> str:
    """A transcript's id is its own on whatever deal, and another sender's may be so only within the deal."""
    return str(call["document"] if call["source"] == "transcript" else f"{call['deal']}:{call['document']}")


@dataclass
class Gap:
    play: str
    first: Entry  # The miss that was scored first, which an older call that comes late does not change.
    misses: list[Entry] = field(default_factory=list)
    done_since: int = 0
    closed_by: str | None = None  # `calls`, `clause`, or `lapse` once all of its deals have closed.

    @property
    def id(self) -> str:
        return f"{self.play}:{self.first.data['document']}"

    @property
    def told_from_us(self) -> int | None:
        """When a live call first showed it. What only history shows is never messaged."""
        return min((_scored_us(it) for it in self.misses if not it.data["as_history"]), default=None)

    def clauses(self, deals: Deals) -> dict[str, list[str]]:
        """What was last missed on each deal."""
        return {deals.id_of(it.data["deal"]): it.data["plays"][self.play]["clauses"] for it in self.misses}


class Rep:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries

    def of(self, kind: str) -> list[Entry]:
        return self._by_type.get(kind, [])

    @cached_property
    def _by_type(self) -> dict[str, list[Entry]]:
        found: dict[str, list[Entry]] = {}
        for entry in self._entries:
            found.setdefault(entry.type, []).append(entry)
        return found

    @cached_property
    def name(self) -> str:
        return next((it.data["rep"] for it in reversed(self._entries) if "rep" in it.data), "")

    @cached_property
    def calls(self) -> list[Entry]:
        """The latest reading of each scored call, in the order in which they were held."""
        readings = sorted(self.of("call_scored"), key=lambda it: it.data["revision"])
        return sorted(it for it in {it.data["call"]: it for it in readings}.values() if not it.data.get("withdrawn"))

    @cached_property
    def covered(self) -> set[str]:
        """The items that a letter has carried, or that came to nothing."""
        return {item for it in (*self.of("letter"), *self.of("passed_over")) for item in it.data["covers"]}

    def unscored(self) -> list[Entry]:
        scored = {it.data["of"] for it in self.of("call_scored")}
        return [it for it in self.of("adherence") if it.key not in scored]

    def last_mentioned_us(self, play: str) -> int | None:
        return next((it.at_us for it in reversed(self.of("letter")) if play in it.data["plays"]), None)

    def deals_in_doubt(self) -> Iterator[str]:
        """Those with a miss since its play's last gap closed."""
        closed_us = {it.data["play"]: it.at_us for it in self.of("gap_closed")}
        for call in self.calls:
            missed = (play for play, score in call.data["plays"].items() if score["result"] == "missed")
            if any(_scored_us(call) > closed_us.get(play, 0) for play in missed):
                yield call.data["deal"]

    def gaps(self, deals: Deals) -> Iterator[Gap]:
        """Every gap that there has been. Only the last of a play can be open."""
        noted: dict[str, dict[str, Any]] = {it.data["gap"]: it.data for it in self.of("gap_closed")}
        for play in deals.rules.plays:
            gap = None
            for call in self.calls:
                result = call.data["plays"].get(play.shape.id, {}).get("result")
                if gap and gap.id in noted and _scored_us(call) > parse_us(noted[gap.id]["at"]):
                    gap.closed_by = noted[gap.id]["by"]
                    yield gap
                    gap = None
                if result == "missed":
                    gap = gap or Gap(play.shape.id, call)
                    gap.first = min(gap.first, call, key=_scored_us)
                    gap.misses.append(call)
                    gap.done_since = 0
                elif result == "done" and gap:
                    gap.done_since += 1
                    if gap.done_since >= deals.rules.playbook.closes_after_calls:
                        gap.closed_by = "calls"
                        yield gap
                        gap = None
            if gap:
                gap.closed_by = noted[gap.id]["by"] if gap.id in noted else _closed_by_deals(gap, deals)
                yield gap


def ranked(gaps: Iterable[Gap], deals: Deals) -> list[Gap]:
    """Those that are open. The one with most at stake comes first."""
    return sorted((it for it in gaps if not it.closed_by), key=lambda it: -_stake(it, deals))


def still_lacking(gap: Gap, deals: Deals) -> dict[str, list[str]]:
    """For each open deal that the gap still holds back, what it needs."""
    found = {deal: _needs(gap.play, deal, clauses, deals) for deal, clauses in gap.clauses(deals).items()}
    return {deal: needs for deal, needs in found.items() if needs}


def _needs(play: str, deal: str, clauses: Sequence[str], deals: Deals) -> list[str]:
    if not deals.is_open(deal) or deals.now(deal).verdicts["plays"][play] == "exited":
        return []
    exits = next(it.exits for it in deals.rules.plays if it.shape.id == play)
    return [it.missing for it in failing(exits, deals.now(deal)) if it.name in clauses]


def _closed_by_deals(gap: Gap, deals: Deals) -> str | None:
    """The latest miss is looked at first: it mostly settles the matter, and no other deal need be read."""
    seen = set()
    for call in (it.data for it in reversed(gap.misses)):
        if (deal := deals.id_of(call["deal"])) not in seen:
            seen.add(deal)
            if _needs(gap.play, deal, call["plays"][gap.play]["clauses"], deals):
                return None
    return "clause" if any(map(deals.is_open, seen)) else "lapse"


def _scored_us(call: Entry) -> int:
    return parse_us(call.data["scored_at"])


def _stake(gap: Gap, deals: Deals) -> float:
    """Each deal's amount, and as much again for each of its risks. Currencies are not converted."""
    risks = {it.shape.id for it in deals.rules.flags if it.shape.kind == "risk"}
    return sum(
        (deals.attributes(deal).get("amount") or 1) * (1 + len(risks & deals.now(deal).verdicts["flags"]))
        for deal in still_lacking(gap, deals)
    )
