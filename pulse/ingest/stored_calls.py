"""What a deal already holds of one call."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from ledger.errors import InvalidInput, TooLarge
from ledger.events import Entry, to_entry
from ledger.intake import admit
from ledger.times import DAY_US
from ledger.tombstones import MASK
from skills.extract.extractor import MODEL_VERSION, PROMPT_VERSION, model_version
from skills.files.transcript import Transcript, read_transcript
from skills.files.turns import words_of

# Two recorders that each mishear one word in ten still share half their pairs of words; two calls share few.
_SAME_FROM = 0.45
_PAIRS_TO_COMPARE = 150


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
        return not self._is_by(model_version())

    @property
    def is_outdated(self) -> bool:
        """A reading made with the sentence encoder never gives way to one made without."""
        return not self._is_by(MODEL_VERSION) and self.is_by_another_extractor

    def _is_by(self, version: str) -> bool:
        return all(
            (entry.data.get("model_version"), entry.data.get("prompt_version")) == (version, PROMPT_VERSION)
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


def heard_before(transcript: Transcript, at_us: int, entries: Iterable[Entry]) -> str | None:
    """The stored call that is this meeting as another recorder heard it: of the same day, in much the same words."""
    near = [it for it in entries if it.type == "document" and abs(it.at_us - at_us) < DAY_US]
    if not near or len(own := _word_pairs(transcript)) < _PAIRS_TO_COMPARE:
        return None
    for entry in near:
        with suppress(InvalidInput, TooLarge):
            other = _word_pairs(read_transcript(entry.data["text"], ""))
            if len(own & other) > _SAME_FROM * len(own | other):
                return str(entry.data["document"])
    return None


def _word_pairs(transcript: Transcript) -> set[tuple[str, str]]:
    return set(pairwise(word for turn in transcript.turns for word in words_of(turn.text)))
