"""What a deal already holds of one call."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ledger.errors import InvalidInput
from ledger.events import Entry, to_entry
from ledger.intake import admit
from ledger.tombstones import MASK
from skills.extract.extractor import MODEL_VERSION, PROMPT_VERSION


@dataclass(frozen=True)
class StoredCall:
    revision: int
    entries: Sequence[Entry]  # Those of the latest revision.
    taken: Mapping[str, Entry]  # Every event with a key that the call might want, whoever wrote it.

    @property
    def meeting(self) -> Entry | None:
        return next((entry for entry in self.entries if entry.type == "activity"), None)

    @property
    def at_us(self) -> int:
        return (self.meeting or self.entries[0]).at_us

    @property
    def sellers(self) -> list[str]:
        return list(self.meeting.data.get("sellers", ())) if self.meeting else []

    @property
    def text(self) -> str | None:
        return next((entry.data["text"] for entry in self.entries if entry.type == "document"), None)

    @property
    def name(self) -> str | None:
        return next((entry.data.get("name") for entry in self.entries if entry.type == "document"), None)

    @property
    def is_redacted(self) -> bool:
        """Someone on it has been forgotten, so it differs from its file, and loading that again must not mend it."""
        return any(entry.type == "erased" for entry in self.taken.values()) or MASK in (self.text or "")

    @property
    def is_by_another_extractor(self) -> bool:
        return any(
            (entry.data.get("model_version"), entry.data.get("prompt_version")) != (MODEL_VERSION, PROMPT_VERSION)
            for entry in self.entries
            if entry.type == "document"
        )

    def is_part_of(self, events: Iterable[dict[str, Any]], now_us: int) -> bool:
        """Whether sending the events would leave exactly them as this revision, with no conflict."""
        try:
            wanted = {event["key"]: to_entry(admit(event, now_us)) for event in events}
        except InvalidInput:  # Reported when they are sent.
            return False
        return all(entry.key in wanted for entry in self.entries) and all(
            self.taken.get(key, entry).data == entry.data for key, entry in wanted.items()
        )


def stored_call(document: str, entries: Iterable[Entry]) -> StoredCall | None:
    # Of two with one key, the first is the one that counts.
    taken = {entry.key: entry for entry in reversed([it for it in entries if it.key.startswith(document)])}
    own = sorted(entry for entry in taken.values() if entry.data.get("document") == document)
    if not own:
        return None
    revision = max(entry.data.get("revision", 0) for entry in own)
    return StoredCall(revision, [entry for entry in own if entry.data.get("revision", 0) == revision], taken)
