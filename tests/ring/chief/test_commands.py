import pytest

from ledger.errors import PulseError
from tests.support.engagement import INES
from tests.support.json_service import LOST


def test_a_draft_from_writing_to_sending(pulse, graph, tmp_path):
    pulse.set_up(sources={"graph": graph.settings})
    (file := tmp_path / "mail.txt").write_bytes("Voilà.\r\n\x1b[2JSoon.".encode("utf-16"))
    name = pulse.json("ring", "draft", "--to", INES, "--subject", "Plan", "--file", file)["id"]
    assert "  Voilà.\n   [2JSoon." in pulse("ring", "drafts", name.upper())
    assert f"sign-off {name} --version 2" in pulse("ring", "edit", name, "--text", "Tomorrow.")
    with pytest.raises(PulseError, match="is at version 2"):
        pulse("ring", "sign-off", name)
    graph.trouble("/send", LOST)
    assert "It may have been sent" in pulse("ring", "sign-off", name, "--version", 2, code=1)
    assert "uncertain" in pulse("ring", "drafts")
    assert pulse.json("ring", "settle", name, "--sent")["status"] == "sent"
    assert (pulse.json("ring", "drafts"), pulse.json("outbox"), len(graph.sent)) == ([], [], 1)


def test_notes_health_decisions_and_rows(pulse, devops):
    pulse.set_up(sources={"azure_devops": devops.settings})
    assert "passed to the architect" in pulse("ring", "note", "Data", "The GxP report is blocked")
    assert "amber" in pulse("ring", "health", INES, "amber", "--note", "Slow answers")
    assert pulse.json("ring", "decide", "Start in March")["recorded"]
    assert "architect undecided" in pulse("ring", "decide", "Move the database")
    assert "Start in March" in pulse("ring", "decisions")
    (row,) = pulse.json("ring", "backlog", "--add", "New report", "--pod", "data")["rows"]
    assert "written  Data  New report  1000" in pulse("ring", "backlog", "--queue", row["id"])
    said = pulse("ring", "brief")
    assert "1. The GxP report is blocked  [Regulatory, With the architect]" in said
    assert "2. The relationship with Ines Moreau is amber" in said
    first, second = pulse.json("ring", "escalations")
    assert pulse.json("ring", "escalations", "--ack", first["id"]) == [second]
    assert [it["read"] for it in pulse.json("ring", "briefs")] == [True]
    with pytest.raises(PulseError, match="no coming meeting"):
        pulse("ring", "prep", "\udcff")
