"""Values and Pulse's own sentences, as a sales lead would have them."""

import re
from datetime import date

from ledger.record.schema import FIELDS
from pulse.web.filters import plain, without_commands

NAMESPACES = list(dict.fromkeys(name.partition(".")[0] for name in FIELDS))
_FIELD = re.compile(rf"\b(?:{'|'.join(map(re.escape, sorted(FIELDS, key=len, reverse=True)))})\b")
# The readers' messages name options of `pulse ingest`. The upload form has a field for each.
_ON_THE_FORM = (
    (r"Pass it, as in --at \S+\.|Pass --at\.", "Fill in “Date of the call”."),
    (r"([Pp])ass `?--date-order dmy`? or `?(?:--date-order )?mdy`?", r"\1ick an “Order of dates”"),
    (r"Pass `--date-order \w+`", "Change the “Order of dates”"),
    (r"Pass --rep NAME for each seller", "Name them under “Sellers on the call”"),
    (r"--rep\b", "the seller"),
    (r"add --replace", "a manager can tick “Replace the stored call”"),
    (r"load it with --encoding", "fill in “Encoding”"),
    (r"(?<!\S)--at\b", "“Date of the call”"),
)


def for_the_form(text: str) -> str:
    for option, field in _ON_THE_FORM:
        text = re.sub(option, field, text)
    return text


def sentence(text: str) -> str:
    return _FIELD.sub(lambda it: f"“{plain(it[0])}”", without_commands(text))


def written_day(value: object) -> str:
    return f"{date.fromisoformat(str(value)):%-d %b %Y}"


def value_of(field: str, value: object) -> str:
    spec = FIELDS[field]
    if value is None or value is False:
        return "No" if spec.is_yes_no else "None"
    if spec.kind in ("day", "deadline"):
        return written_day(value)
    if spec.choices:
        return plain(str(value))
    return "Yes" if value is True else str(value)
