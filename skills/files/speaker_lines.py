"""Transcripts written as `Name: text` lines."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from skills.files.turns import Scan, Speech, bare_name, lines_of, seconds_of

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
_NAME_THEN_TIME = re.compile(rf"{_BOLD}({_NAME}){_BOLD}(?:\s{{2,8}}|\t|\s(?=[\[(])){_STAMP}$")
_LEADING_STAMP = re.compile(rf"(?=[\[(]|{_TIME}$){_STAMP}\s*")
_ASIDE = re.compile(r"[*_]{0,2}(?:\[[^\[\]]*\]|\([^()]*\))[*_]{0,2}$")
_DIVIDER = re.compile(r"#{1,6}\s|[-*_=]{3,}$|(?i:end of (?:the )?(?:transcript|call|recording))\W*$")
_NOTES = re.compile(
    r"[*_#\s]{0,8}(?:(?:call|meeting) )?(?:notes?|summary|action items?|next steps|takeaways)[*_]{0,2}(?::|$)", re.I
)
_HEADER = re.compile(
    r"(?:\w+ ){0,2}(?:call|meeting|transcript|recording|date|time|id|title|type|notes?|summary|link)|date\W+time|"
    r"attendees?|participants?|speakers|present|invitees|subject|topic|duration|length|outcome|stage|location|"
    r"deal|account|company|opportunity|agenda|source|language|kind|when|where|start|started|recorded(?: on| at| by)?|"
    r"action items?|next steps|takeaways|keywords"
)
# Words that open a wrapped line of speech with a colon and are nobody's name.
_CONNECTIVE = re.compile(
    r"first|second|third|fourth|one|two|three|finally|also|plus|example|question|answer|problem|honestly|so|okay|ps"
)
_PARTICLES = frozenset(["van", "von", "de", "der", "den", "del", "da", "di", "dos", "du", "la", "le", "bin", "al"])


class Label(NamedTuple):
    name: str
    at_s: int | None
    length: int  # Of everything on the line before the speech.


def read_label(line: str) -> Label | None:
    """The `Name:` that opens a line, with its time if it has one."""
    head = line[:LABEL_CHARS]
    if ":" not in head and "：" not in head:
        return None
    if match := _LABELLED.match(head):
        name, stamp = match[2], match[1] or match[3] or match[4]
    elif match := _NAME_THEN_TIME.match(head):
        name, stamp = match[1], match[2]
    else:
        return None
    if len(bare_name(name).split()) > 5 or not any(letter.isalpha() for letter in name):
        return None
    return Label(" ".join(name.split()), seconds_of(stamp) if stamp else None, match.end())


def reads_as_name(label: str) -> bool:
    words = re.split(r"[(\[]", label)[0].split()
    return "@" in label or all(not word[0].islower() or word in _PARTICLES for word in words)


def scan_speaker_lines(text: str) -> Scan:
    lines = list(lines_of(text))
    labels = _speaker_labels([line for _, line in lines])
    first = min(labels, default=len(lines))
    speech: list[Speech] = []
    speaker = ""
    for index in range(first, len(lines)):
        offset, line = lines[index]
        skip = 0
        if label := labels.get(index):
            speaker, skip = label.name, label.length
        elif _DIVIDER.match(line) or (_NOTES.match(line) and not lines[index - 1][1]):
            speaker = ""  # What follows is somebody's notes, until a speaker is named again.
        elif _ASIDE.match(line) and not (speech and lines[index - 1][1][-1:].isalnum()):
            continue
        elif stamp := _LEADING_STAMP.match(line):
            skip = stamp.end()
        if speaker and skip < len(line):
            speech.append(Speech(speaker, offset + skip, offset + len(line)))
    stamps = [label.at_s for label in labels.values() if label.at_s is not None]
    return Scan(speech, [line for _, line in lines[:first] if line], _duration_s(stamps))


def _speaker_labels(lines: Sequence[str]) -> dict[int, Label]:
    """The lines that open a turn. A colon alone proves nothing: headers and wrapped speech have them too."""
    found = {index: label for index, line in enumerate(lines) if (label := read_label(line))}
    bare = {name: bare_name(name) for name in {label.name for label in found.values()}}
    uses = Counter(bare[label.name] for label in found.values())
    timed = {bare[label.name] for label in found.values() if label.at_s is not None}
    mostly_timed = 2 * sum(label.at_s is not None for label in found.values()) > len(found)
    lower_case = not any(reads_as_name(name) and uses[key] > 1 for name, key in bare.items())
    parted = 2 * sum(index > 0 and not lines[index - 1] for index in found) >= len(found)
    labels: dict[int, Label] = {}
    in_header = False
    for index, label in found.items():
        name, said = bare[label.name], lines[index][label.length :]
        if _HEADER.fullmatch(name) or _CONNECTIVE.fullmatch(name):
            in_header = not labels
        elif label.at_s is not None:
            labels[index] = label
        elif mostly_timed and not labels:
            continue
        elif uses[name] > 1 and (name in timed or lower_case or len(name.split()) < 3 or reads_as_name(label.name)):
            labels[index] = label
        elif in_header and not labels and said and not _ends_sentence(said):
            continue  # A header of the team's own, such as `Region: North`.
        elif reads_as_name(label.name) and not (labels and parted and _runs_on(lines[index - 1])):
            labels[index] = label
    return labels


def _runs_on(line: str) -> bool:
    """In a file that parts turns with blank rows, what follows a full, unfinished line is the same speech."""
    return len(line) > 50 and not _ends_sentence(line)


def _ends_sentence(line: str) -> bool:
    return line.rstrip("\"'”’)*").endswith((".", "?", "!", "…", "—"))


def _duration_s(stamps: Sequence[int]) -> int | None:
    if not stamps:
        return None
    # Nobody waits an hour for the first word, so such stamps are the time of day.
    return max(stamps) - (stamps[0] if stamps[0] >= 3600 else 0)
