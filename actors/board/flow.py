"""What has changed since last week: how many deals went from each standing to each other."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from actors.board import tags
from actors.board.looking import Board
from ledger.board.queries import LIVE, Selection, Total
from predicates.standing import BANDS

# From the top of a chart to its foot.
STANDINGS = ("won", "commit", "best_case", "pipeline", "omitted", tags.NEW, tags.IMPORTED, "lost", "gone")
CHANGED = [tags.was(it) for it in STANDINGS]


class Move(NamedTuple):
    was: str
    now: str
    totals: dict[str, Total]  # By currency, at today's amounts.

    @property
    def deals(self) -> int:
        return sum(it.deals for it in self.totals.values())


def moves(board: Board, owners: Collection[str] | None) -> list[Move]:
    found: dict[tuple[str, str], dict[str, Total]] = defaultdict(dict)
    totals = board.totals(Selection(CHANGED, (*LIVE, "gone"), owners), "tag", "state", "band")
    for (tag, state, band, currency), total in sorted(totals.items()):
        its = found[STANDINGS[CHANGED.index(tag)], BANDS[band] if state == "open" else state]
        its[currency] = total.plus(its.get(currency, Total()))
    return [Move(*pair, found[pair]) for pair in sorted(found, key=lambda pair: list(map(STANDINGS.index, pair)))]


def label(standing: str) -> str:
    return {"gone": "Deleted or merged", tags.IMPORTED: "Just imported"}.get(
        standing, standing.replace("_", " ").capitalize()
    )
