"""Values and Pulse's own sentences, as a sales lead would have them."""

import re
from datetime import date

from ledger.record.schema import FIELDS
from pulse.web.filters import plain, without_commands

NAMESPACES = list(dict.fromkeys(name.partition(".")[0] for name in FIELDS))
_FIELD = re.compile(rf"\b(?:{'|'.join(map(re.escape, sorted(FIELDS, key=len, reverse=True)))})\b")


def sentence(text: str) -> str:
    return _FIELD.sub(lambda it: f"“{plain(it[0])}”", without_commands(text))


def value_of(field: str, value: object) -> str:
    spec = FIELDS[field]
    if value is None or value is False:
        return "No" if spec.is_yes_no else "None"
    if spec.kind in ("day", "deadline"):
        return f"{date.fromisoformat(str(value)):%-d %b %Y}"
    return "Yes" if value is True else str(value)
