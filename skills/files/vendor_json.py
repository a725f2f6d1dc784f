"""Transcripts as a recorder's API returns them. Pulse does not read them, and they would pass for faulty events."""

import re

from ledger.errors import InvalidInput, Problem

_SNIFFED_CHARS = 32_000
# An event always has a `key`, which neither vendor's transcript does.
_JSON_WITH_NO_EVENT = re.compile(r'\s*(?:\[\s*)?\{(?!.*"key"\s*:)', re.S)
_MARKS = {
    "Gong": re.compile(r'"(?:callTranscripts|speakerId)"\s*:'),
    "Fireflies": re.compile(r'"(?:transcript_url|speaker_name|speaker_id)"\s*:|"data"\s*:\s*\{\s*"transcripts?"\s*:'),
}


def refuse_vendor_json(text: str, file: str) -> None:
    head = text[:_SNIFFED_CHARS]
    if _JSON_WITH_NO_EVENT.match(head):
        for vendor, marks in _MARKS.items():
            if marks.search(head):
                message = f"this looks like a {vendor} transcript in JSON, a format that Pulse does not read."
                raise InvalidInput([Problem(f"{message} Save the call as WebVTT, SubRip or `Name: text` lines.", file)])
