"""The plain text that is stored for a call that came as JSON or DOCX. It is read back by rule, with no judgement."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple, cast

from ledger.errors import InvalidInput, Problem
from skills.files.participants import Participant, Side
from skills.files.turns import Scan, Speech, lines_of, seconds_of

_OPENING = "Transcript, as read by Pulse"
_FIELD = re.compile(r"(Title|Date|Duration|CRM deal|Participant): (.+)")
_NAME = r'"(?:[^"]|"")++"|[^":<\[]+'
_TURN = re.compile(rf"(?:\[(\d{{2,6}}:\d\d:\d\d)\] )?({_NAME}): (?=\S)")
_PARTICIPANT = re.compile(rf"({_NAME})(?: <([^<>]+)>)?(?: \[(seller|buyer)\])?")
_UNPRINTABLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")


class Said(NamedTuple):
    speaker: str
    text: str
    start_s: int | None = None


@dataclass(frozen=True)
class Draft:
    """A call that has no text yet."""

    said: Sequence[Said]
    title: str = ""
    date: str = ""
    duration_s: int | None = None
    participants: Sequence[Participant] = ()
    crm_deals: Sequence[str] = ()


def one_line(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub(" ", text).split())


def render(draft: Draft) -> str:
    """One line a turn, so that no time or label cuts a quote in two."""
    fields = [
        ("Title", draft.title),
        ("Date", draft.date),
        ("Duration", _clock(draft.duration_s) if draft.duration_s else ""),
        *(("CRM deal", deal) for deal in draft.crm_deals),
        *(("Participant", _described(person)) for person in draft.participants if one_line(person.name)),
    ]
    lines = [_OPENING, *(f"{name}: {one_line(value)}" for name, value in fields if one_line(value)), ""]
    heard = (Said(_name(it.speaker), one_line(it.text), it.start_s) for it in draft.said)
    for speaker, run in groupby((it for it in heard if it.speaker and it.text), key=lambda it: it.speaker):
        parts = list(run)
        stamp = "" if parts[0].start_s is None else f"[{_clock(parts[0].start_s)}] "
        lines.append(f"{stamp}{speaker}: {' '.join(part.text for part in parts)}")
    return "\n".join([*lines, ""])


def is_rendered(text: str) -> bool:
    return text[:200].lstrip("\ufeff \n").partition("\n")[0].rstrip() == _OPENING


def scan_rendered(text: str, file: str) -> Scan:
    header_lines: list[str] = []
    speech: list[Speech] = []
    for number, (offset, line) in enumerate(lines_of(text), 1):
        if not line or (line == _OPENING and not speech):
            continue
        if not speech and _FIELD.fullmatch(line):
            header_lines.append(line)
        elif turn := _TURN.match(line):
            at_s = seconds_of(turn[1]) if turn[1] else None
            speech.append(Speech(_unquoted(turn[2]), offset + turn.end(), offset + len(line), at_s=at_s))
        else:
            message = f"under {_OPENING!r}, each turn is one line such as '[00:01:02] Ana Silva: Good morning.'"
            raise InvalidInput([Problem(message, file, number)])
    return Scan(speech, header_lines, max((it.at_s for it in speech if it.at_s is not None), default=None))


def rendered_participants(header_lines: Sequence[str]) -> list[Participant]:
    lines = (line.removeprefix("Participant: ") for line in header_lines if line.startswith("Participant: "))
    found = filter(None, map(_PARTICIPANT.fullmatch, lines))
    return [Participant(_unquoted(it[1]), it[2], cast(Side | None, it[3])) for it in found]


def _described(person: Participant) -> str:
    email, side = person.email and f"<{person.email}>", person.side and f"[{person.side}]"
    return " ".join(filter(None, [_name(person.listed_as or person.name), email, side]))


def _name(name: str) -> str:
    """In quotes if it could be taken for a time, a header or the end of the label."""
    name = unicodedata.normalize("NFC", one_line(name))
    if re.search(r'[":<\[]', name) or _FIELD.match(f"{name}: -"):
        return '"{}"'.format(name.replace('"', '""'))
    return name


def _unquoted(name: str) -> str:
    return name[1:-1].replace('""', '"') if name.startswith('"') else name


def _clock(seconds: int) -> str:
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
