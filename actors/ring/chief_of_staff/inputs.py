"""What the chief of staff can be sent."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

from actors.agents import Input
from actors.ring.chief_of_staff import kinds
from ledger.inputs import Name
from ledger.signals import Signal

MAX_TEXT_CHARS = 20_000
Id = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, pattern=r"^\s*[0-9a-fA-F]{10}\s*$")]
Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_TEXT_CHARS)]
Words = Annotated[Text, Field(min_length=1)]
Recipients = Annotated[list[Name], Field(min_length=1, max_length=100)]  # Addresses, or names in pulse.yaml.


class PodNote(Input):
    pod: Name
    note: Words
    kind: Literal["know", "action", "risk", "decision"] | None = None  # With none, its words decide.
    by: Name | None = None
    owner: Name | None = None


class Health(Input):
    who: Name  # A stakeholder or a customer.
    band: Name
    note: Text = ""


class Decision(Input):
    title: Name
    note: Text = ""
    signal: Name | None = None  # The one that asked for it.
    technical: bool = False


class About(Input):
    id: Id


class Draft(Input):
    to: Recipients
    subject: Name
    text: Words


class Edit(About):
    to: Recipients | None = None
    subject: Name | None = None
    text: Words | None = None


class SignOff(About):
    digest: Name  # Of the recipients, subject and text that the principal saw.


class Settle(About):
    sent: bool


class Row(Input):
    title: Name
    text: Text = ""
    pod: Name | None = None


INPUTS: dict[str, type[BaseModel]] = {
    kinds.SIGNAL: Signal,
    kinds.POD_NOTE: PodNote,
    kinds.HEALTH: Health,
    kinds.DECISION: Decision,
    kinds.DRAFT: Draft,
    kinds.EDIT: Edit,
    kinds.SIGN_OFF: SignOff,
    kinds.SETTLE: Settle,
    kinds.PROPOSE_ROW: Row,
    **dict.fromkeys((kinds.OPEN_BRIEF, kinds.DISCARD, kinds.QUEUE_ROW, kinds.DROP_ROW, kinds.ACKNOWLEDGE), About),
}
