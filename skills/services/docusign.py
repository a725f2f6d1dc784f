"""DocuSign Connect: an envelope's status, by signed webhook."""

import base64
import hmac
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, Literal

from pydantic import AwareDatetime, BaseModel, ValidationError

from ledger.errors import InvalidInput, Problem
from ledger.events import Entry
from ledger.times import iso, to_us
from skills.calendar.meeting import Attendee
from skills.services.http import required
from skills.services.settings import DocuSignSettings
from skills.services.source import Check, Forged, Hook, Known, Page

State = Literal["sent", "opened", "declined", "voided", "completed"]
_STATE_OF: dict[str, State] = {
    "envelope-sent": "sent", "envelope-resent": "sent", "envelope-delivered": "opened",
    "envelope-declined": "declined", "envelope-voided": "voided", "envelope-completed": "completed",
}  # fmt: skip
_ACCEPTED_GATE = "G2"


@dataclass(frozen=True)
class Envelope:
    id: str
    state: State
    at_us: int
    subject: str = ""
    signers: tuple[Attendee, ...] = ()
    deals: tuple[str, ...] = ()


class _Signer(BaseModel):
    email: str = ""
    name: str | None = None


class _Recipients(BaseModel):
    signers: list[_Signer] | None = None


class _Field(BaseModel):
    name: str = ""
    value: str | None = None


class _Fields(BaseModel):
    textCustomFields: list[_Field] | None = None


class _Summary(BaseModel):
    emailSubject: str | None = None
    completedDateTime: AwareDatetime | None = None
    recipients: _Recipients | None = None
    customFields: _Fields | None = None


class _Data(BaseModel):
    accountId: str
    envelopeId: str
    envelopeSummary: _Summary | None = None


class _Kind(BaseModel):
    event: str


class _Notice(_Kind):
    generatedDateTime: AwareDatetime
    data: _Data


class DocuSign:
    def __init__(self, settings: DocuSignSettings) -> None:
        self._settings = settings

    def receive(self, hook: Hook, known: Known, now_us: int) -> Page:
        digest = hmac.digest(required(self._settings.secret_from).encode(), hook.body, "sha256")
        # There is a header for each of the account's keys.
        given = [value.encode() for name, value in hook.headers.items() if name.startswith("x-docusign-signature-")]
        if not any(hmac.compare_digest(base64.b64encode(digest), it) for it in given):
            raise Forged("No X-DocuSign-Signature header matches. Tick Include HMAC Signature, and check the key.")
        try:
            if _Kind.model_validate_json(hook.body).event not in _STATE_OF:
                return Page()
            envelope = self._envelope(_Notice.model_validate_json(hook.body), now_us)
        except ValidationError as invalid:
            where = ".".join(map(str, invalid.errors()[0]["loc"]))
            raise InvalidInput([Problem("this is not Connect's JSON SIM format. Choose that.", field=where)]) from None
        words = "|".join(map(re.escape, self._settings.not_contracts)) or "$^"
        is_other_paper = re.search(rf"(?<![^\W_])(?:{words})(?![^\W_])", envelope.subject, re.I)
        return Page() if is_other_paper else Page(envelopes=[envelope])

    def check(self, known: Known) -> Iterator[Check]:
        required(self._settings.secret_from)
        yield Check("key", True, f"set. DocuSign has to post to /v1/hooks/{self._settings.name}")

    def _envelope(self, notice: _Notice, now_us: int) -> Envelope:
        data, state = notice.data, _STATE_OF[notice.event]
        summary = data.envelopeSummary or _Summary()
        fields = (summary.customFields and summary.customFields.textCustomFields) or []
        signers = (summary.recipients and summary.recipients.signers) or []
        moment = (summary.completedDateTime if state == "completed" else None) or notice.generatedDateTime
        wanted = self._settings.deal_field.casefold()
        return Envelope(
            f"envelope-{sha256(f'{data.accountId} {data.envelopeId}'.lower().encode()).hexdigest()[:16]}",
            state,
            min(to_us(moment), now_us),
            " ".join((summary.emailSubject or "").split())[:1_000],
            tuple(Attendee(it.email.strip().lower(), it.name) for it in signers if "@" in it.email),
            tuple(it.value.strip() for it in fields if it.name.casefold() == wanted and it.value and it.value.strip()),
        )


def envelope_events(envelope: Envelope, deal: str, entries: Sequence[Entry], source: str) -> list[dict[str, Any]]:
    """Any paper can be signed. It is surely the contract if it names the deal, or the proposal has been accepted."""
    shared = {"deal": deal, "at": iso(envelope.at_us), "source": source, "document": envelope.id}
    key, subject = f"{envelope.id}:{envelope.state}", envelope.subject or None
    found = [{"type": "activity", "key": key, "kind": "signature", "state": envelope.state, "title": subject}]
    if envelope.state == "completed":
        is_sure = envelope.deals or any(it.type == "handoff" and it.data["gate_id"] == _ACCEPTED_GATE for it in entries)
        claim: dict[str, Any] = {"field": "commercial.paperSigned", "value": True, "unsure": not is_sure or None}
        found.append({"type": "evidence", "key": f"{key}:paperSigned", "quote": subject, **claim})
    return [shared | event for event in found]
