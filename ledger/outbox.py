"""The outbox's rows. `sending` is committed before each try, so a crash never hides that one may have happened."""

from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from typing import Literal, NamedTuple

import sqlalchemy as sa

from ledger.database import insert_new, transaction
from ledger.store import Store
from ledger.tables import outbox

State = Literal["pending", "sending", "sent", "failed", "unknown", "held", "dropped"]
NEEDS_A_PERSON: tuple[State, ...] = ("failed", "unknown", "held")
OPEN: tuple[State, ...] = ("pending", "sending", *NEEDS_A_PERSON)
CUT_OFF = "cut off while sending"
AT_A_RESTORE = "waiting at a restore; it may have been sent"
Fence = AbstractContextManager[sa.Connection]


class Row(NamedTuple):
    key: str
    destination: str
    body: str
    state: State
    attempts: int
    due_us: int
    note: str


def next_due(store: Store, destination: str, now_us: int) -> Row | None:
    due = outbox.select().where(
        outbox.c.state == "pending", outbox.c.destination == destination, outbox.c.due_us <= now_us
    )
    with transaction(store.engine) as connection:
        found = connection.execute(due.order_by(outbox.c.due_us).limit(1)).first()
    return Row._make(found) if found else None


def claim(fence: Fence, row: Row) -> Row | None:
    unchanged = sa.and_(outbox.c.key == row.key, outbox.c.state == "pending", outbox.c.attempts == row.attempts)
    with fence as connection:
        claimed = connection.execute(
            outbox.update().where(unchanged).values(state="sending", attempts=row.attempts + 1)
        )
        return row._replace(state="sending", attempts=row.attempts + 1) if claimed.rowcount else None


def settle(store: Store, row: Row) -> None:
    """Not fenced: a sender that has been replaced meanwhile still knows best how its own try ended."""
    same_try = sa.and_(outbox.c.attempts == row.attempts, outbox.c.state.in_(("sending", "unknown")))
    change = outbox.update().where(outbox.c.key == row.key, sa.true() if row.state == "sent" else same_try)
    with transaction(store.engine) as connection:
        connection.execute(change.values(state=row.state, due_us=row.due_us, note=row.note))


def recover(fence: Fence, destination: str, idempotent: bool) -> None:
    """For tries whose sender is gone."""
    stranded = outbox.update().where(outbox.c.state == "sending", outbox.c.destination == destination)
    with fence as connection:
        connection.execute(stranded.values(state="pending" if idempotent else "unknown", note=CUT_OFF))


def hold_strays(fence: Fence, destinations: Collection[str]) -> None:
    strays = outbox.update().where(
        outbox.c.state.in_(("pending", "sending")), outbox.c.destination.not_in(destinations)
    )
    with fence as connection:
        connection.execute(strays.values(state="held", note="pulse.yaml no longer sends there"))


def review(store: Store, keys: Collection[str], state: State, now_us: int) -> int:
    """A person's answer. A row that is being sent at this moment is left alone."""
    # Not IN, which SQLAlchemy refuses in a statement that is run for several rows.
    is_waiting = sa.or_(*(outbox.c.state == it for it in (*NEEDS_A_PERSON, "pending")))
    change = outbox.update().where(is_waiting, outbox.c.key == sa.bindparam("id"))
    change = change.values(state=state, due_us=now_us, attempts=0)
    with transaction(store.engine) as connection:
        return connection.execute(change, [{"id": key} for key in keys]).rowcount if keys else 0


def add(store: Store, new: Sequence[Row], done: Row | None = None) -> None:
    """For what no event causes. A key that is there already is left as it is. `done` is what led to these."""
    with transaction(store.engine) as connection:
        insert_new(connection, outbox, [row._asdict() for row in new])
        if done:
            connection.execute(outbox.update().where(outbox.c.key == done.key).values(**done._asdict()))


def under(store: Store, keys: Collection[str]) -> dict[str, Row]:
    with transaction(store.engine) as connection:
        return {row.key: Row._make(row) for row in connection.execute(outbox.select().where(outbox.c.key.in_(keys)))}


def rows(store: Store, states: Collection[str], limit: int | None = None) -> list[Row]:
    with transaction(store.engine) as connection:
        found = connection.execute(
            outbox.select().where(outbox.c.state.in_(states)).order_by(outbox.c.due_us, outbox.c.key).limit(limit)
        )
        return [Row._make(row) for row in found]


def counts(store: Store) -> dict[str, int]:
    """Of rows that are not finished with."""
    open_rows = outbox.c.state.in_(OPEN)
    with transaction(store.engine) as connection:
        found = connection.execute(sa.select(outbox.c.state, sa.func.count()).where(open_rows).group_by(outbox.c.state))
        return {row[0]: row[1] for row in found}
