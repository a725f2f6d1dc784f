"""Selections of deals, and their totals."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple, get_args

import sqlalchemy as sa

from ledger.board.rows import EVERYONE, MILLION
from ledger.database import transaction
from ledger.inputs import Band
from ledger.record.params import STAGES
from ledger.tables import board, board_totals

ALL = "all"
LIVE = ("open", "won", "lost")
Where = list[sa.ColumnElement[bool]]


@dataclass(frozen=True)
class Selection:
    tags: Sequence[str] = (ALL,)  # No deal has two of them.
    states: Sequence[str] = ("open",)
    owners: Collection[str] | None = None  # As the CRM spells them.
    band: int | None = None
    stage: int | None = None
    words: Sequence[str] = ()  # Each has to begin one of the deal's words.


class Total(NamedTuple):
    deals: int = 0
    amount: Decimal = Decimal(0)

    def plus(self, other: "Total") -> "Total":
        return Total(self.deals + other.deals, self.amount + other.amount)


Place = tuple[Any, ...]  # A row's values in the columns of a sort.
Sums = dict[tuple[str, int, str], Total]  # By state, band and currency.


class Page(NamedTuple):
    deals: list[dict[str, Any]]
    following: Place | None  # Where the next page starts.
    totals: Sums | None  # None for a very wide search.


@contextmanager
def reading(engine: sa.Engine) -> Iterator[sa.Connection]:
    """One moment of the board, so that totals agree with rows."""
    with transaction(engine) as connection:
        if connection.dialect.name == "sqlite":
            connection.exec_driver_sql("BEGIN")
        else:  # Each query is written for one index. A planner whose statistics lag a load would scan instead.
            plans = ("enable_seqscan", "enable_bitmapscan", "enable_hashjoin", "enable_mergejoin", "enable_sort", "jit")
            connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            connection.execute(sa.select(*(sa.func.set_config(it, "off", True) for it in plans)))
        yield connection


def totals(connection: sa.Connection, of: Selection, *by: str) -> dict[Any, Total]:
    """By the columns given and then the currency, since amounts of different currencies are never added."""
    prefix, cells = EVERYONE * (of.owners is None and "owner" not in by), board_totals.c
    groups = [cells[name] for name in (*by, "currency")]
    query = sa.select(*groups, *(sa.func.sum(it) for it in (cells.deals, cells.millions, cells.thousandths)))
    query = query.where(cells.tag.in_([prefix + tag for tag in of.tags]), *facets(board_totals, of))
    found = {}
    for *key, deals, millions, rest in connection.execute(query.group_by(*groups)):
        if by[:1] == ("tag",):
            key[0] = key[0].removeprefix(prefix)
        found[tuple(key)] = Total(int(deals), amount_of(int(millions) * MILLION + int(rest)))
    return found


def named(engine: sa.Engine, name: str) -> list[str]:
    """A few deals with that key in the sort by name."""
    with reading(engine) as connection:
        return list(
            connection.scalars(sa.select(board.c.deal).where(board.c.state.in_(LIVE), board.c.name == name).limit(5))
        )


def tags_between(connection: sa.Connection, first: str, end: str) -> list[str]:
    tag = board_totals.c.tag
    found = connection.scalars(sa.select(tag).where(tag >= EVERYONE + first, tag < EVERYONE + end).distinct())
    return [it.removeprefix(EVERYONE) for it in found]


def amount_of(in_thousandths: int) -> Decimal:
    return Decimal(in_thousandths).scaleb(-3)


def facets(table: sa.Table, of: Selection) -> Where:
    """A column of the key is given in full whenever a later one is, so that each cell is found by a lookup."""
    where: Where = [table.c.state.in_(of.states)]
    if of.owners is not None or of.band is not None or of.stage is not None:
        where.append(table.c.band.in_(range(len(get_args(Band))) if of.band is None else [of.band]))
        where.append(table.c.stage.in_(range(len(STAGES)) if of.stage is None else [of.stage]))
    return where if of.owners is None else [*where, table.c.owner.in_(of.owners)]
