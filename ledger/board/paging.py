"""A page of a selection, found in one of two ways.

Gathering reads the selection's entries in `board_tags`, and suits a rare one. Walking reads deals in the order of the
sort until enough fit, and suits a common one. The totals say which it is.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import orjson
import sqlalchemy as sa

from ledger.board.queries import ALL, Page, Place, Selection, Sums, Total, Where, amount_of, facets, totals
from ledger.board.rows import WORD, thousandths
from ledger.tables import board, board_tags

# A search has no running totals. Its matches are added up if there are no more than this.
MATCHES_TOTALLED = 500
SORTS = {
    **{it: (it, "deal") for it in ("amount", "close", "name")},
    **{it: (it, "amount", "deal") for it in ("band", "stage", "risk")},
}
_LAST = "\U0010ffff"
# Reading a row of `board` takes about as long as reading this many entries of `board_tags`.
_TAGS_A_ROW = 16
# A walk gives up after this many pages' worth of rows: those that fit may all be at the far end of the sort.
_PAGES_A_WALK = 16
_COMMON_WORD = 12_000


class Order(NamedTuple):
    sort: str
    descending: bool
    after: Place | None
    size: int

    def first(self, table: sa.Table, where: Where, limit: int) -> sa.Select[*tuple[Any, ...]]:
        keys = [table.c[name] for name in SORTS[self.sort]]
        query = sa.select(*keys).where(*where).order_by(*(it.desc() if self.descending else it for it in keys))
        if self.after:
            query = query.where(sa.tuple_(*keys) < self.after if self.descending else sa.tuple_(*keys) > self.after)
        return query.limit(limit)

    def is_ahead(self, place: Place) -> bool:
        return not self.after or (place < self.after if self.descending else place > self.after)


def page(connection: sa.Connection, of: Selection, order: Order) -> Page:
    places, sums = (_searched if of.words else _listed)(connection, of, order)
    places = sorted(places, reverse=order.descending)
    deals = [it[-1] for it in places[: order.size]]
    found = connection.execute(sa.select(board.c.deal, board.c.shown).where(board.c.deal.in_(deals)))
    shown = {it.deal: it.shown for it in found}
    following = places[order.size - 1] if len(places) > order.size else None
    return Page([orjson.loads(shown[it]) for it in deals if it in shown], following, sums)


def _listed(connection: sa.Connection, of: Selection, order: Order) -> tuple[list[Place], Sums]:
    sums, counts, among = totals(connection, of, "state", "band"), Counter[str](), Counter[str]()
    for counted, found in ((counts, sums), (among, totals(connection, Selection(states=of.states), "state"))):
        for (state, *_), total in found.items():
            counted[state] += total.deals
    places, rest = [], []
    for state, count in counts.items():
        if count == among[state]:
            places += _rows(connection, order.first(board, [board.c.state == state], order.size + 1))
        # A walk reads size * among / count rows to fill a page, and gathering `count` entries.
        elif count**2 > _TAGS_A_ROW * order.size * among[state] and (walked := _walk(connection, of, state, order)):
            places += walked
        else:
            rest.append(state)
    if rest:
        listed = [board_tags.c.tag.in_(of.tags), *facets(board_tags, replace(of, states=rest))]
        places += _rows(connection, order.first(board_tags, listed, order.size + 1))
    return places, sums


def _searched(connection: sa.Connection, of: Selection, order: Order) -> tuple[list[Place], Sums | None]:
    """It starts from the word that the fewest deals have."""
    entry = board_tags.c

    def deals_with(word: str) -> int:
        some = sa.select(entry.tag).where(*_starting(word)).limit(_COMMON_WORD)
        return connection.scalar(sa.select(sa.func.count()).select_from(some.subquery())) or 0

    count, rarest = min((deals_with(word), word) for word in of.words)
    # Of a deal's words that begin alike, only the first counts.
    where = [*_starting(rarest), entry.shared < len(rarest)]
    where += [entry.state.in_(of.states), *_chosen(board_tags, of)]
    where += [entry.words.like(f"% {word}%") for word in of.words if word != rarest]
    if ALL not in of.tags:
        same = (entry[name] for name in ("state", "band", "stage", "owner", "deal"))
        other = board_tags.alias()
        where.append(sa.exists().where(other.c.tag.in_(of.tags), *(other.c[it.name] == it for it in same)))
    names = ("state", "band", "currency", "amount", *SORTS[order.sort])
    wanted = sa.select(*(entry[name].label(f"c{n}") for n, name in enumerate(names))).where(*where)
    if len(matches := _rows(connection, wanted.limit(MATCHES_TOTALLED + 1))) <= MATCHES_TOTALLED:
        return [it[4:] for it in matches if order.is_ahead(it[4:])], _added(matches)
    if count == _COMMON_WORD and all(walks := [_walk(connection, of, state, order) for state in of.states]):
        return [place for walked in walks for place in walked], None
    return _rows(connection, order.first(board_tags, where, order.size + 1)), None


def _walk(connection: sa.Connection, of: Selection, state: str, order: Order) -> list[Place]:
    """Nothing, unless it finds a full page."""
    fitting = [*_chosen(board, of), *(board.c.tags.like(f"%\n{WORD}{word}%") for word in of.words)]
    if ALL not in of.tags:
        fitting.append(sa.or_(*(board.c.tags.contains(f"\n{it}\n", autoescape=True) for it in of.tags)))
    start = [board.c.state == state]
    if (value := {"band": of.band, "stage": of.stage}.get(order.sort)) is not None:
        start.append(board.c[order.sort] == value)
    near = order.first(board, start, _PAGES_A_WALK * order.size).add_columns(sa.and_(*fitting).label("fits")).subquery()
    found = _rows(connection, sa.select(*list(near.c)[:-1]).where(near.c.fits).limit(order.size + 1))
    return found if len(found) > order.size else []


def _starting(word: str) -> Where:
    return [board_tags.c.tag >= WORD + word, board_tags.c.tag < WORD + word + _LAST]


def _chosen(table: sa.Table, of: Selection) -> Where:
    where = [table.c[name] == value for name, value in (("band", of.band), ("stage", of.stage)) if value is not None]
    return where if of.owners is None else [*where, table.c.owner.in_(of.owners)]


def _rows(connection: sa.Connection, query: sa.Select[*tuple[Any, ...]]) -> list[Place]:
    return list(map(tuple, connection.execute(query).all()))


def _added(matches: Sequence[Place]) -> Sums:
    amounts = defaultdict(list)
    for state, band, currency, amount, *_ in matches:
        amounts[state, band, currency].append(thousandths(amount))
    return {key: Total(len(its), amount_of(sum(its))) for key, its in amounts.items()}
