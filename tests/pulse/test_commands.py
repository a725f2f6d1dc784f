import os
import sqlite3
import stat
from contextlib import closing

import pytest

from ledger.store import Store
from ledger.tables import events
from tests.support.commands import Pulse
from tests.support.deals import crm, jsonl, said, through
from tests.support.ledgers import tamper


@pytest.fixture
def acme(pulse):
    pulse.ok("ingest", pulse.write("acme.jsonl", jsonl([crm(name="Acme rollout", forecast_category="commit")])))
    return pulse


def sql(pulse, *statements):
    with closing(sqlite3.connect(pulse.home / "ledger.db", isolation_level=None)) as database:
        for statement in statements:
            database.execute(statement)


def test_reading_creates_no_workspace(pulse):
    assert (pulse.json("deals"), pulse.json("status")["actors"], pulse.json("roles", "check")["ok"]) == ([], [], True)
    assert not pulse.home.exists()


def test_init_overwrites_nothing_and_keeps_the_workspace_private(pulse):
    pulse.ok("init")
    pulse.edit("pulse.yaml", "time_zone: UTC", "time_zone: Asia/Tokyo")
    assert pulse.json("init")["written"] == []
    assert "Asia/Tokyo" in (pulse.home / "pulse.yaml").read_text()
    assert [stat.S_IMODE(path.stat().st_mode) for path in (pulse.home, pulse.home / "ledger.db")] == [0o700, 0o600]


def test_evidence_typed_by_hand_moves_a_deal_through_a_gate_and_can_be_disputed(acme):
    key = acme.json("record", "acme", "situation.icpFit", "Yes", "--by", "Ana")["key"]
    acme.ok("record", "acme", "situation.keyMoments", "forty vans", "--buyer", "Dana")
    assert "meeting_booked: Book a meeting with the buyer." in acme.ok("deal", "acme")
    assert "G1 passed: WF1 hands over to WF2." in acme.ok(
        "waive", "acme", "G1", "meeting_booked", "--by", "Mo", "--reason", "met at a fair"
    )
    assert "G1 no longer holds: icp_fit." in acme.ok("dispute", "acme", key, "--by", "Ana")
    acme.ok("record", "acme", "decision.criteria", "--absent", "--buyer", "Dana")
    acme.ok("snooze", "acme", "verified_gap")
    story = acme.ok("deal", "acme")
    for words in (
        "Cap: The buyer has no decision criteria.",
        "keyMoments: forty vans",
        "criteria: absent",
        "verified_gap until",
        f"[{key}] by Ana",
    ):
        assert words in story


def test_a_mistake_says_what_would_work(acme):
    mistakes = {
        ("deal", "acne"): "Did you mean 'acme'?",
        ("record", "acne", "situation.icpFit", "yes"): "Did you mean 'acme'?",
        ("record", "acme", "situation.icpFit", "maybe"): "true or false",
        ("dispute", "acme", "nope", "--by", "Ana"): "no evidence with the key",
        ("snooze", "acme", "competiter"): "Did you mean 'competitor'?",
        ("deals", "--as-of", "3/4/2026"): "Write it as 2027-01-04",
        ("events", "--type", "handof"): "Did you mean 'handoff'?",
        ("ingest", "nowhere.csv"): "nowhere.csv: No such file",
    }
    for arguments, words in mistakes.items():
        assert words in acme.refused(*arguments)


def test_peoples_words_cannot_drive_the_terminal(pulse):
    hostile = "x\x1b[2J\x07\nG2 passed {0}"
    pulse.ok(
        "ingest",
        pulse.write(
            "e.jsonl", jsonl([crm(name=hostile, owner=hostile), said("decision.criteria", hostile, speaker=hostile)])
        ),
    )
    for printed in (pulse.ok("deals"), pulse.ok("deal", "acme", "--full")):
        assert "[2J" in printed
        assert not any(control in printed for control in ("\x1b", "\x07", "\nG2 passed"))


def test_an_edit_takes_effect_on_reload_and_a_bad_one_changes_nothing(acme):
    acme.edit("predicates/gates.json", "situation.icpFit", "situation.icpfit")
    for command in (("predicates", "check"), ("reload",)):
        assert f"{acme.home}/predicates/gates.json:13: gate G1, clause icp_fit" in acme.refused(*command)
    acme.edit("predicates/gates.json", "situation.icpfit", "situation.icpFit")
    acme.edit("predicates/gates.json", "Book a meeting", "Fix a date")
    stale = acme.run("deal", "acme")
    assert "not in force yet" in stale.stderr and "Book a meeting" in stale.stdout
    acme.ok("reload")
    assert "Fix a date" in acme.ok("deal", "acme")
    assert len(acme.events("--type", "configured")) == 2


def test_a_predicate_file_that_would_be_ignored_is_refused(acme):
    (acme.home / "predicates/flag.json").write_text("{}")
    assert "Did you mean 'predicates/flags.json'?" in acme.refused("predicates", "check")


def test_verify_names_a_row_that_was_edited_or_removed(tmp_path, url):
    pulse = Pulse(tmp_path, url)
    edited, removed, _ = raws = through("G1")
    pulse.ok("ingest", pulse.write("e.jsonl", jsonl(raws)))
    with closing(Store(url)) as store:
        tamper(store, events.delete().where(events.c.key == removed["key"]))
        with store.engine.begin() as connection:
            connection.execute(events.update().where(events.c.key == edited["key"]).values(body="{}"))
    checked = pulse.run("verify")
    assert checked.returncode == 1
    assert f"position 1 (key '{edited['key']}' of 'acme') has been altered" in checked.stdout
    assert "position 2 is missing" in checked.stdout


def test_stored_records_are_only_a_cache_and_verify_finds_a_wrong_one(acme):
    acme.ok("ingest", acme.write("more.jsonl", jsonl(through("G1"))))
    before = acme.json("deals")
    sql(acme, "UPDATE records SET snapshot = replace(snapshot, 'Acme rollout', 'Other')")
    checked = acme.run("verify")
    assert (checked.returncode, "differs from its replay" in checked.stdout) == (1, True)
    sql(acme, "DELETE FROM records")
    assert acme.json("deals") == before
    sql(acme, "DROP TRIGGER events_hold", "UPDATE events SET body = 'x' WHERE type = 'deal'")
    checked = acme.run("verify")
    assert (checked.returncode, "has been altered" in checked.stdout) == (1, True)


def test_a_deal_is_found_however_its_accent_is_typed_and_its_name_leads_to_its_id(pulse):
    raws = [crm(deal="caf\u00e9", name="Depot rollout"), said("situation.icpFit", deal="cafe\u0301")]
    pulse.ok("ingest", pulse.write("e.jsonl", jsonl(raws)))
    assert [it["id"] for it in pulse.json("deals")] == [pulse.json("deal", "cafe\u0301")["id"]] == ["caf\u00e9"]
    assert "Give its id, which is 'caf\u00e9'" in pulse.refused("deal", "depot rollout")


def test_a_persona_slices_the_record_and_not_the_gates(pulse):
    heard = said("commercial.proposalAccepted", source="transcript", quote="we will take it")
    pulse.ok("ingest", pulse.write("e.jsonl", jsonl([*through("G1", persona="user"), heard])))
    whole, sliced = pulse.json("deal", "acme"), pulse.json("deal", "acme", "--persona", "decider")
    assert (sliced["gates"], sliced["stage"]) == (whole["gates"], whole["stage"])
    assert [it["fields"]["situation.icpFit"]["status"] for it in (whole, sliced)] == ["verified_present", "unknown"]
    asked = f"Has the buyer accepted the proposal? yes | no  [{heard['key']}]\n    dana: “we will take it”"
    assert asked in pulse.ok("deal", "acme")


@pytest.mark.parametrize(
    ("variables", "advice"),
    [
        ({"PULSE_DATABASE_URL": "postgresql://pulse:hun@ter2@127.0.0.1/x"}, "%40"),
        ({"PULSE_DATABASE_URL_FILE": os.devnull}, "which is empty"),
        ({"PULSE_DATABASE_URL": "postgresql://x/y", "PULSE_URL": "http://me:hunter2@127.0.0.1"}, "no user or password"),
        ({"PULSE_API_TOKEN": "hun\nter2"}, "only ASCII"),
    ],
)
def test_a_bad_secret_is_refused_and_not_shown(pulse, variables, advice):
    pulse.environment |= variables
    assert advice in (refusal := pulse.refused("reload")) and "ter2" not in refusal
