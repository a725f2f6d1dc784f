"""Names, terminals and files that are out of the ordinary get an answer in words."""

import json
import os
import subprocess

import pytest

from actors.writer import Batch
from ledger.store import Store
from pulse.workspace import Workspace
from pulse.writing import Host
from tests.support.deals import admitted, crm, jsonl

HEADER = "Record ID,Deal Name,Deal Stage,Amount,Close Date,Deal owner\n"
CALL = "Ana Ruiz: How do you schedule today?\nDana Okoye: We have 140 engineers across six depots.\n"
ON_A_DEAL = ("--deal", "acme", "--rep", "Ana")
LATIN_1 = os.fsdecode(b"caf\xe9")
EXPORT = {"type": "crm_export", "key": "x", "at": "2026-06-01T00:00:00Z", "source": "crm-export", "document": "x"}


def test_an_export_cannot_be_loaded_as_an_event(pulse):
    file = pulse.write("events.jsonl", jsonl([crm(), EXPORT | {"text": "oops"}]))
    assert "events.jsonl:2: type: Pulse writes 'crm_export' events itself" in pulse.refused("ingest", file)


@pytest.mark.parametrize("text", ["oops", "", HEADER + "1,Acme,Tyre Kicking,5,2026-05-01,Ana\n"])
def test_a_faulty_export_in_the_ledger_does_not_hold_up_an_earlier_one(pulse, monkeypatch, text):
    pulse.ok("init")
    monkeypatch.setenv("PULSE_HOME", str(pulse.home))
    monkeypatch.delenv("PULSE_DATABASE_URL", raising=False)
    workspace = Workspace.from_environment()
    store = Store(workspace.url)
    Host(store, workspace.config()).send(Batch(admitted([EXPORT | {"text": text}]), "api"))
    store.close()
    pulse.ok("ingest", pulse.write("deals.csv", HEADER + "1,Acme,Demo,100,2026-05-01,Ana\n"), "--at", "2026-01-01")
    assert [(it["crm_stage"], it["amount"]) for it in pulse.json("deals")] == [("Demo", 100)]


def test_a_file_whose_name_is_not_utf8_is_loaded(pulse):
    call = pulse.write(f"{LATIN_1} 2026-03-02.txt", CALL)
    export = pulse.write(f"{LATIN_1}.csv", HEADER + "1,Acme,Demo,100,2026-05-01,Ana\n")
    loaded = pulse.json("ingest", call, export, pulse.write(f"{LATIN_1}.jsonl", "{oops"), *ON_A_DEAL, "--skip-invalid")
    assert (loaded["accepted"], [it["file"] for it in loaded["skipped"]]) == (3, ["caf\ufffd.jsonl"])
    assert [it["name"] for it in pulse.events("--type", "document")] == ["caf\ufffd 2026-03-02.txt"]


def test_an_argument_that_is_not_utf8_is_refused(pulse):
    pulse.ok("ingest", pulse.write("events.jsonl", jsonl([crm()])))
    assert "UTF-8" in pulse.refused("record", "acme", "pain.risksSurfaced", LATIN_1)


def test_a_terminal_that_is_not_utf8_shows_what_it_can_and_json_loses_nothing(pulse):
    pulse.ok("ingest", pulse.write("events.jsonl", jsonl([crm(name="Café 北京")])))
    environment = pulse.environment | {"PYTHONIOENCODING": "latin-1"}
    assert b"Caf\xe9 ??" in subprocess.check_output(pulse.command("deals"), env=environment)
    assert (
        json.loads(subprocess.check_output(pulse.command("deals", "--json"), env=environment))[0]["name"] == "Café 北京"
    )


def test_a_code_page_can_be_named(pulse):
    (pulse.folder / "deals.csv").write_bytes(f"{HEADER}1,Иван,Demo,100,2026-05-01,Ana\n".encode("cp1251"))
    pulse.ok("ingest", "deals.csv", "--encoding", "cp1251")
    assert pulse.json("deal", "1")["name"] == "Иван"


@pytest.mark.parametrize(
    "content",
    [
        {"callTranscripts": [{"callId": "1", "transcript": [{"speakerId": "2", "sentences": []}]}]},
        {"data": {"transcript": {"id": "1", "sentences": []}}},
    ],
)
def test_a_recorders_json_with_no_speech_is_not_taken_for_faulty_events(pulse, content):
    file = pulse.write("call.json", json.dumps(content))
    for command in ("ingest", "extract"):
        assert "this transcript holds no speech" in pulse.refused(command, file)


def test_a_year_out_of_range_is_named_as_that(pulse):
    assert "--as-of: the year 1950 is not from 1970 to 2200" in pulse.refused("deals", "--as-of", "1950-01-01")
    call = pulse.write("1950-01-01.txt", CALL)
    assert "the call's year, 1950, is not from 1970 to 2200" in pulse.refused("ingest", call, *ON_A_DEAL)


def test_the_pipeline_before_its_first_event_says_so(pulse):
    assert "no deals yet" in pulse.ok("deals", "--as-of", "1999-01-01")
    pulse.ok("ingest", pulse.write("events.jsonl", jsonl([crm()])))
    assert "There were no deals as of 1999-01-01" in pulse.ok("deals", "--as-of", "1999-01-01")


def test_a_replaced_document_is_listed_once(pulse):
    for at in ("2026-03-02", "2026-03-03"):
        pulse.ok("ingest", pulse.write("call.txt", CALL), *ON_A_DEAL, "--at", at, "--replace")
    assert pulse.refused("document", "acme", "other").count("call-") == 1
