"""The state of the actors, the ledger and the sources."""

from typing import Any

from actors.dead_letters import open_dead_letters
from actors.keeper import last_note
from actors.observer import ROLE as OBSERVER
from ledger import outbox
from ledger.errors import Unavailable
from ledger.events import PARTITIONS, RESERVED, WORKSPACE_STREAM
from ledger.record.world import Source
from ledger.times import iso, parse_us
from pulse.ingest.inbox import Inbox
from pulse.reading import Reader

_NOT_SERVING: dict[str, Any] = {"ready": False, "failovers": 0, "vacancies": [], "actors": []}
_UNREAD: dict[str, Any] = {"events": None, "outbox": {}, "dead_letters": None, "sources": [], "observer": None}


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
    store, is_stale = reader.store, reader.config.rules.is_stale
    return {
        "events": sum(head.position for stream in PARTITIONS for head in store.heads(stream).values()),
        "outbox": outbox.counts(store),
        "dead_letters": len(open_dead_letters(store)),
        "sources": [
            {
                "name": it.name,
                "covers": list(it.covers),
                "covered_until": iso(it.until_us),
                "stale": is_stale(it, now_us),
            }
            for it in reader.sources()
        ],
        "inbox": len(Inbox(store).shown),
        "observer": _observer(reader, now_us),
    }


def _observer(reader: Reader, now_us: int) -> dict[str, Any]:
    """Nothing can report its own silence, so this is judged when it is asked. Before a first pass, from the start."""
    last_pass = last_note(reader.store, "observer_heartbeat").get("at")
    configured = reader.store.read(WORKSPACE_STREAM, [f"{RESERVED}configured"], body=False)
    since_us = parse_us(last_pass) if last_pass else next((it.at_us for it in configured), now_us)
    return {"last_pass": last_pass, "stale": reader.config.rules.is_stale(Source(OBSERVER, (), 0, since_us), now_us)}
