"""The queue of what has not found its deal. It lies in the workspace's stream, so nothing in it is lost."""

from collections.abc import Iterator
from functools import cached_property
from hashlib import sha256
from itertools import count
from typing import Any

from ledger.events import WORKSPACE_STREAM, Stored, canonical, to_entry
from ledger.store import Head, Store
from ledger.times import iso

SOURCE = "inbox"
_OFF = "off:"  # In the key of a meeting that has been called off, so that counting reads no bodies.


class Inbox:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._entered: dict[str, dict[str, Any]] = {}  # By this load, and not stored yet.
        self._tick = count()

    @cached_property
    def _events(self) -> list[Stored]:
        return list(self._store.read(WORKSPACE_STREAM, [SOURCE], body=False))

    @cached_property
    def dequeued(self) -> set[str]:
        """Placed, or said to belong to no deal."""
        return {it.key for it in self._events if it.type == "dequeued"}

    @cached_property
    def waiting(self) -> dict[str, str]:
        """Each item's id, and the key of the latest that is known of it."""
        latest = {it.key.partition(":")[0]: it.key for it in self._events if it.type == "unplaced"}
        return {item: key for item, key in latest.items() if item not in self.dequeued}

    @property
    def shown(self) -> set[str]:
        return {item for item, key in self.waiting.items() if _OFF not in key}

    def items(self, ids: list[str] | None = None) -> Iterator[tuple[str, dict[str, Any]]]:
        wanted = [item for item in (self.waiting if ids is None else ids) if item in self.waiting]
        keys = [self.waiting[item] for item in wanted if item not in self._entered]
        yield from [(item, self._entered[item]) for item in wanted if item in self._entered]
        for stored in self._store.find(WORKSPACE_STREAM, {SOURCE: keys}):
            if stored.body:
                yield stored.key.partition(":")[0], to_entry(stored).data

    def entering(self, item: str, said: dict[str, Any], now_us: int, is_off: bool = False) -> dict[str, Any] | None:
        """The event that queues it, unless the queue says the same already."""
        digest, last = sha256(canonical(said).encode()).hexdigest()[:8], self.waiting.get(item, "")
        if item in self.dequeued or last.endswith(digest):
            return None
        self._entered[item] = said
        now_us += next(self._tick)  # A load is written in the order of its times, and the last is to stand.
        key = self.waiting[item] = f"{item}:{now_us}:{_OFF * is_off}{digest}"
        return {"type": "unplaced", "key": key, "at": iso(now_us), "source": SOURCE, **said}


class InboxCount:
    """Counting goes through all that was ever queued, so it is done again only once the queue has changed."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._known: tuple[Head, int] | None = None

    def now(self) -> int:
        head, known = self._store.heads(WORKSPACE_STREAM)[0], self._known
        size = known[1] if known and not self._has_changed(known[0], head) else len(Inbox(self._store).shown)
        self._known = (head, size)
        return size

    def _has_changed(self, then: Head, head: Head) -> bool:
        since = self._store.between(WORKSPACE_STREAM, 0, then.position, head.position, ("unplaced", "dequeued"))
        return then.generation != head.generation or any(since)


def leaving(item: str, now_us: int, by: str | None = None) -> dict[str, Any]:
    return {"type": "dequeued", "key": item, "at": iso(now_us), "source": SOURCE, "by": by}
