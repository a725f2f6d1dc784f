"""The state of the actors, the ledger and the sources."""

from typing import Any

from actors.dead_letters import open_dead_letters
from ledger import outbox
from ledger.errors import Unavailable
from ledger.events import PARTITIONS
from ledger.times import iso
from pulse.reading import Reader

_NOT_SERVING: dict[str, Any] = {"ready": False, "failovers": 0, "actors": []}
_UNREAD: dict[str, Any] = {"events": None, "outbox": {}, "dead_letters": None, "sources": []}


def workspace_status(reader: Reader, supervisor: dict[str, Any] | None, now_us: int) -> dict[str, Any]:
    status = {"serving": bool(supervisor), **(supervisor or _NOT_SERVING), "database": reader.store.engine.dialect.name}
    try:
        return status | _of_ledger(reader, now_us)
    except Unavailable as error:
        if not supervisor:
            raise
        # This is when an operator most needs an answer.
        return status | _UNREAD | {"ready": False, "database_trouble": str(error)}


def _of_ledger(reader: Reader, now_us: int) -> dict[str, Any]:
    store, params = reader.store, reader.config.rules.basis.params
    return {
        "events": sum(head.position for stream in PARTITIONS for head in store.heads(stream).values()),
        "outbox": outbox.counts(store),
        "dead_letters": len(open_dead_letters(store)),
        "sources": [
            {
                "name": it.name,
                "covers": list(it.covers),
                "covered_until": iso(it.until_us),
                "stale": it.is_stale(now_us, params),
            }
            for it in reader.sources()
        ],
    }
