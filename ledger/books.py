"""Ways to read an agent's stream, the same for the agent and for commands and pages."""

from collections.abc import Callable, Collection, Iterable

from ledger import outbox
from ledger.events import Entry, Stored, stream_of, to_entry
from ledger.store import Store

_END = 2**31 - 1


class Books:
    """Erased events are left out. Those that a handle gives keep to its brief."""

    def __init__(self, store: Store, require: Callable[[Collection[str]], None] = lambda types: None) -> None:
        self._store, self._require = store, require

    def read(self, *types: str, scopes: Iterable[str] | None = None) -> list[Entry]:
        """Of one role, in ledger order within each scope."""
        return _entries(self._store.read(self._stream(types), scopes, types))

    def since(self, kind: str, at_us: int) -> list[Entry]:
        """By when they happened, in ledger order."""
        return _entries(sorted(self._store.since(self._stream([kind]), kind, at_us)))

    def arrived(self, *types: str, since_us: int) -> list[Entry]:
        """By when they were stored, however long before that they happened. In ledger order."""
        stream = self._stream(types)
        return _entries(self._store.between(stream, 0, self._store.position_at(stream, 0, since_us), _END, types))

    def last(self, kind: str) -> Entry | None:
        """It searches from the stream's end, so the type must be common."""
        return next(iter(_entries(self._store.last(self._stream([kind]), kind))), None)

    def deliveries(self, kind: str, keys: Collection[str]) -> dict[str, outbox.Row]:
        """The outbox rows that events of this type caused."""
        self._require([kind])
        return outbox.under(self._store, keys) if keys else {}

    def _stream(self, types: Collection[str]) -> str:
        self._require(types)
        (stream,) = {stream_of(kind) for kind in types}
        return stream


def _entries(stored: Iterable[Stored]) -> list[Entry]:
    return [to_entry(it) for it in stored if it.body]
