"""Calls that are not text files, through the commands."""

import json

from tests.support.documents import word

ASKED, ANSWERED = "Who else is in the running?", "We are also evaluating Zanzibarsoft."
GRAIN = {
    "start_datetime": "2026-09-08T15:00:00Z",
    "participants": [{"id": "p", "name": "Dana Whitfield", "email": "dw@buyer.example", "scope": "external"}],
    "transcript": [
        {"participant_id": None, "speaker": "Ana Ruiz", "start": 1000, "text": ASKED},
        {"participant_id": "p", "speaker": "Dana Whitfield", "start": 5000, "text": ANSWERED},
    ],
}
ON_A_DEAL = ("--deal", "acme", "--rep", "Ana Ruiz")


def test_a_call_in_json_is_stored_as_text_counts_once_and_can_be_forgotten(pulse):
    pulse.ok("ingest", pulse.write("call.json", json.dumps(GRAIN)), *ON_A_DEAL)
    [document] = pulse.events("--type", "document")
    assert "Participant: Dana Whitfield <dw@buyer.example> [buyer]" in document["text"]
    evidence = pulse.events("--type", "evidence")
    assert {document["text"][it["start"] : it["end"]] for it in evidence} == {ANSWERED}

    (pulse.folder / "call").write_bytes(word(f"Ana Ruiz   0:01\n{ASKED}", f"Dana Whitfield   0:05\n{ANSWERED}"))
    assert pulse.json("ingest", "call", *ON_A_DEAL)["accepted"] == 0

    pulse.ok("forget", "Dana Whitfield")
    left = json.dumps(pulse.events())
    assert ASKED in left
    assert not [it for it in ("Whitfield", "dw@buyer", "Zanzibarsoft") if it in left]


def test_a_date_that_reads_two_ways_is_asked_for(pulse):
    call = pulse.write("call.json", json.dumps(GRAIN | {"start_datetime": "03/04/2026"}))
    assert "could be 2026-04-03 or 2026-03-04" in pulse.refused("ingest", call, *ON_A_DEAL)
    pulse.ok("ingest", call, *ON_A_DEAL, "--date-order", "mdy")
    assert pulse.events("--type", "activity")[0]["at"].startswith("2026-03-04")
