"""What a form's outcome leaves for the next page. It is in memory only: it may hold what someone typed."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

_KEPT = 200


@dataclass(frozen=True)
class Flash:
    tone: Literal["good", "bad"]
    message: str
    form: str = ""
    typed: Mapping[str, str] = field(default_factory=dict)


class Flashes:
    def __init__(self) -> None:
        self._by_session: dict[str, Flash] = {}
        self._lock = threading.Lock()

    def leave(self, session: str, flash: Flash) -> None:
        with self._lock:
            self._by_session[session] = flash
            if len(self._by_session) > _KEPT:
                del self._by_session[next(iter(self._by_session))]

    def take(self, session: str) -> Flash | None:
        with self._lock:
            return self._by_session.pop(session, None)
