"""The shape of the playbook: what coaching scores, how often it may speak, and its drills."""

from datetime import time
from typing import Annotated

from pydantic import AfterValidator, Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from ledger.editable import Editable
from ledger.inputs import Technique
from predicates.shapes import Sentence


def _on_their_clock(moment: time) -> time:
    if moment.tzinfo:  # A bare number is read as seconds in UTC.
        raise ValueError('write it as "19:00", with no zone: it goes by the rep\'s own clock.')
    return moment


class QuietHours(Editable):
    start: Annotated[time, AfterValidator(_on_their_clock)]
    end: Annotated[time, AfterValidator(_on_their_clock)]


class Drill(Editable):
    title: Sentence
    steps: Sentence


class CoachedPlay(Editable):
    minutes: NonNegativeFloat = 0
    buyers: PositiveInt = 1
    role: str | None = None
    clauses: dict[str, Annotated[list[Technique], Field(min_length=1)]]
    ask: dict[str, Sentence] = {}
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
