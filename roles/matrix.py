"""Which role may do what, laid out so that it stays readable with many roles and event types."""

from collections.abc import Collection
from fnmatch import fnmatchcase
from typing import NamedTuple

from ledger.events import stream_of
from roles.brief import Brief

VERBS = ("read", "write", "submit")
NEVER = "never "


class Block(NamedTuple):
    """The event types of one stream, against the roles whose briefs bear on any of them."""

    stream: str
    types: list[str]
    cells: dict[str, dict[str, list[str]]]  # By role, then by type: the verbs, such as `read` or `never write`.

    def how_many(self, role: str, verb: str) -> int:
        return sum(verb in it for it in self.cells.get(role, {}).values())


def blocks(briefs: Collection[Brief]) -> list[Block]:
    found: dict[str, Block] = {}
    for kind in dict.fromkeys(it for verb in ("write", "read") for brief in briefs for it in brief.grants()[verb]):
        block = found.setdefault(stream := stream_of(kind), Block(stream, [], {}))
        block.types.append(kind)
    for brief in briefs:
        granted = brief.capabilities()
        for block in found.values():
            if cells := {kind: verbs for kind in block.types if (verbs := _verbs(kind, granted, brief.never))}:
                block.cells[brief.name] = cells
    return list(found.values())


def _verbs(kind: str, granted: Collection[str], never: Collection[str]) -> list[str]:
    barred = (NEVER + verb for verb in VERBS if any(fnmatchcase(f"{verb}:{kind}", it) for it in never))
    return [*(verb for verb in VERBS if f"{verb}:{kind}" in granted), *barred]
