"""The SQL schema as it stands after the last migration."""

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
