"""A call as Grain, Gong or Fireflies returns it, or as any plain list of speaker turns."""

from collections.abc import Iterator, Sequence

from ledger.errors import InvalidInput, Problem
from ledger.logs import log
from skills.files.json_fields import Fields, fields_of, first_text, objects_in, text_of
from skills.files.json_people import Roster
from skills.files.json_times import date_of, times_s
from skills.files.json_turns import NAME_KEYS, TEXT_KEYS, TurnList
from skills.files.rendered import Draft, Said

_ABOUT_THE_CALL = ("recording", "call", "meeting", "metadata", "meta")


def draft_of(found: TurnList, file: str) -> Draft:
    holders = _with_metadata(found.holders)
    roster = Roster(holders)
    turns = [fields_of(item) for item in found.items]
    said = [Said(roster.speaker_of(turn), _words(turn, number, file)) for number, turn in enumerate(turns, 1)]
    spoken = [it for it in said if it.text]
    if not spoken:
        raise InvalidInput([Problem("this transcript holds no speech. Export it again once it is ready.", file)])
    if nameless := sum(not it.speaker for it in spoken):
        if nameless == len(spoken):
            raise InvalidInput([Problem("these turns name no speakers. Give each a `speaker`.", file)])
        log.warning("turns with no speaker are left out", count=nameless, file=file)
    # Grain's and Gong's are known to be.
    are_ms = any("participantid" in turn or {"speakerid", "sentences"} <= turn.keys() for turn in turns)
    starts_s, end_s = times_s([_timed(turn) for turn in turns], sum(len(it.text.split()) for it in said), are_ms)
    stated_ms = _first(holders, "durationms")
    return Draft(
        said=[it._replace(start_s=start_s) for it, start_s in zip(said, starts_s, strict=True)],
        title=_first(holders, "title", "meetingtitle", "topic", "subject"),
        date=date_of(holders) or date_of(turns[:1]) or date_of([{"date": turns[0].get("timestamp")}]),
        duration_s=int(stated_ms) // 1000 if stated_ms.isdecimal() and len(stated_ms) < 10 else end_s,
        participants=roster.participants(),
        crm_deals=list(dict.fromkeys(filter(None, _crm_deals(holders)))),
    )


def _first(holders: Sequence[Fields], *keys: str) -> str:
    return next(filter(None, (first_text(holder, *keys) for holder in holders)), "")


def _with_metadata(around: Sequence[Fields]) -> list[Fields]:
    """Gong gives a call's parties and its transcript apart, so a file may have them side by side."""
    holders, call_id = list(around), _first(around, "callid")
    for call in (call for holder in around for call in objects_in(holder.get("calls"))):
        if call_id and call_id == _first([fields_of(call.get("metadata")), call], "id", "callid"):
            holders.append(call)
            break
    for _ in range(2):  # As in `call.metaData`.
        inner = [fields_of(holder.get(key)) for holder in holders for key in _ABOUT_THE_CALL]
        holders += [it for it in inner if it and it not in holders]
    return holders


def _words(turn: Fields, number: int, file: str) -> str:
    for key in TEXT_KEYS:
        if isinstance(parts := turn.get(key), list):
            text = " ".join(filter(None, (text_of(part) or first_text(fields_of(part), *TEXT_KEYS) for part in parts)))
        else:
            text = "" if key in ("line", "words") and not isinstance(parts, str) else text_of(parts)
        if text:
            return text
    # Skipping it could lose speech, if it has words that are somewhere else.
    is_blank = any(isinstance(turn[key], str | list | None) for key in TEXT_KEYS if key in turn)
    if not is_blank and (not turn or any(" " in str(it) for key, it in turn.items() if key not in NAME_KEYS)):
        message = f'turn {number} has no text. A turn looks like {{"speaker": "Ana Silva", "text": "Good morning."}}.'
        raise InvalidInput([Problem(message, file)])
    return ""


def _timed(turn: Fields) -> Fields:
    """A monologue of Gong's has its times on its sentences."""
    parts = list(objects_in(turn.get("sentences")))
    return {**parts[0], "end": parts[-1].get("end"), **turn} if parts else turn


def _crm_deals(holders: Sequence[Fields]) -> Iterator[str]:
    for holder in holders:
        linked = fields_of(holder.get("hubspot")).get("hubspotdealids")
        yield from map(text_of, linked if isinstance(linked, list) else ())
        for record in (it for system in objects_in(holder.get("context")) for it in objects_in(system.get("objects"))):
            if first_text(record, "objecttype").lower() in ("opportunity", "deal"):
                yield first_text(record, "objectid")
