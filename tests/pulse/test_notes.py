"""The commands that write one event by hand."""

import pytest

from tests.support.deals import crm, jsonl, said

DATE = "criticalEvent.date"


@pytest.fixture
def slipped(pulse):
    events = [crm(owner="ana@seller.example"), said(DATE, "2199-04-01"), said(DATE, "2199-06-01", 1, key="later")]
    pulse.ok("ingest", pulse.write("events.jsonl", jsonl(events)))
    pulse.edit("pulse.yaml", "people: []", "people: [{name: Ana Ruiz, email: ana@seller.example}]")
    return pulse


def test_a_slip_is_confirmed_by_the_manager_and_not_by_the_rep(slipped):
    confirm = ("record", "acme", DATE, "2199-06-01", "--confirm")
    for who in ([], ["--by", "ana@seller.example"]):
        told = slipped.ok(*confirm, *who)
        assert "The ce_slip cap is on" in told and "add --buyer NAME" in told
    assert "ce_slip" not in slipped.ok(*confirm, "--by", "Mo", "--manager")
    assert slipped.json("deal", "acme")["forecast"]["caps"] == []


def test_the_owner_is_neither_the_manager_nor_the_buyer(slipped):
    record = ("record", "acme", DATE, "2199-06-01")
    mistakes = {
        (*record, "--manager"): "--manager needs --by",
        (*record, "--manager", "--by", "ana ruiz"): "owns this deal",
        (*record, "--buyer", "Ana Ruiz"): "--by names a seller",
        ("dispute", "acme", "later", "--manager", "--by", "ANA@seller.example"): "owns this deal",
        ("waive", "acme", "G1", "icp_fit", "--by", "Ana Ruiz", "--reason", "trust me"): "owns this deal",
    }
    for arguments, words in mistakes.items():
        assert words in slipped.refused(*arguments)


def test_no_is_recorded_as_absence_and_yes_is_not_a_criterion(slipped):
    assert "recorded as absent" in slipped.ok("record", "acme", "decision.competitors", "none")
    assert slipped.json("deal", "acme")["fields"]["decision.competitors"]["status"] == "verified_absent"
    assert "needs the thing itself" in slipped.refused("record", "acme", "decision.criteria", "yes")
