"""One workflow and one transaction a request, with COPY for a batch."""

from collections.abc import Iterator, Sequence

import sqlalchemy as sa
from dbos import DBOS, SQLAlchemyDatasource

from benchmarks.peers.work import Row

TABLE = "CREATE TABLE IF NOT EXISTS events (deal text, number int, body text, PRIMARY KEY (deal, number))"


class Log:
    def __init__(self, url: str) -> None:
        url = url.replace("postgresql:", "postgresql+psycopg:")
        self._engine = sa.create_engine(url, pool_size=8, max_overflow=0)
        with self._engine.begin() as connection:
            connection.exec_driver_sql(TABLE)
        DBOS(config={"name": "peer", "system_database_url": url, "log_level": "WARNING"})
        source = SQLAlchemyDatasource.create(url, engine=self._engine)

        @source.transaction(isolation_level="READ COMMITTED")
        def store(rows: Sequence[Row]) -> None:
            with source.sql_session().connection().connection.cursor() as cursor:
                if len(rows) == 1:
                    cursor.execute("INSERT INTO events VALUES (%s, %s, %s)", rows[0])
                    return
                with cursor.copy("COPY events FROM STDIN (FORMAT BINARY)") as copy:
                    copy.set_types(["text", "int4", "text"])
                    for row in rows:
                        copy.write_row(row)

        @DBOS.workflow()
        def append(rows: Sequence[Row]) -> None:
            store(rows)

        self.append = append
        DBOS.launch()

    def read(self, deal: str) -> list[bytes | str]:
        with self._engine.connect() as connection:
            found = connection.exec_driver_sql("SELECT body FROM events WHERE deal = %s ORDER BY number", (deal,))
            return list(found.scalars())

    def everything(self) -> Iterator[tuple[str, bytes | str]]:
        with self._engine.connect() as connection:
            return iter(
                connection.exec_driver_sql("SELECT deal, body FROM events ORDER BY deal, number").tuples().all()
            )
