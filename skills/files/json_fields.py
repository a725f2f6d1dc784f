"""Values of JSON objects whose keys every recorder spells its own way."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

Fields = Mapping[str, Any]


def fields_of(value: object) -> Fields:
    """With `start_time`, `startTime` and `Start Time` all as `starttime`. Empty unless it is an object."""
    return {_folded(key): it for key, it in value.items()} if isinstance(value, Mapping) else {}


def objects_in(value: object) -> Iterator[Fields]:
    return (fields_of(it) for it in (value if isinstance(value, list) else ()) if isinstance(it, Mapping))


def text_of(value: object) -> str:
    is_text = isinstance(value, str | int | float) and not isinstance(value, bool)
    return str(value).strip() if is_text else ""


def first_text(fields: Fields, *keys: str) -> str:
    return next((text for key in keys if key in fields and (text := text_of(fields[key]))), "")


@lru_cache(maxsize=1000)
def _folded(key: str) -> str:
    return re.sub(r"[\W_]", "", key).lower()
