"""What the principal asks of the chief of staff, for commands and pages alike."""

import uuid
from collections.abc import Mapping
from typing import Any

from actors.announce import key_of
from actors.ring.chief_of_staff import kinds
from actors.ring.chief_of_staff.params import ring_of
from actors.ring.chief_of_staff.setting import short_id
from ledger import outbox
from ledger.errors import NotFound
from ledger.times import now_us
from pulse.asking import ask, run_skill
from pulse.reading import Reader
from pulse.ring.desk import Desk, Shown
from pulse.writing import Sender

STATUSES = {
    "awaiting_signoff": "Awaiting your sign-off",
    "signed_off": "Signed off, and not sent: Pulse has no mail connection. Send it yourself, and mark it as sent",
    "sending": "Signed off, and on its way",
    "sent": "Sent",
    "uncertain": "It may have been sent. Look in your sent mail, and say whether it was. Pulse will not try again",
    "failed": "Not sent. Sign it off again for another try",
    "discarded": "Discarded",
}


class Orders:
    def __init__(self, reader: Reader, sender: Sender) -> None:
        ring_of(reader.config)
        self._reader, self._sender = reader, sender

    @property
    def desk(self) -> Desk:
        return Desk(self._reader, now_us())

    def give(self, kind: str, data: Mapping[str, Any], key: str | None = None) -> str:
        """Returns its key."""
        ask(self._sender, kind, data, key := key or uuid.uuid4().hex)
        return key

    def make(self, kind: str, data: Mapping[str, Any], key: str | None = None) -> str:
        """Returns the id of the draft or the row."""
        return short_id(self.give(kind, data, key))

    def brief_now(self, extra: bool) -> bool:
        """Whether a brief was made."""
        if not extra and self.desk.has_this_slots_brief():
            return False
        done = run_skill(self._reader, self._sender, kinds.ROLE, "daily_brief", {"extra": extra})
        return not done.data["skipped_reason"]

    def mark_read(self, brief: Shown) -> None:
        if not brief["read"]:
            self.give(kinds.OPEN_BRIEF, {"id": brief["id"]})

    def settle(self, draft: str, sent: bool) -> None:
        """The principal's word also ends what the outbox was keeping for a person."""
        row = self.desk.draft(draft)["outbox"]
        self.give(kinds.SETTLE, {"id": draft, "sent": sent})
        ended = [row, key_of(row, kinds.LOOK_UP)] if sent else [row]  # If they say not, Graph may yet show otherwise.
        outbox.review(self._reader.store, ended if row else [], "dropped", now_us())

    def queue(self, row: str) -> None:
        self.give(kinds.QUEUE_ROW, {"id": self.desk.row(row)["id"]})
        if self.desk.can_write_rows and "backlog_scribe" in self._reader.config.briefs[kinds.ROLE].skills:
            run_skill(self._reader, self._sender, kinds.ROLE, "backlog_scribe")

    def acknowledge(self, escalation: str) -> None:
        if not (found := [it for it in self.desk.escalations() if escalation.strip().lower() in it["ids"]]):
            raise NotFound(f"No escalation {escalation[:40]!r} is open. `pulse ring escalations` lists them.")
        for name in found[0]["ids"]:
            self.give(kinds.ACKNOWLEDGE, {"id": name})
