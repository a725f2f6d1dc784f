"""A rep's coaching through the real commands, in this process, and everywhere that it must not show."""

import json
import sqlite3
from contextlib import closing

import pytest
import typer
from typer.testing import CliRunner

from pulse.cli import app
from tests.support.deals import crm, event, jsonl, through
from tests.support.webhook import VARIABLE, webhook_setting

ANA = "{name: Ana Ruiz, email: ana@x.example}, "
PEOPLE = f"\npeople: [{ANA}{{name: Mo Diallo, role: manager}}]\nslack: {{send: true}}"
PRIVATE = ("secret-call", "scored_at", '"talk_share"', ": missed", "You spoke", "After your call", "Drill:")
# These keep running, reach a service, or are the rep's own.
NOT_RUN = {"serve", "demo", "doctor", "sync", *(f"coach {it}" for it in ("prep", "calls", "plan", "messages", "offer"))}


@pytest.fixture
def run(pulse, monkeypatch, clock):
    def run(*words):
        done = CliRunner().invoke(app, list(map(str, words)))
        return done.output + str(done.exception or "")

    monkeypatch.setenv("PULSE_HOME", str(pulse.home))
    for name in ("PULSE_URL", "PULSE_DATABASE_URL", "ANTHROPIC_API_KEY", "SLACK_BOT_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv(VARIABLE, "http://127.0.0.1/never-called")
    monkeypatch.setattr("ledger.logs.configure_logs", lambda **_: None)
    run("init")
    pulse.edit("pulse.yaml", "\nslack: null", "")
    pulse.edit("pulse.yaml", "\npeople: []", PEOPLE)
    pulse.edit("pulse.yaml", *webhook_setting(events="handoff, ack_request, rep_notice, escalation, observer_finding"))
    call = {"document": "secret-call", "duration_s": 900, "buyers": ["Dana"], "techniques": {}, "talk_share": 0.9}
    clock(-1)
    run("ingest", pulse.folder / pulse.write("a.jsonl", jsonl([crm(-1, owner="Ana Ruiz"), *through("G1", -1)])))
    clock(0)
    run("ingest", pulse.folder / pulse.write("b.jsonl", jsonl([event("adherence", rep="ana@x.example", **call)])))
    return run


def commands(group, path=()):
    """Each that needs no argument, or only a deal, with and without --json."""
    for name, command in group.commands.items():
        words = (*path, name)
        if hasattr(command, "commands"):
            yield from commands(command, words)
        needed = [it.name for it in command.params if it.required]
        if " ".join(words) not in NOT_RUN and needed in ([], ["deal"]):
            yield (*words, *["acme"] * len(needed), *["--json"] * any(it.name == "as_json" for it in command.params))


def test_no_other_command_and_no_webhook_shows_a_reps_coaching(run, pulse):
    own = run("coach", "messages", "--rep", "Ana")
    assert own.startswith("After your call (to Ana Ruiz, Mon 02 Mar 09:00)")
    assert "  Engage: missed. Bring in a second buying role. Pulse heard no decision questions.\n" in own
    others = [*commands(typer.main.get_command(app)), ("deal", "acme", "--full"), ("events", "--deal", "acme")]
    assert {"events", "outbox", "messages", "status", "deal", "questions", "verify"} <= {it[0] for it in others}
    said = {words: run(*words) for words in others}
    assert '"private": true' in json.dumps(json.loads(said["outbox", "--json"]))
    assert [(words, it) for words, output in said.items() for it in PRIVATE if it in output] == []
    with closing(sqlite3.connect(pulse.home / "ledger.db")) as ledger:
        queued = ledger.execute("select destination, body from outbox").fetchall()
    told = {(to, json.loads(body).get("person")) for to, body in queued if any(it in body for it in PRIVATE)}
    assert (told, "ops" in dict(queued)) == ({("pulse:slack", "ana@x.example")}, True)


def test_a_restore_repeats_no_letter_and_a_rep_forgotten_by_name_stays_forgotten(run, pulse):
    letters, backup = run("coach", "messages", "--rep", "Ana"), pulse.folder / "backup"
    assert "There is no deal 'acne'" in run("coach", "calls", "--rep", "Ana", "--deal", "acne")
    assert "nothing for 'Anna Ruis'" in run("coach", "prep", "--rep", "Anna Ruis")
    for words in (("backup", backup), ("restore", backup, "--replace"), ("observe",)):
        run(*words)
    assert run("coach", "messages", "--rep", "Ana") == letters
    pulse.edit("pulse.yaml", ANA, "")
    run("reload")
    assert "Their addresses go too: ana@x.example." in run("forget", "Ana Ruiz", "--yes")
    for words in (("observe",), ("restore", backup, "--replace")):
        run(*words)
        assert "nothing for" in run("coach", "calls", "--rep", "ana@x.example")
        assert b"secret-call" not in (pulse.home / "ledger.db").read_bytes()
