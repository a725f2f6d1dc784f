"""Straight on the recorder, which is its fastest way in: no mapper, and no lock for a notification log."""

from collections.abc import Iterator, Sequence

import sqlalchemy as sa
from eventsourcing.persistence import StoredEvent
from eventsourcing.postgres import PostgresAggregateRecorder, PostgresDatastore

from benchmarks.peers.work import Row


class Log:
    def __init__(self, url: str) -> None:
        at = sa.make_url(url)
        self._store = PostgresDatastore(
            at.database, at.host, at.port, at.username, "", pool_size=8, max_overflow=0, originator_id_type="text"
        )
        self._recorder = PostgresAggregateRecorder(self._store)
        self._recorder.create_table()

    def append(self, rows: Sequence[Row]) -> None:
        self._recorder.insert_events([StoredEvent(deal, number, "event", body.encode()) for deal, number, body in rows])

    def read(self, deal: str) -> list[bytes | str]:
        return [it.state for it in self._recorder.select_events(deal)]

    def everything(self) -> Iterator[tuple[str, bytes | str]]:
        with self._store.transaction(commit=False) as cursor:
            cursor.execute("SELECT originator_id, state FROM stored_events ORDER BY 1, originator_version")
            return ((it["originator_id"], it["state"]) for it in cursor.fetchall())
