"""What the sellers did on a call. It goes to coaching, and never onto the deal."""

from collections import Counter
from typing import Any

from ledger.record.persons import one_each
from ledger.times import iso
from skills.extract.extractor import Extraction
from skills.files.call_events import Call
from skills.files.sides import is_only_a_role
from skills.files.turns import words_of

WORDS_A_SECOND = 2.5  # For a transcript that has no times.


def lead_seller(call: Call, owner: str | None) -> tuple[str, str]:
    """The speaker who answers for the call, and who that is. An engineer beside the deal's owner does not."""
    person, words = one_each([*call.sellers, owner or "?"]), _words_by_speaker(call)
    own = {it for it in call.sellers if owner and (person[it] == person[owner] or is_only_a_role(it))}
    lead = max(sorted(own or call.sellers), key=words.__getitem__)
    return lead, owner if own and owner else lead


def adherence_key(deal: str, document: str, revision: int) -> str:
    return f"{document}.{revision}:{deal}"[:200]


def withdrawal(earlier: dict[str, Any], revision: int) -> dict[str, Any]:
    """Takes a call from a rep to whom a later reading no longer gives it."""
    kept = {name: earlier[name] for name in ("type", "at", "source", "rep", "deal", "document")}
    nothing = {"duration_s": 0, "techniques": {}, "withdrawn": True}
    return {
        **kept,
        **nothing,
        "key": adherence_key(earlier["deal"], earlier["document"], revision),
        "revision": revision,
    }


def adherence_event(
    call: Call, found: Extraction, speaker: str, rep: str, deal: str, document: str, revision: int
) -> dict[str, Any]:
    words, turns = _words_by_speaker(call), call.transcript.turns
    duration_s = call.transcript.duration_s or words.total() / WORDS_A_SECOND
    longest = max((len(words_of(it.text)) for it in turns if it.speaker == speaker), default=0)
    return {
        "type": "adherence",
        "key": adherence_key(deal, document, revision),
        "at": iso(call.at_us),
        "source": "transcript",
        "rep": rep,
        "deal": deal,
        "document": document,
        "revision": revision,
        "techniques": dict(Counter(it.technique for it in found.adherence if it.speaker == speaker)),
        "by_colleagues": sorted({it.technique for it in found.adherence if it.speaker != speaker}),
        "buyers": [it for it in call.transcript.speakers if it not in call.sellers],
        "duration_s": round(duration_s),
        "talk_share": round(words[speaker] / max(1, words.total()), 2),
        "monologue_s": round(longest / WORDS_A_SECOND),
    }


def _words_by_speaker(call: Call) -> Counter[str]:
    words: Counter[str] = Counter()
    for turn in call.transcript.turns:
        words[turn.speaker] += len(words_of(turn.text))
    return words
