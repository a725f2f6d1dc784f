"""Connecting and migrating, and the few things that SQLite and PostgreSQL do differently."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from ledger.errors import PulseError, Unavailable
from ledger.tables import REVISION, events

LOCK_WAIT_S = 30
_MIGRATION_LOCK = 0x70756C7365
_COLUMNS = ", ".join(f'"{column.name}"' for column in events.columns)
_COPY_TYPES = [
    {sa.Text: "text", sa.Integer: "int4", sa.BigInteger: "int8", sa.Boolean: "bool", sa.LargeBinary: "bytea"}[
        type(column.type)
    ]
    for column in events.columns
]


def connect(url: str, holder: str) -> sa.Engine:
    """Commits are fully durable on both databases, whatever the server's own default."""
    try:
        parsed = sa.make_url(url)
    except (sa.exc.ArgumentError, ValueError):
        parsed = sa.URL.create("unknown")
    if parsed.get_backend_name() == "sqlite":
        engine = sa.create_engine(parsed, connect_args={"timeout": LOCK_WAIT_S}, hide_parameters=True)
        sa.event.listen(engine, "connect", lambda connection, _: connection.execute("PRAGMA synchronous=FULL"))
        return engine
    if parsed.get_backend_name() not in ("postgresql", "postgres"):
        raise PulseError("PULSE_DATABASE_URL is not a PostgreSQL URL. Write it as postgresql://user@host/database.")
    options = f"{parsed.query.get('options', '')} -c synchronous_commit=on -c lock_timeout={LOCK_WAIT_S}s"
    return sa.create_engine(
        parsed.set(drivername="postgresql+psycopg"),
        connect_args={"application_name": holder, "options": options, "connect_timeout": 10, "client_encoding": "utf8"},
        hide_parameters=True,
    )


@contextmanager
def transaction(engine: sa.Engine) -> Iterator[sa.Connection]:
    """A failure of the database itself becomes Unavailable. If it came during the commit, the outcome is unknown."""
    try:
        with engine.begin() as connection:
            yield connection
    except (sa.exc.DBAPIError, engine.dialect.loaded_dbapi.Error) as error:
        engine.dispose()  # After a restart every pooled connection is dead, not only this one.
        cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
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


def insert_events(connection: sa.Connection, rows: Sequence[tuple[Any, ...]]) -> None:
    """Rows are in the table's column order. Both paths skip SQLAlchemy's per-row work, which would dominate."""
    if connection.dialect.name == "sqlite":
        marks = ", ".join("?" * len(events.columns))
        connection.exec_driver_sql(f"INSERT INTO events ({_COLUMNS}) VALUES ({marks})", list(rows))
        return
    cursor: Any = connection.connection.cursor()
    with cursor, cursor.copy(f"COPY events ({_COLUMNS}) FROM STDIN (FORMAT BINARY)") as copy:
        copy.set_types(_COPY_TYPES)
        for row in rows:
            copy.write_row(row)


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
