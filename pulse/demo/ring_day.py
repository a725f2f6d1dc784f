"""A day of the ring. It is laid around the last two times at which a brief was due, whichever came first."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta
from itertools import product
from zoneinfo import ZoneInfo

import orjson
from cronsim import CronSim

from actors.ring.chief_of_staff import kinds
from actors.ring.chief_of_staff.setting import short_id
from actors.ring.steward.log import REQUEST
from ledger.signals import opaque_id
from ledger.times import iso, to_us
from pulse.demo import post
from pulse.demo.deals import Raw
from pulse.demo.delivery import Delivery
from pulse.demo.engagement import ANALYST, DATA, FIELD, PODS, PORTAL, QUALITY, SPONSOR, ZONE

_BRIEFS = "0 7,17 * * *"
_MAILS_A_BRIEF = 99
_ORDERS = {
    "title": "Message bus for order events",
    "context": "Orders reach the warehouse by a nightly file, so stock is a day out of date and the portal oversells.",
    "drivers": ["Stock is right within a minute", "No new platform for the customer to run"],
    "options": ["Azure Event Hubs", "Kafka", "A more frequent file"],
    "chosen": "Azure Event Hubs",
    "because": "it carried a replay of the busiest day, and the customer already pays for it.",
    "upsides": ["Nobody has to patch brokers"],
    "downsides": ["Events are kept for only seven days"],
    "pods": ["Data"],
}
_CONSENT = {
    "title": "One consent store for HCPs",
    "context": "Each brand site keeps its own record of consent, so a withdrawal on one does not reach the others.",
    "drivers": ["A withdrawal holds everywhere within an hour"],
    "options": ["Dataverse", "A service of our own"],
    "chosen": "Dataverse",
    "because": "the CRM team already runs it.",
    "downsides": ["API limits at campaign peaks"],
    "pods": ["Portal"],
}
_REVIEWED = dict.fromkeys(("options", "evidence", "security", "operations", "exit"), "yes")
_DRAFTS = (
    (SPONSOR, "Board summary of the pilot", "The portal is live in all three regions. I will send the full page ASAP."),
    (
        QUALITY,
        "Audit trail: our plan",
        "We will close the gaps this week. I guarantee a walk-through before the visit.",
    ),
)
_WORK = ("Search page", "Stock report", "Login form", "Price list", "Order import", "Help page")
_STEPS = (("design", "tests", "review", "release notes"), ("layout", "wording", "export", "monitoring"))


def ring_day(now: datetime) -> Iterator[Delivery]:
    due = CronSim(_BRIEFS, (now + timedelta(seconds=1)).astimezone(ZoneInfo(ZONE)), reverse=True)
    second, first = (next(due).astimezone(UTC) for _ in range(2))

    def step(at: datetime, *events: Raw, for_scouts: Mapping[str, str] = {}) -> Delivery:
        """Its events are keyed by their content, so no key holds a name."""
        keyed = ({"key": opaque_id(at, it), "at": at.isoformat(), "source": "demo"} | it for it in events)
        name = f"ring-{at:%F-%H%M%S}-{events[0]['type']}.jsonl"
        lines = b"\n".join(map(orjson.dumps, keyed)).decode()
        return Delivery((now - at) / timedelta(1), {name: lines}, for_scouts=dict(for_scouts))

    before = first - timedelta(days=3, hours=1)
    yield step(
        before, _job("sweep_scouts"), for_scouts={"earlier.mbox": post.mbox(post.weeks_before(first - timedelta(2)))}
    )
    for minutes, event in _decisions():
        yield step(first - timedelta(minutes=minutes), event)
    for half, slot in enumerate((first, second)):
        saved = {f"mail-{half + 1}.mbox": post.mbox(post.before_brief(half, slot, _MAILS_A_BRIEF))}
        saved |= {} if half else {"calendar.ics": post.calendar(slot - timedelta(hours=8), now)}
        yield step(slot - timedelta(minutes=10), _job("sweep_scouts"), *_work_items(half, slot), for_scouts=saved)
        yield step(slot, _job("daily_brief"))
    read = {"type": kinds.OPEN_BRIEF, "id": short_id("brief", iso(to_us(first)))}
    yield step(first + timedelta(minutes=20), read)
    yield step(second - timedelta(minutes=40), *_from_people())
    yield step(second - timedelta(minutes=30), _job("quiet_watch"))
    yield step(now, *map(_job, ("sweep_scouts", "backlog_triage", "ring_tick")))
    # Only the supervisor can carry this out, so it waits for Ray.
    yield step(now, {"type": REQUEST, "role": "architect"})


def _job(skill: str) -> Raw:
    return {"type": f"{kinds.ROLE}.job", "skill": skill, "input": {}}


def _decisions() -> Iterator[tuple[int, Raw]]:
    """With the minutes before the first brief. The second ADR is regulated, and its checklist is half answered."""
    for adr, text, minutes in ((1, _ORDERS, 2_900), (2, _CONSENT, 1_300)):
        seen = {"adr": adr, "revision": 1}
        yield minutes, {"type": "architect.propose", **text}
        yield minutes - 10, {"type": "architect.submit", "adr": adr}
        yield minutes - 95, {"type": "architect.answer", **seen, "by": DATA, "answers": _REVIEWED}
        if text is _ORDERS:
            yield minutes - 150, {"type": "architect.ratify", **seen, "note": "Agreed with the customer's IT team."}
        else:
            answers = {"data": "yes", "access": "yes"}
            yield minutes - 150, {"type": "architect.answer", **seen, "by": QUALITY, "answers": answers}


def _from_people() -> Iterator[Raw]:
    for who, band, note in ((SPONSOR, "green", "Pleased with the pilot"), (FIELD, "amber", "Wants better reports")):
        yield {"type": kinds.HEALTH, "who": who, "band": band, "note": note}
    yield {"type": kinds.POD_NOTE, "pod": "Data", "by": ANALYST, "note": "The vendor's stock feed is back on time"}
    yield {"type": kinds.DECISION, "title": "Train the field team in two groups"}
    yield {"type": kinds.PROPOSE_ROW, "title": "Weekly report by region", "pod": "Portal"}
    for to, subject, text in _DRAFTS:
        yield {"type": kinds.DRAFT, "to": [to], "subject": subject, "text": text}


def _work_items(half: int, slot: datetime) -> Iterator[Raw]:
    """The demo has no tracker to sweep, so these come as events."""
    for n, (work, part) in enumerate(product(_WORK, _STEPS[half])):
        name, owner = opaque_id(work, part), (DATA, PORTAL, ANALYST)[n % 3]
        yield {
            **dict.fromkeys(("key", "id", "thread"), name),
            "type": kinds.SIGNAL,
            "at": (slot - timedelta(minutes=15 + 20 * n)).isoformat(),
            "scout": "backlog-sentinel",
            "source": "azure-devops",
            "kind": "work_item",
            "title": f"{work}: {part}",
            "state": "Active",
            "owner": owner if n % 20 else None,
            "pods": [PODS[owner]],
        }
