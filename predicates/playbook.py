"""The shape of the playbook: what coaching scores, how often it may speak, and its drills."""

from datetime import time
from typing import Annotated

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from ledger.editable import Editable
from ledger.inputs import Technique
from predicates.shapes import Sentence


class QuietHours(Editable):
    start: time
    end: time


class Drill(Editable):
    title: Sentence
    steps: Sentence


class CoachedPlay(Editable):
    minutes: NonNegativeFloat = 0
    buyers: PositiveInt = 1
    role: str | None = None
    clauses: dict[str, Annotated[list[Technique], Field(min_length=1)]]
    ask: list[Sentence] = []
    drills: list[Drill] = []


class Playbook(Editable):
    closes_after_calls: PositiveInt
    messages_a_day: NonNegativeInt
    messages_a_week: NonNegativeInt
    quiet_hours: QuietHours
    talk_share: Annotated[float, Field(gt=0, le=1)]
    monologue_s: PositiveFloat
    reps_in_a_total: Annotated[int, Field(ge=3)]
    plays: dict[str, CoachedPlay]
