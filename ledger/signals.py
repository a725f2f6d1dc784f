"""A signal: one thing that a scout saw, with the body dropped. The ring knows the outside world only through these."""

from datetime import datetime
from hashlib import sha256
from typing import Annotated, Literal

import orjson
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from ledger.inputs import NAME_PATTERN, Name
from ledger.times import iso, parse_us, to_us

MAX_TITLE_CHARS = 120
MAX_EXCERPT_CHARS = 400
MAX_LINK_CHARS = 1_000

Scout = Literal["signal-scout", "backlog-sentinel", "pipeline-watcher", "reuse-scout", "intake-triage"]
Kind = Literal["mail", "chat", "meeting", "transcript", "work_item", "opportunity", "commit", "pull_request", "intake"]
Tag = Literal["regulatory", "technical", "risk", "action", "decision", "customer", "steering", "sync", "bulk"]
Weight = Annotated[int, Field(ge=1, le=5)]
Names = Annotated[tuple[Name, ...], Field(max_length=1_000)]


def _in_utc(text: str) -> str:
    if (moment := datetime.fromisoformat(text)).tzinfo is None:
        raise ValueError("it has no time zone. Write it as 2027-01-04T09:00:00Z.")
    return iso(to_us(moment))


Instant = Annotated[str, AfterValidator(_in_utc)]


def opaque_id(*parts: object) -> str:
    """The same for the same parts. A source's ids may hold a name, and keys outlive erasure."""
    return sha256(orjson.dumps(parts)).hexdigest()[:24]


class Signal(BaseModel):
    """People and customers appear only by their names in pulse.yaml. Anyone else is counted, and not named."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    id: Name  # Of one version of one item, so reading it again gives the same id.
    at: Instant  # When it was sent or changed. For a meeting that is not when it starts.
    scout: Scout
    source: Name  # graph, file, azure-devops, dataverse or github.
    kind: Kind
    title: Annotated[str, StringConstraints(min_length=1, max_length=MAX_TITLE_CHARS, pattern=NAME_PATTERN)]
    excerpt: Annotated[str, StringConstraints(max_length=MAX_EXCERPT_CHARS, pattern=NAME_PATTERN)] = ""
    thread: Name  # Shared by a conversation's messages, and by the versions of one meeting, work item or the like.
    weight: Weight = 1
    tags: tuple[Tag, ...] = ()
    terms: Names = ()  # The entries of the word lists that set the tags, such as GxP.
    route: Literal["queue", "architect"] = "queue"
    pods: Names = ()
    customers: Names = ()
    people: Names = ()  # The stakeholders and team members on it, the sender included and the principal not.
    sender: Name | None = None  # Who wrote or changed it.
    speakers: Names = ()  # Who spoke, in a transcript.
    owner: Name | None = None  # Whom it is assigned to, or names as its owner. It may be the principal.
    from_principal: bool = False
    to_principal: bool = False  # Addressed, and not only copied.
    state: Name | None = None  # cancelled, deleted, merged, won, or a work item's state.
    due: Instant | None = None
    start: Instant | None = None  # Of a meeting. The latest signal of a thread stands.
    end: Instant | None = None
    ref: Annotated[str, StringConstraints(max_length=MAX_LINK_CHARS, pattern=NAME_PATTERN)] = ""  # The source's id.
    link: Annotated[str, StringConstraints(max_length=MAX_LINK_CHARS, pattern=r"^https?://\S+$")] | None = None

    @property
    def at_us(self) -> int:
        return parse_us(self.at)
