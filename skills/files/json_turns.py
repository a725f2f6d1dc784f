"""Finds a call's turns in JSON, whoever wrote it, and tells them from Pulse's own events."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import orjson

from ledger.errors import InvalidInput, Problem, TooLarge
from ledger.events import STREAM_OF
from skills.files.event_lines import looks_like_events
from skills.files.json_fields import Fields, fields_of, first_text, objects_in

MAX_JSON_CHARS = 64_000_000
MAX_DEPTH = 12
NAME_KEYS = (
    "speakername", "participantname", "displayname", "speaker", "name", "participant", "speakerlabel",
    "who", "author", "from", "user", "username", "person",
)  # fmt: skip
ID_KEYS = ("speakerid", "participantid")
TEXT_KEYS = (
    "text", "sentence", "utterance", "content", "transcript", "message", "speech", "dialogue", "body",
    "words", "sentences", "rawtext", "line", "word",
)  # fmt: skip

_SNIFFED_CHARS = 32_000
_SPEAKER_KEYS = frozenset([*NAME_KEYS, *ID_KEYS, "role"])
_CALL_KEYS = ("callid", "meetingid", "recordingid", "conversationid", "transcriptid")
# Best first: a recorder may give the same speech by turn, by paragraph and by word.
_LIST_KEYS = (
    "transcript", "utterances", "turns", "sentences", "segments", "transcriptsegments", "monologues",
    "dialogue", "conversation", "entries", "paragraphs",
)  # fmt: skip
_NOT_SPEECH = re.compile(r"note|summar|highlight|action|insight|analy|comment|chat|question|tracker|topic|evidence")
_EVENT_TYPE = re.compile(r'"type"\s*:\s*"(\w+)"')
_TRANSCRIPT_MARK = re.compile(r'"(?:speaker[\w ]{0,6}|callTranscripts|transcript|utterances|sentences)"\s*:', re.I)


class TurnList(NamedTuple):
    items: list[Any]
    holders: tuple[Fields, ...]  # The objects around it, innermost first.
    key: str


def may_hold_a_call(text: str) -> bool:
    """JSON that does not open with Pulse's events, which are never parsed twice."""
    head = text[:_SNIFFED_CHARS]
    return looks_like_events(head) and ('"key"' not in head or STREAM_OF.keys().isdisjoint(_EVENT_TYPE.findall(head)))


def parse_json(text: str, file: str) -> Any:
    """One value, or a list of the values of its lines. None for events, and for what shows no sign of a call."""
    head = text[:_SNIFFED_CHARS]
    if not may_hold_a_call(head):
        return None
    try:
        if len(text) > MAX_JSON_CHARS:
            raise TooLarge(f"{file}: a call in JSON may hold {MAX_JSON_CHARS:,} characters. Save one call per file.")
        return _values(text, file)
    except (InvalidInput, TooLarge):
        if _TRANSCRIPT_MARK.search(head) and '"key"' not in head:
            raise
        return None


def find_turns(value: object, file: str) -> TurnList | None:
    found = list(_turn_lists(value, (), "", 0))
    if not found:
        return None
    # An empty list is only good for saying that the call holds no speech.
    found = [it for it in found if it.items] or found[:1]
    best = min(map(_rank, found))
    found = [it for it in found if _rank(it) == best]
    calls = {first_text(turn, *_CALL_KEYS) for turn in objects_in(found[0].items)} - {""}
    if (count := max(len(found), len(calls))) > 1:
        raise InvalidInput([Problem(f"this file holds {count:,} calls. Save one call per file.", file)])
    return found[0]


def _values(text: str, file: str) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        number, fault = error.lineno, error
    values = []
    for at, line in enumerate(text.split("\n"), 1):
        try:
            values += [orjson.loads(line)] if line.strip() else []
        except orjson.JSONDecodeError as error:
            if values:
                number, fault = at, error
            message = f"not valid JSON at column {fault.colno}: {fault.msg}. Export the transcript again."
            raise InvalidInput([Problem(message, file, number)]) from None
    return values


def _rank(turns: TurnList) -> int:
    if turns.key in _LIST_KEYS:
        return _LIST_KEYS.index(turns.key)
    return len(_LIST_KEYS) + (turns.key == "words")


def _turn_lists(value: object, holders: tuple[Fields, ...], key: str, depth: int) -> Iterator[TurnList]:
    if depth > MAX_DEPTH:
        return
    if isinstance(value, list):
        if _are_turns(value, key):
            yield TurnList(value, holders, key)
        else:
            for item in value:
                yield from _turn_lists(item, holders, key, depth + 1)
    elif fields := fields_of(value):
        if depth == 0 and _is_turn(fields):  # JSONL of one line.
            yield TurnList([value], holders, key)
            return
        for name, inner in fields.items():
            if isinstance(inner, list | dict) and not _NOT_SPEECH.search(name):
                yield from _turn_lists(inner, (fields, *holders), name, depth + 1)


def _are_turns(items: Sequence[object], key: str) -> bool:
    sample = [fields_of(item) for item in items[:200]]
    if any(map(_is_turn, sample)):
        return True
    # Speech with no speakers, which is refused as that.
    return key in _LIST_KEYS and all(isinstance(it.get("text"), str) for it in sample)


def _is_turn(fields: Fields) -> bool:
    if _SPEAKER_KEYS.isdisjoint(fields) or ("key" in fields and "type" in fields):
        return False
    if any(key.startswith(("speaker", "participant")) for key in _SPEAKER_KEYS.intersection(fields)):
        return any(isinstance(fields.get(key), str | list) for key in TEXT_KEYS)
    # With a `name` and a `transcript`, it is a whole call.
    return any(isinstance(fields.get(key), str) for key in TEXT_KEYS if key != "transcript")
