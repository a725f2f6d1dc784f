"""The commands that set Slack up."""

import json

import pytest
from typer.testing import CliRunner

from ledger.errors import PulseError
from pulse.cli import app
from pulse.workspace import Workspace
from tests.support.deals import event, jsonl, today
from tests.support.post_room import TEAM, signed_deal


@pytest.fixture
def run(pulse, monkeypatch):
    monkeypatch.setenv("PULSE_HOME", str(pulse.home))
    monkeypatch.setattr("ledger.logs.configure_logs", lambda readable: None)
    Workspace(pulse.home).create()
    return lambda *words: CliRunner().invoke(app, words, catch_exceptions=False).stdout


def test_the_manifest_follows_the_mode(run, pulse, slack):
    assert json.loads(run("slack", "manifest"))["settings"]["socket_mode_enabled"]
    pulse.edit("pulse.yaml", *slack.setting("http"))
    with pytest.raises(PulseError, match="Set public_url"):
        run("slack", "manifest")
    pulse.edit("pulse.yaml", "\nshards:", "\npublic_url: https://pulse.example/\nshards:")
    settings = json.loads(run("slack", "manifest"))["settings"]
    urls = [settings[it]["request_url"] for it in ("interactivity", "event_subscriptions")]
    assert (urls, settings["socket_mode_enabled"]) == (["https://pulse.example/v1/slack/events"] * 2, False)


def test_a_new_workspace_previews_and_posts_nothing(run, pulse, slack):
    pulse.edit("pulse.yaml", *TEAM)
    pulse.edit("pulse.yaml", *slack.setting("socket", send=False))
    run("ingest", str(pulse.folder / pulse.write("deal.jsonl", jsonl(signed_deal()))))
    run("ack", "acme", "G3", "--by", "Pat", "--contest")
    note = event("note", today(), by="Mo", note="Call on Monday")
    run("ingest", str(pulse.folder / pulse.write("note.jsonl", jsonl([note]))))
    assert "Call on Monday" in run("deal", "acme")
    shown = run("messages")
    assert "to Mo (preview)\nAcme: G3 is contested" in shown and "to Pat" not in shown
    checked = run("doctor")
    assert "workspace Fake" in checked and "FAILS" not in checked
    assert (run("outbox"), slack.messages) == ("Every message has gone out.\n", [])
