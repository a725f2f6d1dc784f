"""Writes rows, and moves the tags and totals by the difference from the rows that they replace."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import pairwise
from os.path import commonprefix
from typing import Any, NamedTuple

import orjson
import sqlalchemy as sa

from ledger.database import insert_rows
from ledger.tables import BOARD, board, board_marks, board_tags, board_totals

WORD = "word:"  # Tags for search. They have no totals.
EVERYONE = "*"  # Before a tag, in the totals over all owners.
NO_AMOUNT = -1.0
MILLION = 10**9  # In thousandths.
_VALIDITY = ("length", "rules", "world", "until_us")
_TAG_KEY = [it.name for it in board_tags.primary_key]
_TOTAL_KEY = [it.name for it in board_totals.primary_key]
Key = tuple[Any, ...]


class Row(NamedTuple):
    deal: str
    partition: int
    length: int
    rules: str
    world: str  # Empty if nothing in it rests on the world.
    until_us: int
    state: str
    band: int = 0
    stage: int = 0
    owner: str = ""
    currency: str = ""
    amount: float = NO_AMOUNT
    risk: int = 0
    close: str = ""
    name: str = ""
    tags: str = ""  # Each between line breaks.
    sums: str = "[]"  # Tags that only have totals, each with the band to count it under.
    shown: str = "{}"


class Mark(NamedTuple):
    position: int
    rules: str


def thousandths(amount: float) -> int:
    return round(Decimal(str(max(0, amount))) * 1_000)


def save(connection: sa.Connection, rows: Sequence[Row]) -> None:
    found = connection.execute(board.select().where(board.c.deal.in_([row.deal for row in rows])))
    stored = {it.deal: Row._make(it) for it in found}
    same = {it.deal for it in rows if it.deal in stored and content(stored[it.deal]) == content(it)}
    renewal = f"UPDATE board SET {', '.join(f'{name} = ?' for name in _VALIDITY)} WHERE deal = ?"
    _for_each(connection, renewal, [(*it[2:6], it.deal) for it in rows if it.deal in same])
    new, old = [it for it in rows if it.deal not in same], [it for it in stored.values() if it.deal not in same]
    _delete(connection, board, ["deal"], [(it.deal,) for it in old])
    had, has = set(_listings(old)), set(_listings(new))
    _delete(connection, board_tags, _TAG_KEY, [it[: len(_TAG_KEY)] for it in had - has])
    for table, added in ((board, list(map(tuple, new))), (board_tags, sorted(has - had))):
        if added:
            insert_rows(connection, table, added)
    _move_totals(connection, old, new)


def is_torn(connection: sa.Connection) -> bool:
    """Someone has emptied some of the tables and not the others. Every row has a tag."""
    firsts = (sa.select(key).order_by(key).limit(1) for key in (board.c.deal, board_tags.c.tag, board_totals.c.tag))
    return len(set(connection.execute(sa.select(*(it.scalar_subquery().is_(None) for it in firsts))).one())) > 1


def miscounted(connection: sa.Connection, every: Collection[Row]) -> Iterator[str]:
    """The tables that are not what these rows, which are all of the board's, add up to."""
    listed = connection.execute(board_tags.select(), execution_options={"yield_per": 5_000})
    if sum(hash(tuple(it)) for it in listed) != sum(map(hash, _listings(every))):  # Too many to hold at once.
        yield board_tags.name
    stored = {tuple(it[:-3]): list(it[-3:]) for it in connection.execute(board_totals.select())}
    if stored != _moves((), every):
        yield board_totals.name


def wipe(connection: sa.Connection) -> None:
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(f"LOCK TABLE {', '.join(it.name for it in BOARD)} IN EXCLUSIVE MODE")
    for table in BOARD:
        connection.execute(table.delete())


def marks(connection: sa.Connection) -> dict[int, Mark]:
    return {partition: Mark(*mark) for partition, *mark in connection.execute(board_marks.select())}


def set_marks(connection: sa.Connection, moved: Mapping[int, Mark]) -> None:
    _delete(connection, board_marks, ["partition"], [(it,) for it in moved])
    _for_each(connection, "INSERT INTO board_marks VALUES (?, ?, ?)", [(it, *mark) for it, mark in moved.items()])


def lengths(connection: sa.Connection, rules: str) -> dict[str, int]:
    found = connection.execute(sa.select(board.c.deal, board.c.length).where(board.c.rules == rules))
    return {row.deal: row.length for row in found}


def out_of_date(
    connection: sa.Connection, partitions: Collection[int], world: str, now_us: int, limit: int
) -> dict[str, int]:
    """Deals whose rows time or the world has overtaken, with their lengths. Each condition is a range of an index."""
    found: dict[str, int] = {}
    among, its = sa.select(board.c.deal, board.c.length).where(board.c.partition.in_(partitions)), board.c.world
    for overtaken in (board.c.until_us <= now_us, sa.and_(its > "", its < world), its > world):
        if len(found) < limit:
            found |= {it.deal: it.length for it in connection.execute(among.where(overtaken).limit(limit - len(found)))}
    return found


def content(row: Row) -> Key:
    return row[6:]


def _listings(rows: Iterable[Row]) -> Iterator[Key]:
    for row in rows:
        about = (
            row.state,
            row.band,
            row.stage,
            row.owner,
            row.deal,
            row.currency,
            row.amount,
            row.risk,
            row.close,
            row.name,
        )
        every = sorted(filter(None, row.tags.split("\n")))
        yield from ((tag, *about, "", 0) for tag in every if not tag.startswith(WORD))
        words = [tag.removeprefix(WORD) for tag in every if tag.startswith(WORD)]
        together = " ".join(["", *words])
        for before, word in pairwise(["", *words]):
            yield WORD + word, *about, together, len(commonprefix([before, word]))  # noqa: RUF071 (not paths)


def _cells(row: Row) -> Iterator[Key]:
    counted = [(tag, row.band, row.stage) for tag in row.tags.split("\n") if tag and not tag.startswith(WORD)]
    for tag, band, stage in (*counted, *((tag, band, 0) for tag, band in orjson.loads(row.sums))):
        yield tag, row.state, band, stage, row.owner, row.currency
        yield EVERYONE + tag, row.state, band, stage, "", row.currency


def _moves(old: Iterable[Row], new: Iterable[Row]) -> dict[Key, list[int]]:
    moves: dict[Key, list[int]] = defaultdict(lambda: [0, 0, 0])
    for sign, rows in ((-1, old), (1, new)):
        for row in rows:
            millions, rest = divmod(thousandths(row.amount), MILLION)
            for cell in _cells(row):
                move = moves[cell]
                move[:] = move[0] + sign, move[1] + sign * millions, move[2] + sign * rest
    return moves


def _move_totals(connection: sa.Connection, old: Iterable[Row], new: Iterable[Row]) -> None:
    moves = _moves(old, new)
    sums = ", ".join(f"{it} = board_totals.{it} + excluded.{it}" for it in ("deals", "millions", "thousandths"))
    # Shards share these rows. Taking them in one order keeps two shards from waiting on each other.
    _for_each(
        connection,
        f"INSERT INTO board_totals VALUES ({', '.join('?' * len(board_totals.c))}) "
        f"ON CONFLICT ({', '.join(_TOTAL_KEY)}) DO UPDATE SET {sums}",
        sorted((*cell, *move) for cell, move in moves.items() if any(move)),
    )
    _delete(connection, board_totals, [*_TOTAL_KEY, "deals"], [(*it, 0) for it, move in moves.items() if move[0] < 0])


def _delete(connection: sa.Connection, table: sa.Table, columns: Sequence[str], keys: list[Key]) -> None:
    _for_each(connection, f"DELETE FROM {table.name} WHERE {' AND '.join(f'{it} = ?' for it in columns)}", keys)


def _for_each(connection: sa.Connection, statement: str, values: list[Key]) -> None:
    """Past SQLAlchemy, whose work for each row would be most of the time."""
    if values:
        connection.exec_driver_sql(
            statement if connection.dialect.name == "sqlite" else statement.replace("?", "%s"), values
        )
