"""Plays, flags and bands."""

import pytest

from tests.support.deals import Bench, crm, day, edited, event, heartbeat, meeting, said, through, view

DIAGNOSED = [
    said("situation.keyMoments", "40 vans"),
    said("pain.risksSurfaced", "late"),
    said("impact.projected.rationalImpact", "$4k a week"),
    said("criticalEvent.date", "2026-09-30"),
    said("decision.process", "the CFO signs"),
]
QUALIFIED = [said("situation.icpFit"), said("situation.strategicRelevance"), said("impact.hypothesis", "fewer fines")]


def states(deal, wanted):
    return [play for play, state in deal["plays"].items() if state == wanted]


def test_plays_fall_due_and_exit_from_lead_to_kickoff():
    roles = [said("decision.rolesPresent", "user"), said("decision.rolesPresent", "champion", speaker="lee")]
    steps = [
        ([crm()], ["1"], "TARGET"),
        ([*QUALIFIED, *through("G1")], ["2", "3"], "ORCHESTRATE"),
        (DIAGNOSED, ["3", "4"], "DEVELOP"),
        (
            [said("criticalEvent.urgency", "cannot wait"), said("decision.playCalled", "consult"), *roles],
            ["5"],
            "DEVELOP",
        ),
        ([said("decision.stakeholderMapComplete"), said("decision.consensusPath")], ["6"], "TEAM"),
        (
            [said("decision.deciderMeetingHeld"), said("decision.sponsorship"), said("decision.workshopHeld")],
            ["7", "8"],
            "TEAM",
        ),
        ([said("decision.mapConfirmed"), said("decision.criteria", "offline")], ["9"], "PROPOSE"),
        ([said("commercial.proposalPresented"), said("commercial.proposalMapped")], ["10"], "COMMIT"),
        (
            [
                said("commercial.termsExchanged"),
                said("commercial.concessions", "5% off"),
                said("commercial.tradeConverged"),
            ],
            ["11"],
            "COMMIT",
        ),
        (
            [said("commercial.paperSigned"), said("commercial.executionReady"), said("commercial.onboardingLaunched")],
            ["12"],
            "COMMIT",
        ),
        ([said("commercial.proposalAccepted"), said("commercial.kickoffScheduled")], [], "COMMIT"),
    ]
    bench = Bench()
    for events, due, stage in steps:
        deal = bench.send(*events).deal()
        assert (states(deal, "due"), deal["stage"]) == (due, stage)
    assert states(deal, "exited") == [str(number) for number in range(1, 13)]


def test_an_exit_latches_against_later_news():
    assert view(*QUALIFIED, said("situation.icpFit", False, 1))["plays"]["1"] == "exited"


def test_criteria_heard_on_a_first_call_do_not_put_a_deal_in_the_team_stage():
    assert view(said("decision.criteria", "offline"))["stage"] == "TARGET"


def test_a_crm_stage_ahead_of_the_evidence_is_shown():
    deal = view(crm(crm_stage="contractsent"))
    assert (deal["stage"], deal["crm_ahead"]) == ("ORCHESTRATE", True)


def test_a_renewal_pipeline_leaves_out_provoke():
    pain = said("pain.risksSurfaced", "late")
    assert [view(crm(pipeline=name), pain)["plays"]["4"] for name in ("Sales", "renewals")] == ["due", "not_due"]


def calls(*days, **rest):
    return [meeting(on, "dana", document=f"call-{on}", **rest) for on in days]


def mails(*days):
    return [event("activity", on, kind="email", side="seller") for on in days]


@pytest.mark.parametrize(
    ("flag", "raising", "clearing"),
    [
        ("dark_gap", [meeting(80, "dana"), heartbeat(100, "grain")], [meeting(99, "dana")]),
        ("single_thread", [*DIAGNOSED, meeting(90, "dana")], [meeting(95, "lee")]),
        (
            "motion_without_progress",
            [said("pain.risksSurfaced", "late"), *calls(1, 2, 3), said("pain.risksSurfaced", "Late.", 3)],
            [said("pain.risksSurfaced", "costly", 3)],
        ),
        ("close_date_passed", [crm(close_date="2026-06-09")], [crm(1, crm_stage="Closed Lost")]),
        (
            "close_date_pushed",
            [crm(close_date="2026-09-01"), crm(1, close_date="2026-10-01")],
            [said("commercial.paperSigned")],
        ),
        (
            "no_next_meeting",
            [crm(crm_stage="Demo"), heartbeat(100, "calendar")],
            [event("activity", 99, kind="booking", scheduled_for=day(105).isoformat())],
        ),
        (
            "no_decider",
            [crm(crm_stage="Proposal"), *calls(1, 2), heartbeat(100, "gong")],
            [said("decision.rolesPresent", "Decider")],
        ),
        (
            "ghosted",
            [meeting(88, "dana"), *mails(90, 95), heartbeat(100, "mail")],
            [event("activity", 99, kind="email", side="buyer")],
        ),
        (
            "pricing_not_discussed",
            [crm(crm_stage="Proposal"), *calls(1, 2), heartbeat(100, "gong")],
            calls(3, topics=["Pricing"]),
        ),
        ("stalled_in_stage", [crm(crm_stage="Demo"), heartbeat(100, "hubspot")], [crm(90, crm_stage="Proposal")]),
        ("competitor", [said("decision.competitors", "Rival")], [said("decision.competitors", None, 1)]),
        ("champion_change", [said("decision.championChange")], [said("decision.championChange", False, 1)]),
    ],
)
def test_each_flag_is_raised_and_clears(flag, raising, clearing):
    bench = Bench().send(*raising)
    assert flag in bench.deal(100)["risks"]
    assert flag not in bench.send(*clearing).deal(100)["risks"]
    unheard = [raw for raw in raising if raw["type"] != "source_heartbeat"]
    if unheard != raising:  # Nothing is called missing unless a source would have shown it.
        assert flag not in view(*unheard, on=100)["risks"]


@pytest.mark.parametrize(
    "sources",
    [
        [heartbeat(98, "grain")],
        [heartbeat(100, "grain"), heartbeat(90, "mail")],
        [heartbeat(100, "grain", covered_from=day(95).isoformat())],
        [heartbeat(100, "grain", covered_until=day(90).isoformat())],
        [heartbeat(100, "hubspot")],
    ],
)
def test_a_silent_source_does_not_look_like_a_silent_buyer(sources):
    assert view(meeting(80, "dana"), *sources, on=100)["risks"] == []


def test_a_dark_deal_revives_and_is_qualified_again():
    bench = Bench().send(meeting(80, "dana"), heartbeat(100, "grain"))

    def edge_plays():
        deal = bench.deal(100)
        return deal["plays"]["E1"], deal["plays"]["E2"], deal["edge"]

    assert edge_plays() == ("due", "not_due", "GO_DARK")
    bench.send(meeting(99, "dana"))
    assert edge_plays() == ("exited", "due", "REVIVAL")
    bench.send(*QUALIFIED)
    assert edge_plays() == ("exited", "exited", None)


def test_a_threshold_can_differ_by_stage():
    config = edited("predicates/params.json", '"dark_days": {}', '"dark_days": {"COMMIT": 5}')
    quiet = [meeting(93, "dana"), heartbeat(100, "grain")]
    risks = [
        Bench(config=config).send(crm(crm_stage=stage), *quiet).deal(100)["risks"]
        for stage in ("Demo", "Contract Sent")
    ]
    assert risks == [[], ["dark_gap"]]


def test_hygiene_is_listed_apart_and_a_closed_deal_raises_nothing():
    deal = view(crm(crm_stage="Tyre Kicking"))
    assert (deal["risks"], deal["hygiene"]) == ([], ["stage_unmapped"])
    deal = view(crm(crm_stage="Closed Lost", close_date="2020-01-01"), said("decision.championChange"))
    assert (deal["risks"], deal["due"], deal["forecast"]["band"], deal["edge"]) == ([], [], "closed", "LOST")


def test_a_snooze_hides_the_flag_for_a_while_and_leaves_the_cap():
    snooze = event("snooze", 1, flag="champion_change", until=day(8).isoformat())
    bench = Bench().send(crm(forecast_category="commit"), said("decision.championChange"), snooze)
    assert [(bench.deal(on)["risks"], bench.deal(on)["forecast"]["band"]) for on in (7, 9)] == [
        ([], "best_case"),
        (["champion_change"], "best_case"),
    ]


@pytest.mark.parametrize(
    ("events", "band", "caps"),
    [
        ([crm(crm_stage="Contract Sent")], "commit", []),
        ([crm(crm_stage="Contract Sent", forecast_category="pipeline")], "pipeline", []),
        ([crm(forecast_category="commit"), said("criticalEvent.exists", None)], "pipeline", ["critical_event_absent"]),
        ([crm(forecast_category="commit", close_date="2026-03-11")], "best_case", ["close_date_passed"]),
        ([crm(forecast_category="commit", close_date="2026-03-12")], "commit", []),
        ([crm(forecast_category="omitted"), said("decision.championChange")], "omitted", ["champion_change"]),
    ],
)
def test_the_band_starts_from_the_crm_and_caps_only_lower_it(events, band, caps):
    forecast = view(*events)["forecast"]
    assert (forecast["band"], forecast["caps"], forecast["calibrated"]) == (band, caps, False)


def test_a_team_can_add_a_flag_of_its_own():
    own = '"flags": [{"id": "big", "input": "crm", "severity": "low", "says": "Big.", "clears": "Never.", '
    config = edited("predicates/flags.json", '"flags": [', own + '"when": {">": [{"var": "deal.amount"}, 1000]}},')
    assert Bench(config=config).send(crm(amount=1001)).deal()["risks"] == ["big"]
