"""Events as JSON: one a line, or an array."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import orjson

from ledger.errors import InvalidInput, Problem
from ledger.events import COACHING_STREAM, DEAL_STREAM, Event, stream_of
from ledger.intake import admit
from predicates.references import check_references
from predicates.rules import Rules

_OPENS_WITH_EVENTS = re.compile(r"\s*(?:\{|\[\s*[{\]])")
_ONE_DOCUMENT = re.compile(rb"\s*(?:\[|\{[ \t\r]*\n)")


class Line(NamedTuple):
    """An event and where it came from. In an array, `number` is its place from 1."""

    event: Event
    file: str
    number: int | None
    is_history: bool = False  # Whatever the rest of the load is.

    def problem(self, message: str, field: str = "") -> Problem:
        return Problem(message, self.file, self.number, field)


@dataclass
class Reading:
    lines: list[Line] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    unchanged: int = 0  # What was read but gave no event, because the ledger already says the same.

    def admit(
        self, raws: Iterable[tuple[int | None, Any]], file: str, rules: Rules, now_us: int, is_history: bool = False
    ) -> None:
        for number, raw in raws:
            try:
                if isinstance(raw, InvalidInput):
                    raise raw
                event = admit(raw, now_us)
                check_references(event, rules)
                self.lines.append(Line(event, file, number, is_history))
            except InvalidInput as invalid:
                self.problems += [replace(problem, file=file, line=number) for problem in invalid.problems]
            except orjson.JSONEncodeError as error:  # Such as an argument typed in a terminal that is not UTF-8.
                self.problems.append(Problem(f"this cannot be stored: {error}. Write it as UTF-8 text.", file, number))


def looks_like_events(text: str) -> bool:
    return _OPENS_WITH_EVENTS.match(text) is not None


def parse_events(data: bytes, defaults: Mapping[str, str]) -> Iterator[tuple[int, Any]]:
    """Each value with its line, or else the error in its place. `defaults` fill in a missing `deal` or `at`."""
    for number, raw in _values(data):
        if defaults and isinstance(raw, dict):
            has_no_deal = stream_of(str(raw.get("type"))) not in (DEAL_STREAM, COACHING_STREAM)
            raw = {name: value for name, value in defaults.items() if name != "deal" or not has_no_deal} | raw
        yield number, raw


def conflict(line: Line) -> Problem:
    event = line.event
    if event.key.startswith("crm-export:"):
        return line.problem(
            f"another export of the same moment says something else of deal {event.scope!r}. Give --at a time of day."
        )
    return line.problem(
        f"{event.key!r} is already used in {event.scope!r} for other content. Give this event a new key.", "key"
    )


def _values(data: bytes) -> Iterator[tuple[int, Any]]:
    if _ONE_DOCUMENT.match(data):
        try:
            whole = orjson.loads(data)
        except orjson.JSONDecodeError as error:
            yield error.lineno, _not_json(error)
        else:
            yield from enumerate(whole if isinstance(whole, list) else [whole], 1)
        return
    for number, line in enumerate(data.split(b"\n"), 1):
        if line and not line.isspace():
            try:
                yield number, orjson.loads(line)
            except orjson.JSONDecodeError as error:
                yield number, _not_json(error)


def _not_json(error: orjson.JSONDecodeError) -> InvalidInput:
    advice = "Write one JSON object a line, or one array of them."
    return InvalidInput([Problem(f"not valid JSON at column {error.colno}: {error.msg}. {advice}")])
