"""Logged emails, calls and meetings as activity. Their subjects and bodies are never asked for."""

from collections.abc import Iterable, Sequence
from typing import Any

from ledger.events import Entry
from ledger.times import iso
from skills.files.sides import Sellers
from skills.services.hubspot.account import Account
from skills.services.hubspot.values import KEY, Record, Values, digest, given, moment_us, number, someone

WHEN = "hs_timestamp"
_SENDER = ("hs_email_from_firstname", "hs_email_from_lastname", "hs_email_from_email")
ASKED_OF = {
    "emails": (WHEN, "hs_email_direction", "hs_email_status", *_SENDER),
    "calls": (WHEN, "hubspot_owner_id", "hs_call_status", "hs_call_disposition", "hs_call_duration"),
    "meetings": (WHEN, "hubspot_owner_id", "hs_meeting_outcome"),
}
_CONNECTED = "f240bbac-87c9-4f6e-bf70-924b57d47db7"  # The same in every account.
_CONVERSATION_MS = 120_000  # A shorter call with no outcome may have reached only a voicemail.

People = Sequence[dict[str, str]]


def document(kind: str, id: str) -> str:
    return f"{KEY}-{kind}/{id}"


def latest(kind: str, stored: Iterable[Entry]) -> dict[str, Entry]:
    """The last revision of each that the deal has, by HubSpot's id."""
    prefix = document(kind, "")
    own = sorted((it for it in stored if it.key.startswith(prefix)), key=lambda it: it.data.get("revision", 0))
    return {it.key.removeprefix(prefix).partition(":")[0]: it for it in own}


def activity(
    kind: str, record: Record, people: People, account: Account, sellers: Sellers, now_us: int
) -> Entry | None:
    """`people` are a call's or a meeting's contacts, or those of an email's deal. None if no buyer took part."""
    values: Values = record["properties"]
    if not (at_us := moment_us(values.get(WHEN))):
        return None
    if kind == "emails":
        said = _email(values, people, sellers) if at_us <= now_us else None
        return Entry(at_us, "", "activity", said) if said else None
    buyers = [it for it in people if not sellers.has(it.get("name"), it.get("email"))]
    if (people and not buyers) or not (_is_on if kind == "meetings" else _was_answered)(values, at_us > now_us):
        return None
    owner = account.people.get(values.get("hubspot_owner_id") or "")
    said = _buyers(buyers) | given(sellers=_names([owner]) if owner else None, scheduled_for=iso(at_us))
    if at_us <= now_us:
        return Entry(at_us, "", "activity", {"kind": "meeting", **said})
    booked_us = min(moment_us(record.get("createdAt")) or now_us, now_us)
    return Entry(booked_us, "", "activity", {"kind": "booking", **said})


def revision(name: str, now: Entry | None, last: Entry | None, now_us: int) -> list[Entry]:
    """Supersedes the last, if it differs. The key tells, since names in the stored event may have been erased."""
    mark = digest(now.data) if now else "off"
    if last.key.endswith(mark) if last else not now:
        return []
    count = last.data["revision"] + 1 if last else 0
    now = now or Entry(now_us, "", "activity", {"kind": "cancellation"})
    return [now._replace(key=f"{name}:{count}:{mark}", data=now.data | {"document": name, "revision": count})]


def _email(values: Values, contacts: People, sellers: Sellers) -> dict[str, Any] | None:
    if (values.get("hs_email_status") or "SENT").upper() != "SENT":
        return None
    sender, direction = someone(*map(values.get, _SENDER)), values.get("hs_email_direction")
    if direction == "EMAIL" or sellers.has(sender.get("name"), sender.get("email")):
        return {"kind": "email", "side": "seller"}
    if direction != "INCOMING_EMAIL" and "email" not in sender:
        return None
    # As the contact is named, so that someone who writes and also meets is one person.
    sender |= next((it for it in contacts if it.get("email", "") == sender.get("email")), {})
    return {"kind": "email", "side": "buyer", **_buyers([sender])}


def _is_on(values: Values, is_ahead: bool) -> bool:
    """A rescheduled meeting that still has a past time was moved to some other."""
    outcome = (values.get("hs_meeting_outcome") or "").upper()
    return is_ahead if outcome == "RESCHEDULED" else outcome not in ("CANCELED", "NO_SHOW")


def _was_answered(values: Values, is_ahead: bool) -> bool:
    if outcome := values.get("hs_call_disposition"):
        return outcome == _CONNECTED and not is_ahead
    is_long = (number(values.get("hs_call_duration")) or 0) >= _CONVERSATION_MS
    return is_long and values.get("hs_call_status") == "COMPLETED" and not is_ahead


def _buyers(people: People) -> dict[str, Any]:
    addresses = [it["email"] for it in people if "email" in it]
    return given(people=_names(people) or None, addresses=addresses[:1_000] or None)


def _names(people: People) -> list[str]:
    return [name for it in people if (name := it.get("name") or it.get("email"))][:1_000]
