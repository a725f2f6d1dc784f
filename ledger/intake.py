"""Checks an event from outside and gives it its canonical form."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from datetime import date, datetime
from decimal import Decimal
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from ledger.errors import InvalidInput, Problem, did_you_mean
from ledger.events import (
    AGENT_TYPE,
    CAP_DENIED,
    COACHING_STREAM,
    DEAD_LETTER,
    RESERVED,
    STREAM_OF,
    Event,
    canonical,
    rep_scope,
)
from ledger.inputs import INPUTS, NAME_PATTERN, Sourced
from ledger.record.money import plain, rounded
from ledger.record.roles import misspelt_role, role_name
from ledger.record.schema import FIELDS
from ledger.times import DAY_US, iso, to_us

MAX_VALUE_CHARS = 20_000
MAX_AGENT_EVENT_CHARS = 1_000_000
YEARS = range(1970, 2201)
_ANSWERED_BY_AGENTS = {*STREAM_OF, CAP_DENIED, DEAD_LETTER}
SENT_BY_PULSE = ("backtest", "offer_answer", "crm_export", "source_cursor", "unplaced", "dequeued")
_ANY_CASE = ("forecast_category", "outcome", "side", "status", "persona", "kind", "direction", "state")
_NEEDED = {"booking": ("scheduled_for",), "email": ("side",), "signature": ("state", "document")}
_NONE = frozenset({"no", "none", "false", "nobody", "no one", "nothing", "absent"})


def admit(raw: object, now_us: int) -> Event:
    """Raises InvalidInput naming each bad field; the caller adds the file and line."""
    if not isinstance(raw, dict):
        raise _refuse("", 'an event is a JSON object, such as {"type": "evidence", ...}.')
    kind = raw.get("type")
    if not isinstance(kind, str) or not (kind in INPUTS or AGENT_TYPE.fullmatch(kind)):
        raise _refuse("type", _wrong_type(kind))
    if None in raw.values():
        raw = {name: value for name, value in raw.items() if value is not None}
    data = _validate(kind, raw) if kind in INPUTS else _for_an_agent(raw)
    at_us = _moment(data, "at")
    if at_us > now_us + DAY_US:
        raise _refuse("at", f"{data['at']} is over a day in the future. `at` is when the event happened.")
    scope_field = "deal" if "deal" in data and kind in INPUTS else "source"
    data[scope_field] = unicodedata.normalize("NFC", data[scope_field])  # An accent can be typed in two ways.
    for name in ("key", scope_field):
        if data[name].startswith(RESERVED):
            raise _refuse(name, f"names that start with {RESERVED!r} are kept for Pulse. Choose another.")
    if finish := _FINISH.get(kind):
        finish(data)
    scope = rep_scope(data["rep"]) if STREAM_OF.get(kind) == COACHING_STREAM else data[scope_field]
    return Event(at_us, scope, data["key"], kind, canonical(data))


def check_value(field: str, value: object, where: str = "value") -> Any:
    """The value in the form that its field stores."""
    spec = FIELDS[field]
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    if spec.is_yes_no:
        if isinstance(value, bool):
            return value
        raise _refuse(where, f"{field} takes true or false, not {_shown(value)}. Put the words in `quote`.")
    if spec.kind == "score":
        if is_number and isinstance(value, int | float) and 0 <= value <= 100:
            return _whole(value)
        raise _refuse(where, f"{field} takes a number from 0 to 100, not {_shown(value)}.")
    if spec.kind in ("day", "deadline"):
        return _day(value, where)
    text = str(value) if is_number else value
    if not isinstance(text, str) or not text.strip() or len(text) > MAX_VALUE_CHARS:
        many = " Send one event for each item." if spec.holds_many and isinstance(value, list) else ""
        raise _refuse(where, f"{field} takes text of 1 to {MAX_VALUE_CHARS:,} characters, not {_shown(value)}.{many}")
    if spec.choices and text.strip().lower() not in spec.choices:
        raise _refuse(where, f"{field} takes one of {', '.join(spec.choices)}.{did_you_mean(text, spec.choices)}")
    if field == "decision.rolesPresent":
        if meant := misspelt_role(role_name(text)):
            raise _refuse(where, f"{_shown(text)} is not a buying role. Did you mean {meant!r}?")
        return role_name(text)
    return text.strip().lower() if spec.choices else text.strip()


def check_property(field: str, value: object, where: str) -> Any:
    """A Level 1 value in the form that is stored. None clears the field."""
    if value is None or _says_none(field, value):
        return None
    if not FIELDS[field].holds_many:
        return check_value(field, value, where)
    items = [it for it in (value if isinstance(value, list) else [value]) if not _says_none(field, it)]
    return [check_value(field, item, where) for item in items] or None


def _says_none(field: str, value: object) -> bool:
    """`competitors: none` names no competitor."""
    is_text = FIELDS[field].holds_many or FIELDS[field].kind in ("prose", "deadline")
    return is_text and isinstance(value, str) and value.strip().rstrip(".!").casefold() in _NONE


def check_field(field: str, where: str = "field") -> None:
    if field not in FIELDS:
        hint = did_you_mean(field, FIELDS) or " `pulse fields` lists them."
        raise _refuse(where, f"{_shown(field)} is not a field that evidence can set.{hint}")


def explain(error: ErrorDetails) -> str:
    """Pydantic's complaint in plain words, with the likely fix."""
    given, context = error["input"], error.get("ctx", {})
    if error["type"] == "missing":
        return "this is required."
    if error["type"] == "value_error":
        return str(context["error"])
    if error["type"] == "union_tag_not_found":
        return f"this needs a {context['discriminator']}."
    if error["type"] == "union_tag_invalid":
        return f"{context['discriminator']} should be one of {context['expected_tags']}, not {_shown(context['tag'])}."
    if error["type"] == "too_short":
        return f"this needs at least {context['min_length']} in the list, and has {context['actual_length']}."
    if error["type"] == "too_long":
        return f"this may have at most {context['max_length']:,} in the list."
    if context.get("pattern") == NAME_PATTERN:
        return "this may not hold line breaks or other control characters."
    hint = did_you_mean(str(given), re.findall(r"'(.*?)'", context.get("expected", "")))
    return f"{error['msg'].replace('Input should', 'this should')}, not {_shown(given)}.{hint}"


@cache
def _validator(kind: str) -> Callable[[object], dict[str, Any]]:
    return TypeAdapter(INPUTS.get(kind, Sourced)).validator.validate_python


def _for_an_agent(raw: dict[str, Any]) -> dict[str, Any]:
    """The agent's writer checks the rest, against the agent's own model."""
    if len(canonical(raw)) > MAX_AGENT_EVENT_CHARS:
        raise _refuse("", f"an event for an agent may have {MAX_AGENT_EVENT_CHARS:,} characters.")
    return raw | _validate("", {name: raw[name] for name in Sourced.__annotations__ if name in raw})


def _validate(kind: str, raw: Mapping[str, Any]) -> dict[str, Any]:
    try:
        return _validator(kind)(raw)
    except ValidationError as invalid:
        # "Best Case" is best_case. Trying that only after a failure keeps it off the common path.
        spelt = {name: raw[name] for name in _ANY_CASE if isinstance(raw.get(name), str)}
        folded = {name: word.strip().lower().replace(" ", "_") for name, word in spelt.items()}
        if folded != spelt:
            return _validate(kind, {**raw, **folded})
        raise InvalidInput([_problem(kind, error) for error in invalid.errors()]) from None


def _problem(kind: str, error: ErrorDetails) -> Problem:
    field = ".".join(map(str, error["loc"]))[:100]
    if error["type"] != "extra_forbidden":
        return Problem(explain(error), field=field)
    known = INPUTS[kind].__annotations__
    hint = did_you_mean(field, known) or f" It takes: {', '.join(known)}."
    return Problem(f"{kind} events have no such key.{hint}", field=field)


def _wrong_type(kind: object) -> str:
    accepted = f" Send one of: {', '.join(it for it in INPUTS if it not in SENT_BY_PULSE)}."
    if kind is None:
        return f"this is required.{accepted}"
    if isinstance(kind, str) and kind in _ANSWERED_BY_AGENTS:
        return f"{kind!r} events are written by agents and cannot be sent in.{accepted}"
    return f"{_shown(kind)} is not an event type.{did_you_mean(str(kind), INPUTS) or accepted}"


def _finish_evidence(data: dict[str, Any]) -> None:
    if "retracts" in data:
        if extra := next((name for name in ("field", "value", "status") if name in data), None):
            raise _refuse(extra, "a retraction names the event it takes back and nothing more. Send two events.")
        if data["retracts"] == data["key"]:
            raise _refuse("retracts", "an event cannot retract itself.")
        return
    if "field" not in data:
        raise _refuse("field", "evidence needs a `field`, or `retracts` with the key of the event it takes back.")
    check_field(data["field"])
    if "status" not in data and _says_none(data["field"], data.get("value")):
        data.update(status="absent", value=False)
    if data.get("status") == "absent":
        if data.pop("value", False) is not False:
            raise _refuse("value", 'evidence with "status": "absent" has no value.')
    elif "value" not in data:
        raise _refuse("value", 'evidence needs a `value`, or "status": "absent".')
    else:
        data.pop("status", None)
        data["value"] = check_value(data["field"], data["value"])
    if ("start" in data) != ("end" in data) or data.get("start", 0) > data.get("end", 0):
        raise _refuse("end", "`start` and `end` come together, and `end` is not before `start`.")


def _finish_deal(data: dict[str, Any]) -> None:
    if "amount" in data:
        data["amount"] = _whole(data["amount"])
    for name in ("close_date", "created"):
        if name in data:
            data[name] = _day(data[name], name)
    for field, value in data.get("properties", {}).items():
        where = f"properties.{field[:100]}"
        check_field(field, where)
        data["properties"][field] = check_property(field, value, where)


def _finish_activity(data: dict[str, Any]) -> None:
    for needed in _NEEDED.get(data["kind"], ()):
        if needed not in data:
            raise _refuse(needed, f"this is required when `kind` is {data['kind']!r}.")
    _finish_moments(data)


def _finish_quote(data: dict[str, Any]) -> None:
    for line in data["lines"]:
        line |= {name: plain(abs(line.get(name, Decimal(0)))) for name in ("unit_price", "quantity", "discount")}


def _finish_invoice(data: dict[str, Any]) -> None:
    is_issued = data["state"] == "issued"
    for name in ("amount", "currency", "due"):
        if (name in data) != is_issued:
            only = "only `issued` takes this. An invoice is paid, or voided, in full."
            raise _refuse(name, "this is required when an invoice is issued." if is_issued else only)
    if is_issued:
        if (amount := rounded(abs(data["amount"]), data["currency"])) != data["amount"]:
            raise _refuse("amount", f"{data['amount']} has more decimals than {data['currency']} does.")
        data.update(amount=str(amount), due=_day(data["due"], "due"))


def _finish_reading(data: dict[str, Any]) -> None:
    data.update(metric=metric_name(data["metric"]), value=_whole(data["value"]))


def metric_name(text: str) -> str:
    """`Hours Saved` is hours_saved."""
    return "_".join(text.casefold().replace("-", " ").split()) or text


def _finish_merge(data: dict[str, Any]) -> None:
    data["into"] = unicodedata.normalize("NFC", data["into"])
    if data["into"].startswith(RESERVED):
        raise _refuse("into", f"names that start with {RESERVED!r} are kept for Pulse.")


def _finish_moments(data: dict[str, Any]) -> None:
    for name in ("scheduled_for", "changed", "until", "covered_from", "covered_until"):
        if name in data:
            _moment(data, name)


_FINISH: dict[str, Callable[[dict[str, Any]], None]] = {
    "evidence": _finish_evidence,
    "deal": _finish_deal,
    "activity": _finish_activity,
    "quote": _finish_quote,
    "invoice": _finish_invoice,
    "reading": _finish_reading,
    "merge": _finish_merge,
    "snooze": _finish_moments,
    "source_heartbeat": _finish_moments,
}


def _moment(data: dict[str, Any], name: str) -> int:
    """Rewrites the time in UTC, so that two spellings of one moment are the same content."""
    text = data[name]
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise _refuse(name, f"{_shown(text)} is not a time. Write it as 2027-01-04T09:00:00Z.") from None
    if moment.tzinfo is None:
        raise _refuse(name, f"{_shown(text)} has no time zone. Write it as 2027-01-04T09:00:00Z, or add an offset.")
    if moment.year not in YEARS:
        raise _refuse(name, f"the year {moment.year} is not from {YEARS[0]} to {YEARS[-1]}.")
    at_us = to_us(moment)
    if text[4::3] != "--T::Z" or len(text) != 20:
        data[name] = iso(at_us)
    return at_us


def _day(value: object, where: str) -> str:
    try:
        day = date.fromisoformat(value if isinstance(value, str) else "")
    except ValueError:
        raise _refuse(where, f"{_shown(value)} is not a date. Write it as 2027-03-31.") from None
    return day.isoformat()


def _whole(number: float) -> float:
    return int(number) if number == int(number) else number


def _shown(value: object) -> str:
    text = repr(value[:80] if isinstance(value, str) else value) if not isinstance(value, dict | list) else ""
    return text or ("an object" if isinstance(value, dict) else "a list")


def _refuse(field: str, message: str) -> InvalidInput:
    return InvalidInput([Problem(message, field=field)])
