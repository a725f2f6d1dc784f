"""A message for one person, in plain text and buttons. A command prints it, and Slack lays it out."""

import shlex
from collections.abc import Iterator
from itertools import count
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
    label: NotRequired[str]  # What to call the field.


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


def numbered(letter: Letter) -> Iterator[tuple[Section, list[tuple[int, Cited]]]]:
    """Each section, with its evidence under the numbers that a reply goes by."""
    numbers = count(1)
    for section in letter["sections"]:
        yield section, [(next(numbers), cited) for cited in section.get("cites", ())]


def cite_line(number: int, cited: Cited) -> str:
    return f"[{number}] {cited.get('label', cited['field'])}" + (f": “{cited['quote']}”" if cited["quote"] else "")


def plain_lines(letter: Letter) -> list[str]:
    """For a terminal, where a command takes the place of each button. Pass each through `text.clean`."""
    lines = [letter["title"], *([f"! {letter['banner']}"] if letter.get("banner") else [])]
    for section, cites in numbered(letter):
        body = [part for line in section["lines"] for part in line.split("\n")]
        body += [f"{cite_line(number, cited)} [{cited['key']}]" for number, cited in cites]
        body += [f"{it['label']}: {_command(it, section, letter['person'])}" for it in section.get("buttons", ())]
        lines += ["", *filter(None, [section["heading"]]), *(f"  {line}" for line in body)]
    return lines


def _command(button: Button, section: Section, person: str) -> str:
    deal, subject, choice = section.get("deal", "DEAL"), button["subject"], button.get("choice", "yes")
    words = {
        "ack": ["ack", deal, subject, "--by", person],
        "contest": ["ack", deal, subject, "--by", person, "--contest"],
        "answer": ["answer", deal, subject, choice, "--by", person],
        "offer": ["coach", "offer", subject, choice, "--rep", person],
    }
    return shlex.join(["pulse", *words[button["action"]]])
