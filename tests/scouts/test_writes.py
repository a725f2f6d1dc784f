"""The ring's two writes to the outside: a mail, and a backlog row."""

import pytest

from skills.ring.devops.backlog import SETTLE_S, write_work_item
from skills.ring.graph.sending import send_mail, was_sent
from skills.ring.source_settings import AzureDevOpsSettings, GraphSettings
from tests.support.json_service import LOST, SECRET, refusal, throttled


def send(graph, remember):
    return send_mail(GraphSettings(**graph.settings), "k", ["dana@acme.example"], "Plan\r\nBcc: x", "<b>Hi", remember)


def write(devops, key="row-1"):
    return write_work_item(AzureDevOpsSettings(**devops.settings), key, "Fix login " * 40, "a < b\nc", "Acme One\\Data")


def test_a_mail_leaves_as_text_and_only_after_its_id_is_kept(graph):
    kept = []
    assert send(graph, lambda name: kept.append((name, len(graph.sent)))).result == "sent"
    assert kept == [("AAd/0=", 0)]
    [mail] = graph.sent
    assert (mail["subject"], mail["body"]) == ("Plan Bcc: x", {"contentType": "Text", "content": "<b>Hi"})


def test_a_mail_whose_id_cannot_be_kept_does_not_leave(graph):
    with pytest.raises(ZeroDivisionError):
        send(graph, lambda name: 1 / 0)
    assert graph.sent == []


@pytest.mark.parametrize(
    ("where", "trouble", "result", "left"),
    [
        ("/messages", LOST, "not_sent", 0),
        ("/messages", refusal(403, "ErrorAccessDenied"), "refused", 0),
        ("/token", refusal(400, "invalid_client"), "not_sent", 0),
        ("/send", throttled("1.5"), "not_sent", 0),
        ("/send", refusal(401, "InvalidAuthenticationToken"), "sent", 1),
        ("/send", refusal(503, "ServiceUnavailable"), "uncertain", 0),
        ("/send", LOST, "uncertain", 1),
    ],
)
def test_a_try_says_truly_whether_the_mail_may_have_left(graph, where, trouble, result, left):
    graph.trouble(where, trouble)
    outcome = send(graph, lambda name: None)
    assert (outcome.result, len(graph.sent)) == (result, left)
    assert outcome.wait_s == (1.5 if trouble[0] == 429 else 0)
    assert SECRET not in outcome.note


def test_a_mail_of_unknown_outcome_is_found_once_its_copy_shows(graph):
    kept, settings, graph.is_slow = [], GraphSettings(**graph.settings), True
    graph.trouble("/send", LOST)
    send(graph, kept.append)
    assert not was_sent(settings, kept[0])
    graph.is_slow = False
    assert was_sent(settings, kept[0])
    assert not was_sent(settings, "no such message")


def test_a_row_is_written_once_though_the_answer_is_lost(devops):
    devops.trouble("/workitems", LOST)
    assert write(devops)[::2] == ("uncertain", SETTLE_S)
    devops.trouble("/wiql", (500, {}))
    assert write(devops).result == "not_sent"
    assert [write(devops)[:2], write(devops, "row-2")[:2]] == [("sent", "1000"), ("sent", "1001")]
    assert [it["System.Description"] for it in devops.made.values()] == ["a &lt; b<br>c"] * 2


def test_a_sign_in_page_is_not_taken_for_a_written_row(devops, monkeypatch):
    monkeypatch.setenv("AZURE_DEVOPS_TOKEN", "expired")
    outcome = write(devops)
    assert (outcome.result, devops.made) == ("not_sent", {})
    assert "AZURE_DEVOPS_TOKEN is wrong or has expired" in outcome.note
