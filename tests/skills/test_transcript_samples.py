"""Files that other people saved. Consecutive cues and turns of one speaker count as one turn."""

import json

import pytest

from ledger.errors import InvalidInput
from skills.files.transcript import read_transcript, read_transcript_bytes
from tests.support.documents import word

TURNS_AND_SPEAKERS = {
    "transcript-formats/fireflies-api-transcript.json": (2, 2),
    "transcript-formats/gong-api-transcript.json": (2, 2),
    "transcript-formats/otter.txt": (2, 2),
    "transcript-formats/podcast-1_0.srt": (16, 6),
    "transcript-formats/teams-2023-layout.docx": (5, 2),
    "transcript-formats/teams-guid-cues.vtt": (7, 2),
    "transcript-formats/zoom-acde-2026-07-02_240.vtt": (137, 21),
    "transcript-formats/zoom-focil-2026-02-24_029.vtt": (21, 4),
    "transcript-formats/zoom-rpcstandards-2026-02-09_020.vtt": (22, 3),
    "sales-calls/brightsmile-01-discovery.json": (17, 2),
    "sales-calls/brightsmile-05-close.json": (10, 2),
    "sales-calls/nile-nexiv-solutions__2.txt": (20, 2),
    "sales-calls/tribe-closing-call.md": (32, 3),
    "sales-calls/tribe-demo-call-success.md": (52, 5),
    "sales-calls/zime-meddicc.txt": (16, 2),
    "sales-calls/zime-skill-churn-prevention.txt": (14, 2),
    "sales-calls/zime-skill-mutual-action-plan.txt": (11, 2),
}


@pytest.mark.parametrize("name", TURNS_AND_SPEAKERS)
def test_a_sample_has_its_turns_and_speakers_and_reads_back_from_what_is_stored(samples, name):
    transcript = read_transcript_bytes((samples / name).read_bytes(), name)
    assert (len(transcript.turns), len(transcript.speakers)) == TURNS_AND_SPEAKERS[name]
    assert read_transcript(transcript.text, "").turns == transcript.turns


@pytest.mark.parametrize(
    ("name", "start_s", "last_words"), [("teams-2026", 4, "Search. Okay."), ("google-meet", 11, "recording setting?")]
)
def test_a_real_documents_paragraphs_hold_one_turn(samples, name, start_s, last_words):
    data = (samples / f"transcript-formats/{name}-docx-paragraphs.json").read_bytes()
    transcript = read_transcript_bytes(word(*json.loads(data)["paragraphs"]), "call.docx")
    [turn] = transcript.turns
    assert (turn.speaker, turn.start_s, f"{transcript.started:%F}") == ("Martin Storey", start_s, "2026-08-15")
    assert turn.text.endswith(last_words)
    assert read_transcript_bytes(data, "call.json") == transcript


@pytest.mark.parametrize(
    ("name", "message"), [("meddicc-labelled-corpus.json", "holds 50 calls"), ("zime-meddicc.labels.md", "no speaker")]
)
def test_a_sample_that_is_not_one_call_is_refused(samples, name, message):
    with pytest.raises(InvalidInput, match=message):
        read_transcript_bytes((samples / "sales-calls" / name).read_bytes(), name)
