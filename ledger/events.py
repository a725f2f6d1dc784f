"""Event types, their streams, and the forms an event takes on its way to and from the ledger."""

import re
import zlib
from collections.abc import Mapping
from hashlib import sha256
from typing import Any, NamedTuple

import orjson

from ledger.record.persons import name_words
from ledger.times import DAY_US, iso

DEAL_STREAM = "deal"
WORKSPACE_STREAM = "workspace"
OBSERVER_STREAM = "observer"
COACHING_STREAM = "coaching"
ARTIFACT_STREAM = "artifact"

# Fixed for the life of a ledger: a deal's partition is part of where it is stored.
PARTITIONS = {DEAL_STREAM: 32, WORKSPACE_STREAM: 1, OBSERVER_STREAM: 1, ARTIFACT_STREAM: 1, COACHING_STREAM: 8}

# What people and sources say of a deal, as against what they ask for and what the agent decides.
NEWS = ("deal", "evidence", "activity", "document", "waiver", "snooze", "quote", "approval", "invoice", "reading")
_TYPES_OF = {
    DEAL_STREAM: (
        *NEWS, "human_ack", "migration", "merge", "review", "handoff", "gate_regression", "gate_migrated", "reopened",
        "merged", "ownership_moved", "owner_changed", "ack_request", "escalation", "unowned_escalation", "rep_notice",
        "concern_noted", "band_noted", "note", "lead_opened", "seeded",
    ),
    WORKSPACE_STREAM: (
        "source_heartbeat", "crm_export", "crm_people", "source_cursor", "unplaced", "dequeued",
        "configured", "stage_durations", "backtest", "trigger_set", "trigger_fired", "forecast_digest",
        "ledger_fault", "supervisor_escalation", "supervisor_resumed", "failover", "forgotten", "erasure",
    ),
    ARTIFACT_STREAM: ("artifact", "artifact_due", "model_call", "model_usage"),
    OBSERVER_STREAM: ("observer_finding", "observer_heartbeat", "value_measured"),
    COACHING_STREAM: (
        "adherence", "offer_answer", "call_scored", "gap_closed", "notice", "letter", "passed_over", "coaching_cursor",
    ),
}  # fmt: skip
STREAM_OF = {kind: stream for stream, kinds in _TYPES_OF.items() for kind in kinds}
# These two are the runtime's own. They need no grant, and go to the stream of the agent concerned.
CAP_DENIED = "cap_denied"
DEAD_LETTER = "dead_letter"
# Any other agent has one partition in a stream of its name, and its types are written `role.type`.
AGENT_TYPE = re.compile(r"[a-z][a-z0-9_-]{0,59}\.[a-z][a-z0-9_]{0,59}")
# Source documents are kept so that offsets can be checked. They change no record and are not counted, and
# nor is what goes privately to coaching.
DOCUMENTS = frozenset({"adherence", "document", "crm_export"})
EXPORT_SOURCE = "crm-export"  # Of exports of deals. Histories and lists of companies have other sources.
# Keys and deal ids that only Pulse may use.
RESERVED = "pulse:"
LEAD_PREFIX = "lead-"  # Of the ids of deals that Pulse opens itself.
DERIVED = "#"  # Between a reading's key and a rule's id, in the key of the evidence that they give.
FORMAT_VERSION = 1
# News that is this old on arrival is history, whoever sends it.
HISTORY_AFTER_US = 30 * DAY_US


class Event(NamedTuple):
    """A valid event. Tuples sort in the order in which a batch is applied."""

    at_us: int
    scope: str  # The deal, or the source of an event that has no deal. Keys are unique within it.
    key: str
    type: str
    body: str  # Canonical JSON: equal content is equal text.


class Stored(NamedTuple):
    """An event as the ledger holds it. `body` is None once erased."""

    partition: int
    position: int
    at_us: int
    scope: str
    key: str
    type: str
    body: str | None
    recorded_us: int
    author: str
    backfill: bool
    redacted: bool  # Its body is no longer the one that was sent.


class Entry(NamedTuple):
    """An event of one deal, parsed for the fold. Tuples sort by time, then key."""

    at_us: int
    key: str
    type: str
    data: dict[str, Any]
    is_history: bool = False


class Arrival(NamedTuple):
    """History builds records and handoffs, but asks for no answer and notifies nobody."""

    now_us: int
    is_history: bool
    author: str = ""


def stream_of(kind: str) -> str:
    return STREAM_OF.get(kind) or kind.partition(".")[0]


def is_history(event: Event | Stored, recorded_us: int, backfill: bool) -> bool:
    return bool(backfill) or (
        recorded_us - event.at_us > HISTORY_AFTER_US and (event.type in NEWS or event.type == "adherence")
    )


def canonical(data: Mapping[str, Any]) -> str:
    return orjson.dumps(data, option=orjson.OPT_SORT_KEYS).decode()


def rep_scope(rep: str) -> str:
    """Coaching's stream is kept by rep. A scope outlives erasure, so it holds no name."""
    return f"rep-{sha256(' '.join(name_words(rep)).encode()).hexdigest()[:16]}"


def make_event(kind: str, key: str, at_us: int, data: Mapping[str, Any]) -> Event:
    scope = (
        rep_scope(data["rep"])
        if STREAM_OF.get(kind) == COACHING_STREAM and "rep" in data
        else data.get("deal") or data["source"]
    )
    return Event(at_us, scope, key, kind, canonical({**data, "type": kind, "key": key, "at": iso(at_us)}))


def to_entry(event: Event | Stored, as_history: bool = False) -> Entry:
    if event.body is None:
        return Entry(event.at_us, event.key, "erased", {})
    if isinstance(event, Stored):
        as_history = is_history(event, event.recorded_us, event.backfill)
    return Entry(event.at_us, event.key, event.type, orjson.loads(event.body), as_history)


def partition_of(stream: str, scope: str) -> int:
    return zlib.crc32(scope.encode()) % PARTITIONS.get(stream, 1)


def flatten(event: Stored) -> dict[str, Any]:
    """One flat object, as `pulse events` prints it."""
    return {
        "type": event.type,
        "key": event.key,
        "at": iso(event.at_us),
        **(orjson.loads(event.body) if event.body else {"erased": True}),
        **({"redacted": True} if event.redacted and event.body else {}),
        "author": event.author,
        "recorded_at": iso(event.recorded_us),
        "backfill": bool(event.backfill),
        "partition": event.partition,
        "position": event.position,
    }
