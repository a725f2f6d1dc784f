"""Connecting and migrating, and the few things that SQLite and PostgreSQL do differently."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from ledger.errors import PulseError, Refused, Unavailable
from ledger.tables import REVISION

LOCK_WAIT_S = 20
_REFUSED = "The ledger refuses"  # How a trigger words a rule. Nothing was written, and trying again would not help.
_MIGRATION_LOCK = 0x70756C7365
_COPY_TYPES = {
    sa.Double: "float8",
    sa.Text: "text",
    sa.Integer: "int4",
    sa.BigInteger: "int8",
    sa.Boolean: "bool",
    sa.LargeBinary: "bytea",
}
# A server that vanishes without closing its connections is noticed within half a minute.
_NETWORK = {"connect_timeout": 5, "keepalives_idle": 10, "keepalives_interval": 5, "tcp_user_timeout": 25_000}


def sqlite_url(path: Path) -> str:
    return sa.URL.create("sqlite", database=str(path)).render_as_string()


def parse_url(url: str) -> sa.URL:
    """The error does not repeat the URL, which may hold a password."""
    with suppress(sa.exc.ArgumentError, ValueError):
        parsed = sa.make_url(url)
        if parsed.get_backend_name() in ("sqlite", "postgresql", "postgres") and "@" not in (parsed.host or ""):
            return parsed
    raise PulseError(
        "PULSE_DATABASE_URL is not a PostgreSQL URL. Write it as postgresql://user:password@host/database, "
        "with %40 for an @ in the password."
    )


def connect(url: str, holder: str, in_actor: bool) -> sa.Engine:
    """Commits are fully durable on both databases, whatever the server's own default."""
    parsed = parse_url(url)
    if parsed.get_backend_name() == "sqlite":
        engine = sa.create_engine(parsed, connect_args={"timeout": LOCK_WAIT_S}, hide_parameters=True)
        sa.event.listen(engine, "connect", lambda connection, _: connection.execute("PRAGMA synchronous=FULL"))
        return engine
    options = f"{parsed.query.get('options', '')} -c synchronous_commit=on -c lock_timeout={LOCK_WAIT_S}s"
    if in_actor:  # Frees the locks of one that froze on a node that nobody can reach.
        options += f" -c idle_in_transaction_session_timeout={LOCK_WAIT_S * 3}s"
    return sa.create_engine(
        parsed.set(drivername="postgresql+psycopg"),
        connect_args={"application_name": holder, "options": options, "client_encoding": "utf8", **_NETWORK},
        hide_parameters=True,
        pool_pre_ping=True,
    )


@contextmanager
def transaction(engine: sa.Engine) -> Iterator[sa.Connection]:
    """A failure of the database itself becomes Unavailable. If it came during the commit, the outcome is unknown."""
    try:
        with engine.begin() as connection:
            yield connection
    except (sa.exc.DBAPIError, sa.exc.TimeoutError, engine.dialect.loaded_dbapi.Error) as error:
        cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
        if cause.startswith(_REFUSED):
            raise Refused(cause) from None
        raise Unavailable(f"The ledger at {engine.url.set(query={})} failed: {cause}") from error


def migrate(engine: sa.Engine) -> None:
    with transaction(engine) as connection:
        if _revision(connection) == REVISION:
            return
    # Imported here because Alembic would add a fifth of a second to every command.
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError

    with transaction(engine) as connection:
        if engine.dialect.name == "sqlite":
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
        try:
            command.upgrade(config, "head")
        except CommandError:
            raise PulseError(
                f"This database is at revision {_revision(connection)}, which this Pulse does not know. "
                "Upgrade Pulse, or give it a database of its own."
            ) from None


def insert_rows(connection: sa.Connection, table: sa.Table, rows: Sequence[tuple[Any, ...]]) -> None:
    """Rows are in the table's column order. Both paths skip SQLAlchemy's per-row work, which would dominate."""
    target = f"""{table.name} ("{'", "'.join(table.columns.keys())}")"""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql(f"INSERT INTO {target} VALUES ({', '.join('?' * len(table.columns))})", list(rows))
        return
    cursor: Any = connection.connection.cursor()
    with cursor, cursor.copy(f"COPY {target} FROM STDIN (FORMAT BINARY)") as copy:
        copy.set_types([_COPY_TYPES[type(column.type)] for column in table.columns])
        for row in rows:
            copy.write_row(row)


def insert_new(connection: sa.Connection, table: sa.Table, rows: Sequence[dict[str, Any]]) -> None:
    """Leaves out rows whose key is already there."""
    if rows:
        insert = import_module(f"sqlalchemy.dialects.{connection.dialect.name}").insert
        connection.execute(insert(table).on_conflict_do_nothing(), rows)


def is_connected(connection: sa.Connection, holder: str) -> bool:
    """Only PostgreSQL can tell. A SQLite ledger is on one machine, where the workspace's lock file does this job."""
    asking = sa.text("SELECT count(*) FROM pg_stat_activity WHERE application_name = :holder")
    return connection.dialect.name == "postgresql" and bool(connection.scalar(asking, {"holder": holder}))


def end_transactions_of(connection: sa.Connection, holders: set[str]) -> None:
    """A frozen writer's row lock would block its successor. On SQLite the supervisor ends the process instead."""
    if connection.dialect.name == "postgresql":
        ending = sa.text(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = ANY(:holders) "
            "AND datname = current_database() AND usename = current_user AND state <> 'idle'"
        )
        connection.execute(ending, {"holders": list(holders)})


def _revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    return connection.scalar(sa.text("SELECT version_num FROM alembic_version"))  # type: ignore[no-any-return]
