"""Events that an agent could not handle. One stays listed until its deal has an event under its key."""

from typing import Any

import orjson

from actors.batches import Batch
from actors.deal_health import ROLE
from ledger import tallies
from ledger.events import DEAD_LETTER, DEAL_STREAM, RESERVED, make_event
from ledger.store import Store
from ledger.times import parse_us


def open_dead_letters(store: Store) -> list[dict[str, Any]]:
    found = []
    for stored in store.read(DEAL_STREAM, [f"{RESERVED}{ROLE}"], [DEAD_LETTER]):
        if stored.body:
            letter = orjson.loads(stored.body)
            kept = {name: letter[name] for name in ("at", "cause", "sent_by", "as_history")}
            found.append({"id": stored.key.rpartition(":")[2], **kept, "event": orjson.loads(letter["event"])})
    missing = tallies.absent(store, DEAL_STREAM, map(_place, found))
    return sorted((it for it in found if _place(it) in missing), key=lambda letter: letter["at"])


def _place(letter: dict[str, Any]) -> tuple[str, str]:
    return letter["event"]["deal"], letter["event"]["key"]


def batch_of(letter: dict[str, Any], author: str) -> Batch:
    data = letter["event"]
    return Batch([make_event(data["type"], data["key"], parse_us(data["at"]), data)], author, letter["as_history"])
