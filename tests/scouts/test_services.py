"""The traps of each service, and intake's rules."""

import pytest

from skills.ring.graph import outlook
from tests.support.graph import USER, Graph
from tests.support.json_service import refusal
from tests.support.scouts import DANA, NOOR, Scouting, ago

DAY_S = 86_400
CHANNEL = {"team": "t-1", "channel": "19:c@thread.tacv2"}


def microsoft(graph, **on):
    return Scouting("signal-scout", sources={"graph": graph.settings | {"calendar": False, "folders": []} | on})


def new(ring, *names):
    before = len(ring.signals())
    assert ring.sweep()["success"], ring.failure()
    return [tuple(it[name] for name in names) for it in ring.signals()[before:]]


def test_a_mail_becomes_a_summary_with_its_tags(graph):
    body = "<p>Please confirm the <b>GxP</b> scope.</p>The lakehouse costs $1.2M<br>Call 020 7946 0958"
    graph.mail("a", at := ago(2), "Acme audit for Jo Tanaka", body, DANA, [NOOR, "Jo Tanaka <jo@acme.example>"])
    graph.mail("old", ago(24 * 15), "Old news")
    graph.mail("draft", ago(1), "Draft", isDraft=True)
    graph.folders[USER, "inbox"].append({"id": "AAka=", "isRead": True})
    ring = microsoft(graph, folders=["inbox"])
    ring.sweep()
    [signal] = ring.signals()
    wanted = {
        "at": at, "source": "graph", "kind": "mail", "title": "Acme audit for …", "weight": 5, "pods": ["Data"],
        "tags": ["regulatory", "technical", "action", "customer"], "people": ["Dana Whitfield"], "ref": "AAka=",
        "to_principal": True, "from_principal": False,
        "excerpt": "Mail from Dana Whitfield. Mentions GxP, lakehouse. Asks for something. Customer: Acme. "
        "People: 1 not named here.",
    }  # fmt: skip
    assert {name: signal[name] for name in wanted} == wanted


def test_mail_past_the_cap_of_a_filtered_round_is_not_lost(graph, monkeypatch):
    graph.filter_cap = 5
    monkeypatch.setattr(outlook, "FILTER_CAP", 5)
    for n in range(8):
        graph.mail(n, ago(9 - n), f"Step {n}")
    graph.mail("old", ago(24 * 15), "Old news")
    assert new(microsoft(graph, folders=["inbox"]), "title") == [(f"Step {n}",) for n in range(8)]


def test_a_meeting_is_told_when_it_is_booked_moved_moved_back_and_dropped(graph):
    ring, (first, later, end) = microsoft(graph, calendar=True), (ago(-2), ago(-3), ago(-4))
    for start in (first, later, first):
        graph.meeting("e1", "Steering committee", start, end, [DANA])
        assert new(ring, "start", "tags", "weight") == [(start, ["customer", "steering"], 5)]
        assert new(ring) == []
    graph.events.clear()
    assert new(ring, "state", "start") == [("cancelled", first)]
    assert (new(ring), len({it["thread"] for it in ring.signals()})) == ([], 1)


def test_an_occurrence_takes_its_subject_from_its_series(graph):
    graph.meeting("master", "Weekly sync", ago(-1), ago(-2), type="seriesMaster")
    graph.meeting("one", "", ago(-1), ago(-2), type="occurrence", seriesMasterId="master")
    del graph.events["one"]["subject"]
    assert new(microsoft(graph, calendar=True), "title") == [("Weekly sync",)]


def test_a_calendar_that_repeats_a_page_for_ever_fails_and_cancels_nothing(graph):
    graph.meeting("e1", "Review", ago(-1), ago(-2))
    ring = microsoft(graph, calendar=True)
    ring.sweep()
    graph.loops = True
    assert not ring.sweep()["success"]
    assert ("again and again" in ring.failure(), ring.titles()) == (True, ["Review"])


def test_teams_is_polled_once_a_day_and_a_second_apart(graph, pauses):
    ring = microsoft(graph, chats=True, transcripts=True, channels=[CHANNEL])
    graph.post("1", ago(3), "We are blocked", "Dana Whitfield")
    graph.post("1", ago(24 * 30), "An old post", "Ivo Marsh", CHANNEL["channel"])
    for n in range(2, 5):
        graph.post(str(n), ago(2), "A reply", "Ivo Marsh", CHANNEL["channel"], replies_to="1")
    graph.transcribe("t1", ago(1), [("Dana Whitfield", "The FDA is due."), ("Jo Tanaka", "Yes.")])
    graph.transcribe("t2", ago(1), [])
    assert sorted(new(ring, "title", "speakers")) == [
        *[("Channel post from Ivo Marsh", [])] * 3,
        ("Chat message from Dana Whitfield: blocked", []),
        ("Transcript", []),
        ("Transcript: FDA", ["Dana Whitfield"]),
    ]
    assert pauses == [1]
    graph.post("9", ago(0), "More", "Dana Whitfield")
    graph.links.clear()
    asked, ring.ahead_s = graph.count(), DAY_S - 60
    assert (new(ring), graph.count()) == ([], asked)
    ring.ahead_s = DAY_S
    assert new(ring, "ref") == [("9",)]


def test_a_unit_that_is_refused_does_not_keep_the_others_from_being_read(graph):
    graph.trouble("getAllTranscripts", refusal(403, "GraphAccessToTranscriptsDisabled"))
    graph.post("1", ago(1), "Hello", "Ivo Marsh", CHANNEL["channel"])
    ring = microsoft(graph, transcripts=True, channels=[CHANNEL])
    assert (ring.sweep()["success"], len(ring.signals())) == (False, 1)
    assert "transcripts: Microsoft Graph answered with 403" in ring.failure()


def test_a_link_to_another_host_is_not_given_the_token(graph):
    with Graph() as other:
        graph.trouble("/delta", (200, {"value": [], "@odata.nextLink": f"{other.url}/v1.0/next"}))
        ring = microsoft(graph, folders=["inbox"])
        assert (ring.sweep()["success"], other.asked) == (False, [])
    assert "another host" in ring.failure()


@pytest.mark.parametrize(
    ("value", "says"), [("", "GRAPH_CLIENT_SECRET is not set"), ("wrong", "gave no token (AADSTS7000215)")]
)
def test_a_missing_or_wrong_secret_is_named(graph, monkeypatch, value, says):
    monkeypatch.setenv("GRAPH_CLIENT_SECRET", value)
    ring = microsoft(graph, folders=["inbox"])
    assert not ring.sweep()["success"]
    assert says in ring.failure()


def test_descriptions_tag_work_items_on_every_page_and_a_good_answer_can_ask_for_a_pause(devops, pauses):
    devops.pause_s = 7
    for n in range(4):
        devops.revise(n, ago(9 - n), "Login", Description="<p>A HIPAA risk</p>", AssignedTo=NOOR)
    ring = Scouting("backlog-sentinel", sources={"azure_devops": devops.settings})
    assert (
        new(ring, "tags", "owner", "pods", "state") == [(["regulatory", "risk"], "Noor Haddad", ["Data"], "Active")] * 4
    )
    assert pauses == [7]


def test_only_the_territory_is_watched_and_a_loss_is_told_even_across_an_expired_token(dataverse):
    ring = Scouting("pipeline-watcher", sources={"dataverse": dataverse.settings})
    for name in "abc":
        dataverse.save(name, ago(24 * 99), name="Old")
    dataverse.save("theirs", ago(1), _ownerid_value="owner-2")
    assert new(ring) == []
    dataverse.save("a", ago(0), statecode=1)
    dataverse.save("b", ago(0), _ownerid_value="owner-2")
    dataverse.delete("theirs")
    assert new(ring, "ref", "state") == [("a", "won"), ("b", "deleted")]
    dataverse.delete("c")
    dataverse.era += 1
    assert new(ring, "ref", "state") == [("c", "deleted")]
    assert not any("value" in it.query.get("$select", "").replace("_value", "") for it in dataverse.asked)


def test_an_opportunity_changed_during_the_first_round_is_not_lost(dataverse):
    for n in range(5):
        dataverse.save(f"o-{n}", ago(1))
    dataverse.watch = lambda request: "$skiptoken" in request.query and dataverse.save("o-0", ago(0), statecode=2)
    ring = Scouting("pipeline-watcher", sources={"dataverse": dataverse.settings})
    assert new(ring, "ref", "state")[-1] == ("o-0", "lost")


def test_a_round_with_no_delta_link_fails(dataverse):
    dataverse.tracks = False
    ring = Scouting("pipeline-watcher", sources={"dataverse": dataverse.settings})
    assert (ring.sweep()["success"], ring.events("pipeline-watcher.watermark")) == (False, [])
    assert "change tracking" in ring.failure()


def test_a_commit_made_long_before_its_push_is_news_when_it_is_pushed(github):
    github.repository("empty")
    github.push("web", ago(5), "First")
    ring = Scouting("reuse-scout", sources={"github": github.settings})
    ring.sweep()
    github.push("web", at := ago(1), "Fix the cache\n\nFor $40k", made=ago(24 * 60), login="ivo-m")
    assert new(ring, "title", "at", "sender", "pods") == [("Fix the cache", at, "Ivo Marsh", ["Web"])]


def test_two_edits_of_a_pull_request_in_one_second_are_both_told(github):
    ring, at = Scouting("reuse-scout", sources={"github": github.settings}), ago(1)
    github.pull("web", 1, at, "Add search")
    assert new(ring, "state") == [("open",)]
    github.pull("web", 1, at, "Add search", state="closed", merged_at=at)
    assert (new(ring, "state"), new(ring)) == ([("merged",)], [])


def test_a_spent_hourly_limit_is_left_to_the_next_sweep(github, pauses):
    github.trouble("/orgs", (403, {}, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "99999999999"}))
    ring = Scouting("reuse-scout", sources={"github": github.settings})
    assert (ring.sweep()["success"], github.count(), pauses) == (False, 1, [])
    assert "asks for a pause" in ring.failure()


def test_intake_weighs_two_and_sends_what_mentions_a_customer_to_the_architect(graph, devops, dataverse):
    graph.mail("a", ago(1), "New report", "It is for ACME's board", user="requests")
    graph.post("1", ago(1), "We need a laptop", "Ivo Marsh", CHANNEL["channel"])
    dataverse.save("r", ago(1), "new_requests", new_name="Access", new_text="Acme wants access")
    for area in ("Acme One\\Intake\\New", "Acme One\\Intake\\New", "Acme One\\Intakes"):
        devops.revise(len(area), ago(1), "Add search", AreaPath=area)
    form = {
        "table": "new_requests",
        "id_column": "new_requestid",
        "title_column": "new_name",
        "text_columns": ["new_text"],
    }
    ring = Scouting(
        "intake-triage",
        sources={"graph": graph.settings, "azure_devops": devops.settings, "dataverse": dataverse.settings},
        intake={"mailboxes": ["requests"], "channels": [CHANNEL], "forms": [form], "areas": ["Acme One\\Intake"]},
    )
    assert new(ring, "kind", "weight", "title", "route") == [
        ("intake", 2, "New report", "architect"),
        ("intake", 2, "Channel post from Ivo Marsh", "queue"),
        ("intake", 2, "Access", "architect"),
        ("intake", 2, "Add search", "queue"),
    ]
    assert [it["title"] for it in ring.events("chief-of-staff.routed")] == ["New report", "Access"]
