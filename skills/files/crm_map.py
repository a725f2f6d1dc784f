"""A column map: what each heading of a layout holds, as people edit it."""

import json
import re
from collections.abc import Sequence
from functools import cached_property
from typing import Literal, Self

from pydantic import ConfigDict, model_validator

from ledger.editable import Editable
from ledger.errors import did_you_mean
from skills.files.cells import fold
from skills.files.crm_names import ENTERED, NAMES, SINCE, TRACKED, WAS, Kind

IGNORE = "ignore"
_PAST_VALUE = re.compile(rf"(?:{WAS}|{SINCE})(?:{'|'.join(TRACKED)}) \d{{1,3}}")


class ColumnMap(Editable):
    model_config = ConfigDict(coerce_numbers_to_str=True)  # A heading may be a year.

    table: Kind = "deals"
    date_order: Literal["dmy", "mdy"] | None = None
    columns: dict[str, str]

    @model_validator(mode="after")
    def _names_each_role_once(self) -> Self:
        taken: dict[str, str] = {}
        for heading, role in self.columns.items():
            if role != IGNORE and not self._is_role(role):
                known = [*NAMES[self.table], IGNORE]
                hint = did_you_mean(role, known) or " `pulse columns --help` lists what a column can hold."
                raise ValueError(f"{heading!r} cannot hold {role!r} in a table of {self.table}.{hint}")
            if role != IGNORE and taken.setdefault(role, heading) != heading:
                raise ValueError(f"{taken[role]!r} and {heading!r} both hold {role!r}. Set one to {IGNORE}.")
        return self

    def _is_role(self, role: str) -> bool:
        if self.table == "history" and _PAST_VALUE.fullmatch(role):
            return True
        return role in NAMES[self.table] or (self.table == "deals" and role.startswith(ENTERED) and role != ENTERED)

    @cached_property
    def _by_heading(self) -> dict[str, str]:
        return {_loosely(heading): role for heading, role in self.columns.items()}

    def role_of(self, heading: str) -> str | None:
        return self.columns.get(heading) or self._by_heading.get(_loosely(heading))

    def overlap(self, headings: Sequence[str]) -> int:
        """How many of its columns the file has, if that is most of them. People add and drop columns."""
        shared = len(self._by_heading.keys() & set(map(_loosely, headings)))
        return shared if shared * 2 > len(self._by_heading) else 0

    def as_yaml(self) -> str:
        order = [f"date_order: {self.date_order}"] if self.date_order else []
        columns = [f"  {_quoted(heading)}: {_quoted(role)}" for heading, role in self.columns.items()]
        return "\n".join([f"table: {self.table}", *order, "columns:", *columns, ""])


def _loosely(heading: str) -> str:
    """`Deal #` and `Deal %` are not `Deal`."""
    return fold(heading) + "".join(sign for sign in "#%" if sign in heading)


def _quoted(text: str) -> str:
    is_plain = re.fullmatch(r"[A-Za-z][\w ./()-]*", text) and text.lower() not in ("true", "false", "null")
    return text if is_plain else json.dumps(text, ensure_ascii=not text.isprintable())
