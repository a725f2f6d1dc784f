"""The events that one call gives: its text, the meeting itself, and what was learnt."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ledger.times import iso
from ledger.tombstones import MASK
from skills.extract.extractor import PROMPT_VERSION, Extraction, Finding
from skills.files.transcript import Transcript
from skills.files.turns import words_of


@dataclass(frozen=True)
class Call:
    transcript: Transcript
    sellers: frozenset[str]
    at_us: int


def document_id(transcript: Transcript) -> str:
    return f"call-{transcript.fingerprint()[:12]}"


def call_events(
    call: Call, found: Extraction, deal: str, name: str, revision: int, document: str = ""
) -> list[dict[str, Any]]:
    """No key holds anyone's words, since keys outlive erasure. They sort in the order in which things were said."""
    document = document or document_id(call.transcript)
    prefix = f"{document}.{revision}" if revision else document
    shared = {"deal": deal, "at": iso(call.at_us), "source": "transcript", "document": document, "revision": revision}
    versions = {"model_version": found.model_version, "prompt_version": PROMPT_VERSION}
    text: dict[str, Any] = {
        "type": "document",
        "key": f"{prefix}:text",
        "text": call.transcript.text,
        "name": name,
        **versions,
    }
    # What is left of a forgotten person is no speaker.
    buyers = [it for it in call.transcript.speakers if it not in call.sellers and MASK not in it]
    meeting: dict[str, Any] = {
        "type": "activity",
        "key": f"{prefix}:0",
        "kind": "meeting",
        "people": buyers,
        "addresses": [it.email for it in call.transcript.participants if it.email and it.name in buyers] or None,
        "sellers": sorted(call.sellers),
        "topics": sorted(found.topics),
    }
    evidence = [
        {
            "type": "evidence",
            "key": f"{prefix}:{identity}",
            **{
                it: getattr(finding, it)
                for it in ("field", "status", "value", "subject", "speaker", "quote", "start", "end")
            },
            "side": "buyer",
            "unsure": finding.unsure or None,
            **versions,
        }
        for identity, finding in _identified(found, call.transcript)
        if MASK not in finding.speaker
    ]
    return [shared | event for event in (text, meeting, *evidence)]


def _identified(found: Extraction, transcript: Transcript) -> Iterator[tuple[str, Finding]]:
    """Named by sentence and field, which no change of format, date or sellers moves. Two in a sentence are numbered."""
    width = len(str(sum(len(words_of(turn.text)) for turn in transcript.turns)))
    seen: Counter[str] = Counter()
    for finding in found.evidence:
        name = f"{finding.word:0{width}}-{finding.field.rpartition('.')[2]}"
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name}-{seen[name]}", finding
