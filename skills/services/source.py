"""What a live source is given, and what it gives back."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from ledger.errors import PulseError
from ledger.events import Entry
from ledger.record.params import StageMap

Cursor = Mapping[str, Any]  # Plain JSON, with nobody's words in it. Empty before the first read.


class ServiceError(PulseError):
    """The service could not be read. The message never holds a token or a secret address."""


class Forged(PulseError):
    """A webhook whose signature is missing, wrong or too old."""


@dataclass(frozen=True)
class Page:
    """Its events are committed first, then its cursor, and only then is the next page asked for."""

    events: Sequence[dict[str, Any]] = ()
    cursor: Cursor | None = None
    is_history: bool = False


class Check(NamedTuple):
    """One line of `pulse doctor`."""

    subject: str
    ok: bool
    note: str = ""


class Hook(NamedTuple):
    """A webhook as it arrived."""

    url: str  # The public one, with its query.
    headers: Mapping[str, str]  # By their names in lower case.
    body: bytes


class Known(Protocol):
    """What the ledger holds. It includes every page that the source has yielded."""

    @property
    def stages(self) -> StageMap: ...

    def entries(self, deals: Iterable[str], types: Collection[str]) -> Mapping[str, Sequence[Entry]]:
        """In ledger order. A deal with none of these is left out."""

    def deals(self, ids: Collection[str] | None = None) -> Iterable[dict[str, Any]]:
        """As `pulse deals --json`, each with its `record`."""


class Source(Protocol):
    def poll(self, cursor: Cursor, cues: Collection[str], known: Known, now_us: int) -> Iterator[Page]:
        """Running to its end means that the service is read up to `now_us`. `cues` are ids to read at once."""

    def check(self, known: Known) -> Iterator[Check]: ...

    def cues(self, hook: Hook, now_us: int) -> Collection[str]:
        """The ids that a webhook says have changed. Raises Forged. It calls nothing, so the answer is quick."""
