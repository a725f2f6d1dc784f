"""One invented deal, as the events that a CRM, a call recorder and a calendar would send."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import count, product
from random import Random
from typing import Any

from pulse.demo.team import REPS

Raw = dict[str, Any]
STAGES = (
    "Appointment Scheduled", "Qualified To Buy", "Presentation Scheduled", "Decision Maker Bought-In", "Contract Sent",
)  # fmt: skip
_PLACES = (
    "Alder Ashby Beacon Birchall Calder Crestway Dunmore Eastfield Elmont Foxley Granite Harbour Ivel Juniper Kestrel "
    "Lakeland Marlin Meridian Norbury Oakhurst Pennant Quarry Redwing Saltire Thornton Upland Vale Westmark"
)
_TRADES = "Heating Glazing Lifts Drainage Electrical Roofing Refrigeration Fibre Alarms Landscapes Water Doors"
_GIVEN = "Alma Bruno Carla Dev Elise Farid Greta Hugo Imani Joao Kaia Leon Nadia Oskar Petra Rafi Sofia Theo"
_FAMILY = "Adler Bakker Costa Dunn Engel Ferro Grant Haas Iqbal Jensen Kowal Lund Moreau Novak Osei Quinn"
_PAINS = (
    "Two planners book the same engineer", "Call-outs wreck the week's plan", "Customers wait in all day for a van",
    "Job sheets reach the office a week late",
)  # fmt: skip
_CRITERIA = ("Works offline", "Links to our invoicing", "Live within a quarter", "Planners can learn it in a day")
_TECHNIQUES = (
    "ask.situation", "ask.pain", "ask.impact", "ask.criticalEvent", "ask.decision", "agenda", "summarize", "nextStep",
)  # fmt: skip


def company_names() -> list[str]:
    names = [f"{place} {trade}" for place, trade in product(_PLACES.split(), _TRADES.split())]
    Random(0).shuffle(names)
    return names


class Invented:
    """Days are counted from `origin`, and are negative in the past."""

    def __init__(self, name: str, owner: str, origin: datetime) -> None:
        self.name, self.owner, self.origin = name, owner, origin
        self.id, self.chance, self._numbers = name.lower().replace(" ", "-"), Random(name), count(1)
        names = zip(self.chance.sample(_GIVEN.split(), 3), self.chance.sample(_FAMILY.split(), 3), strict=True)
        self.buyers = [" ".join(it) for it in names]

    def moment(self, day: float) -> str:
        return (self.origin + timedelta(day)).isoformat()

    def date(self, day: float) -> str:
        return self.moment(day)[:10]

    def event(self, of_type: str, day: float, source: str, **rest: Any) -> Raw:
        key = f"{self.id}-{next(self._numbers)}"
        return {"type": of_type, "key": key, "deal": self.id, "at": self.moment(day), "source": source, **rest}

    def crm(self, day: float, **attributes: Any) -> Raw:
        return self.event("deal", day, "hubspot", **attributes)

    def opened(self, day: float, closes: float, **rest: Any) -> Raw:
        money = {"amount": self.chance.randrange(18, 160, 2) * 1_000, "currency": REPS[self.owner][1]}
        dates = {"created": self.date(day), "close_date": self.date(closes)}
        return self.crm(day, name=self.name, owner=self.owner, crm_stage=STAGES[0], **money, **dates, **rest)

    def said(self, day: float, field: str, value: Any, buyer: int = 0) -> Raw:
        claim = {"status": "absent"} if value is None else {"value": value}
        return self.event("evidence", day, "grain", field=field, speaker=self.buyers[buyer], side="buyer", **claim)

    def noted(self, day: float, field: str, value: Any) -> Raw:
        return self.event("evidence", day, "manual", field=field, value=value, speaker=self.owner, side="seller")

    def learnt(self, day: float, stage: int) -> Iterator[Raw]:
        """What a good call in that stage brings."""
        pick, cost = self.chance.choice, f"{REPS[self.owner][1]} {self.chance.randrange(3, 20)},000"
        findings: tuple[Raw, ...] = (
            {"situation.keyMoments": f"{pick(range(15, 200, 5))} engineers on the road", "situation.icpFit": True},
            {
                "pain.risksSurfaced": pick(_PAINS),
                "impact.projected.rationalImpact": f"Repeat visits cost {cost} a month",
            },
            {"criticalEvent.date": self.date(day + pick(range(110, 170))), "decision.rolesPresent": "champion"},
            {"decision.criteria": pick(_CRITERIA), "decision.rolesPresent": "decider"},
            {"decision.process": "The finance director signs after a security review"},
        )
        return (self.said(day, field, value, stage // 2) for field, value in findings[stage].items())

    def call(self, day: float, stage: int) -> Iterator[Raw]:
        """With what the rep did on it. Each rep has two things that they keep leaving out."""
        people, document = self.buyers[: stage // 2 + 1], f"{self.id}-call-{stage}"
        topics = ["pricing"] * (stage > 2)
        yield self.event("activity", day, "grain", kind="meeting", people=people, document=document, topics=topics)
        weak = Random(self.owner).sample(_TECHNIQUES, 2)
        done = {it: 1 for it in _TECHNIQUES if self.chance.random() < (0.15 if it in weak else 0.9)}
        measures = {"duration_s": 1_800, "talk_share": round(self.chance.uniform(0.35, 0.7), 2), "techniques": done}
        yield self.event("adherence", day, "grain", rep=self.owner, document=document, buyers=people, **measures)
