"""What sources have covered, and how long stages take: the workspace-wide inputs to flags and decay."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import median

from ledger.events import Entry
from ledger.record.facts import Facts
from ledger.record.params import RecordParams
from ledger.record.persons import person_id
from ledger.times import DAY_US, parse_us


@dataclass(frozen=True)
class Source:
    name: str
    covers: tuple[str, ...]
    from_us: int
    until_us: int
    owners: tuple[str, ...] = ()  # With none, it speaks for every deal.


def source_of(heartbeat: Entry, kinds: Mapping[str, Sequence[str]]) -> Source:
    """A source that nobody has described is taken to show some buyer activity, of no particular kind."""
    data = heartbeat.data
    return Source(
        data["source"],
        tuple(data.get("covers") or kinds.get(data["source"].casefold(), ["activity"])),
        parse_us(data["covered_from"]) if "covered_from" in data else 0,
        min(heartbeat.at_us, parse_us(data["covered_until"])) if "covered_until" in data else heartbeat.at_us,
        tuple(map(person_id, data.get("owners", ()))),
    )


def covered_days(sources: Sequence[Source], now_us: int, is_stale: Callable[[Source, int], bool]) -> dict[str, float]:
    """For each kind, how far back from now it is covered. A kind with a stale source is not covered at all."""
    by_kind: dict[str, list[Source]] = defaultdict(list)
    for source in sources:
        for kind in {*source.covers, *(["activity"] if set(source.covers) - {"crm"} else [])}:
            by_kind[kind].append(source)
    return {
        kind: max(now_us - source.from_us for source in found) / DAY_US
        for kind, found in by_kind.items()
        if not any(is_stale(source, now_us) for source in found)
    }


def median_stage_days(deals: Iterable[Facts], params: RecordParams) -> dict[str, float]:
    """By segment, for segments with enough closed deals whose stage changes were seen."""
    by_segment: dict[str, list[list[float]]] = defaultdict(list)
    for facts in deals:
        if facts.outcome() and facts.crm["stage_days"]:
            by_segment[facts.segment()].append(facts.crm["stage_days"])
    return {
        # Under a day would make all evidence stale overnight.
        segment: max(1.0, round(median(days for deal in found for days in deal), 1))
        for segment, found in by_segment.items()
        if len(found) >= params.closed_deals_to_measure
    }


def top_tenth_from(deals: Iterable[Facts]) -> dict[str, float]:
    """For each currency, the least amount among the largest tenth of open deals."""
    amounts: dict[str, list[float]] = defaultdict(list)
    for facts in deals:
        attributes = facts.crm["attributes"]
        if attributes.get("amount") and not facts.outcome() and not facts.is_gone():
            amounts[attributes.get("currency", "")].append(attributes["amount"])
    return {currency: sorted(found, reverse=True)[(len(found) - 1) // 10] for currency, found in amounts.items()}
