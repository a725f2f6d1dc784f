"""The scopes that a writer keeps in memory, within a budget. Any of them can be replayed from the ledger."""

from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

State = TypeVar("State")

# What a scope and a folded event weigh, beyond the event's text. A test holds these to the real figures.
SCOPE_BYTES = 6_000
EVENT_BYTES = 1_700
REDACTED = -1  # No string has this hash.


@dataclass
class Scope(Generic[State]):
    state: State
    bodies: dict[str, int] = field(default_factory=dict)  # A hash of the content under each key, or REDACTED.
    size: int = SCOPE_BYTES
    counted: int = 0  # The size at which the budget last saw it.
    used_us: int = 0

    def note(self, key: str, body: str | None, redacted: bool = False) -> None:
        self.bodies[key] = REDACTED if redacted else hash(body)
        self.size += EVENT_BYTES + 2 * len(body or "")


class Memory(OrderedDict[str, Scope[State]]):
    """Least recently used first."""

    def __init__(self, budget_bytes: float) -> None:
        super().__init__()
        self.size = 0
        self._budget_bytes = budget_bytes

    def used(self, names: Iterable[str], now_us: int) -> None:
        for name in names:
            scope = self[name]
            self.size += scope.size - scope.counted
            scope.counted, scope.used_us = scope.size, now_us
            self.move_to_end(name)
        while self.size > self._budget_bytes:
            self.forget([next(iter(self))])

    def forget(self, names: Iterable[str]) -> None:
        for name in names:
            if scope := self.pop(name, None):
                self.size -= scope.counted

    def forget_idle(self, since_us: int) -> None:
        while self and next(iter(self.values())).used_us < since_us:
            self.forget([next(iter(self))])
