"""Sign-in links, tokens and sessions. Only a digest of each secret is kept, and revoking one deletes its row."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import sqlalchemy as sa

from ledger.database import transaction
from ledger.store import Store
from ledger.tables import credentials

Kind = Literal["link", "token", "session"]


class Credential(NamedTuple):
    digest: str
    id: str  # A session has the id of the link or token that opened it, and is revoked with that.
    kind: Kind
    holder: str
    issued_us: int
    expires_us: int


def add(store: Store, credential: Credential) -> None:
    with transaction(store.engine) as connection:
        connection.execute(credentials.delete().where(credentials.c.expires_us <= credential.issued_us))
        connection.execute(credentials.insert().values(credential._asdict()))


def find(store: Store, digest: str, now_us: int) -> Credential | None:
    with transaction(store.engine) as connection:
        row = connection.execute(_live(now_us).where(credentials.c.digest == digest)).first()
    return Credential._make(row) if row else None


def exchange(store: Store, given: Credential, session: Credential) -> bool:
    """A link is used up. False if someone else has just used it, or it has just been revoked."""
    same = credentials.c.digest == given.digest
    claim = credentials.delete() if given.kind == "link" else credentials.update().values(id=credentials.c.id)
    with transaction(store.engine) as connection:
        if is_there := bool(connection.execute(claim.where(same)).rowcount):
            connection.execute(credentials.insert().values(session._asdict()))
    return is_there


def live(store: Store, now_us: int) -> list[Credential]:
    with transaction(store.engine) as connection:
        return list(map(Credential._make, connection.execute(_live(now_us).order_by("holder", "issued_us"))))


def remove(store: Store, **columns: str) -> int:
    removed = 0
    with transaction(store.engine) as connection:
        # Again, since on PostgreSQL a delete does not see the session of a sign-in that it had to wait for.
        while count := connection.execute(credentials.delete().filter_by(**columns)).rowcount:
            removed += count
    return removed


def remove_holders(store: Store, is_gone: Callable[[str], bool]) -> None:
    with transaction(store.engine) as connection:
        holders = connection.scalars(sa.select(credentials.c.holder).distinct()).all()
    for holder in filter(is_gone, holders):
        remove(store, holder=holder)


def _live(now_us: int) -> sa.Select[Any]:
    return credentials.select().where(credentials.c.expires_us > now_us)
