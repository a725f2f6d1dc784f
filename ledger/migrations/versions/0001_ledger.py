"""Leases, events, stored records and the outbox."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_FIXED = (
    "stream", "partition", "position", "at_us", "scope", "key", "type", "recorded_us", "author", "backfill",
    "version", "epoch", "digest", "chain",
)  # fmt: skip
# The one change allowed to an event is erasure: its salt goes, and its body goes or is masked.
_NOT_AN_ERASURE = " OR ".join(["NEW.salt IS NOT NULL", *(f'NEW."{name}" <> OLD."{name}"' for name in _FIXED)])

# An ADR's stage is in its key, as `ADR-0007 r002 reviewed`. Each stage needs the one before it as the ADR's latest, and
# its warrant: a person's input just before it, or a verdict in a stream that the architect cannot write.
_OF_ADRS = "stream = 'architect' AND scope = 'adrs'"
_ADR, _REVISION = "substr(NEW.key, 1, 8)", "substr(NEW.key, 1, 14)"
_LATEST = (
    f"coalesce((SELECT key FROM events WHERE {_OF_ADRS} AND type = NEW.type AND substr(key, 1, 8) = {_ADR} "
    "AND position < NEW.position ORDER BY position DESC LIMIT 1), '')"
)
_INPUT = (
    "EXISTS (SELECT 1 FROM events WHERE stream = 'architect' AND \"partition\" = 0 AND position = NEW.position - 1 "
    "AND author <> 'architect' AND type IN ({}))"
).format
_PASSED = (
    f"EXISTS (SELECT 1 FROM events WHERE stream = '{{}}' AND scope = {_ADR} AND key LIKE {_REVISION} || 'passed %')"
).format
_IS_THE_NEXT_STAGE = f"""
    NEW.stream = 'architect' AND NEW.scope = 'adrs' AND NEW.key LIKE 'ADR-____ r___ %'
    AND NOT EXISTS (SELECT 1 FROM events WHERE {_OF_ADRS} AND key = {_ADR} || ' rejected')
    AND CASE substr(NEW.key, 15)
        WHEN 'draft' THEN substr({_LATEST}, 11, 3) < substr(NEW.key, 11, 3) AND substr({_LATEST}, 15) <> 'ratified'
            AND {_INPUT("'architect.propose', 'architect.edit'")}
        WHEN 'reviewed' THEN {_LATEST} = {_REVISION} || 'draft' AND {_PASSED("reviewer")}
        WHEN 'compliance-checked' THEN {_LATEST} = {_REVISION} || 'reviewed' AND {_PASSED("compliance-checker")}
        WHEN 'ratified' THEN {_LATEST} = {_REVISION} || 'compliance-checked' AND {_INPUT("'architect.ratify'")}
        ELSE false
    END"""
_OUT_OF_ORDER = (
    "'The ledger refuses this stage change. An ADR goes draft, reviewed, compliance-checked, ratified, "
    "each on its own verdict or ack.'"
)


def upgrade() -> None:
    leases = op.create_table(
        "leases",
        sa.Column("stream", sa.Text, primary_key=True),
        sa.Column("partition", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("epoch", sa.BigInteger, nullable=False),
        sa.Column("generation", sa.BigInteger, nullable=False),
        sa.Column("holder", sa.Text, nullable=False),
        sa.Column("position", sa.BigInteger, nullable=False),
        sa.Column("head", sa.LargeBinary, nullable=False),
    )
    op.bulk_insert(
        leases,
        [
            {
                "stream": stream,
                "partition": partition,
                "epoch": 0,
                "generation": 0,
                "holder": "",
                "position": 0,
                "head": b"",
            }
            for stream, count in (("deal", 32), ("workspace", 1), ("observer", 1), ("coaching", 8), ("artifact", 1))
            for partition in range(count)
        ],
    )
    op.create_table(
        "events",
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
    )
    not_deals = sa.text("stream <> 'deal'")
    op.create_index(
        "events_latest",
        "events",
        ["type", "scope", "at_us", "position"],
        sqlite_where=not_deals,
        postgresql_where=not_deals,
    )
    op.create_index("events_since", "events", ["type", "at_us"], sqlite_where=not_deals, postgresql_where=not_deals)
    op.create_table(
        "records",
        sa.Column("deal", sa.Text, primary_key=True),
        sa.Column("length", sa.Integer, nullable=False),
        sa.Column("rules", sa.Text, nullable=False),
        sa.Column("terms", sa.Text, nullable=False),
        sa.Column("snapshot", sa.Text, nullable=False),
        sa.Column("wake_us", sa.BigInteger),
        sa.Column("partition", sa.Integer, nullable=False),
        sa.Index("records_wake", "wake_us"),
    )
    op.create_table(
        "outbox",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("destination", sa.Text, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("due_us", sa.BigInteger, nullable=False),
        sa.Column("note", sa.Text, nullable=False),
        sa.Index("outbox_due", "state", "destination", "due_us"),
    )
    op.create_table(
        "posts",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("part", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("member", sa.Text, nullable=False),
        sa.Column("channel", sa.Text, nullable=False),
        sa.Column("ts", sa.Text, nullable=False),
        sa.Index("posts_member", "member", "ts"),
    )
    _create_board()
    op.create_table(
        "credentials",
        sa.Column("digest", sa.Text, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("id", "kind", "holder")),
        *(sa.Column(name, sa.BigInteger, nullable=False) for name in ("issued_us", "expires_us")),
    )
    if op.get_bind().dialect.name == "sqlite":
        refuse = "BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END"
        op.execute(f"CREATE TRIGGER events_stay BEFORE DELETE ON events {refuse}")
        op.execute(f"CREATE TRIGGER events_hold BEFORE UPDATE ON events WHEN {_NOT_AN_ERASURE} {refuse}")
        op.execute(
            "CREATE TRIGGER events_staged BEFORE INSERT ON events WHEN NEW.type = 'architect.stage' "
            f"BEGIN SELECT RAISE(ABORT, {_OUT_OF_ORDER}) WHERE NOT ({_IS_THE_NEXT_STAGE}); END"
        )
    else:
        op.execute(
            "CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS "
            "$$ BEGIN RAISE EXCEPTION 'the ledger is append-only'; END $$"
        )
        refuse = "EXECUTE FUNCTION refuse_change()"
        op.execute(f"CREATE TRIGGER events_stay BEFORE DELETE OR TRUNCATE ON events {refuse}")
        op.execute(f"CREATE TRIGGER events_hold BEFORE UPDATE ON events FOR EACH ROW WHEN ({_NOT_AN_ERASURE}) {refuse}")
        op.execute(
            "CREATE FUNCTION check_stage() RETURNS trigger LANGUAGE plpgsql AS "
            f"$$ BEGIN IF NOT ({_IS_THE_NEXT_STAGE}) THEN RAISE EXCEPTION {_OUT_OF_ORDER}; END IF; RETURN NULL; END $$"
        )
        # After, since a trigger before each row would make COPY insert one row at a time.
        op.execute(
            "CREATE TRIGGER events_staged AFTER INSERT ON events FOR EACH ROW WHEN (NEW.type = 'architect.stage') "
            "EXECUTE FUNCTION check_stage()"
        )


def _create_board() -> None:
    plain = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

    def columns(are_key: bool, **kinds: Any) -> list[sa.Column[Any]]:
        return [sa.Column(it, kinds[it], nullable=False, primary_key=are_key, autoincrement=False) for it in kinds]

    cell = {"state": plain, "band": sa.Integer, "stage": sa.Integer, "owner": plain}
    sortable = {"currency": plain, "amount": sa.Double, "risk": sa.Integer, "close": plain, "name": plain}
    op.create_table(
        "board",
        *columns(True, deal=plain),
        *columns(False, partition=sa.Integer, length=sa.Integer, rules=sa.Text, world=plain, until_us=sa.BigInteger),
        *columns(False, **cell, **sortable),
        *columns(False, tags=sa.Text, sums=sa.Text, shown=sa.Text),
        sa.Index("board_world", "partition", "world"),
        sa.Index("board_until", "partition", "until_us"),
        *(sa.Index(f"board_{it}", "state", it, "deal") for it in ("amount", "close", "name")),
        *(sa.Index(f"board_{it}", "state", it, "amount", "deal") for it in ("band", "stage", "risk")),
    )
    op.create_table(
        "board_tags",
        *columns(True, tag=plain, **cell, deal=plain),
        *columns(False, **sortable, words=sa.Text, shared=sa.Integer),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "board_totals",
        *columns(True, tag=plain, **cell, currency=plain),
        *columns(False, deals=sa.BigInteger, millions=sa.BigInteger, thousandths=sa.BigInteger),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "board_marks", *columns(True, partition=sa.Integer), *columns(False, position=sa.BigInteger, rules=sa.Text)
    )
