"""The SPICED record. These models define it; the list of fields that evidence can set is read off them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

Kind = Literal["fact", "milestone", "prose", "choice", "day", "score", "list", "figure", "deadline"]


@dataclass(frozen=True)
class Evidence:
    """Marks a field that evidence sets. `producer` is what fills it with nobody typing, if anything does."""

    kind: Kind
    producer: str | None = None
    choices: tuple[str, ...] = ()
    telemetry: bool = False  # Readings replace one another and never contradict.

    @property
    def is_yes_no(self) -> bool:
        return self.kind in ("fact", "milestone")

    @property
    def holds_many(self) -> bool:
        return self.kind in ("list", "figure")


Index = Annotated[float, Field(ge=0, le=100)]
Confidence = Annotated[float, Field(ge=0, le=1)]
Fact = Annotated[bool | None, Evidence("fact")]
Milestone = Annotated[bool | None, Evidence("milestone")]
Prose = Annotated[str | None, Evidence("prose")]
Heard = Annotated[list[str] | None, Evidence("list", "transcripts")]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


class Situation(Part):
    keyMoments: Heard = None
    icpFit: Annotated[bool | None, Evidence("fact", "the ICP profile")] = None
    strategicRelevance: Fact = None
    meetingBooked: Annotated[bool | None, Evidence("milestone", "any meeting")] = None
    captureIndex: Index
    confidence: Confidence


class Pain(Part):
    risksSurfaced: Heard = None
    discoveryQualityScore: Index
    confidence: Confidence


class Projected(Part):
    rationalImpact: Annotated[str | None, Evidence("figure", "transcripts")] = None
    emotionalImpact: Prose = None
    quantified: bool | None = None


class Realized(Part):
    firstValueDate: Annotated[str | None, Evidence("day")] = None
    realizedValue: Prose = None
    recurringImpactScore: Annotated[Index | None, Evidence("score")] = None
    reviewComplete: Milestone = None


class Impact(Part):
    hypothesis: Prose = None
    projected: Projected = Field(default_factory=Projected)
    realized: Realized = Field(default_factory=Realized)
    captureIndex: Index
    confidence: Confidence


class CriticalEvent(Part):
    exists: Annotated[bool | None, Evidence("fact", "transcripts")] = None
    date: Annotated[str | None, Evidence("deadline", "transcripts")] = None
    consequence: Annotated[str | None, Evidence("prose", "transcripts")] = None
    urgency: Heard = None
    captureIndex: Index
    confidence: Confidence


class Decision(Part):
    criteria: Heard = None
    process: Heard = None
    rolesPresent: Heard = None
    competitors: Heard = None
    championChange: Annotated[bool | None, Evidence("milestone", "transcripts")] = None
    playCalled: Annotated[str | None, Evidence("choice", choices=("train", "consult", "gi"))] = None
    stakeholderMapComplete: Milestone = None
    consensusPath: Milestone = None
    deciderMeetingHeld: Milestone = None
    sponsorship: Fact = None
    mapConfirmed: Annotated[bool | None, Evidence("milestone", "transcripts")] = None
    workshopHeld: Milestone = None
    coverageIndex: Index
    rolesMissing: list[str]
    threadCount: int
    singleThreadedRisk: bool
    confidence: Confidence


class RenewalRisk(Part):
    signals: Annotated[list[str] | None, Evidence("list", telemetry=True)] = None
    riskIndex: Index | None = None
    recommendedPlay: str | None = None


class Commercial(Part):
    proposalPresented: Milestone = None
    proposalMapped: Milestone = None
    proposalAccepted: Milestone = None
    termsExchanged: Milestone = None
    concessions: Annotated[list[str] | None, Evidence("list")] = None
    tradeConverged: Milestone = None
    paperSigned: Annotated[bool | None, Evidence("milestone", "e-signature, the CRM's won stage")] = None
    executionReady: Milestone = None
    kickoffScheduled: Milestone = None
    onboardingLaunched: Milestone = None


class Expansion(Part):
    hypothesis: Prose = None
    persona: Prose = None
    impactBasis: Prose = None


class Record(Part):
    """What is known about a deal. An unknown field is left out."""

    situation: Situation
    pain: Pain
    impact: Impact
    criticalEvent: CriticalEvent
    decision: Decision
    renewalRisk: RenewalRisk = Field(default_factory=RenewalRisk)
    commercial: Commercial = Field(default_factory=Commercial)
    expansion: Expansion = Field(default_factory=Expansion)


def _evidence_fields(model: type[BaseModel], prefix: str = "") -> Iterator[tuple[str, Evidence]]:
    for name, info in model.model_fields.items():
        if isinstance(info.annotation, type) and issubclass(info.annotation, BaseModel):
            yield from _evidence_fields(info.annotation, f"{prefix}{name}.")
        yield from ((prefix + name, mark) for mark in info.metadata if isinstance(mark, Evidence))


FIELDS = dict(_evidence_fields(Record))

# Each SPICED namespace, and the name of its index.
SPICED = {
    "situation": "situation.captureIndex",
    "pain": "pain.discoveryQualityScore",
    "impact": "impact.captureIndex",
    "criticalEvent": "criticalEvent.captureIndex",
    "decision": "decision.coverageIndex",
}
RISK_INDEX = "renewalRisk.riskIndex"
INDICES = (*SPICED.values(), RISK_INDEX)

# Every namespace, `impact.projected` and `impact.realized` among them, and the fields under it.
GROUPS = {
    group: tuple(name for name in FIELDS if name.startswith(f"{group}."))
    for group in dict.fromkeys(name.rpartition(".")[0] for name in FIELDS)
}

EXISTS = "criticalEvent.exists"
DEADLINE = "criticalEvent.date"
