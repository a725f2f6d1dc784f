"""The shapes of the predicate files."""

from typing import Annotated, Any, Literal

from pydantic import Field, PositiveInt

from ledger.editable import Editable
from ledger.inputs import Band, OpenBand
from ledger.record.params import RecordParams, Stage

Id = Annotated[str, Field(pattern=r"^[A-Za-z0-9_]{1,60}$")]
Sentence = Annotated[str, Field(min_length=1, max_length=1_000)]
TODAY = "$today"  # As the value of a choice.
Role = Literal["owner", "manager", "md", "pm", "am", "deal_desk"]


class ClauseShape(Editable):
    name: Id
    when: Any
    missing: Sentence  # What the rep is told while it fails.


class GateShape(Editable):
    id: Id
    version: PositiveInt
    from_team: Id
    to_team: Id
    clauses: Annotated[list[ClauseShape], Field(min_length=1)]
    waived_when: Any = False
    waived_because: Sentence = "the `waived_when` of this gate in gates.json holds."


class GatesFile(Editable):
    gates: Annotated[list[GateShape], Field(min_length=1)]


class PlayShape(Editable):
    id: Id
    name: Sentence
    stage: Stage | None = None
    edge: Literal["GO_DARK", "REVIVAL"] | None = None
    letters: list[Literal["S", "P", "I", "CE", "D"]]
    after_win: bool = False
    due: Any
    exits: Annotated[list[ClauseShape], Field(min_length=1)]


class PlaysFile(Editable):
    version: PositiveInt
    plays: list[PlayShape]


class FlagShape(Editable):
    id: Id
    kind: Literal["risk", "hygiene"] = "risk"
    input: Literal["evidence", "crm", "calls", "calendar", "mail", "activity"]
    from_stage: Stage = "TARGET"
    severity: Literal["low", "medium", "high"]
    when: Any
    says: Sentence
    clears: Sentence
    clears_when: Any = False
    snooze_days: Annotated[float, Field(gt=0, le=3_650)] = 7


class FlagsFile(Editable):
    version: PositiveInt
    flags: list[FlagShape]


class CapShape(Editable):
    id: Id
    band: Band
    when: Any
    says: Sentence


class ForecastFile(Editable):
    version: PositiveInt
    stage_bands: dict[Stage, OpenBand]
    caps: list[CapShape]


class ParamsFile(Editable):
    version: PositiveInt
    params: dict[Id, float]
    by_stage: dict[Id, dict[Stage, float]] = {}
    record: RecordParams


class MoveShape(Editable):
    """Who has the deal changes, with a gate or when a condition first holds."""

    id: Id
    on: bool
    from_role: Role
    to_role: Role
    gate: Id | None = None
    when: Any = None


class PeopleFile(Editable):
    version: PositiveInt
    manager_after_working_days: Annotated[int, Field(ge=1, le=250)]
    md_after_working_days: Annotated[int, Field(ge=1, le=250)]
    grace_days: Annotated[float, Field(gt=0, le=365)]
    receivers: dict[Id, Annotated[list[Role], Field(min_length=1)]]  # For each gate, the first role that someone has.
    always_ask: list[Id]
    moves: list[MoveShape]


class ObserverFile(Editable):
    version: PositiveInt
    stale_when: Any
    contradictions_from: PositiveInt


class QuestionShape(Editable):
    id: Id
    field: str
    when: Any
    ask: Sentence
    choices: dict[Sentence, Any] = {"yes": True, "no": False}  # Each button, and its value. false records an absence.
    choices_from: Literal["not_bought", "contacts", "results"] | None = None  # More buttons, from the deal itself.
    again: bool = True  # After a no, ask again once the buyer has been heard from.


class QuestionsFile(Editable):
    version: PositiveInt
    asked_when: Any
    confirm: dict[str, Sentence] = {}  # How to ask about a finding, by its field.
    questions: list[QuestionShape]


class DeskFile(Editable):
    version: PositiveInt
    checks: list[ClauseShape]


class TelemetryShape(Editable):
    """What a reading of one metric shows."""

    id: Id
    metric: Sentence
    when: Any = True
    field: str
    says: Sentence | None = None
    clears_when: Any = None  # For a signal. If left out, whenever `when` fails.


class SeedShape(Editable):
    """What a new lead starts with, from the deal that opens it."""

    from_field: str
    field: str
    says: Sentence = "{value}"


class DeliveryFile(Editable):
    version: PositiveInt
    rules: list[TelemetryShape]
    seeds: list[SeedShape]


class SignShape(Editable):
    """What a meeting's title shows."""

    field: str
    when: Literal["booked", "held"]
    words: Annotated[list[Sentence], Field(min_length=1)]
    unless: list[Sentence] = []
    sure: bool = True  # If not, a person confirms it.
    after_gate: Id | None = None  # It is sure only for a meeting that comes after this gate.


class MeetingsFile(Editable):
    version: PositiveInt
    signs: list[SignShape]
    recorders: list[str]  # The domains of note-taking bots, which are nobody.
