"""What is left of an event once some people are forgotten. Intake and `pulse forget` both go by it."""

import re
from collections.abc import Collection, Iterable
from functools import cache
from typing import Any

import orjson

from actors.config import RING_BRIEFS, own_lines, shipped_texts
from ledger.errors import InvalidInput, TooLarge
from ledger.events import AGENT_TYPE, canonical
from ledger.tombstones import Tombstones, masked
from roles.brief import RUN_TYPES

# Ids, times and choices from a list. They hold no one's words, and the record could not be read without them.
_FIXED = frozenset({
    "type", "key", "deal", "at", "source", "field", "retracts", "document", "into", "merged_from", "cause", "gate_id",
    "clause", "flag", "kind", "side", "status", "persona", "outcome", "forecast_category", "currency", "crm_stage",
    "pipeline", "direction", "role", "state", "band", "model_version", "prompt_version", "clears",
    "covers", "of", "gap", "action",
    "finding", "cursor", "origin", "channel", "answers", "id", "answer", "product", "billing", "metric", "checks",
    "quote_id", "lead", "parent", "bought",
})  # fmt: skip
# The same of agents with `code`. A team's own may mean anything by `lead` or `answer`, so only the runtime's are kept.
_ENVELOPE = frozenset({"type", "key", "at", "source"})
_OF_THE_RUNTIME = {"escalation": {"name", "to"}, "job": {"skill"}, "spawned": {"role", "skill"}}
_OF_THE_RING = _ENVELOPE | {
    "id", "kind", "state", "status", "band", "role", "into", "answers", "outcome", "cursor", "scout", "route", "tags",
    "terms", "section", "holds", "why", "step", "open", "phase", "raised", "surfaces", "regulated", "supersedes",
    "beside", "slot", "start", "end", "due", "days", "since",
}  # fmt: skip
_OWN_WORDS = ("quote", "reason", "note")
_COPIED = ("title", "excerpt", "says")
_UNTOUCHED = ("forgotten", "erasure", "artifact_due", "model_call", "model_usage")


def redact(body: str, gone: Tombstones, their_spans: Iterable[tuple[int, int]] = ()) -> str | None:
    """None if all of it is theirs. `their_spans` are what evidence says that they spoke in this document."""
    if not (their_spans or gone.may_be_in(body)):
        return body
    data = orjson.loads(body)
    kind, author = data.get("type"), data.get("speaker") or data.get("by")
    is_theirs = isinstance(author, str) and gone.is_one(author)
    if kind in _UNTOUCHED:
        return body
    if kind and AGENT_TYPE.fullmatch(kind):
        return _of_an_agent(body, data, gone, is_theirs)
    if kind == "configured":
        return canonical(
            data | {"files": {name: _own_lines_masked(name, text, gone) for name, text in data["files"].items()}}
        )
    if kind == "artifact":  # It may put their words another way, so no part of it can stay.
        return body if _without_names(data, gone) == data else None
    if kind == "dead_letter":
        inner = redact(data["event"], gone)
        return inner and canonical(data | {"event": inner} | ({"cause": "erased"} if inner != data["event"] else {}))
    if (is_theirs and "field" in data) or gone.is_one(data.get("rep", "")):
        return None
    for section in data.get("sections", ()):  # A letter gives each quote after its speaker's name.
        section["lines"] = [_unless_theirs(line, gone) for line in section["lines"]]
        for cited in section.get("cites", ()):
            cited["quote"] = _unless_theirs(cited["quote"], gone)
    if is_theirs:
        data |= _blotted(data, (it for it in _OWN_WORDS if it != "reason" or kind in ("waiver", "approval")))
    for name in {"people", "addresses"} & data.keys() if kind == "activity" else ():
        data[name] = [person for person in data[name] if not gone.is_one(person)]
    if kind == "document" or (kind == "unplaced" and "text" in data):
        data["text"] = masked(data["text"], [*their_spans, *_turns(data["text"], gone)])
    return canonical(_without_names(data, gone))


def _of_an_agent(body: str, data: dict[str, Any], gone: Tombstones, is_theirs: bool) -> str:
    role, _, name = data["type"].partition(".")
    if name in (*RUN_TYPES, "cursor"):
        return body
    if is_theirs:
        data |= _blotted(data, _OWN_WORDS)
    if data["type"] == "chief-of-staff.drafted" and any(any(gone.spans(it)) for it in data["to"]):
        data["text"] = masked(data["text"], [(0, len(data["text"].partition("\n")[0]))])  # It greets by first name.
    fixed = _OF_THE_RING if _is_of_the_ring(role) else ()
    kept = {it: data[it] for it in data.keys() & {*_ENVELOPE, *_OF_THE_RUNTIME.get(name, ())}}
    return canonical(_without_names(data, gone, fixed) | kept)


@cache
def _is_of_the_ring(role: str) -> bool:
    return f"{RING_BRIEFS}{role}.yaml" in shipped_texts()


def _blotted(data: dict[str, Any], names: Iterable[str]) -> dict[str, str]:
    return {it: masked(data[it], [(0, len(data[it]))]) for it in names if isinstance(data.get(it), str)}


def _unless_theirs(line: str, gone: Tombstones) -> str:
    return masked(line, [(0, len(line))]) if gone.is_one(line.partition(": ")[0]) else line


def _without_names(value: Any, gone: Tombstones, fixed: Collection[str] = _FIXED) -> Any:
    if isinstance(value, dict):
        if isinstance(who := value.get("words_of"), str) and gone.is_one(who):  # An agent has copied their words.
            value = value | _blotted(value, _COPIED)
        return {name: it if name in fixed else _without_names(it, gone, fixed) for name, it in value.items()}
    if isinstance(value, list):
        return [_without_names(it, gone, fixed) for it in value]
    return masked(value, gone.spans(value)) if isinstance(value, str) else value


def _own_lines_masked(name: str, text: str, gone: Tombstones) -> str:
    own = set(own_lines(name, text).split("\n"))
    return "\n".join(_without_names(line, gone) if line in own else line for line in text.split("\n"))


def _turns(text: str, gone: Tombstones) -> list[tuple[int, int]]:
    from skills.files.transcript import read_transcript  # Only a document that may name someone waits for this.

    if not any(gone.spans(text)):
        return []
    try:
        call = read_transcript(text, "")
    except (InvalidInput, TooLarge):  # Nothing says which of its words are theirs.
        return [(0, len(text))]
    spans = [span for turn in call.turns if gone.is_one(turn.speaker) for span in turn.spans(0, len(turn.text))]
    for person in call.participants:  # The header gives their address beside their name.
        if person.email and any(map(gone.is_one, (person.name, person.listed_as))):
            spans += [found.span() for found in re.finditer(re.escape(person.email), text, re.I)]
    return spans
