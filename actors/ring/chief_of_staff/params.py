"""The `params` of the chief of staff's brief."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from actors.config import Config
from actors.ring.chief_of_staff.kinds import ROLE
from ledger.editable import Editable
from ledger.errors import NotFound
from ledger.inputs import Name
from ledger.signals import Weight
from skills.ring.settings import RingSettings

Section = Literal["know", "action", "risk", "decision"]
Part = Literal["people", "health", "risk", "decision", "action", "know", "decided"]
Days = Annotated[int, Field(ge=1, le=366)]


class Heading(Editable):
    holds: Section
    heading: Name
    size: NonNegativeInt


class Points(Editable):
    weight: float
    regulatory: float
    risk: float
    decision: float
    action: float
    customer: float
    to_principal: float
    owned: float
    due_soon: float
    finished: float
    note: float
    routine_meeting: float
    more_signals: float
    a_day_old: float


class Briefing(Editable):
    form: Annotated[list[Heading], Field(min_length=1)]
    points: Points
    worth_telling: float
    important: float
    fresh_hours: PositiveInt
    due_soon_hours: PositiveInt
    hold_days: Days
    stale_days: Days
    no_echo_of: NonNegativeInt


class Voice(Editable):
    greeting: str
    closing: str
    greetings: list[Name] = []
    closings: list[Name] = []
    replace: dict[Name, str] = {}
    question: list[Name] = []
    max_words: PositiveInt


class Quiet(Editable):
    times_usual: PositiveFloat
    at_least_days: Days
    contacts_for_a_rhythm: Annotated[int, Field(ge=2)]
    days_by_weight: Annotated[list[Days], Field(min_length=5, max_length=5)]
    subject: Name
    text: Annotated[str, Field(min_length=1)]


class Preparing(Editable):
    minutes_before: NonNegativeInt
    look_back_days: Days
    lines: PositiveInt
    meeting: dict[Part, Name]
    sync: dict[Part, Name]
    steering: dict[Part, Name]


class Params(Editable):
    high_weight: Weight
    bands: Annotated[list[Name], Field(min_length=2)]
    finished_states: list[Name]
    draft_wait_hours: PositiveFloat
    idle_item_days: Days
    brief: Briefing
    voice: Voice
    quiet: Quiet
    prep: Preparing

    def is_finished(self, state: str | None) -> bool:
        return (state or "").casefold() in map(str.casefold, self.finished_states)


def ring_of(config: Config) -> RingSettings:
    if not config.settings.ring or ROLE not in config.briefs:
        raise NotFound("The ring is off. Add `ring` to `agents` in pulse.yaml, and name its principal under `ring`.")
    return config.settings.ring


def params_of(config: Config) -> Params:
    ring_of(config)
    return Params.model_validate(config.briefs[ROLE].params)
