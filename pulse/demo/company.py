"""The files that Larkspur's sales lead would bring, dated relative to a given day."""

import csv
import io
import json
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from importlib.resources import files
from string import Template
from typing import Any, NamedTuple

REP = "Ana Ruiz"
STORY = "hartwell"
EXPORTED_DAYS_AGO = 50


class Deal(NamedTuple):
    id: str
    name: str
    amount: int
    owner: str
    stage_then: str
    stage_now: str
    closes_in_days: int
    category: str
    pushed_days: int = 0


DEALS = (
    Deal(STORY, "Hartwell Lifts", 180_000, REP, "Appointment Scheduled", "Presentation Scheduled", 45, "Commit"),
    Deal("orchard", "Orchard Boilers", 96_000, "Ben Ito", "Qualified To Buy", "Contract Sent", 12, "Commit"),
    Deal("tidewater", "Tidewater Pumps", 64_000, REP, "Qualified To Buy", "Qualified To Buy", 70, "Best case"),
    Deal("copperline", "Copperline Telecom", 240_000, "Ben Ito", "Contract Sent", "Contract Sent", -9, "Commit"),
    Deal(
        "fernhill",
        "Fernhill Pest Control",
        28_000,
        "Mira Shah",
        "Appointment Scheduled",
        "Appointment Scheduled",
        90,
        "Pipeline",
    ),
    Deal(
        "summit",
        "Summit Solar",
        120_000,
        "Mira Shah",
        "Presentation Scheduled",
        "Presentation Scheduled",
        60,
        "Best case",
        30,
    ),
    Deal("northgate", "Northgate Security", 150_000, REP, "Contract Sent", "Closed Won", -20, "Closed"),
    Deal("bluebell", "Bluebell Cleaning", 18_000, "Ben Ito", "Qualified To Buy", "Closed Lost", -15, "Closed"),
)

# The deal, days ago, the buyer who said it or None for the rep, the field, and its value or None for absent.
_NOTES: tuple[tuple[str, int, str | None, str, Any], ...] = (
    (STORY, 44, None, "situation.icpFit", True),
    (STORY, 44, None, "situation.strategicRelevance", True),
    (STORY, 44, None, "impact.hypothesis", "Fewer missed inspections"),
    (STORY, 43, None, "situation.meetingBooked", True),
    (STORY, 40, "Dana Okoye", "decision.rolesPresent", "champion"),
    ("orchard", 30, "Ruth Amadi", "situation.keyMoments", "Sixty fitters, booked by phone"),
    ("orchard", 30, "Ruth Amadi", "decision.criteria", "Works with their invoicing system"),
    ("orchard", 21, "Ruth Amadi", "criticalEvent.date", 75),
    ("orchard", 8, None, "commercial.proposalPresented", True),
    ("orchard", 3, "Owen Pryce", "commercial.proposalAccepted", True),
    ("tidewater", 26, "Sam Keller", "pain.risksSurfaced", "Emergency call-outs wreck the week's plan"),
    ("tidewater", 26, "Sam Keller", "criticalEvent.exists", None),
    ("copperline", 6, "Lena Voss", "decision.championChange", True),
    ("fernhill", 4, None, "situation.icpFit", True),
    ("fernhill", 4, "Kit Marlow", "situation.keyMoments", "Twelve vans and one planner"),
    ("summit", 9, "Ivo Peric", "impact.projected.rationalImpact", "Idle crews cost $9,000 a week"),
    ("summit", 2, "Ivo Peric", "impact.projected.rationalImpact", "Idle crews cost $4,000 a week"),
    ("northgate", 0, None, "commercial.kickoffScheduled", True),
)


def company_files(now: datetime) -> dict[str, str]:
    today = now.date()
    dates = {
        "first_call": (today - timedelta(40)).isoformat(),
        "deadline": _spoken(today + timedelta(60)),
        "new_deadline": _spoken(today + timedelta(120)),
    }
    first, second = (
        Template((files("pulse.demo") / name).read_text()).substitute(dates)
        for name in ("first_call.txt", "second_call.vtt")
    )
    return {
        "deals-then.csv": _export(today, current=False),
        "deals-now.csv": _export(today, current=True),
        "hartwell-discovery.txt": first,
        f"hartwell-{today - timedelta(5)}.vtt": second,
        "notes.jsonl": "".join(f"{json.dumps(event)}\n" for event in _events(now)),
    }


def _export(today: date, current: bool) -> str:
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(
        ["Record ID", "Deal Name", "Deal Stage", "Amount", "Currency", "Close Date", "Deal owner", "Forecast category"]
    )
    for deal in DEALS:
        closes = today + timedelta(deal.closes_in_days - (0 if current else deal.pushed_days))
        stage, category = (deal.stage_now, deal.category) if current else (deal.stage_then, "Pipeline")
        table.writerow([deal.id, deal.name, stage, deal.amount, "USD", closes, deal.owner, category])
    return text.getvalue()


def _events(now: datetime) -> Iterator[dict[str, Any]]:
    owners = {deal.id: deal.owner for deal in DEALS}
    for number, (deal, days_ago, buyer, field, value) in enumerate(_NOTES, 1):
        if field == "criticalEvent.date":
            value = (now.date() + timedelta(value)).isoformat()
        yield {
            "type": "evidence",
            "key": f"note-{number}",
            "deal": deal,
            "at": datetime.combine(now.date() - timedelta(days_ago), time.min, UTC).isoformat(),
            "source": "manual",
            "field": field,
            **({"status": "absent"} if value is None else {"value": value}),
            "speaker": buyer or owners[deal],
            "side": "buyer" if buyer else "seller",
        }
    yield {"type": "source_heartbeat", "key": "calls-1", "at": now.isoformat(), "source": "grain"}


def _spoken(day: date) -> str:
    return f"{day:%B} {day.day}"
