import json

import pytest

from ledger.errors import InvalidInput, Unavailable
from skills.services.source import Forged, ServiceError
from tests.support.deals import crm, day, through
from tests.support.desk import ANA, BO, DANA, Desk, contacts, settings
from tests.support.vendors import CONNECT_KEY, GRAIN_TOKEN, Vendors, connect_notice


@pytest.fixture
def grain():
    with Vendors() as vendors:
        yield vendors


@pytest.fixture
def desk(tmp_path, clock, grain, monkeypatch):
    for name, value in {"GRAIN_TOKEN": GRAIN_TOKEN, "HOOK": "hush", "DOCUSIGN_CONNECT_KEY": CONNECT_KEY}.items():
        monkeypatch.setenv(name, value)
    config = settings(f"{{kind: grain, url: '{grain.url}', hook_token_from: HOOK}}", "{kind: docusign}")
    return Desk(tmp_path, config).send(crm(-60, contacts=contacts(DANA)))


def talk(number, buyer="Dana Okoye"):
    return ["Ana Ruiz: Hello.", f"{buyer}: Hello, this is call {number}."]


def test_every_call_arrives_once_through_paging_throttling_and_a_lost_commit(desk, grain):
    for number in range(14):
        grain.record(f"r{number}", day(number * 3 - 45), talk(number), [ANA, DANA])
    grain.record("internal", day(-1), talk(99, "Kim"), [ANA, "Kim <kim@seller.example>"])
    grain.troubles += [None, (429, {"Retry-After": "0"}), (503, {"Retry-After": "0"})]
    send = desk.host.send

    def lose_the_cursor(batch):
        if batch.events[0].type == "source_cursor":
            raise Unavailable("killed")
        return send(batch)

    desk.host.send = lose_the_cursor
    with pytest.raises(Unavailable):
        desk.sync("grain")
    assert (len(desk.events("document")), desk.events("source_heartbeat")) == (10, [])
    desk.restart()
    desk.sync("grain")
    assert len(desk.events("document")) == len(desk.events("activity")) == 14
    grain.asked.clear()
    assert (desk.sync("grain").accepted, grain.asked) == (0, ["/recordings"])
    assert [it["covers"] for it in desk.events("source_heartbeat")] == [["calls"]] * 2


def test_a_transcript_and_a_link_that_come_late_are_picked_up(desk, grain, clock):
    stranger = "Zed Arno <zed@globex.example>"
    grain.record("r", day(-1), [], [ANA, stranger])
    desk.sync("grain")
    clock(3)
    grain.record("r", day(-1), talk(1, "Zed Arno"), [ANA, stranger])
    desk.sync("grain")
    assert [it["people"] for it in desk.inbox()] == [["zed@globex.example"]]
    grain.record("r", day(-1), talk(1, "Zed Arno"), [ANA, stranger], deals=["acme"])
    desk.sync("grain")
    assert (len(desk.activity()), desk.inbox()) == (1, [])


def test_a_call_whose_seller_is_unknown_waits_to_be_told(desk, grain):
    grain.record("r", day(-1), ["Speaker 1: Hello.", "Speaker 2: Hi."], [ANA, DANA], deals=["acme"])
    desk.sync("grain")
    (item,) = desk.inbox()
    assert item["needs_rep"] and item["suggestions"][0]["why"] == "linked"
    with pytest.raises(InvalidInput, match="who is selling"):
        desk.place(item["id"], "acme")
    desk.place(item["id"], "acme", "Speaker 2")
    assert [it["sellers"] for it in desk.events("activity")] == [["Speaker 2"]]


def test_grains_webhook_needs_the_token_and_only_names_what_to_read(desk, grain):
    grain.record("old", day(-200), talk(1), [ANA, DANA], deals=["acme"])
    body = json.dumps({"type": "recording_added", "data": {"id": "old", "title": "forged"}}).encode()
    with pytest.raises(Forged):
        desk.post("grain", body, query="token=guess")
    assert desk.post("grain", b"", query="token=hush") == []
    desk.sync("grain", [*desk.post("grain", body, query="token=hush"), "../teams", ".."])
    assert [it["name"] for it in desk.events("document")] == ["Call old"]
    assert "/teams" not in grain.asked


def test_a_wrong_token_is_named_and_not_shown(desk, monkeypatch):
    monkeypatch.setenv("GRAIN_TOKEN", "stale-token")
    with pytest.raises(ServiceError, match="401: the token is wrong") as refused:
        desk.doctor("grain")
    assert "stale-token" not in str(refused.value)


def test_docusigns_signature_is_checked_over_the_raw_body(desk):
    signed = {"x-docusign-signature-1": "J4UAsrJoIC/HT3/Qn8YG5/eW2AeqhhIxaZ8bgnMp/xg="}
    with pytest.raises(InvalidInput, match="generatedDateTime"):
        desk.post("docusign", b'{"event":"envelope-completed"}', signed)
    for notice in ((b'{"event": "envelope-completed"}', signed), connect_notice("envelope-completed", day(0), key="x")):
        with pytest.raises(Forged):
            desk.post("docusign", *notice)


def test_only_a_completed_contract_is_signed_paper_and_news_in_any_order_counts_once(desk):
    desk.send(*through("G1", -2), *through("G2", -2))
    for event in ("envelope-delivered", "recipient-completed", "envelope-something-new"):
        desk.post("docusign", *connect_notice(event, day(-1), ANA, BO))
    desk.post("docusign", *connect_notice("envelope-completed", day(-1), BO, envelope="e-2", subject="Acme_NDA.pdf"))
    assert (desk.known("commercial.paperSigned"), list(desk.now()["envelopes"].values())) == ([], ["opened"])
    for event, on in (("envelope-completed", -0.5), ("envelope-sent", 0), ("envelope-completed", 0)):
        done = desk.post("docusign", *connect_notice(event, day(on), ANA, BO))
    assert (done.accepted, done.duplicates) == (0, 2)
    assert (desk.known("commercial.paperSigned"), list(desk.now()["envelopes"].values())) == ([True], ["completed"])


def test_paper_signed_early_is_asked_about_unless_it_names_the_deal(desk):
    desk.post("docusign", *connect_notice("envelope-completed", day(-1), DANA, subject="Site access"))
    assert [it["field"] for it in desk.questions().values()] == ["commercial.paperSigned"]
    assert desk.known("commercial.paperSigned") == []
    desk.post("docusign", *connect_notice("envelope-completed", day(-1), envelope="e-2", deal="acme"))
    assert (desk.known("commercial.paperSigned"), desk.questions()) == ([True], {})


def test_an_envelope_with_no_deal_waits_in_its_furthest_state(desk):
    for event in ("envelope-completed", "envelope-sent"):
        desk.post("docusign", *connect_notice(event, day(-1)))
    desk.place(desk.inbox()[0]["id"], "acme")
    assert list(desk.now()["envelopes"].values()) == ["completed"]


@pytest.mark.parametrize(
    "fault",
    [{"id": None}, {"id": ["r"]}, {"start_datetime": "soon"}, {"hubspot": "901"}, {"participants": ["Dana"]}],
)
def test_a_recording_that_cannot_be_read_does_not_stop_the_rest(desk, grain, fault, monkeypatch):
    for name in ("bad", "good"):
        grain.record(name, day(-1), talk(name), [ANA, DANA])
    page = {"recordings": [grain.recordings["bad"] | fault, None, grain.recordings["good"]]}
    monkeypatch.setattr(grain, "_page", lambda _: page)
    desk.sync("grain")
    assert [it["name"] for it in desk.events("document")] == ["Call good"]


def test_a_recording_dated_far_ahead_does_not_hide_later_calls(desk, grain):
    grain.record("wrong", day(400), talk(1), [ANA, DANA])
    assert desk.sync("grain").skipped == 1
    grain.record("next", day(-1), talk(2), [ANA, DANA])
    desk.sync("grain")
    assert [it["name"] for it in desk.events("document")] == ["Call next"]
