"""What time has made due on a deal, and the brief's escalations. Writer, timer and observer all ask here."""

from collections.abc import Iterator
from typing import NamedTuple

from actors.asks import timeouts
from actors.deal import Decision, Policy
from actors.qualifying import verdicts
from ledger.events import Event, make_event
from ledger.record.facts import Facts, World
from ledger.times import DAY_US, iso, parse_us
from predicates.replay import Snapshot
from predicates.standing import assess


class Agenda(NamedTuple):
    facts: Facts
    due: list[Decision]
    wake_us: int | None  # When something is next known to be due.


def agenda(policy: Policy, snapshot: Snapshot, now_us: int, world: World) -> Agenda:
    facts = assess(policy.rules, snapshot, max(now_us, snapshot["last_us"]), world)
    if facts.is_gone():
        return Agenda(facts, [], None)
    unjudged = verdicts(policy.rules.icp, facts, now_us)  # The profile has come after the deal.
    every = [*unjudged, *timeouts(policy, facts), *_concerns(policy, facts, snapshot["is_quiet"], now_us)]
    wake_us = min((it.at_us for it in every), default=None)
    return Agenda(facts, [it for it in every if it.at_us <= now_us], wake_us)


def review_of(deal: str, length: int, latest_us: int) -> Event:
    """Asks the writer to look at a deal. It is the same event from whoever saw the same ledger."""
    return make_event("review", f"review:{length}", latest_us, {"deal": deal, "source": "pulse"})


def _concerns(policy: Policy, facts: Facts, is_quiet: bool, now_us: int) -> Iterator[Decision]:
    """The rep hears first. What stood already when history was loaded is noted, and nobody is told."""
    owner, is_open = facts.crm["attributes"].get("owner"), not facts.outcome()
    drop_is_in_grace = False
    for name, concern in policy.concerns.items():
        last, holds = facts.course["concerns"].get(name), is_open and concern.when.run(facts)
        grace_ends_us = 0
        if holds and not last and not is_quiet:
            grace_ends_us = now_us + int(policy.rules.people.grace_days * DAY_US)
            notice = {"person": policy.team.filling("owner", owner), "escalates_at": iso(grace_ends_us)}
            yield Decision("rep_notice", now_us, {"reason": name, "state": "raised", **notice})
        elif bool(holds) != bool(last):
            yield Decision("concern_noted", now_us, {"reason": name, "state": "history" if holds else "cleared"})
        elif last and last["state"] == "raised":
            grace_ends_us = parse_us(last["escalates_at"])
            whom = {"to": concern.to, "person": policy.team.filling(concern.to, owner)}
            yield Decision("escalation", grace_ends_us, {"reason": name, "state": "escalated", **whom})
        drop_is_in_grace |= grace_ends_us > now_us and "deal.band_drop" in concern.when.names
    band, noted = facts.verdicts["forecast"]["band"], facts.course["band"]
    if is_open and band != noted and (noted or facts.is_in_top_tenth()) and not drop_is_in_grace:
        yield Decision("band_noted", now_us, {"band": band})
