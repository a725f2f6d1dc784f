"""The SQL schema as it stands after the last migration."""

from typing import Any

import sqlalchemy as sa

REVISION = "0001"

NOT_DEALS = sa.text("stream <> 'deal'")

metadata = sa.MetaData()

leases = sa.Table(
    "leases",
    metadata,
    sa.Column("stream", sa.Text, primary_key=True),
    sa.Column("partition", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("epoch", sa.BigInteger, nullable=False),
    # When the ledger was last restored, or 0. Epochs go back with a restore, so they cannot fence alone.
    sa.Column("generation", sa.BigInteger, nullable=False),
    sa.Column("holder", sa.Text, nullable=False),
    # The end of the chain is kept apart from the events, so that cutting off the tail shows.
    sa.Column("position", sa.BigInteger, nullable=False),
    sa.Column("head", sa.LargeBinary, nullable=False),
)

events = sa.Table(
    "events",
    metadata,
    sa.Column("stream", sa.Text, primary_key=True),
    sa.Column("partition", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("position", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("at_us", sa.BigInteger, nullable=False),
    sa.Column("scope", sa.Text, nullable=False),
    sa.Column("key", sa.Text, nullable=False),
    sa.Column("type", sa.Text, nullable=False),
    sa.Column("body", sa.Text),
    sa.Column("recorded_us", sa.BigInteger, nullable=False),
    sa.Column("author", sa.Text, nullable=False),
    sa.Column("backfill", sa.Boolean, nullable=False),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("epoch", sa.BigInteger, nullable=False),
    sa.Column("salt", sa.LargeBinary),
    sa.Column("digest", sa.LargeBinary, nullable=False),
    sa.Column("chain", sa.LargeBinary, nullable=False),
    sa.UniqueConstraint("stream", "scope", "key", name="events_once"),
    # Partial, so that writing deals does not pay for it.
    sa.Index("events_latest", "type", "scope", "at_us", "position", sqlite_where=NOT_DEALS, postgresql_where=NOT_DEALS),
    sa.Index("events_since", "type", "at_us", sqlite_where=NOT_DEALS, postgresql_where=NOT_DEALS),
)

# A cache. A row holds for exactly the first `length` events of its deal under the rules named.
records = sa.Table(
    "records",
    metadata,
    sa.Column("deal", sa.Text, primary_key=True),
    sa.Column("length", sa.Integer, nullable=False),
    sa.Column("rules", sa.Text, nullable=False),
    sa.Column("terms", sa.Text, nullable=False),  # By which a call or a meeting finds the deal.
    sa.Column("snapshot", sa.Text, nullable=False),
    sa.Column("wake_us", sa.BigInteger),  # When a timeout or an escalation is next due on the deal.
    sa.Column("partition", sa.Integer, nullable=False),
    sa.Index("records_wake", "wake_us"),
)

# Text that sorts by code point on both databases, as it does in Python.
_PLAIN = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def _sortable() -> list[sa.Column[Any]]:
    kinds: dict[str, Any] = {
        "currency": _PLAIN,
        "amount": sa.Double,
        "risk": sa.Integer,
        "close": _PLAIN,
        "name": _PLAIN,
    }
    return [sa.Column(name, kind, nullable=False) for name, kind in kinds.items()]


# The board: a cache of how each deal stands, for pages that may not read every deal. See ledger/board/.
board = sa.Table(
    "board",
    metadata,
    sa.Column("deal", _PLAIN, primary_key=True),
    # A row holds for the first `length` events of its deal, under these rules, in this world, until this time.
    sa.Column("partition", sa.Integer, nullable=False),
    sa.Column("length", sa.Integer, nullable=False),
    sa.Column("rules", sa.Text, nullable=False),
    sa.Column("world", _PLAIN, nullable=False),
    sa.Column("until_us", sa.BigInteger, nullable=False),
    sa.Column("state", _PLAIN, nullable=False),
    sa.Column("band", sa.Integer, nullable=False),
    sa.Column("stage", sa.Integer, nullable=False),
    sa.Column("owner", _PLAIN, nullable=False),
    *_sortable(),
    sa.Column("tags", sa.Text, nullable=False),
    sa.Column("sums", sa.Text, nullable=False),
    sa.Column("shown", sa.Text, nullable=False),
    sa.Index("board_world", "partition", "world"),
    sa.Index("board_until", "partition", "until_us"),
    *(sa.Index(f"board_{it}", "state", it, "deal") for it in ("amount", "close", "name")),
    *(sa.Index(f"board_{it}", "state", it, "amount", "deal") for it in ("band", "stage", "risk")),
)


def _cell() -> list[sa.Column[Any]]:
    kinds: dict[str, Any] = {"tag": _PLAIN, "state": _PLAIN, "band": sa.Integer, "stage": sa.Integer, "owner": _PLAIN}
    return [sa.Column(name, kind, primary_key=True, autoincrement=False) for name, kind in kinds.items()]


# Which deals have a tag, with all that it takes to sort them...
board_tags = sa.Table(
    "board_tags",
    metadata,
    *_cell(),
    sa.Column("deal", _PLAIN, primary_key=True),
    *_sortable(),
    # For a word: all of the deal's, and how many letters this one shares with the one before it.
    sa.Column("words", sa.Text, nullable=False),
    sa.Column("shared", sa.Integer, nullable=False),
    sqlite_with_rowid=False,
)

# ...and what they come to. The sum is in two whole numbers, so that it neither drifts nor overflows.
board_totals = sa.Table(
    "board_totals",
    metadata,
    *_cell(),
    sa.Column("currency", _PLAIN, primary_key=True),
    sa.Column("deals", sa.BigInteger, nullable=False),
    sa.Column("millions", sa.BigInteger, nullable=False),
    sa.Column("thousandths", sa.BigInteger, nullable=False),
    sqlite_with_rowid=False,
)

# The position up to which every deal of a partition is on the board.
board_marks = sa.Table(
    "board_marks",
    metadata,
    sa.Column("partition", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("position", sa.BigInteger, nullable=False),
    sa.Column("rules", sa.Text, nullable=False),
)
BOARD = (board, board_tags, board_totals, board_marks)

# Effects on the world outside. A row is written in the transaction of the event that causes it.
outbox = sa.Table(
    "outbox",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("destination", sa.Text, nullable=False),
    sa.Column("body", sa.Text, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("attempts", sa.Integer, nullable=False),
    sa.Column("due_us", sa.BigInteger, nullable=False),
    sa.Column("note", sa.Text, nullable=False),
    sa.Index("outbox_due", "state", "destination", "due_us"),
)

# Where each part of an outbox message went in Slack. It holds only ids.
posts = sa.Table(
    "posts",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("part", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("member", sa.Text, nullable=False),
    sa.Column("channel", sa.Text, nullable=False),
    sa.Column("ts", sa.Text, nullable=False),
    sa.Index("posts_member", "member", "ts"),
)

# Sign-in links, tokens and sessions. A backup leaves them out, so no restore brings a revoked one back.
credentials = sa.Table(
    "credentials",
    metadata,
    sa.Column("digest", sa.Text, primary_key=True),
    sa.Column("id", sa.Text, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("holder", sa.Text, nullable=False),  # A pseudonym, and never a name.
    sa.Column("issued_us", sa.BigInteger, nullable=False),
    sa.Column("expires_us", sa.BigInteger, nullable=False),
)
