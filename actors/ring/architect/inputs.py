"""What people and programs may send the architect."""

import re
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, StringConstraints

from actors.agents import Input
from ledger.inputs import Name

MAX_ITEMS = 2_000


def numbered(prefix: str, given: object) -> str:
    """7, adr-7 and ADR-0007 are one."""
    if not (found := re.fullmatch(rf"(?:{prefix})?[- ]?([0-9]{{1,4}})", str(given).strip(), re.IGNORECASE)):
        raise ValueError(f"{str(given)[:40]!r} is not an id. Write it as {prefix}-0007, or 7.")
    return f"{prefix}-{int(found[1]):04}"


AdrId = Annotated[str, BeforeValidator(lambda it: numbered("ADR", it))]
CaseId = Annotated[str, BeforeValidator(lambda it: numbered("D", it))]
Prose = Annotated[str, StringConstraints(strip_whitespace=True, max_length=8_000)]
Line = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=600)]
Lines = Annotated[list[Line], Field(max_length=15)]
Names = Annotated[list[Name], Field(max_length=15)]
Revision = Annotated[int, Field(ge=1)]  # The one that the sender saw.


class Changes(Input):
    """An ADR's text. What is left out stays as it is."""

    title: Name | None = None
    context: Prose | None = None
    drivers: Lines | None = None
    options: Names | None = None
    chosen: Prose | None = None  # One of the options.
    because: Prose | None = None
    upsides: Lines | None = None
    downsides: Lines | None = None
    risks: Lines | None = None
    reuse: Prose | None = None  # What is made of the earlier work that matches.
    pods: Names | None = None
    surfaces: Names | None = None  # Regulated ones, besides those that its words show.
    signals: Names | None = None  # Routed signals that it answers.
    supersedes: Annotated[list[AdrId], Field(max_length=15)] | None = None
    beside: Annotated[list[AdrId], Field(max_length=15)] | None = None  # Ratified, and only seeming to collide.


class Propose(Changes):
    title: Name


class Edit(Changes):
    adr: AdrId
    revision: Revision


class Submit(Input):
    adr: AdrId


class Answer(Input):
    adr: AdrId
    revision: Revision
    by: Name
    answers: Annotated[dict[Name, Literal["yes", "no", "n/a"]], Field(min_length=1, max_length=100)]
    note: Prose = ""


class Ratify(Input):
    adr: AdrId
    revision: Revision
    note: Prose = ""


class Reject(Input):
    adr: AdrId
    note: Annotated[Prose, Field(min_length=1)]


class Prioritise(Input):
    adr: AdrId
    instead_of: AdrId | None = None


class Decision(Input):
    title: Line
    note: Prose = ""
    by: Name | None = None
    pods: Names = []


class Symptom(Input):
    symptom: Annotated[Prose, Field(min_length=1)]
    pods: Names = []


class Tested(Input):
    case: CaseId
    hypothesis: Line  # Its number, or a new one in words.
    outcome: Literal["failed", "confirmed"]
    note: Prose = ""


class Item(Input):
    ref: Name
    title: Line
    points: Annotated[float, Field(ge=0, le=10_000)] | None = None
    priority: float | None = None  # Lowest first.
    needs: Annotated[list[Name], Field(max_length=100)] = []
    adrs: Annotated[list[AdrId], Field(max_length=15)] = []
    pod: Name | None = None  # With none, the pod that is being planned.
    done: bool = False


class Plan(Input):
    pod: Name
    capacity: Annotated[float, Field(gt=0, le=100_000)]
    items: Annotated[list[Item], Field(max_length=MAX_ITEMS)]
