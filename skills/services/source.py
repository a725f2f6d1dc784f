"""What a live source is given, and what it gives back."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, runtime_checkable
from zoneinfo import ZoneInfo

from ledger.errors import PulseError
from ledger.events import Entry
from ledger.inputs import SourceKind
from ledger.record.params import StageMap

if TYPE_CHECKING:
    from skills.calendar.meeting import Series
    from skills.files.sides import Sellers
    from skills.leads.lead import Lead
    from skills.services.docusign import Envelope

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
    # These have yet to find their deals.
    series: Sequence["Series"] = ()
    calls: Sequence[str] = ()  # Transcripts.
    envelopes: Sequence["Envelope"] = ()
    leads: Sequence["Lead"] = ()
    is_strict: bool = False  # Its sender can mend a fault, so one is refused and not passed over.


class Coverage(NamedTuple):
    """What a poll that has ended would have shown. With no kinds, no heartbeat is written."""

    kinds: Sequence[SourceKind]
    from_us: int = 0
    owner: str | None = None  # It speaks for this person's deals alone.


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

    @property
    def zone(self) -> ZoneInfo: ...

    @property
    def sellers(self) -> "Sellers": ...

    def other_cursors(self, name: str) -> Iterable[Cursor]:
        """Those of the workspace's connections, but for this one."""

    def entries(self, deals: Iterable[str], types: Collection[str]) -> Mapping[str, Sequence[Entry]]:
        """In ledger order. A deal with none of these is left out."""

    def deals(self, ids: Collection[str] | None = None) -> Iterable[dict[str, Any]]:
        """As `pulse deals --json`, each with its `record`."""

    def position(self) -> list[int]:
        """How far the ledger's deals have got, for a cursor."""

    def changed(self, since: Sequence[int], until: Sequence[int]) -> set[str]:
        """The deals that have had an event between two positions."""


class Source(Protocol):
    @property
    def coverage(self) -> Coverage:
        """Asked once `poll` has ended."""

    def poll(self, cursor: Cursor, cues: Collection[str], known: Known, now_us: int) -> Iterator[Page]:
        """Running to its end means that the service is read up to `now_us`. `cues` are ids to read at once."""

    def check(self, known: Known) -> Iterator[Check]: ...

    def cues(self, hook: Hook, now_us: int) -> Collection[str]:
        """The ids that a webhook says have changed. Raises Forged. It calls nothing, so the answer is quick."""


@runtime_checkable
class Reporter(Protocol):
    """A source that also writes to its service."""

    def report(self, cursor: Cursor, known: Known, now_us: int) -> Cursor:
        """Called after the poll's heartbeat, on which some risks depend."""


@runtime_checkable
class Listener(Protocol):
    """A source that cannot be polled. What a webhook gives is committed before it is answered."""

    def receive(self, hook: Hook, known: Known, now_us: int) -> Page:
        """Raises Forged."""

    def check(self, known: Known) -> Iterator[Check]: ...
