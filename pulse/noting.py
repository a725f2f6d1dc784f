"""Events that a person writes by hand, from a command, a form or Slack."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from hashlib import sha256
from typing import Any, NamedTuple

from ledger.errors import InvalidInput, NotFound, Problem, did_you_mean
from ledger.events import Entry
from ledger.record.claims import from_buyer, from_rep, is_present
from ledger.record.course import Ask
from ledger.record.crm import owner_of
from ledger.record.history import History
from ledger.record.schema import FIELDS
from ledger.times import iso, now_us
from pulse.loading import Loaded, load
from pulse.reading import Reader
from pulse.writing import Sender
from skills.files.event_lines import Reading

Raw = dict[str, Any]
_YES_NO = {"yes": True, "true": True, "no": False, "false": False}
_SAYS_NOTHING = ("yes", "true", "unknown", "n/a", "tbd", "?")


class Voice(NamedTuple):
    """Whose word it is. The source decides what that counts for: see `from_buyer` and `from_rep`."""

    by: str | None
    source: str = "manual"  # Or `rep`, or `manager`.
    buyer: str | None = None


class Claim(NamedTuple):
    field: str
    value: str | None  # As typed. None says that there is none.
    quote: str | None = None
    subject: str | None = None
    persona: str | None = None
    confirms: bool = False


class Written(NamedTuple):
    key: str
    loaded: Loaded
    added: list[Entry]  # With what followed from it.


class Caveats(NamedTuple):
    """Where evidence does less than, or other than, its writer may think."""

    field: str
    is_absent: bool
    needs_buyer: bool
    caps: list[str]  # Those that it does not lift.


def write(
    reader: Reader, destination: Sender, deal: str, at_us: int, build: Callable[[], Raw], key: str | None = None
) -> Written:
    """With a `key` that the deal has already, nothing is built or written."""
    before = {entry.key for entry in reader.entries(deal)}  # A mistyped id must not start a deal.
    if key in before:
        return Written(key, Loaded(0, 1, []), [])
    raw = {"deal": deal, "at": iso(at_us), "source": "manual", **build()}
    key = key or f"manual-{sha256(repr(raw).encode()).hexdigest()[:12]}"
    reading = Reading()
    reading.admit([(None, raw | {"key": key})], "", reader.config.rules, now_us())
    loaded = load(reading, destination)
    return Written(key, loaded, [entry for entry in reader.entries(deal) if entry.key not in before])


def evidence(reader: Reader, deal: str, claim: Claim, voice: Voice) -> Raw:
    buyer = voice.buyer
    if buyer and (_owns(buyer, deal, reader) or reader.config.policy.team.find(buyer)):
        raise _refusal(f"{buyer!r} is on the seller's side, so cannot be the buyer (--by names a seller).")
    _check_manager(voice, deal, reader)
    return {
        "type": "evidence",
        "source": voice.source,
        "field": claim.field,
        "value": _typed(claim.field, claim.value),
        "status": "absent" if claim.value is None else None,
        "subject": claim.subject,
        "speaker": buyer or voice.by,
        "side": "buyer" if buyer else "seller",
        "quote": claim.quote,
        "persona": claim.persona,
        "confirms": claim.confirms or None,
    }


def dispute(reader: Reader, deal: str, key: str, reason: str | None, voice: Voice) -> Raw:
    stated(reader, deal, key)
    _check_manager(voice, deal, reader)
    said = {"speaker": voice.by, "side": "seller", "quote": reason}
    return {"type": "evidence", "source": "manager" if voice.source == "manager" else "rep", "retracts": key, **said}


def handoff_answer(gate: str, by: str, direction: str, note: str | None = None) -> Raw:
    return {"type": "human_ack", "gate_id": gate, "by": by, "direction": direction, "note": note}


def standing_answer(ask: Ask, overrules_contest: bool) -> str | None:
    """A button stays live for weeks, so the first answer stands, whoever gave it and wherever."""
    if not ask["answer"] or (overrules_contest and ask["answer"] == "contest"):
        return None
    return f"Already {'taken' if ask['answer'] == 'ack' else 'contested'} by {ask['answered_by']}."


def waiver(reader: Reader, deal: str, gate: str, clause: str, by: str, reason: str) -> Raw:
    _check_manager(Voice(by, "manager"), deal, reader)
    return {"type": "waiver", "gate_id": gate, "clause": clause, "by": by, "reason": reason}


def stated(reader: Reader, deal: str, key: str) -> Entry:
    """A piece of evidence, or one that a reading gives, which is not stored."""
    found = History(reader.config.rules.basis, reader.entries(deal)).evidence
    if key not in found:
        raise NotFound(f"Deal {deal!r} has no evidence with the key {key[:200]!r}.{did_you_mean(key, found)}")
    return found[key]


def gate_news(added: list[Entry], name_of: Callable[[str], str] = str) -> Iterator[str]:
    for _, _, kind, it, _ in added:
        if kind == "handoff":
            yield f"{it['gate_id']} passed: {name_of(it['from_team'])} hands over to {name_of(it['to_team'])}."
        elif kind == "lead_opened":
            yield f"It opens the lead {it['lead']}."
        elif kind == "gate_regression":
            yield f"{it['gate_id']} no longer holds: {', '.join(map(name_of, it['failing']))}."


def caveats(written: Written, reader: Reader) -> Caveats | None:
    entry = next((it for it in written.added if it.key == written.key and it.type == "evidence"), None)
    if not entry:
        return None
    data, rules = entry.data, reader.config.rules
    field = data.get("field") or stated(reader, data["deal"], data["retracts"]).data["field"]
    held = reader.opened(data["deal"], now_us(), with_deltas=False).deal["forecast"]["caps"] if from_rep(entry) else ()
    return Caveats(
        field,
        data.get("status") == "absent",
        is_present(entry) and not from_buyer(entry) and rules.needs_buyer(field),
        [cap.shape.id for cap in rules.caps if cap.shape.id in held and field in cap.when.tracks],
    )


def _owns(name: str | None, deal: str, reader: Reader) -> bool:
    return reader.config.policy.team.is_same(name, owner_of(reader.entries(reader.snapshot(deal)[0])))


def _check_manager(voice: Voice, deal: str, reader: Reader) -> None:
    if voice.source == "manager" and _owns(voice.by, deal, reader):
        raise _refusal(f"{voice.by!r} owns this deal, so this needs their manager (--by takes the manager's name).")


def _typed(field: str, value: str | None) -> object:
    """What does not fit the field is passed on as it is, for intake to refuse in its own words."""
    if value is not None and field in FIELDS:
        if FIELDS[field].is_yes_no:
            return _YES_NO.get(value.strip().lower(), value)
        if FIELDS[field].kind == "score":
            with suppress(ValueError):
                return float(value)
        elif value.strip().lower() in _SAYS_NOTHING:
            raise _refusal(f"{field} needs the thing itself, not {value!r}. Or say that there is none (--absent).")
    return value


def _refusal(message: str) -> InvalidInput:
    return InvalidInput([Problem(message)])
