"""What one `pulse ingest` was asked for, and what it has read so far."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from pulse.reading import Reader
from skills.files.event_lines import Reading


@dataclass(frozen=True)
class Options:
    deal: str | None = None
    at_us: int | None = None
    reps: tuple[str, ...] = ()
    date_order: Literal["dmy", "mdy"] | None = None
    replace: bool = False
    encoding: str | None = None


@dataclass
class Job:
    reader: Reader
    options: Options
    now_us: int
    home: Path | None = None  # The workspace, for its column maps.
    reading: Reading = field(default_factory=Reading)
    skills: set[str] = field(default_factory=set)
    is_first_sync: bool = False  # A CRM's first export is history.
    calls: set[str] = field(default_factory=set)  # The documents that this load writes.
    speakers: list[tuple[str, ...]] = field(default_factory=list)  # Of each call, when there are several files.

    def add(self, raws: Iterable[tuple[int | None, Any]], file: str, is_history: bool = False) -> None:
        self.reading.admit(raws, file, self.reader.config.rules, self.now_us, is_history)
