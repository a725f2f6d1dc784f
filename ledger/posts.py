"""Where each part of an outbox message went in Slack. It is how a tap or a reply finds its letter and its person."""

from typing import NamedTuple

import sqlalchemy as sa

from ledger.database import insert_new, transaction
from ledger.store import Store
from ledger.tables import posts


class Post(NamedTuple):
    key: str
    part: int
    member: str  # Slack's id of the person.
    # Empty until it is known to have arrived.
    channel: str = ""
    ts: str = ""


def save(store: Store, post: Post) -> None:
    with transaction(store.engine) as connection:
        insert_new(connection, posts, [post._asdict()])
        same = posts.c.key == post.key, posts.c.part == post.part
        connection.execute(posts.update().where(*same, posts.c.ts == "").values(**post._asdict()))


def find(store: Store, **columns: object) -> Post | None:
    """Of several, the latest."""
    query = posts.select().filter_by(**columns).order_by(sa.desc(posts.c.ts)).limit(1)
    with transaction(store.engine) as connection:
        found = connection.execute(query).first()
    return Post._make(found) if found else None
