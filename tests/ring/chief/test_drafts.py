import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from structlog.testing import capture_logs

from actors.agents import Fact
from actors.ring.chief_of_staff.params import params_of
from actors.ring.chief_of_staff.voice import voiced
from ledger import backup, outbox
from ledger.errors import InvalidInput, NotAllowed, Refused
from ledger.store import Store
from ledger.times import now_us
from ledger.tombstones import Tombstones
from pulse.forgetting import forget, tombstone_for
from pulse.queues import review_messages
from pulse.spellings import other_spellings
from skills.services.http import Service
from tests.support import engagement
from tests.support.engagement import CHIEF, INES, OMAR, PRIYA, Office
from tests.support.json_service import LOST, refusal, throttled


@pytest.fixture
def office(clock, graph):
    return Office(sources={"graph": graph.settings})


def status(office, draft):
    return office.settle().desk.draft(draft["id"])["status"]


def voice(text, names=(INES,)):
    return voiced(text, names, PRIYA, params_of(engagement.configured(engagement.settings())).voice)


def test_the_voice_is_applied_and_says_what_it_changed():
    text, notes = voice("I hope this email finds you well. In order to ship, reply ASAP. We guarantee it.")
    assert text == "Hi Ines,\n\nTo ship, reply as soon as possible. We guarantee it.\n\nBest regards,\nPriya"
    assert len(notes) == 4
    assert "guarantee" in notes[-1]


def test_the_voice_leaves_links_quotes_and_a_written_greeting_alone():
    written = "Dear Dr Moreau,\n\nSee https://x.example/utilize/asap.\n> Reply ASAP\n\nThanks,\nP."
    assert voice(written) == (written, [])
    assert voice("Soon.", [INES, None])[0].startswith("Hi all,")
    assert voice("Soon.", [None])[0].startswith("Hi,")


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["ASAP", "Utilize", "Hi", "thanks", ",", " ", "\n", "plan", "> ", "in order to"])))
def test_the_voice_changes_nothing_the_second_time(words):
    once = voice("".join([*words, "."]))[0]
    assert voice(once)[0] == once


def test_what_leaves_is_what_was_signed_off_and_it_leaves_once(office, graph):
    draft = office.draft(to=["ines moreau", "Omar <OMAR@acme.example>"])
    assert (status(office, draft), graph.asked) == ("awaiting_signoff", [])
    office.sign_off(draft)
    assert status(office, draft) == "sent"
    for again in (office.sign_off, lambda it: office.tell("edit", id=it["id"], text="Other.")):
        with pytest.raises(Refused, match="has been sent"):
            again(draft)
    (mail,) = graph.sent
    assert [it["emailAddress"]["address"] for it in mail["toRecipients"]] == ["ines@acme.example", "omar@acme.example"]
    assert (
        mail["body"]["content"] == draft["text"] == "Hi Ines and Omar,\n\nThe plan is attached.\n\nBest regards,\nPriya"
    )
    assert outbox.counts(office.store) == {}


@pytest.mark.parametrize("change", [{"text": "Other."}, {"to": [OMAR]}, {"subject": "Other"}])
def test_an_edit_voids_the_sign_off(office, graph, change):
    office.sign_off(draft := office.draft())
    office.tell("edit", id=draft["id"], author="api", **change)
    assert (status(office, draft), graph.asked, outbox.counts(office.store)) == ("awaiting_signoff", [], {})
    with pytest.raises(Refused, match="has changed since you read it"):
        office.sign_off(draft)
    office.sign_off(office.desk.draft(draft["id"]))
    assert (status(office, draft), len(graph.sent)) == ("sent", 1)


def test_a_draft_that_is_edited_and_signed_off_again_before_the_first_try_leaves_once(office, graph, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)
    office.sign_off(draft := office.draft())
    office.tell("edit", id=draft["id"], text="Other.")
    office.sign_off(office.desk.draft(draft["id"]))
    assert status(office, draft) == "sent"
    assert ["Other." in it["body"]["content"] for it in graph.sent] == [True]


def test_an_edit_that_crosses_the_start_of_a_send_stops_it_or_is_outweighed(office, graph, monkeypatch):
    """The edit was decided while the row was pending, and is committed once it has been claimed."""
    for moment, outcome, left in (("/messages", "awaiting_signoff", 0), ("/send", "sent", 1)):
        office.sign_off(draft := office.draft())
        late = Fact(f"{CHIEF}.drafted", "version 2", draft | {"version": 2, "text": "Other."})
        attempt = Service.attempt

        def crossing(service, method, path, *, late=late, moment=moment, attempt=attempt, **options):
            if path.endswith(moment):
                office.host.seats[CHIEF].writer.write([late], [], now_us())
            return attempt(service, method, path, **options)

        monkeypatch.setattr("skills.services.http.Service.attempt", crossing)
        assert (status(office, draft), len(graph.sent)) == (outcome, left)
        monkeypatch.setattr("skills.services.http.Service.attempt", attempt)
    assert office.desk.draft(draft["id"])["text"] == draft["text"] == graph.sent[0]["body"]["content"]


@pytest.mark.parametrize("author", ["api", CHIEF, "architect", "person:0123456789abcdef"])
def test_only_the_principal_signs_off(office, author):
    with pytest.raises(NotAllowed):
        office.sign_off(office.draft(), author=author)
    assert office.wrote("send") == office.wrote("sign_off") == []


@pytest.mark.parametrize("forged", [["send"], ["sign_off", "send"]])
def test_the_chief_cannot_send_through_its_own_handle(office, graph, forged):
    draft = office.draft()
    data = {"id": draft["id"], "digest": draft["digest"], "sign_off": "sign_off"}
    office.forge(f"draft {draft['id']}", *(Fact(f"{CHIEF}.{it}", it, data) for it in forged))
    assert outbox.counts(office.store) == {"pending": 1}
    assert (status(office, draft), graph.asked, outbox.counts(office.store)) == ("awaiting_signoff", [], {})


def test_a_discarded_draft_does_not_leave(office, graph):
    office.sign_off(draft := office.draft())
    office.tell("discard", id=draft["id"])
    assert (status(office, draft), graph.asked) == ("discarded", [])


def test_a_lost_answer_is_uncertain_until_graph_shows_the_mail(office, graph, clock):
    graph.trouble("/send", LOST)
    office.sign_off(draft := office.draft())
    assert status(office, draft) == "uncertain"
    with pytest.raises(Refused, match="may have been sent"):
        office.sign_off(draft)
    clock.tick(31)
    assert (status(office, draft), len(graph.sent), outbox.counts(office.store)) == ("sent", 1, {})


def test_an_operators_retry_of_one_that_did_leave_sends_nothing(office, graph):
    graph.trouble("/send", LOST)
    office.sign_off(draft := office.draft())
    outbox.review(office.store, [office.settle().desk.draft(draft["id"])["outbox"]], "pending", now_us())
    assert (status(office, draft), len(graph.sent)) == ("sent", 1)


def test_an_operators_retry_cannot_overrule_doubt(office, graph):
    graph.trouble("/send", LOST)
    graph.is_slow = True
    office.sign_off(draft := office.draft())
    outbox.review(office.store, [office.settle().desk.draft(draft["id"])["outbox"]], "pending", now_us())
    assert (status(office, draft), len(graph.sent)) == ("uncertain", 1)


def test_one_that_the_principal_wrongly_calls_unsent_does_not_leave_again(office, graph):
    graph.trouble("/send", LOST)
    office.sign_off(draft := office.draft())
    office.settle().orders.settle(draft["id"], sent=False)
    office.sign_off(draft)
    assert (status(office, draft), len(graph.sent)) == ("sent", 1)


def test_dropping_the_row_of_an_earlier_failure_changes_nothing(office, graph):
    graph.trouble("/messages", refusal(403, "ErrorAccessDenied"))
    office.sign_off(draft := office.draft())
    failed = office.settle().desk.draft(draft["id"])["outbox"]
    office.sign_off(draft)
    outbox.review(office.store, [failed], "dropped", now_us())
    assert (status(office, draft), len(graph.sent)) == ("sent", 1)


def test_the_principal_settles_one_that_graph_cannot_show(office, graph):
    graph.trouble("/send", refusal(503, "ServiceUnavailable"))
    office.sign_off(draft := office.draft())
    assert status(office, draft) == "uncertain"
    office.orders.settle(draft["id"], sent=False)
    assert (status(office, draft), outbox.counts(office.store)) == ("awaiting_signoff", {"pending": 1})  # The look-up.
    office.sign_off(draft)
    assert (status(office, draft), len(graph.sent)) == ("sent", 1)


def test_a_throttled_one_is_tried_again_and_a_refused_one_needs_a_new_sign_off(office, graph, clock):
    graph.trouble("/messages", throttled("60"))
    graph.trouble("/messages", refusal(403, "ErrorAccessDenied"))
    office.sign_off(draft := office.draft())
    with capture_logs() as logged:
        assert status(office, draft) == "sending"
    assert "waits in `pulse outbox`" in logged[-1]["event"]
    clock.tick(61)
    assert status(office, draft) == "failed"
    failed = office.desk.draft(draft["id"])["outbox"]
    office.sign_off(draft)
    assert status(office, draft) == "sent"
    outbox.review(office.store, [failed], "pending", now_us())
    assert (status(office, draft), len(graph.sent)) == ("sent", 1)


def test_with_no_mail_connection_a_sign_off_is_recorded_and_connecting_sends_nothing(clock, graph):
    office = Office()
    office.sign_off(draft := office.draft())
    assert status(office, draft) == "signed_off"
    office = Office(office.store, sources={"graph": graph.settings})
    assert (status(office, draft), graph.asked) == ("signed_off", [])
    office.orders.settle(draft["id"], sent=True)
    assert (status(office, draft), graph.asked) == ("sent", [])


def test_forgetting_a_stakeholder_finds_their_address_and_takes_the_greeting(office, graph):
    office.sign_off(draft := office.draft())
    addresses, _ = other_spellings(office.store, Tombstones([tombstone_for(office.store, [INES])]))
    assert addresses == ["ines@acme.example"]
    forget(office.store, [tombstone_for(office.store, [INES, *addresses])], now_us())
    assert "ines" not in " ".join(it.body for it in office.store.read(CHIEF)).lower()
    assert (status(Office(office.store, office.config), draft), graph.asked) == ("awaiting_signoff", [])


@pytest.mark.parametrize("is_in_flight", [False, True])
def test_one_that_left_after_the_backup_does_not_leave_again(office, graph, tmp_path, clock, is_in_flight):
    draft = office.draft()
    if is_in_flight:
        office.sign_off(draft)
    backup.back_up(office.store, tmp_path / "backup")
    if not is_in_flight:
        office.sign_off(draft)
    assert status(office, draft) == "sent"
    asked, store = len(graph.asked), Store("sqlite://") if is_in_flight else office.store
    with backup.opened(tmp_path / "backup") as opened:
        backup.restore(store, opened, now_us(), tmp_path / "replaced")
    clock.tick(60)
    office = Office(store, office.config)
    if is_in_flight:
        assert review_messages(store, None, "pending", now_us()) == 1
    else:
        office.sign_off(draft)
    assert (status(office, draft), len(graph.asked)) == ("uncertain" if is_in_flight else "sent", asked)


def test_a_draft_to_someone_who_is_then_forgotten_does_not_leave(office, graph):
    office.sign_off(draft := office.draft("Ask Zed Quill.", ["zed.quill@else.example"]))
    forget(office.store, [tombstone_for(office.store, ["Zed Quill"])], now_us())
    office = Office(office.store, office.config)
    assert (status(office, draft), graph.asked) == ("awaiting_signoff", [])
    with pytest.raises(Refused, match="forgotten"):
        office.sign_off(office.desk.draft(draft["id"]))


@pytest.mark.parametrize("to", ["Ines Moro", "a@b.example, c@d.example", "ines@acme", "a@b.example\nBcc: c@d.example"])
def test_a_recipient_is_never_guessed(office, to):
    with pytest.raises(InvalidInput):
        office.draft(to=[to])
    assert office.wrote("draft") == []


def test_more_than_five_drafts_that_wait_four_hours_are_escalated_once(office, clock):
    first, *_ = [office.draft() for _ in range(5)]
    clock.tick(3_600)
    office.draft()
    for wait_s, raised in ((4 * 3_600, 0), (1, 1), (900, 1)):
        clock.tick(wait_s)
        office.do("ring_tick")
        assert office.escalated() == ["drafts_waiting"] * raised
    clock.tick(40 * 86_400)
    office.do("ring_tick")
    assert len(office.desk.drafts()) == 6
    assert first["id"] in office.host.seats[CHIEF].agent.open_state(now_us())["drafts"]
