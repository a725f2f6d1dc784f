import pytest

from ledger.times import parse_us
from skills.services.source import ServiceError
from tests.support.deals import crm, event, said
from tests.support.hubspot_team import on, team  # noqa: F401

# ruff: noqa: F811
HOUR = 1 / 24


def test_each_past_change_is_a_dated_event_and_the_first_sync_is_history(team):
    hubspot = team.hubspot
    hubspot.deal(901, on(-20), dealname="Acme", amount="100", closedate="2026-04-01T02:00:00Z", hubspot_owner_id="78")
    hubspot.deal(901, on(-15), dealstage="qualifiedtobuy", amount="12500.5")
    hubspot.deal(901, on(-10), closedate="2026-05-01T16:00:00.000Z", hubspot_owner_id="77")
    hubspot.deal(901, on(-5), dealstage="contractsent", hs_manual_forecast_category="BEST_CASE")
    team.sync()
    assert team.attributes(901) == {
        "name": "Acme", "amount": 12500.5, "currency": "USD", "pipeline": "Sales Pipeline", "outcome": "open",
        "crm_stage": "Contract Sent", "forecast_category": "best_case", "close_date": "2026-05-01",
        "created": "2026-02-10", "owner": "ana@seller.example",
    }  # fmt: skip
    assert [(it["at"], it["backfill"]) for it in team.events("deal")] == [(on(it), True) for it in (-20, -15, -10, -5)]
    then = team.deal(901, parse_us(on(-17)))
    assert (then["amount"], then["owner"], then["close_date"]) == (100, "Bo Li", "2026-03-31")  # In New York.
    assert (team.part(901, "crm")["stage_days"], team.part(901, "crm")["close_date_pushes"]) == ([5, 10], 1)
    assert team.deal(901)["gates"]["G1"]["inherited"]

    hubspot.deal(901, on(0.1), amount=None, deal_currency_code="EUR")
    hubspot.deal(901, on(0.2), dealstage="closedlost", closed_lost_reason="Price")
    assert team.sync(0.3) == 3
    assert not team.events("deal")[-1]["backfill"]
    assert [team.deal(901)[it] for it in ("amount", "currency", "outcome", "lost_reason")] == [
        None,
        "EUR",
        "lost",
        "Price",
    ]
    assert team.sync(2) == 0


def test_history_that_is_cut_short_still_ends_at_the_present(team):
    for number in range(30):
        team.hubspot.deal(901, on(number - 40), amount=str(number))
    team.sync()
    assert [it["amount"] for it in team.events("deal") if "amount" in it] == list(range(10, 30))


def test_the_outcome_comes_from_the_stages_metadata_and_never_its_name(team):
    team.hubspot.stage("closedwon", "Closed Won", "0.5")
    team.hubspot.stage("11", "Signed", "1.0", ("7", "Partners"))
    team.hubspot.stage("12", "Won", "0.0", ("7", "Partners"))
    team.hubspot.deal(1, dealstage="closedwon")
    team.hubspot.deal(2, dealstage="11", pipeline="7")
    team.hubspot.deal(3, dealstage="12", pipeline="7")
    team.hubspot.deal(4, dealstage="won", hs_is_closed="true", hs_is_closed_won="false")
    team.sync()
    assert [team.deal(it)["outcome"] for it in (1, 2, 3, 4)] == [None, "won", "lost", "lost"]
    assert (team.deal(2)["crm_stage"], team.deal(2)["pipeline"]) == ("Signed", "Partners")
    assert not team.deal(1)["gates"]["G3"]["passed"]
    assert not team.deal(3)["gates"]["G3"]["passed"]
    stages = team.checks()["stages"]
    assert not stages.ok
    assert "Add to stages.yaml: 'Signed' (Partners)." in stages.note


def test_a_renamed_stage_or_owner_reaches_deals_that_were_not_modified_and_a_new_one_costs_nothing(team):
    team.hubspot.deal(901, on(-9), hubspot_owner_id="77")
    team.sync()
    team.hubspot.owner(79, "Cy", "Oh", "cy@seller.example")
    team.hubspot.owner(80, "Round", "Robin", type="QUEUE")
    team.sync(HOUR)
    assert not any("batch" in it for it in team.hubspot.requests)
    team.hubspot.stage("appointmentscheduled", "Discovery")
    team.sync(2 * HOUR)
    assert team.deal(901)["crm_stage"] == "Discovery"
    team.hubspot.owner(77, "Ana", "Ruiz", "ana@new.example")
    team.sync(3 * HOUR)
    assert team.deal(901)["owner"] == "ana@new.example"
    ana, bo = {"name": "Ana Ruiz", "email": "ana@seller.example"}, {"name": "Bo Li"}
    cy = {"name": "Cy Oh", "email": "cy@seller.example"}
    lists = [it["people"] for it in team.events("crm_people")]
    assert lists == [[ana, bo], [ana, bo, cy], [ana | {"email": "ana@new.example"}, bo, cy]]


def test_contacts_and_the_primary_company_stay_fresh(team):
    hubspot = team.hubspot
    hubspot.links_a_page = 1
    hubspot.deal(901, on(-9))
    hubspot.put("contacts", 55, on(-9), firstname="Dana", lastname="Wu", email="dana@acme.example", jobtitle="COO")
    hubspot.put("contacts", 56, on(-9), email="eli@acme.example")
    hubspot.put("companies", 5, on(-9), name="A reseller")
    hubspot.put("companies", 6, on(-9), name="Acme", industry="COMPUTER_SOFTWARE", numberofemployees="250")
    hubspot.link("deals", 901, contacts=[56, 55], companies=[5, 6])
    hubspot.primary[901] = 6
    team.sync()
    dana = {"name": "Dana Wu", "email": "dana@acme.example", "title": "COO"}
    assert team.attributes(901)["contacts"] == [dana, {"email": "eli@acme.example"}]
    assert team.attributes(901)["company"] == {
        "id": "6",
        "name": "Acme",
        "industry": "Computer Software",
        "employees": 250,
    }

    hubspot.put("contacts", 55, jobtitle="CEO")
    team.sync(HOUR)
    assert team.attributes(901)["contacts"][0] == dana | {"title": "CEO"}
    hubspot.put("companies", 6, annualrevenue="5e6")
    team.sync(2 * HOUR)
    assert team.attributes(901)["company"]["revenue"] == 5_000_000
    hubspot.delete("contacts", 55)  # Nothing says so, and it is found within a day.
    hubspot.delete("contacts", 56)
    team.sync(1.1)
    assert "contacts" not in team.attributes(901)


@pytest.mark.parametrize("bad", ["-5", "NaN", "1e999", "soon", "9" * 5_000, " ", "0001-01-01T00:00:00Z"])
def test_a_bad_value_costs_only_itself(team, bad):
    team.connect(
        properties={"go_live": "criticalEvent.date", "fit": "situation.icpFit", "rivals": "decision.competitors"}
    )
    odd = dict.fromkeys(("amount", "closedate", "go_live", "fit", "deal_currency_code", "hubspot_owner_id"), bad)
    team.hubspot.deal(901, dealname="A" * 5_000, rivals="Globex;Initech", hs_manual_forecast_category=bad, **odd)
    team.sync()
    assert team.attributes(901).keys() == {"name", "pipeline", "crm_stage", "outcome", "created"}
    assert team.part(901, "crm")["properties"] == {"decision.competitors": ["Globex", "Initech"]}


def test_mapped_properties_follow_hubspot_and_the_map(team):
    team.hubspot.deal(901, on(-9), go_live="2026-06-30", fit="true")
    team.sync()
    team.connect(properties={"go_live": "criticalEvent.date", "fit": "situation.icpFit", "go_liv": "impact.hypothesis"})
    team.sync(HOUR)
    assert team.part(901, "crm")["properties"] == {"criticalEvent.date": "2026-06-30", "situation.icpFit": True}
    team.hubspot.deal(901, fit=None)
    team.sync(2 * HOUR)
    assert team.part(901, "crm")["properties"] == {"criticalEvent.date": "2026-06-30"}
    assert team.checks()["property go_liv"][1:] == (False, "Deals have no such property. Did you mean 'go_live'?")


def test_a_team_moves_from_exports_to_the_live_source_and_keeps_its_deals_and_handoffs(team):
    team.hubspot.deal(901, on(-20), dealname="Acme", hubspot_owner_id="77")
    team.hubspot.deal(901, on(-10), dealstage="contractsent")
    exported = {"name": "Acme", "crm_stage": "Contract Sent", "owner": "Ana Ruiz", "company": {"name": "Acme"}}
    team.send(crm(-2, deal="901", source="crm-export", **exported), crm(-2, deal="17", source="other", name="Not its"))
    handoffs = team.events("handoff")
    team.sync()
    team.sync(2)
    assert team.pipeline() == ["17", "901"]
    assert (team.attributes(901)["owner"], team.attributes(901)["company"]) == ("ana@seller.example", {"name": "Acme"})
    assert team.events("handoff") == handoffs != []
    assert team.events("gate_regression") == team.events("owner_changed") == []


def test_a_deleted_deal_leaves_the_pipeline_and_a_restored_one_returns(team):
    for id in (1, 2, 3):
        team.hubspot.deal(id, on(-9))
    team.sync()
    team.hubspot.delete("deals", 1)
    team.hubspot.delete("deals", 2, for_good=True)
    team.sync(HOUR)
    assert team.pipeline() == ["2", "3"]
    team.hubspot.restore("deals", 1)
    team.sync(1.1)
    assert team.pipeline() == ["1", "3"]
    assert [it.get("deleted") for it in team.events("deal", 1)] == [None, True, False]


def test_a_large_bin_is_read_through_only_when_a_deal_has_gone(team):
    for id in range(1, 1_003):
        team.hubspot.deal(id, on(-9))
    for id in range(1, 1_001):
        team.hubspot.delete("deals", id)
    team.sync()
    team.hubspot.deal(2_000)
    team.sync(HOUR)
    assert team.hubspot.requests.count("GET /crm/objects/2026-09/deals") == 2
    team.hubspot.deal(2_001)
    team.hubspot.delete("deals", 1_002)
    team.sync(2 * HOUR)
    assert team.pipeline() == ["1001", "2000", "2001"]


@pytest.mark.parametrize(("into", "lingers"), [(1, False), (3, False), (1, True), (3, True)])
def test_a_merged_deal_keeps_its_evidence_and_repeats_no_handoff(team, into, lingers):
    team.hubspot.deal(1, on(-9), dealname="Acme", dealstage="qualifiedtobuy")
    team.hubspot.deal(2, on(-9), dealname="Acme again")
    team.sync()
    team.send(said("pain.risksSurfaced", "audits", deal="1"), said("decision.criteria", "SSO", deal="2"))
    team.clock(HOUR)
    team.hubspot.merge(1, 2, into, lingers)
    team.sync(2 * HOUR, cues=["1", "2"])
    team.sync(2)
    assert team.pipeline() == [str(into)]
    record = (survivor := team.deal(2))["record"]
    assert (survivor["id"], survivor["name"], survivor["gates"]["G1"]["passed"]) == (str(into), "Acme", True)
    assert (record["pain"]["risksSurfaced"], record["decision"]["criteria"]) == (["audits"], ["SSO"])
    assert len(team.events("handoff")) == 1
    team.hubspot.deal(4)
    team.hubspot.merge(into, 4, 5, lingers)
    team.sync(2.1)
    assert team.pipeline() == ["5"]
    assert team.deal(5)["record"]["decision"]["criteria"] == ["SSO"]


def test_a_deal_that_lingers_after_an_old_merge_is_not_counted_twice(team):
    team.hubspot.deal(1, on(-9))
    team.hubspot.deal(2, on(-9))
    team.hubspot.merge(1, 2, 1, lingers=True)
    team.sync()
    team.sync(cues=["2"])
    assert team.pipeline() == ["1"]


def test_a_merge_that_was_made_in_pulse_the_other_way_round_stops_nothing(team):
    team.hubspot.deal(1, on(-9))
    team.hubspot.deal(2, on(-9))
    team.sync()
    team.send(event("merge", deal="1", into="2"))
    team.hubspot.merge(1, 2, 1)
    team.sync(2, cues=["1", "2"])
    assert team.pipeline() == ["2"]


def test_the_token_of_another_account_is_refused(team):
    team.sync()
    team.hubspot.account["portalId"] = 4
    with pytest.raises(ServiceError, match="is for HubSpot account 4, and this connection has read account 3"):
        team.sync()
