"""What an operator asks of the ledger every few seconds. Each is answered from an index, whatever the ledger's size."""

from collections.abc import Collection, Iterable, Mapping
from itertools import islice

import sqlalchemy as sa

from ledger.database import transaction
from ledger.events import canonical
from ledger.store import Store
from ledger.tables import NOT_DEALS, events, leases

_PAIRS_A_QUERY = 2_000


def stream_lengths(store: Store) -> dict[str, int]:
    query = sa.select(leases.c.stream, sa.func.sum(leases.c.position)).group_by(leases.c.stream)
    with transaction(store.engine) as connection:
        return {stream: int(length) for stream, length in connection.execute(query)}


def count_by_scope(store: Store, scopes: Collection[str], kind: str) -> dict[str, int]:
    """In whichever stream each scope lies."""
    query = sa.select(events.c.scope, sa.func.count()).where(_within(scopes, kind)).group_by(events.c.scope)
    with transaction(store.engine) as connection:
        return {row[0]: row[1] for row in connection.execute(query)}


def count_since(store: Store, stream: str, kind: str, scope: str, at_us: int, having: Mapping[str, str]) -> int:
    wanted = events.c.stream == stream, events.c.scope == scope, _since([kind], at_us, having)
    with transaction(store.engine) as connection:
        return connection.scalar(sa.select(sa.func.count()).where(*wanted)) or 0


def newest_since(store: Store, kinds: Collection[str], at_us: int, having: Mapping[str, str], limit: int) -> list[str]:
    """Their bodies, newest first. Not of the deal stream."""
    query = sa.select(events.c.body).where(_since(kinds, at_us, having))
    with transaction(store.engine) as connection:
        return list(connection.scalars(query.order_by(events.c.at_us.desc(), events.c.position.desc()).limit(limit)))


def newest_bodies(store: Store, scopes: Collection[str], kind: str, limit: int) -> list[str]:
    """Newest first."""
    query = sa.select(events.c.body).where(_within(scopes, kind), events.c.body.is_not(None))
    with transaction(store.engine) as connection:
        return list(connection.scalars(query.order_by(events.c.at_us.desc(), events.c.position.desc()).limit(limit)))


def absent(store: Store, stream: str, pairs: Iterable[tuple[str, str]]) -> set[tuple[str, str]]:
    """The scopes and keys that no event has."""
    missing, waiting = set[tuple[str, str]](), iter(pairs)
    while some := list(islice(waiting, _PAIRS_A_QUERY)):
        asked = sa.values(sa.column("scope", sa.Text), sa.column("key", sa.Text)).data(some).cte("asked")
        known = sa.exists().where(
            events.c.stream == stream, events.c.scope == asked.c.scope, events.c.key == asked.c.key
        )
        with transaction(store.engine) as connection:
            missing |= {(scope, key) for scope, key in connection.execute(sa.select(asked).where(~known))}
    return missing


def _since(kinds: Collection[str], at_us: int, having: Mapping[str, str]) -> sa.ColumnElement[bool]:
    """Bodies are canonical, so a field with a given value is always the same text."""
    fields = (events.c.body.contains(canonical({name: it})[1:-1], autoescape=True) for name, it in having.items())
    return sa.and_(NOT_DEALS, events.c.type.in_(kinds), events.c.at_us >= at_us, *fields)


def _within(scopes: Collection[str], kind: str) -> sa.ColumnElement[bool]:
    return sa.and_(events.c.stream.in_(sa.select(leases.c.stream)), events.c.scope.in_(scopes), events.c.type == kind)
