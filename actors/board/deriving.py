"""A deal's row, and how long it holds. Decay is left to whoever shows the row, so it never puts one out of date."""

from collections.abc import Iterator
from typing import Any

import orjson

from actors.board import tags
from actors.board.outlook import WEEK_DAYS, Outlook
from actors.fiscal import SPANS, FiscalYear, month_of
from ledger.board.queries import ALL
from ledger.board.rows import NO_AMOUNT, WORD, Row
from ledger.events import canonical
from ledger.record.facts import Facts, World
from ledger.record.params import STAGES
from ledger.record.schema import GROUPS, SPICED
from ledger.record.shelf_life import NEVER_US, Watched
from ledger.times import DAY_US, HOUR_US, day_of
from predicates.replay import Snapshot
from predicates.rules import Rules
from predicates.shapes import FlagShape
from predicates.standing import BANDS, facts_of, judged, snoozes

_WEIGHTS = {"high": 10_000, "medium": 100, "low": 1}
_ATTRIBUTES = ("name", "owner", "amount", "currency", "close_date", "crm_stage")
_WORDS = 60
_KEY_CHARACTERS = 200  # An entry of a PostgreSQL index holds 2,700 bytes.
# A namespace is absent, whatever else is known in it, if one of these is.
_DECISIVE = {
    "situation": ("situation.icpFit",),
    "pain": ("pain.risksSurfaced",),
    "impact": ("impact.projected.rationalImpact",),
    "criticalEvent": ("criticalEvent.exists",),
    "decision": ("decision.criteria",),
}


def row_of(
    blank: Row, rules: Rules, year: FiscalYear, outlook: Outlook, snapshot: Snapshot, earlier: Snapshot | None
) -> Row:
    """`earlier` is of what had happened a week ago, if anything had."""
    facts = _watched(rules, snapshot, max(outlook.now_us, snapshot["last_us"]), outlook.world)
    then = _watched(rules, earlier, outlook.then_us, outlook.world_then) if earlier else None
    snoozed, life = snoozes(facts), facts.life
    raised = [it.shape for it in rules.flags if it.shape.id in facts.verdicts["flags"] and it.shape.id not in snoozed]
    risks = [it for it in raised if it.kind == "risk"]
    shown = _shown(blank.deal, facts, risks) | _change(facts, then, outlook.then_us)
    shown["hygiene"] = [it.id for it in raised if it.kind == "hygiene"]
    for ends_us in snoozed.values():
        life.ends_by(ends_us)
    # The moment that counts as a week ago moves on at midnight. The hours allow for a change of the clocks.
    if snapshot["latest_us"] > outlook.then_us:
        life.ends_by(life.midnight_us())
    elif then:
        life.ends_by(max(life.midnight_us(), then.life.until_us + WEEK_DAYS * DAY_US - 2 * HOUR_US))
    if facts.now_us > outlook.now_us:  # Its own clock stands still until ours reaches its last event.
        life.until_us = outlook.now_us + min(facts.now_us - outlook.now_us, HOUR_US // 4)
    row = blank._replace(
        world=outlook.digest if life.rests_on_world or (then and then.life.rests_on_world) else "",
        until_us=min(life.until_us, NEVER_US),
        state="gone" if facts.is_gone() else shown["outcome"] or "open",
        band=BANDS.index(shown["band"]),
        stage=STAGES.index(shown["stage"]),
        owner=(shown["owner"] or "")[:_KEY_CHARACTERS],
        currency=shown["currency"] or "",
        amount=NO_AMOUNT if shown["amount"] is None else float(shown["amount"]),
        risk=sum(_WEIGHTS[it.severity] for it in risks),
        close=shown["close_date"] or "none",
        name=tags.name_key(shown["name"] or blank.deal),
        shown=canonical(shown),
    )
    listed = [ALL, *[tags.was(shown["was"])] * (shown["was"] != shown["now"])]
    sums: list[tuple[str, int]] = []
    if row.state != "gone":
        listed += [*_tags(shown), *_forecast_tags(shown, year), *_people_tags(shown)]
        if shown["next_meeting_us"]:
            listed.append(tags.meets(day_of(shown["next_meeting_us"], rules.basis.zone)))
        sums = [(tags.OWNED, 0), *_sums(shown, row)]
    return row._replace(tags="\n".join(["", *sorted(set(listed)), ""]), sums=orjson.dumps(sums).decode())


def _watched(rules: Rules, snapshot: Snapshot, now_us: int, world: World) -> Watched:
    judged(rules, snapshot, facts := Watched(facts_of(rules, snapshot, now_us, world)))
    return facts


def _shown(deal: str, facts: Facts, risks: list[FlagShape]) -> dict[str, Any]:
    attributes, verdicts, forecast = facts.crm["attributes"], facts.verdicts, facts.verdicts["forecast"]
    return {
        "id": deal,
        **{name: attributes.get(name) for name in _ATTRIBUTES},
        "company": attributes.get("company", {}).get("name"),
        "outcome": facts.outcome(),
        "stage": verdicts["stage"],
        "crm_ahead": not facts.outcome() and verdicts["furthest_stage"] != verdicts["stage"],
        "band": forecast["band"],
        "category": forecast["category"],
        "caps": forecast["reasons"],
        "risks": [it.id for it in risks],
        "asks": facts.course["asks"],
        "concerns": {name: it["state"] for name, it in facts.course["concerns"].items()},
        "pushed_from": facts.crm["pushed_from"],
        "next_meeting_us": facts.next_meeting_us(),
        "segment": facts.segment(),
        "spiced": [[_knowledge(facts, it), facts.index(index), facts.heard_us(it)] for it, index in SPICED.items()],
    }


def _knowledge(facts: Facts, namespace: str) -> str:
    if any((known := facts.known(name)) and not known["present"] for name in _DECISIVE[namespace]):
        return "absent"
    if any((known := facts.known(name)) and known["present"] for name in GROUPS[namespace]):
        return "known"
    is_filled = facts.crm["properties"] and any(facts.unattested(name) is not None for name in GROUPS[namespace])
    return "unattested" if is_filled else "unknown"


def _change(facts: Facts, then: Facts | None, then_us: int) -> dict[str, Any]:
    def standing(it: Facts) -> str:
        return "gone" if it.is_gone() else it.outcome() or it.verdicts["forecast"]["band"]

    now, created = standing(facts), facts.crm["attributes"].get("created")
    if then and not then.is_gone():
        return {"now": now, "was": standing(then), "close_was": then.crm["attributes"].get("close_date")}
    last_day = day_of(then_us, facts.basis.zone).isoformat()
    # Loading a deal that was closed before the week began changes nothing in the pipeline.
    if now == "gone" or (facts.outcome() and facts.crm["attributes"].get("close_date", "none") <= last_day):
        return {"now": now, "was": now, "close_was": None}
    return {"now": now, "was": tags.IMPORTED if created and created <= last_day else tags.NEW, "close_was": None}


def _tags(shown: dict[str, Any]) -> Iterator[str]:
    yield from [tags.AT_RISK] * bool(shown["risks"])
    yield from map(tags.risk, shown["risks"])
    names = " ".join(filter(None, (shown["id"], shown["company"], shown["name"])))
    yield from (WORD + word for word in tags.words_of(names)[:_WORDS])


def _forecast_tags(shown: dict[str, Any], year: FiscalYear) -> Iterator[str]:
    if not shown["close_date"]:
        yield tags.UNDATED
        return
    yield tags.monthly(tags.CLOSES, month := month_of(shown["close_date"]))
    if shown["outcome"]:
        return
    if shown["category"] in ("best_case", "commit") and BANDS.index(shown["category"]) > BANDS.index(shown["band"]):
        yield tags.monthly(tags.AHEAD, month)
    left = (year.around(month_of(day), span) for day in shown["pushed_from"] for span in SPANS.values())
    yield from (tags.pushed_out_of(period) for period in left if month >= period.months.stop)


def _people_tags(shown: dict[str, Any]) -> Iterator[str]:
    for ask in () if shown["outcome"] == "lost" else shown["asks"].values():
        if not ask["answer"]:
            yield from (tags.ASKED, tags.FOR_MANAGER, *([tags.asked_of(ask["receiver"])] if ask["receiver"] else ()))
        if ask["answer"] == "contest" or (ask["escalated_to"] and not ask["answer"]):
            yield from (tags.ESCALATED, tags.FOR_MANAGER)
    if "escalated" in shown["concerns"].values() and not shown["outcome"]:
        yield from (tags.ESCALATED, tags.FOR_MANAGER)


def _sums(shown: dict[str, Any], row: Row) -> Iterator[tuple[str, int]]:
    if shown["close_date"] and row.state != "lost":
        yield tags.monthly(tags.BANDED, month := month_of(shown["close_date"])), row.band
        if row.state == "open" and shown["category"] in ("best_case", "commit"):
            yield tags.monthly(tags.CALLED, month), BANDS.index(shown["category"])
