"""The state of the actors, the ledger and the sources."""

from typing import Any

from ledger.events import PARTITIONS
from ledger.times import iso
from pulse.reading import Reader


def workspace_status(reader: Reader, supervisor: dict[str, Any] | None, now_us: int) -> dict[str, Any]:
    params = reader.config.rules.basis.params
    return {
        "serving": supervisor is not None,
        **(supervisor or {"ready": False, "failovers": 0, "actors": []}),
        "database": reader.store.engine.dialect.name,
        "events": sum(head.position for stream in PARTITIONS for head in reader.store.heads(stream).values()),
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
