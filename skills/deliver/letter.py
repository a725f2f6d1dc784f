"""A message for one person, in plain text and buttons. A command prints it, and Slack lays it out."""

from typing import Literal, NotRequired, TypedDict


class Button(TypedDict):
    label: str
    # `ack` and `contest` answer a handoff, `answer` a question, and `offer` coaching's offer to bring in the manager.
    action: Literal["ack", "contest", "answer", "offer"]
    subject: str  # The gate, the question or the gap.
    choice: NotRequired[str]


class Cited(TypedDict):
    """A piece of evidence that the section shows, which a reply may dispute."""

    key: str
    field: str
    quote: str


class Section(TypedDict):
    heading: str
    lines: list[str]
    deal: NotRequired[str]
    cites: NotRequired[list[Cited]]  # Shown after the lines, numbered from 1 through the whole letter.
    buttons: NotRequired[list[Button]]


class Letter(TypedDict):
    """Nothing in it is markup: names and quotes are people's own words."""

    person: str  # Their name or address, as the team or the CRM gives it.
    title: str
    sections: list[Section]
    banner: NotRequired[str]  # What it may be missing.
