"""Column maps, exports with no IDs, contacts and companies, and Level 1 values."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skills.files.crm_identity import assign_ids
from skills.files.crm_names import kind_of
from skills.files.crm_proposal import propose
from skills.files.crm_values import read_people
from tests.support.deals import said, shipped

ODD = """Q3 forecast

Opp #;Project;Client;Where;Est. ACV;Weighted value;Expected signing;Rep;Pain points;Who
17;Roof;Acme;Demo;1.200,50;600;14.03.2026;Ana;leaks;bo@acme.example
18;Door;Bolt;Won;300;300;01.04.2026;Ben;;cy@bolt.example
"""
ROLES = [
    "id",
    "name",
    "company.name",
    "crm_stage",
    "amount",
    "ignore",
    "close_date",
    "owner",
    "pain.risksSurfaced",
    "contact_email",
]


def test_a_map_is_proposed_accepted_and_then_just_used(pulse):
    file = pulse.write("odd.csv", ODD)
    assert "'Est. ACV' as amount" in pulse.refused("ingest", file)
    [shown] = pulse.json("columns", file, "--accept")
    assert list(shown["columns"].values()) == ROLES
    assert "Acme" not in (pulse.home / "columns/deals-1.yaml").read_text()
    assert pulse.json("ingest", file) == {"accepted": 2, "duplicates": 0}


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        (
            "Deal - ID,Deal - Title,Deal - Value,Deal - Currency of Value,Deal - Stage,Deal - Status,Deal - Owner,"
            "Deal - Expected close date\n1,Roof,5,EUR,Pitch,Open,Ana,2026-01-01\n2,Door,6,EUR,Pitch,Won,Ana,\n",
            ["id", "name", "amount", "currency", "crm_stage", "outcome", "owner", "close_date"],
        ),
        (
            "Topic,Potential Customer,Est. Revenue,Value (k),Sales Stage,Actual Close Date,Created On\n"
            "Roof,Acme,5000,5,Develop,,2026-01-01\n",
            ["name", "company.name", "amount", "ignore", "crm_stage", "closed", "created"],
        ),
    ],
)
def test_other_crms_headings_are_proposed(text, roles):
    proposal = propose(text, shipped().rules.basis.stages)
    assert (list(proposal.column_map.columns.values()), proposal.missing) == (roles, [])


def test_the_ledger_alone_can_read_a_mapped_export_again(desk):
    desk.keep_map(propose(ODD, shipped().rules.basis.stages).column_map.as_yaml())
    for at in ("2026-01-01", "2026-03-01"):
        desk.ingest(ODD, at=at)
    (desk.folder / "columns/map.yaml").unlink()
    desk.ingest("Record ID,Deal Stage,Amount\n17,Demo,9\n", at="2026-02-01")
    assert [desk.pipeline("amount", as_of=at)["17"] for at in ("2026-02-02", "2026-03-02")] == [(9,), (1200.5,)]


def test_a_map_fits_an_export_with_other_columns_but_not_its_history(desk):
    desk.keep_map("date_order: dmy\ncolumns: {Record ID: id, Deal Stage: crm_stage, Amount: ignore, ARR: amount}")
    desk.ingest("arr,Close Date,Record ID,Deal Stage,Amount\n5,1/2/2026,1,Demo,60\n")
    desk.ingest("Record ID,Deal Stage,Amount,Changed At\n1,Lead,4,2026-01-01\n")
    assert desk.pipeline("crm_stage", "amount", "close_date") == {"1": ("Demo", 5, "2026-02-01")}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("columns: {A: amout}", "Did you mean 'amount'?"),
        ("columns: {A: amount, B: amount}", "'A' and 'B' both hold"),
        ("colums: {}", "map.yaml:1: colums: unknown key"),
    ],
)
def test_a_mistake_in_a_map_is_named(desk, text, cause):
    desk.keep_map(text)
    assert cause in desk.refusal(ODD)


NO_IDS = "Deal Name,Account,Deal Stage,Amount,Close Date\n"


def test_deals_with_no_ids_keep_theirs_though_names_repeat(desk):
    rows = ["Audit,Acme,Won,10,2026-01-01", "Audit,Acme,Demo,20,2026-06-01", "Audit,Bolt,Demo,20,2026-06-01"]
    rows += ["Roof,Cog,Demo,5,2026-06-01"] * 2
    first = NO_IDS + "\n".join(rows)
    assert desk.ingest(first) == 5
    before = desk.pipeline("crm_stage", "amount")
    [moved] = [deal for deal, it in before.items() if it == ("Demo", 20) and "Acme" in repr(desk.attributes(deal))]
    # Sorted the other way, without the won deal, and with one that has moved and one that is new.
    later = [*rows[:1:-1], "Audit,Acme,Lead,30,2026-09-01", "Audit,Acme,Proposal,20,2026-07-01"]
    assert desk.ingest(NO_IDS + "\n".join(later)) == 2
    after = desk.pipeline("crm_stage", "amount")
    [new] = after.keys() - before.keys()
    assert after == before | {moved: ("Proposal", 20), new: ("Lead", 30)}
    assert desk.ingest(first, NO_IDS + "\n".join(later[::-1])) == 0
    assert not any("audit" in deal.lower() for deal in after)


def test_an_export_that_lost_its_id_column_updates_the_same_deals(desk):
    desk.ingest(f"Record ID,{NO_IDS}7,Audit,Acme,Demo,20,2026-06-01\n")
    desk.ingest(f"{NO_IDS}Audit,Acme,Proposal,20,2026-06-01\n")
    assert desk.pipeline("crm_stage") == {"7": ("Proposal",)}


ROWS = st.lists(
    st.fixed_dictionaries(
        {"name": st.sampled_from("ab"), "crm_stage": st.sampled_from(["Demo", "Won"]), "amount": st.integers(1, 3)}
    ),
    max_size=8,
)


@settings(max_examples=100)
@given(ROWS, ROWS, st.randoms(use_true_random=False))
def test_no_two_rows_share_an_id_and_an_unchanged_row_keeps_its_deal(first, others, random):
    deals = dict(zip(assign_ids(first, {}, frozenset()), first, strict=True))
    assert len(deals) == len(first)
    later = random.sample(first + others, len(first + others))
    ids = assign_ids(later, deals, frozenset(deal for deal, it in deals.items() if it["crm_stage"] == "Won"))
    assert len(set(ids)) == len(later)
    assert deals.items() <= dict(zip(ids, later, strict=True)).items()


@pytest.mark.parametrize(
    ("cell", "people"),
    [
        ("Bo Li (Bo@x.example);Cy Oh", [{"name": "Bo Li", "email": "bo@x.example"}, {"name": "Cy Oh"}]),
        (
            '"Li, Bo" <bo@x.example>, c@x.example',
            [{"name": "Li, Bo", "email": "bo@x.example"}, {"email": "c@x.example"}],
        ),
        ("bo@x.example (bo@x.example)", [{"email": "bo@x.example"}] * 2),
        ("Bo Li ()", [{"name": "Bo Li"}]),
    ],
)
def test_contacts_are_read_as_crms_list_them(cell, people):
    assert read_people(cell) == people


def test_a_report_with_a_row_for_each_contact_is_one_deal(desk):
    desk.ingest("ID,Stage,Contact Name,Contact Email\n1,Demo,Cy,cy@x.example\n1,Demo,Bo,bo@x.example\n")
    assert desk.attributes("1")["contacts"] == [
        {"name": "Bo", "email": "bo@x.example"},
        {"name": "Cy", "email": "cy@x.example"},
    ]


DEALS = "Record ID,Deal Stage,Associated Company,Industry\n1,Demo,Acme,\n2,Demo,Twin,\n"
ACCOUNTS = 'account,sector,revenue,employees\nACME,retail,1100.04,"2,822"\nTwin,law,1,5\nTwin,oil,1,51-200\n'
ACME = {"name": "Acme", "industry": "retail", "employees": 2822}


@pytest.mark.parametrize(
    "loads", [[[DEALS], [ACCOUNTS]], [[ACCOUNTS], [DEALS]], [[DEALS, ACCOUNTS]], [[ACCOUNTS, DEALS]]]
)
def test_companies_enrich_their_deals_for_good(desk, loads):
    assert sum(desk.ingest(*files) for files in loads) == 3
    assert desk.ingest(ACCOUNTS, DEALS) == 0
    assert desk.ingest(DEALS.replace("Demo", "Proposal")) == 2
    assert [desk.attributes(deal)["company"] for deal in "12"] == [ACME, {"name": "Twin"}]
    desk.ingest(DEALS.replace("Acme", "Bolt"))
    assert desk.attributes("1")["company"] == {"name": "Bolt"}


def test_revenue_is_read_once_its_unit_is_stated_and_an_old_table_undoes_nothing(desk):
    desk.ingest(DEALS, ACCOUNTS)
    desk.keep_map("table: companies\ncolumns: {revenue: company.revenue_millions}")
    desk.ingest(ACCOUNTS)
    desk.ingest(ACCOUNTS.replace("retail", "food"))
    assert desk.ingest(ACCOUNTS) == 0
    assert desk.attributes("1")["company"] == ACME | {"industry": "food", "revenue": 1_100_040_000}


def test_columns_of_spiced_fields_are_unattested_and_yield_to_evidence(desk):
    header = "Record ID,Deal Stage,decision.criteria,criticalEvent.date,situation.icpFit\n"
    desk.send(said("criticalEvent.date", "2027-09-30"))
    desk.ingest(header + "acme,Demo,SSO; price,3/31/2027,Yes\n")
    deal = desk.now()
    assert (deal["record"]["decision"]["criteria"], deal["record"]["criticalEvent"]["date"]) == (
        ["SSO", "price"],
        "2027-09-30",
    )
    assert [deal["fields"][it]["attestation"] for it in ("situation.icpFit", "criticalEvent.date")] == [
        "none",
        "evidence",
    ]
    assert desk.ingest(header + "acme,Demo,SSO; price,3/31/2027,\n") == 1
    assert desk.now()["fields"]["situation.icpFit"]["status"] == "unknown"


RECORD = {
    "situation": {"captureIndex": 99, "keyMoments": ["six depots"]},
    "pain": {"risksSurfaced": []},
    "impact": {"projected": {"rationalImpact": "saves $2m, a year", "quantified": True}},
    "criticalEvent": {"exists": True, "date": "Q3"},
    "decision": {"threadCount": 9},
}
IMPORTED = {
    "situation.keyMoments": ["six depots"],
    "impact.projected.rationalImpact": ["saves $2m, a year"],
    "criticalEvent.exists": True,
}


@pytest.mark.parametrize(
    ("text", "deal", "deals"),
    [
        (json.dumps(RECORD, indent=2), "a", "a"),
        (json.dumps([RECORD | {"deal": "a"}, {"id": "b", "record": RECORD}]), None, "ab"),
        ("\n".join(json.dumps(RECORD | {"dealId": it}) for it in (1, 2)), None, "12"),
        (json.dumps({"a": RECORD, "b": RECORD}), None, "ab"),
    ],
)
def test_spiced_records_are_level_1_without_their_indices(desk, text, deal, deals):
    assert [desk.ingest(text, suffix=".json", deal=deal) for _ in range(2)] == [len(deals), 0]
    assert [(it["deal"], it["properties"]) for it in desk.said()] == [(it, IMPORTED) for it in deals]
    found = desk.now(deals[0])
    assert (found["record"]["situation"]["captureIndex"], found["fields"]["situation.keyMoments"]["attestation"]) == (
        0,
        "none",
    )


@pytest.mark.parametrize(
    ("value", "deal", "cause"),
    [
        (RECORD, None, "Pass --deal"),
        ([RECORD, RECORD], "a", 'Give each record a "deal"'),
        (RECORD | {"deal": "b"}, "a", "is of deal 'b', not 'a'"),
        ([RECORD | {"deal": "a"}] * 2, None, "has a record at 1 already"),
        (RECORD | {"criticalEvent": {"exists": "maybe"}}, "a", "criticalEvent.exists takes true or false"),
        (RECORD | {"impact": "big"}, "a", "impact: this should be an object"),
    ],
)
def test_a_faulty_spiced_record_is_refused(desk, value, deal, cause):
    assert cause in desk.refusal(json.dumps(value), suffix=".json", deal=deal)


def test_a_date_in_a_spiced_record_is_read_as_in_an_export(desk):
    text = f"```json\n{json.dumps(RECORD | {'criticalEvent': {'date': '1/2/2027'}}, indent=1)}\n```\n"
    assert "--date-order" in desk.refusal(text, suffix=".md", deal="acme")
    desk.ingest(text, suffix=".md", deal="acme", date_order="dmy")
    assert desk.now()["record"]["criticalEvent"]["date"] == "2027-02-01"


@pytest.mark.parametrize(
    ("header", "kind"),
    [
        ("Record ID,Company name,Company owner,Close Date,Total open deal value,Industry", "companies"),
        ("Id,Name,FirstName,ParentId,CleanStatus,Industry", "companies"),
        ("Name,Account,Status,ACV,Industry", "deals"),
        ("First Name,Last Name,Company,Industry", "deals"),
    ],
)
def test_only_a_table_that_is_surely_of_companies_is_taken_for_one(header, kind):
    assert kind_of(header.split(",")) == kind
