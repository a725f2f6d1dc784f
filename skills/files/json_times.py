"""Times in a call's JSON, where a bare `start` is seconds to one recorder and milliseconds to the next."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from skills.files.call_time import moments
from skills.files.json_fields import Fields, first_text
from skills.files.turns import seconds_of

_UNITS = {"ms": 1000, "millis": 1000, "s": 1, "sec": 1, "secs": 1, "seconds": 1, "": None}
_STARTS = ("start", "starttime", "begin", "offset", "startoffset", "timestamp", "time", "ts")
_START_KEYS = {name + unit: per_s for name in _STARTS for unit, per_s in _UNITS.items()}
_END_KEYS = {name + unit: per_s for name in ("end", "endtime") for unit, per_s in _UNITS.items()}
_DATE_KEYS = (
    "startdatetime", "started", "startedat", "starttime", "recordingstarttime", "datestring", "date",
    "calldate", "meetingdate", "datetime", "recordedat", "happenedat", "scheduled",
)  # fmt: skip
_NUMBER = re.compile(r"(\d{1,14}(?:\.\d+)?)(s?)")
_CLOCK = re.compile(r"\d{1,3}:\d\d?(?::\d\d?)?(?:[.,]\d+)?")
_EPOCH_S = range(10**9, 10**10)
_MAX_CALL_S = 10**6
# A word takes about 0.4 seconds, or 400 milliseconds.
_MAX_S_A_WORD = 40


class _Time(NamedTuple):
    amount: float
    per_s: int | None


def times_s(turns: Sequence[Fields], words: int, are_ms: bool) -> tuple[list[int | None], int | None]:
    """When each turn starts and when the last ends, counted from the start of the call."""
    starts, ends = ([_time(turn, keys) for turn in turns] for keys in (_START_KEYS, _END_KEYS))
    bare = [it.amount for it in [*starts, *ends] if it and it.per_s is None]
    are_ms = are_ms or (bool(bare) and max(bare) - min(bare) > _MAX_S_A_WORD * words) or max(bare, default=0) >= 10**12
    seconds = [it and it.amount / (it.per_s or (1000 if are_ms else 1)) for it in [*starts, *ends]]
    first = min((it for it in seconds if it is not None), default=0)
    origin = first if first >= _EPOCH_S.start else 0
    whole = [None if it is None or it - origin > _MAX_CALL_S else int(it - origin) for it in seconds]
    return whole[: len(turns)], max((it for it in whole if it is not None), default=None)


def date_of(holders: Sequence[Fields]) -> str:
    """As it is written, unless it is a count of seconds or milliseconds since 1970."""
    for written in (first_text(holder, key)[:100] for key in _DATE_KEYS for holder in holders):
        if number := _NUMBER.fullmatch(written):
            for since_s in (int(float(number[1]) / per_s) for per_s in (1, 1000)):
                if since_s in _EPOCH_S:
                    return datetime.fromtimestamp(since_s, UTC).isoformat()
        if moments(written):
            return written
    return ""


def _time(turn: Fields, keys: dict[str, int | None]) -> _Time | None:
    for key in sorted(keys.keys() & turn.keys(), key=lambda key: (not key.startswith("start"), key)):
        written = first_text(turn, key)[:100]
        if number := _NUMBER.fullmatch(written):
            return _Time(float(number[1]), 1 if number[2] else keys[key])
        if _CLOCK.fullmatch(written):
            return _Time(seconds_of(written), 1)
        if written and (found := moments(written)) and isinstance(at := found[0], datetime):
            return _Time(at.replace(tzinfo=at.tzinfo or UTC).timestamp(), 1)
    return None
