"""Which of the deal stream's events someone has to hear of, and who."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ledger.events import Stored, to_entry
from ledger.record.contact import is_call
from ledger.times import DAY_US, iso, parse_us

FOLLOWED = ("deal", "activity", "ack_request", "rep_notice", "owner_changed", "handoff")
# News that coaching comes to later than this, as after a long stop, is no longer worth a message.
_STALE_AFTER_US = 7 * DAY_US
_ADDRESSED = {
    "ack_request": ("receiver", ("gate_id",)),
    "rep_notice": ("person", ("reason", "escalates_at")),
    "owner_changed": ("to", ("from",)),
}


class Notice(NamedTuple):
    person: str | None  # With none, it is for the deal's owner.
    name: str  # The same whenever its cause is read again.
    kind: str
    deal: str
    about: dict[str, Any]


def notices(stored: Stored, now_us: int) -> Iterator[Notice]:
    entry, deal = to_entry(stored), stored.scope
    data, name = entry.data, f"{stored.scope} {stored.key}"
    # History asks nothing. But it can move a request, whose escalation runs on, so that is told however late.
    is_request = entry.type == "ack_request"
    if (stored.backfill and not is_request) or entry.type in ("erased", "deal"):
        return
    if data.get("kind") == "booking":  # One that was set long ago is still ahead.
        if parse_us(data["scheduled_for"]) > now_us:
            yield _booking(deal, parse_us(data["scheduled_for"]))
    elif not is_request and (entry.is_history or now_us - stored.recorded_us > _STALE_AFTER_US):
        return
    elif entry.type in _ADDRESSED:
        person, kept = _ADDRESSED[entry.type]
        if data[person]:
            yield Notice(data[person], name, entry.type, deal, {it: data[it] for it in kept})
    elif entry.type == "handoff" or (data["kind"] in ("meeting", "signature") and not is_call(entry)):
        # These open questions that no post-call check would bring.
        yield Notice(None, f"{deal} {iso(stored.recorded_us)[:10]}", "questions", deal, {})


def names_an_owner(stored: Stored) -> bool:
    """Then the deal's bookings are read again: they were for its former owner, or for nobody."""
    return stored.type == "deal" and "owner" in to_entry(stored).data


def _booking(deal: str, start_us: int) -> Notice:
    return Notice(None, f"{deal} {start_us}", "booking", deal, {"scheduled_for": iso(start_us)})
