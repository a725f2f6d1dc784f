import pytest

from ledger.errors import InvalidInput, NotFound
from tests.support.deals import crm, meeting, retraction, said, shipped, through, with_json
from tests.support.desk import Desk

HEARD = {"source": "transcript", "document": "call-1", "model_version": "x-1", "unsure": True}


@pytest.fixture
def desk(tmp_path, clock):
    return Desk(tmp_path).send(crm(-9, owner="Ana Ruiz"))


def test_an_unsure_finding_moves_nothing_until_it_is_confirmed_and_then_is_the_buyers_word(desk):
    criteria, _, accepted = through("G2", -2)
    date = said("criticalEvent.date", "2026-09-30", -2, quote="by September, I think", **HEARD)
    desk.send(*through("G1", -3), criteria, accepted, date)
    assert (desk.gates_passed(), desk.now()["record"]["criticalEvent"]["captureIndex"]) == (["G1"], 0)
    assert desk.questions()[date["key"]]["quote"] == "by September, I think"
    assert (desk.tap(date["key"]).accepted, desk.tap(date["key"], "YES").duplicates) == (1, 1)
    assert desk.gates_passed() == ["G1", "G2"]
    desk.send(date | {"key": "again", "revision": 1})
    assert (desk.known("criticalEvent.date"), desk.questions()) == (["2026-09-30"], {})


def test_a_finding_that_is_turned_down_is_not_asked_again_by_a_new_extractor(desk):
    pain = said("pain.risksSurfaced", "vans are late", -2, quote="vans are late", start=0, end=13, **HEARD)
    desk.send(pain).tap(pain["key"], "no")
    desk.send(pain | {"key": "again", "revision": 1, "model_version": "x-2"})
    assert (desk.known("pain.risksSurfaced"), desk.questions()) == ([], {})


def test_confirming_a_later_date_still_shows_the_slip(desk):
    later = said("criticalEvent.date", "2026-12-31", -1, **HEARD)
    desk.send(said("criticalEvent.date", "2026-09-30", -5), later).tap(later["key"])
    assert "ce_slip" in desk.now()["risks"]


def test_questions_come_after_a_meeting_and_a_no_rests_until_the_next(desk, clock):
    assert desk.questions() == {}
    desk.send(meeting(-1, "Dana"))
    assert list(desk.questions()) == ["icp_fit", "relevance", "hypothesis"]
    assert (desk.tap("relevance", "no").accepted, desk.tap("relevance", "no").duplicates) == (1, 1)
    desk.tap("hypothesis", "time")
    assert list(desk.questions()) == ["icp_fit"]
    clock(1)
    desk.send(meeting(1, "Dana")).tap("relevance")
    desk.tap("icp_fit")
    assert (desk.now()["plays"]["1"], desk.now()["contradictions"]) == ("exited", 0)


def test_only_an_open_question_and_one_of_its_choices_is_taken(desk):
    desk.send(meeting(-1, "Dana"))
    with pytest.raises(NotFound, match="not an open question"):
        desk.tap("signed")
    with pytest.raises(InvalidInput, match="cost, revenue, time, risk"):
        desk.tap("hypothesis")


def test_a_choice_that_its_field_cannot_hold_is_refused_when_the_rules_load():
    config = with_json(shipped(), "questions", lambda it: it["questions"][0].update(choices={"maybe": "perhaps"}))
    with pytest.raises(InvalidInput, match=r"questions.json.*takes true or false"):
        config.checked()


def test_a_wrong_tap_is_told_how_to_take_it_back(desk):
    desk.send(meeting(-1, "Dana"))
    desk.tap("relevance")
    (tapped,) = (it for it in desk.events("evidence") if it.get("answers") == "relevance")
    with pytest.raises(NotFound, match=f"pulse dispute acme {tapped['key']}"):
        desk.tap("relevance", "no")
    desk.send(retraction(tapped, 1))
    assert desk.tap("relevance", "no").accepted == 1
