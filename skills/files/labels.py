"""The name and the time that open a turn."""

import re
from typing import NamedTuple

from skills.files.turns import bare_name, seconds_of

# Labels are sought only this far into a line, which keeps the time linear however long the line is.
LABEL_CHARS = 200

_TIME = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?"
_STAMP = rf"[\[(]?({_TIME})(?:\s?[AaPp][Mm]\b)?(?:\s?[-–]\s?{_TIME})?[\])]?"
_BOLD = r"(?:\*\*|__)?"
# Display names carry accents, vowel signs and emoji, so all of Unicode is let in but dashes, quotes and colons.
_NAME_CHAR = r"[\w.,'’@&/+|\s\u00a1-\u200d\u2100-\uff00\U00010000-\U0010ffff-]"
_NAME = rf"[^\W_]{_NAME_CHAR}{{0,60}}?(?:\s?\([^()]{{1,80}}\)|\s?\[[^\[\]]{{1,80}}\])??"
_LABELLED = re.compile(
    rf"{_BOLD}(?:{_STAMP}{_BOLD}\s{{0,8}}(?:[-–|]\s)?{_BOLD})?({_NAME}){_BOLD}"
    rf"(?:\s{{0,8}}(?:[-–|]\s)?(?<!\d){_STAMP}{_BOLD})?\s?[:：](?!\d\d|//){_BOLD}\s*(?:(?=[\[(]){_STAMP}\s*)?"
)
_HEADINGS = [
    re.compile(pattern)
    for pattern in (
        rf"(?P<name>[^\s\[][^:]{{0,120}}?)(?:\s{{2,8}}|\t|\s(?=[\[(]))(?P<stamp>{_STAMP}){_BOLD}",  # Otter and Teams
        rf"\[(?P<name>[^\[\]]+)\]\s(?P<stamp>{_STAMP})",  # Zoom's saved captions
        rf"(?P<stamp>{_STAMP})\s\|\s(?P<name>[^:]+)",  # Gong
        rf"(?P<name>{_NAME})(?:\s[-–])?\s(?P<stamp>{_STAMP})",  # With its spaces closed up, or else a line of speech
    )
]
_LEADING_STAMP = re.compile(rf"(?=[\[(]){_STAMP}\s*")
_STAMP_LINE = re.compile(rf"[#*\s]{{0,9}}({_TIME})\**(?: \{{#[^{{}}]*\}})?$")  # Meet's Markdown makes it a heading.
_PARTICLES = frozenset(["van", "von", "de", "der", "den", "del", "da", "di", "dos", "du", "la", "le", "bin", "al"])


class Label(NamedTuple):
    name: str
    at_s: int | None
    length: int  # Of everything on the line before the speech.


class Heading(NamedTuple):
    name: str
    at_s: int
    is_certain: bool  # A wrapped line of speech could not look like this.


def read_label(line: str) -> Label | None:
    """The `Name:` that opens a line, with its time if it has one."""
    head = line[:LABEL_CHARS]
    if ":" not in head and "：" not in head:
        return None
    if not (match := _LABELLED.match(head)):
        return None
    name, stamp = match[2], match[1] or match[3] or match[4]
    if len(bare_name(name).split()) > 5 or not any(letter.isalpha() for letter in name):
        return None
    return Label(" ".join(name.split()), seconds_of(stamp) if stamp else None, match.end())


def label_after(mark: re.Pattern[str], line: str) -> Label | None:
    """The label that follows a bullet or the like, if the line opens with one."""
    match = mark.match(line)
    label = match and read_label(line[match.end() :])
    return label._replace(length=match.end() + label.length) if match and label else None


def reads_as_name(label: str) -> bool:
    words = re.split(r"[(\[]", label)[0].split()
    return "@" in label or all(not word[0].islower() or word in _PARTICLES for word in words)


def leading_stamp(line: str) -> Label | None:
    """A time with no name, in brackets or on a line of its own."""
    match = _LEADING_STAMP.match(line) or _STAMP_LINE.match(line)
    return match and Label("", seconds_of(match[1]), match.end())


def read_heading(line: str) -> Heading | None:
    """A name and a time on a line of their own, with the speech below."""
    if len(line) > LABEL_CHARS or ":" not in line:
        return None
    for rank, pattern in enumerate(_HEADINGS):
        if match := pattern.fullmatch(line):
            name, stamp = match["name"].strip("*_ "), re.findall(_TIME, match["stamp"])[0]
            if re.search(r"[^\W\d_]|\d{4}", name) and not name.endswith(":"):
                return Heading(" ".join(name.split()), seconds_of(stamp), is_certain=rank < len(_HEADINGS) - 1)
    return None
