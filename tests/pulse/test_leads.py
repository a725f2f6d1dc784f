import json

import pytest

from ledger.errors import InvalidInput
from ledger.times import now_us
from predicates.icp import IdealCustomer
from pulse.ingest.leads import take_leads
from skills.leads.lead import lead_of
from skills.leads.listing import read_leads
from skills.services.source import Forged
from tests.support.deals import crm, event, retraction, said
from tests.support.desk import ANA, DANA, Desk, calendar, contacts, entry, settings

ICP = "industries: [logistics]\ncountries: [UK, us]\nemployees: {min: 50}\nhypothesis: Fewer empty miles\n"
HOOKS = ("{kind: leads}", "{kind: leads, name: partners, channel: referral}")
FITS = {"industry": "LOGISTICS_AND_SUPPLY_CHAIN", "country": "United Kingdom", "employees": 400}


@pytest.fixture
def desk(tmp_path, clock, monkeypatch):
    monkeypatch.setenv("LEADS_TOKEN", "hush")
    return Desk(tmp_path, settings(*HOOKS, icp=ICP))


def post(desk, hook="leads", **fields):
    return desk.post(hook, json.dumps(fields).encode(), query="token=hush")


def deals(desk):
    return [desk.now(it["id"]) for it in desk.reader.deals(now_us())]


def load(desk, text):
    return desk.run(lambda job: take_leads(read_leads(text, "list.csv", "outbound"), "leads", "list.csv", job))


@pytest.mark.parametrize(
    ("company", "fits"),
    [
        (FITS, True),
        (FITS | {"country": "USA"}, True),
        (FITS | {"country": "FR"}, False),
        (FITS | {"country": "Vereinigtes Königreich"}, None),
        ({"employees": 49}, False),
        ({"employees": 50}, None),
        (FITS | {"industry": "Biologistics"}, False),
        (FITS | {"domain": "eu.rival.example"}, False),
    ],
)
def test_one_failed_test_rules_a_company_out_and_a_gap_decides_nothing(company, fits):
    profile = IdealCustomer(
        industries=["logistics"], countries=["UK", "us"], employees={"min": 50}, not_domains=["rival.example"]
    )
    assert getattr(profile.fit(company), "fits", None) == fits
    assert IdealCustomer().fit(company) is None


def test_an_inbound_lead_is_enriched_judged_and_passes_the_first_gate_once_it_books(desk):
    desk.send(
        crm(-400, deal="old", crm_stage="Closed Lost", company={"name": "Acme", "domain": "acme.example", **FITS})
    )
    form = b"Work+Email=Dana%40acme.example&first_name=Dana&last_name=Okoye&current_tool=Whiteboards&message=Call+me"
    with pytest.raises(Forged):
        desk.post("leads", form, query="token=guess")
    desk.post("leads", form, {"authorization": "Bearer hush"})
    assert desk.post("leads", form, query="token=hush").accepted == 0
    lead = deals(desk)[0]
    assert (lead["name"], lead["channel"], lead["contacts"]) == ("Acme", "inbound", contacts(DANA))
    assert (lead["record"]["situation"]["icpFit"], lead["record"]["impact"]["hypothesis"]) == (
        True,
        "Fewer empty miles",
    )
    assert [(it["field"], it["value"]) for it in lead["questions"]] == [("pain.risksSurfaced", "Call me")]
    desk.ingest("a.ics", calendar(entry("a", 1, ANA, DANA)))
    assert desk.gates_passed() == ["G1"]


def test_a_form_cannot_put_words_on_a_crm_deal_or_change_it(desk):
    desk.send(crm(-1, name="Acme rollout", contacts=contacts(DANA)))
    post(desk, email="anyone@acme.example", company="Evil", pain="We are bankrupt")
    (deal,) = deals(desk)
    assert (deal["name"], desk.known("pain.risksSurfaced"), len(deal["questions"])) == ("Acme rollout", [], 1)


def test_a_list_gives_one_lead_a_company_however_it_is_saved(desk):
    desk.ingest(
        "accounts.csv", "Company name,Company Domain Name,Industry,Number of Employees\nAcme,acme.example,Mining,9\n"
    )
    rows = [
        "E-mail,Name,Company,# Employees",
        "dana@acme.example,Dana,,",
        "bo@acme.example,Bo,,",
        'al@gmail.com,Al,Al Ltd,"1,200"',
    ]
    load(desk, "\n".join(rows))
    found = sorted((it["name"], len(it["contacts"]), it["company"]["employees"], it["edge"]) for it in deals(desk))
    assert found == [("Acme", 2, 9, "NO_FIT"), ("Al Ltd", 1, 1200, None)]
    saved = "Prospects\r\n\r\n" + "\r\n".join(rows).replace(",", ";").replace("1;200", "1.200").replace(
        "E-mail", "EMAIL"
    )
    assert load(desk, saved).accepted == 0
    with pytest.raises(InvalidInput, match=r"list.csv:2: email: 'dana' is not a mail address"):
        load(desk, "Email\ndana\n")


def test_a_referral_names_its_referrer_and_joins_the_crms_deal_when_that_comes(desk):
    with pytest.raises(InvalidInput, match="referred_by"):
        post(desk, "partners", email="dana@acme.example")
    post(desk, "partners", email="dana@acme.example", partner="Fleet Advisers", pain="Late vans")
    (lead,) = deals(desk)
    assert (lead["channel"], lead["referred_by"]) == ("referral", "Fleet Advisers")
    desk.tap(lead["questions"][0]["id"], deal=lead["id"])
    desk.ingest("crm.jsonl", json.dumps(event("deal", contacts=contacts(DANA))))
    assert [(it["id"], it["aliases"]) for it in deals(desk)] == [("acme", [lead["id"]])]
    assert (desk.known("pain.risksSurfaced"), desk.questions()) == (["Late vans"], {})


def test_the_verdict_follows_the_company_until_a_person_speaks(desk):
    desk.send(crm(-9, company={"employees": 5})).send(crm(-8, company=FITS))
    assert (desk.known("situation.icpFit"), desk.now()["contradictions"]) == ([True], 0)
    desk.send(said("situation.icpFit", on=-7, side="seller")).send(crm(-6, company={"employees": 5}))
    assert desk.known("situation.icpFit") == [True]


def test_a_new_profile_judges_the_deals_that_are_there_and_a_disputed_verdict_stays_out(tmp_path, clock):
    desk = Desk(tmp_path).send(crm(-9, company={"employees": 5}))
    desk.reconfigure(settings(icp=ICP)).observe()
    (verdict,) = desk.events("evidence")
    assert (verdict["value"], verdict["quote"]) == (False, "Outside the profile: employees 5")
    desk.send(retraction(verdict, 0)).observe()
    assert desk.known("situation.icpFit") == []


def test_a_page_on_a_network_is_no_companys_domain_and_either_real_one_finds_the_deal(desk):
    desk.send(crm(-1, contacts=contacts(DANA)))
    pages = [f"{it}@gmail.com,https://uk.linkedin.com/in/{it}" for it in ("al", "cy")]
    load(desk, "\n".join(["Email,Website", *pages, "bo@acme.example,acme-group.example"]))
    assert sorted(it["contacts"][0]["email"] for it in deals(desk)) == [
        "al@gmail.com",
        "cy@gmail.com",
        "dana@acme.example",
    ]


def test_a_leads_owner_is_no_seller_elsewhere(desk):
    post(desk, email="dana@acme.example", owner="dana@acme.example")
    assert not desk.job().all_sellers.has(None, "bo@acme.example")


def test_a_company_with_many_people_on_a_list_is_one_event(desk):
    assert load(desk, "\n".join(["Email", *(f"p{n}@acme.example" for n in range(1_200))])).accepted == 1
    post(desk, email="p0@acme.example", title="CFO")
    assert [(len(it["contacts"]), it["contacts"][0]["title"]) for it in deals(desk)] == [(1_000, "CFO")]


@pytest.mark.parametrize(("size", "employees"), [("4.5E+01", 45), ("1 200", 1200), ("50-200", None), ("n/a", None)])
def test_a_size_is_read_as_a_spreadsheet_writes_it_and_a_name_is_one_line(size, employees):
    lead = lead_of({"email": "dana@acme.example", "name": "Dana\nOkoye", "employees": size}, "outbound")
    assert (lead.contact["name"], lead.company.get("employees")) == ("Dana Okoye", employees)
