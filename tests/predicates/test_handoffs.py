"""How a deal's outcome and its meetings bear on its gates."""

from itertools import permutations

import pytest

from tests.support.deals import Bench, crm, day, event, meeting, said, through, view


def test_a_won_deal_is_in_delivery_whatever_order_its_stages_arrive_in():
    stages = [crm(crm_stage="Lead"), crm(1, crm_stage="Contract Sent"), crm(2, crm_stage="Closed Won")]
    for order in permutations(stages):
        bench = Bench()
        for stage in order:
            bench.send(stage)
        assert (bench.deal()["team"], bench.deal()["gates"]["G3"]["failing"]) == ("WF4", ["kickoff_scheduled"])


def test_a_clause_that_a_win_waives_says_so():
    deal = view(crm(crm_stage="Lead"), crm(1, outcome="won"))
    assert deal["gates"]["G3"]["waived"] == {"kickoff_scheduled": "because the deal is won."}


def test_a_lost_deal_passes_no_gate_until_it_is_reopened():
    bench = Bench().send(crm(crm_stage="Lead"), crm(1, crm_stage="Closed Lost")).send(*through("G1", 2))
    assert (bench.gates_passed(), bench.deal()["team"]) == ([], "WF1")
    assert bench.send(crm(3, crm_stage="Lead")).gates_passed() == ["G1"]
    assert bench.as_of(2.5)["team"] == "WF1"


def test_a_lost_deal_inherits_what_its_earlier_stage_was_beyond():
    assert Bench().send(crm(1, crm_stage="Closed Lost")).send(crm(crm_stage="Demo")).gates_passed() == ["G1"]


@pytest.mark.parametrize(
    ("events", "passed"),
    [
        ([meeting(1, "dana")], ["G1"]),
        ([event("activity", 1, kind="booking", scheduled_for=day(5).isoformat())], ["G1"]),
        ([meeting(1)], []),
        ([event("activity", 1, kind="email", side="buyer", people=["dana"])], []),
        ([said("situation.meetingBooked", False), meeting(1, "dana")], []),
    ],
)
def test_a_meeting_with_the_buyer_held_or_in_the_calendar_counts_as_booked(events, passed):
    _, fit, moment = through("G1")
    bench = Bench().send(fit, moment).send(*events)
    assert bench.gates_passed() == passed
    assert bench.deal()["gates"]["G1"]["failing"] == ([] if passed else ["meeting_booked"])
