"""Which role may do what, laid out so that it stays readable with many roles and event types."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ledger.events import STREAM_OF
from roles.brief import Brief


class Block(NamedTuple):
    """The event types of one stream, against the roles whose briefs name any of them."""

    stream: str
    types: list[str]
    cells: dict[str, dict[str, set[str]]]  # By role, then by type: `read`, `write`, `never read` and `never write`.

    def how_many(self, role: str, verb: str) -> int:
        return sum(verb in it for it in self.cells.get(role, {}).values())


def blocks(briefs: Iterable[Brief], stream_of: Mapping[str, str] = STREAM_OF) -> list[Block]:
    """A type that is named `role.type` goes with the others of its role."""
    found = {stream: Block(stream, [], {}) for stream in stream_of.values()}
    for kind, stream in stream_of.items():
        found[stream].types.append(kind)
    for brief in briefs:
        granted = [(verb, kind) for verb in ("read", "write") for kind in brief.grants()[verb]]
        barred = [(f"never {verb}", kind) for verb, _, kind in (it.partition(":") for it in brief.never)]
        for verb, kind in (*granted, *(it for it in barred if it[0] in ("never read", "never write"))):
            stream = stream_of.get(kind) or kind.partition(".")[0]
            block = found.setdefault(stream, Block(stream, [], {}))
            if kind not in block.types:
                block.types.append(kind)
            block.cells.setdefault(brief.name, {}).setdefault(kind, set()).add(verb)
    return [it for it in found.values() if it.cells]
