"""Totals and pages of deals. The totals say how many deals a selection has, and that decides how they are found."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple, get_args

import orjson
import sqlalchemy as sa

from ledger.board.rows import EVERYONE, MILLION, WORD, thousandths
from ledger.database import transaction
from ledger.inputs import Band
from ledger.record.params import STAGES
from ledger.tables import board, board_tags, board_totals

ALL = "all"
LIVE = ("open", "won", "lost")
# A search has no running totals. Its matches are added up if there are no more than this.
MATCHES_TOTALLED = 500
SORTS = {
    **{it: (it, "deal") for it in ("amount", "close", "name")},
    **{it: (it, "amount", "deal") for it in ("band", "stage", "risk")},
}
_LAST = "\U0010ffff"
# Reading an entry of `board_tags` takes about this many times less than reading a row of `board`.
_TAGS_A_ROW = 8
Place = tuple[Any, ...]  # A row's values in the columns of a sort.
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


class Page(NamedTuple):
    deals: list[dict[str, Any]]
    following: Place | None  # Where the next page starts.
    totals: dict[tuple[str, int, str], Total] | None  # By state, band and currency. None for a very wide search.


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
    query = query.where(cells.tag.in_([prefix + tag for tag in of.tags]), *_facets(board_totals, of))
    found = {}
    for *key, deals, millions, rest in connection.execute(query.group_by(*groups)):
        if by[:1] == ("tag",):
            key[0] = key[0].removeprefix(prefix)
        found[tuple(key)] = Total(int(deals), _amount(int(millions) * MILLION + int(rest)))
    return found


def tags_between(connection: sa.Connection, first: str, end: str) -> list[str]:
    tag = board_totals.c.tag
    found = connection.scalars(sa.select(tag).where(tag >= EVERYONE + first, tag < EVERYONE + end).distinct())
    return [it.removeprefix(EVERYONE) for it in found]


def page(
    connection: sa.Connection,
    of: Selection,
    sort: str = "amount",
    descending: bool = True,
    after: Place | None = None,
    size: int = 50,
) -> Page:
    sums: dict[Any, Total] | None
    if of.words:
        matches = connection.execute(_matches(connection, of, sort)).all()
        sums = _added(matches) if len(matches) <= MATCHES_TOTALLED else None
        places = [it[4:] for it in matches if not after or (it[4:] < after if descending else it[4:] > after)]
        if sums is None:
            places = _walk(connection, of, sort, descending, after, size + 1)
    else:
        sums = totals(connection, of, "state", "band")
        count = sum(it.deals for it in sums.values())
        among = sum(it.deals for it in totals(connection, Selection(states=of.states)).values())
        # A walk reads size * among / count rows to fill a page. Gathering reads `count`, so neither reads many.
        is_few = count * count <= size * among * (_TAGS_A_ROW if sort == "amount" else 1)
        is_few |= not set(of.states) <= set(LIVE)
        places = (_gather if is_few else _walk)(connection, of, sort, descending, after, size + 1)
    places = sorted(places, reverse=descending)
    deals = [it[-1] for it in places[:size]]
    found = connection.execute(sa.select(board.c.deal, board.c.shown).where(board.c.deal.in_(deals)))
    shown = {it.deal: it.shown for it in found}
    return Page([orjson.loads(shown[it]) for it in deals], places[size - 1] if len(places) > size else None, sums)


def _gather(
    connection: sa.Connection, of: Selection, sort: str, descending: bool, after: Place | None, limit: int
) -> list[Place]:
    """Reads every deal of the selection, and no other."""
    listed = [board_tags.c.tag.in_(of.tags), *_facets(board_tags, of)]
    if sort == "amount":
        return _first(connection, board_tags, listed, sort, descending, after, limit)
    among = board.c.deal.in_(sa.select(board_tags.c.deal).where(*listed))
    return _first(connection, board, [among], sort, descending, after, limit, by_index=False)


def _walk(
    connection: sa.Connection, of: Selection, sort: str, descending: bool, after: Place | None, limit: int
) -> list[Place]:
    """Reads deals in the order of the sort until enough of them fit."""
    fitting = _fitting(of, sort)
    return [
        place
        for state in of.states
        for place in _first(connection, board, [board.c.state == state, *fitting], sort, descending, after, limit)
    ]


def _first(
    connection: sa.Connection,
    table: sa.Table,
    where: Where,
    sort: str,
    descending: bool,
    after: Place | None,
    limit: int,
    by_index: bool = True,
) -> list[Place]:
    keys = [table.c[name] for name in SORTS[sort]]
    query = sa.select(*keys).where(*where)
    if after:
        query = query.where(sa.tuple_(*keys) < after if descending else sa.tuple_(*keys) > after)
    order = [it if by_index else sa.func.coalesce(it, it) for it in keys]
    query = query.order_by(*(it.desc() if descending else it for it in order)).limit(limit)
    return list(map(tuple, connection.execute(query)))


def _matches(connection: sa.Connection, of: Selection, sort: str) -> sa.Select[*tuple[Any, ...]]:
    """Starts from the word that the fewest deals have."""

    def having(word: str) -> sa.Select[str]:
        return sa.select(board_tags.c.deal).where(board_tags.c.tag.between(WORD + word, WORD + word + _LAST))

    def deals_with(word: str) -> int:
        some = having(word).limit(4 * MATCHES_TOTALLED).subquery()
        return connection.scalar(sa.select(sa.func.count()).select_from(some)) or 0

    found = having(min(of.words, key=deals_with) if len(of.words) > 1 else of.words[0]).subquery()
    columns = (
        board.c[name].label(f"c{n}") for n, name in enumerate(("state", "band", "currency", "amount", *SORTS[sort]))
    )
    query = sa.select(*columns).select_from(found.join(board, board.c.deal == found.c.deal)).distinct()
    return query.where((board.c.state + "").in_(of.states), *_fitting(of, "")).limit(MATCHES_TOTALLED + 1)


def _added(matches: Sequence[Any]) -> dict[Any, Total]:
    amounts = defaultdict(list)
    for state, band, currency, amount, *_ in matches:
        amounts[state, band, currency].append(thousandths(amount))
    return {key: Total(len(its), _amount(sum(its))) for key, its in amounts.items()}


def _amount(in_thousandths: int) -> Decimal:
    return Decimal(in_thousandths).scaleb(-3)


def _facets(table: sa.Table, of: Selection) -> Where:
    """A column of the key is given in full whenever a later one is, so that each cell is found by a lookup."""
    where: Where = [table.c.state.in_(of.states)]
    if of.owners is not None or of.band is not None or of.stage is not None:
        where.append(table.c.band.in_(range(len(get_args(Band))) if of.band is None else [of.band]))
        where.append(table.c.stage.in_(range(len(STAGES)) if of.stage is None else [of.stage]))
    return where if of.owners is None else [*where, table.c.owner.in_(of.owners)]


def _fitting(of: Selection, sort: str) -> Where:
    """Adding 0 keeps the database from leaving the sort's index for that of a filter."""
    chosen = {"band": of.band, "stage": of.stage}
    where = [(board.c[it] if it == sort else board.c[it] + 0) == n for it, n in chosen.items() if n is not None]
    if of.owners is not None:
        where.append(board.c.owner.in_(of.owners))
    if ALL not in of.tags:
        where.append(sa.or_(sa.false(), *(board.c.tags.contains(f"\n{it}\n", autoescape=True) for it in of.tags)))
    return [*where, *(board.c.tags.contains(f"\n{WORD}{it}", autoescape=True) for it in of.words)]
