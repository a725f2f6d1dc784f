"""The rest of Larkspur's pipeline, and the closed deals behind it. The same ones are invented on every run."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import cycle

from pulse.demo.deals import STAGES, Invented, Raw, company_names
from pulse.demo.team import DESK, REPS

OPEN_DEALS, CLOSED_DEALS = 45, 250
_CATEGORIES = ("pipeline", "pipeline", "best_case", "best_case", "commit")
# What the rep records in each stage of a deal that is being worked well.
_MILESTONES: tuple[Raw, ...] = (
    {"situation.strategicRelevance": True, "impact.hypothesis": "Fewer repeat visits"},
    {"decision.playCalled": "consult"},
    {},
    {"decision.stakeholderMapComplete": True, "decision.consensusPath": True, "decision.workshopHeld": True},
    {"decision.deciderMeetingHeld": True, "decision.sponsorship": True, "decision.mapConfirmed": True,
     "commercial.proposalPresented": True},
)  # fmt: skip
# By a deal's number, which also gives its stage. The deals with no twist are going well.
_TWISTS = {
    2: "slipped", 3: "slipped", 4: "won", 7: "dark", 8: "competitor", 9: "won", 12: "pushed", 13: "pushed",
    14: "unanswered", 16: "lost", 17: "no deadline", 18: "contradicted", 19: "contested", 21: "dark",
    22: "lost", 23: "champion", 24: "won", 28: "pushed", 29: "acked", 33: "dark", 34: "slipped", 39: "won",
}  # fmt: skip


def current(now: datetime) -> list[Invented]:
    return [Invented(name, owner, now) for name, owner in zip(company_names()[:OPEN_DEALS], cycle(REPS))]


def lively(now: datetime) -> list[Invented]:
    return [deal for number, deal in enumerate(current(now)) if number not in _TWISTS]


def pipeline_events(now: datetime) -> Iterator[Raw]:
    for number, deal in enumerate(current(now)):
        yield from _open(deal, number % len(STAGES), _TWISTS.get(number))
    # Counted from a Monday, so that the backtest meets the same history on any day of the week.
    monday = (now - timedelta(now.weekday())).replace(hour=0, minute=0, second=0, microsecond=0)
    for name, owner in zip(company_names()[-CLOSED_DEALS:], cycle(REPS)):
        yield from _closed(Invented(name, owner, monday))


def _open(deal: Invented, reached: int, twist: str | None) -> Iterator[Raw]:
    chance = deal.chance
    last = -chance.uniform(20, 26) if twist == "dark" else -chance.uniform(*((13, 14) if twist else (1, 11)))
    days = [last - 5 * (reached - stage) for stage in range(reached + 1)]
    is_keen = chance.random() < 0.55 or twist not in (None, "dark", "lost", "pushed")
    closes = chance.uniform(6, 26) + 17 * (len(STAGES) - 1 - reached)
    yield deal.opened(days[0] - 2, closes, forecast_category="pipeline")
    for stage, day in enumerate(days):
        yield from deal.call(day, stage)
        if is_keen or chance.random() < 0.3:
            yield from deal.learnt(day, stage)
        if is_keen:
            yield from (deal.noted(day + 0.05, field, value) for field, value in _MILESTONES[stage].items())
        if stage:
            yield deal.crm(day + 0.1, crm_stage=STAGES[stage], forecast_category=_CATEGORIES[stage])
    yield deal.said(days[0], "situation.meetingBooked", True)
    if twist not in ("dark", "lost", "won"):
        meeting = {
            "scheduled_for": f"{deal.date(chance.randrange(1, 9))}T{chance.randrange(9, 17):02}:30:00Z",
            "people": deal.buyers[:2],
            "title": "Next steps",
        }
        yield deal.event("activity", last + 0.2, "calendar", kind="booking", sellers=[deal.owner], **meeting)
    yield from _twisted(deal, twist, closes)


def _twisted(deal: Invented, twist: str | None, closes: float) -> Iterator[Raw]:
    day = -deal.chance.uniform(1, 5)
    match twist:
        case "slipped":
            yield deal.said(day, "criticalEvent.date", deal.date(200))
        case "pushed":
            yield deal.event("activity", day, "mail", kind="email", side="buyer", people=deal.buyers[:1])
            yield deal.crm(day, close_date=deal.date(closes + 95))
        case "competitor":
            yield deal.said(day, "decision.competitors", "Fieldmark")
        case "champion":
            yield deal.said(day, "decision.championChange", True)
        case "no deadline":
            yield deal.said(day, "criticalEvent.exists", None)
        case "contradicted":
            for turn, cost in enumerate((12, 5, 9, 2)):
                yield deal.said(turn - 10.5, "impact.projected.rationalImpact", f"Overtime costs ${cost},000 a week")
        case "unanswered" | "contested" | "acked":
            yield deal.said(-12.5, "commercial.proposalAccepted", True, 1)
            answer = {"direction": "contest", "note": "The discount was never approved."}
            if twist != "unanswered":
                answer = {"direction": "ack"} if twist == "acked" else answer
                yield deal.event("human_ack", -10, "manual", gate_id="G2", by=DESK, **answer)
        case "won":
            yield deal.crm(day / 3, crm_stage="Closed Won", forecast_category="closed", close_date=deal.date(day / 3))
        case "lost":
            yield deal.crm(day, crm_stage="Closed Lost", close_date=deal.date(day), lost_reason="No budget this year")


def _closed(deal: Invented) -> Iterator[Raw]:
    """Buyers who mean it say more, and mostly sign. The rep moves the stage along either way."""
    chance = deal.chance
    is_keen, opened, step = chance.random() < 0.55, -chance.uniform(70, 640), chance.uniform(8, 13)
    is_won = chance.random() < (0.7 if is_keen else 0.06)
    stages = len(STAGES) if is_won else chance.randint(3, len(STAGES))
    closed = opened + stages * step
    yield deal.opened(opened, closed, past=True)
    for stage in range(stages):
        if stage:
            yield deal.crm(opened + stage * step, crm_stage=STAGES[stage], past=True)
        if stage < 4 and chance.random() < (0.92 if is_keen else 0.15):
            yield from deal.learnt(opened + stage * step + 0.5, stage)
    troubles = [
        deal.said(opened + 2, "decision.competitors", "Fieldmark"),
        deal.crm(opened + step + 1, close_date=deal.date(closed + 30), past=True),
        *([deal.said(opened + 2 * step + 1, "criticalEvent.date", deal.date(opened + 300))] * is_keen),
    ]
    yield from (it for it in troubles if chance.random() < (0.07 if is_won else 0.45))
    yield deal.crm(closed, crm_stage="Closed Won" if is_won else "Closed Lost")
