"""Outbound drafts. A sign-off is for one version's recipients, subject and text, and for nothing else."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from actors.agents import Asked, Fact
from actors.announce import effect_of, key_of
from actors.ring.chief_of_staff import kinds
from actors.ring.chief_of_staff.setting import Setting, one_of, short_id
from actors.ring.chief_of_staff.voice import voiced
from ledger import outbox
from ledger.books import Books
from ledger.errors import InvalidInput, NotFound, Problem, Refused
from ledger.events import Entry
from ledger.signals import opaque_id
from ledger.tombstones import MASK

Status = Literal["awaiting_signoff", "signed_off", "sending", "sent", "uncertain", "failed", "discarded"]
TYPES = (kinds.DRAFTED, kinds.SIGN_OFF, kinds.SEND, kinds.SETTLE, kinds.DISCARD)
VOID = "its sign-off is void"
_ADDRESS = re.compile(r"(?:[^<>@]*<)?([^\s@<>,;]+@[^\s@<>,;.]+(?:\.[^\s@<>,;.]+)+)>?")
# A row that was held at a restore, or that an operator dropped, may have been tried.
_OF_ROW: dict[outbox.State, Status] = {"pending": "sending", "sending": "sending", "sent": "sent", "failed": "failed"}
_WHY_NOT: dict[Status, str] = {
    "awaiting_signoff": "has not been signed off",
    "signed_off": "is signed off already, and waits for you to send it yourself",
    "sending": "is being sent",
    "sent": "has been sent",
    "uncertain": "may have been sent. Look in your sent mail, and then say whether it was",
    "failed": "was not sent",
    "discarded": "was discarded",
}


class Draft(NamedTuple):
    id: str
    version: int
    to: list[str]
    subject: str
    text: str
    digest: str
    notes: list[str]
    by: str  # `person`, or the skill that wrote it.
    began_us: int
    changed_us: int
    status: Status = "awaiting_signoff"
    delivery: outbox.Row | None = None

    @property
    def is_open(self) -> bool:
        return self.status not in ("sent", "discarded")


def scope(draft: str) -> str:
    return f"draft {draft}"


def digest_of(data: Mapping[str, Any]) -> str:
    return opaque_id(data["to"], data["subject"], data["text"])


def row_key(send: Entry) -> str:
    return key_of(effect_of(kinds.SEND), scope(send.data["id"]), send.key)


def fold(past: Sequence[Entry], rows: Mapping[str, outbox.Row]) -> Draft | None:
    """A send that has begun outweighs an edit that crossed it: the draft is then the version that left."""
    draft: Draft | None = None
    begun: Draft | None = None
    for it in past:
        is_dropped = begun and begun.delivery and begun.delivery.state == "dropped"
        if is_dropped and it.type in (kinds.DRAFTED, kinds.SIGN_OFF, kinds.DISCARD):
            begun = None  # These are refused while a send is in doubt, so it was dropped later, as one that had failed.
        if it.type == kinds.DRAFTED:
            said = {name: it.data[name] for name in ("id", "version", "to", "subject", "text", "notes")}
            began_us, by = (draft.began_us, draft.by) if draft else (it.at_us, it.data["by"])
            draft = Draft(**said, digest=digest_of(said), by=by, began_us=began_us, changed_us=it.at_us)
        elif draft and it.type == kinds.SIGN_OFF:
            draft = draft._replace(status="signed_off", delivery=None)
        elif draft and it.type == kinds.SEND:
            row = rows.get(row_key(it))
            is_void = row and row.state == "dropped" and row.note == VOID
            status = "awaiting_signoff" if is_void else _OF_ROW.get(row.state, "uncertain") if row else "uncertain"
            draft = draft._replace(status=status, delivery=row)
            if status in ("sent", "uncertain") or (row and row.state == "sending"):
                begun = draft if status == "sent" else begun or draft
        elif draft and it.type == kinds.SETTLE and not (begun and begun.status == "sent"):
            draft = (
                (begun or draft)._replace(status="sent")
                if it.data["sent"]
                else draft._replace(status="awaiting_signoff")
            )
            draft, begun = draft._replace(changed_us=it.at_us, delivery=None), None
        elif draft and it.type == kinds.DISCARD:
            draft = draft._replace(status="discarded")
    return begun or draft


def current(books: Books, past: Sequence[Entry]) -> Draft | None:
    return next(iter(_folded(books, [it for it in past if it.type in TYPES])), None)


def named(books: Books, ids: Iterable[str]) -> list[Draft]:
    """Oldest first."""
    return sorted(_folded(books, books.read(*TYPES, scopes=map(scope, set(ids)))), key=lambda it: (it.began_us, it.id))


def since(books: Books, at_us: int) -> list[Draft]:
    return named(books, (it.data["id"] for it in books.since(kinds.DRAFTED, at_us)))


def version(setting: Setting, draft: str, number: int, said: Mapping[str, Any], by: str = "person") -> Fact:
    to = list(dict.fromkeys(_address(it, setting) for it in said["to"]))
    names = {address: it.name for it in setting.ring.everyone for address in it.addresses}
    text, notes = voiced(said["text"], [names.get(it) for it in to], setting.ring.principal.name, setting.params.voice)
    notes += [f"{it} is not one of the ring's people." for it in to if it not in names]
    written = {"to": to, "subject": said["subject"], "text": text, "notes": notes}
    data = {"id": draft, "version": number, "status": "awaiting_signoff", "by": by, **written}
    return Fact(kinds.DRAFTED, f"version {number}", data)


def decide(asked: Asked, draft: Draft | None, sends: int, setting: Setting) -> list[Fact]:
    """`sends` is how often it has been put in the outbox."""
    if asked.type == kinds.DRAFT:
        return [version(setting, short_id(asked.key), 1, asked.data)]
    if not draft:
        raise NotFound(f"There is no draft {asked.data['id']}. `pulse ring drafts` lists them.")
    is_untried = draft.status in ("awaiting_signoff", "signed_off", "failed")
    can_stop = is_untried or bool(draft.delivery and draft.delivery.state == "pending")
    can_send = setting.ring.sources.graph is not None
    allowed = {
        kinds.SIGN_OFF: is_untried and (can_send or draft.status != "signed_off"),
        kinds.SETTLE: draft.status in ("uncertain", "signed_off", "failed"),
    }
    if not allowed.get(asked.type, can_stop):
        raise Refused(f"Draft {draft.id} {_WHY_NOT[draft.status]}.")
    if asked.type == kinds.EDIT:
        said = {name: asked.data[name] or getattr(draft, name) for name in ("to", "subject", "text")}
        if digest_of((edited := version(setting, draft.id, draft.version + 1, said)).data) == draft.digest:
            raise Refused(f"That leaves draft {draft.id} as it is, once your voice's rules are applied.")
        return [edited]
    if asked.type != kinds.SIGN_OFF:
        return []
    if asked.data["digest"] != draft.digest:
        raise Refused(
            f"Draft {draft.id} has changed since you read it. Read version {draft.version}, and sign that off."
        )
    if any(MASK in it for it in (*draft.to, draft.subject, draft.text)):
        raise Refused(f"Draft {draft.id} named someone who has been forgotten. Edit the {MASK} out, or discard it.")
    # Not by the sign-off's key: after a restore has lost a send, this meets its row, which the outbox has kept.
    send = Fact(kinds.SEND, f"send {opaque_id(draft.digest, sends)}", {"id": draft.id, "sign_off": asked.key})
    return [send] if can_send else []


def _folded(books: Books, entries: Sequence[Entry]) -> list[Draft]:
    rows = books.deliveries(kinds.SEND, [row_key(it) for it in entries if it.type == kinds.SEND])
    pasts: dict[str, list[Entry]] = {}
    for it in entries:
        pasts.setdefault(it.data["id"], []).append(it)
    return [draft for past in pasts.values() if (draft := fold(past, rows))]


def _address(given: str, setting: Setting) -> str:
    if "@" not in given:
        known = {it.name: it.addresses[0] for it in setting.ring.everyone if it.addresses}
        return known[one_of(given, known, "to", "people with an address")]
    if not (found := _ADDRESS.fullmatch(given)):
        raise InvalidInput([Problem(f"{given!r} is not one address. Write each as dana@acme.example.", field="to")])
    return found[1].lower()
