"""Histories, and the dates in an export, as past changes on the same deals."""

from datetime import UTC, datetime, timedelta
from itertools import permutations
from zoneinfo import ZoneInfo

import pytest

from skills.files.cells import BadCell
from skills.files.date_cells import read_moment
from tests.support.crm import Desk, zipped
from tests.support.deals import said, through, today

DEAL = "006bm00000LKJNNAA5"
EXPORT = f"Id,Name,StageName,Amount,CloseDate\n{DEAL},Acme,Proposal,200,2026-06-01\n"
HISTORIES = {
    "OpportunityHistory": f"""Id,OpportunityId,CreatedDate,StageName,Amount,CloseDate
h2,{DEAL},2026-02-13T10:00:00.000+0000,Proposal,200,2026-06-01
h1,{DEAL},2026-01-05T10:00:00.000Z,Lead,100,2026-05-01
""",
    "report": f"""Opportunity ID,Opportunity Name,From Stage,To Stage,Amount,Close Date,Last Modified
{DEAL[:15]},Acme,,Lead,100,5/1/2026,1/5/2026 10:00 AM
{DEAL[:15]},Acme,Demo,Proposal,200,6/1/2026,2/13/2026 10:00 AM
{DEAL[:15]},Acme,Lead,Demo,200,6/1/2026,2/13/2026 10:00 AM
""",
    "field history": f"""Opportunity ID,Field / Event,Old Value,New Value,Edit Date
{DEAL},Created.,,,1/5/2026 10:00 AM
{DEAL},Stage,Lead,Proposal,2/13/2026 10:00 AM
{DEAL},Amount,$100.00,$200.00,2/13/2026 10:00 AM
{DEAL},Close Date,5/1/2026,6/1/2026,2/13/2026 10:00 AM
{DEAL},Next Step,call,demo,2/14/2026 10:00 AM
""",
    "side by side": "Record ID,"
    + ",".join(
        f"{it} Current Value,{it} Change Date,{it} Previous Value (1),{it} Change Date (1)"
        for it in ("Deal Stage", "Amount", "Close Date")
    )
    + f"\n{DEAL},"
    + ",".join(
        f"{new},2026-02-13 10:00,{old},2026-01-05 10:00"
        for new, old in [("Proposal", "Lead"), (200, 100), ("2026-06-01", "2026-05-01")]
    ),
}
STANDING = ("crm_stage", "amount", "close_date")


@pytest.mark.parametrize("name", HISTORIES)
@pytest.mark.parametrize("history_first", [True, False])
def test_a_history_dates_the_changes_of_the_same_deal(desk, name, history_first):
    files = [HISTORIES[name], EXPORT][:: 1 if history_first else -1]
    assert sorted(map(desk.ingest, files)) == [1, 2]
    assert desk.ingest(*files) == 0
    assert [
        list(desk.pipeline(*STANDING, as_of=at).values())
        for at in ("2026-01-05", "2026-02-13T09:59", "2026-02-13T10:00")
    ] == [
        [],
        [("Lead", 100, "2026-05-01")],
        [("Proposal", 200, "2026-06-01")],
    ]
    [deal] = desk.pipeline().values()
    assert (deal["name"], deal["team"], "close_date_pushed" in deal["risks"]) == ("Acme", "WF2", True)


def test_the_order_of_loading_makes_no_difference(tmp_path):
    history = f"Deal ID,Deal Stage,Amount,Date Entered\n{DEAL},Won,5,2026-01-01\n{DEAL},Lost,5,2026-01-02\n"
    loads = [(history, None), (f"Deal ID,Deal Stage,Amount,Date Entered\n{DEAL},Demo,7,2026-03-15\n", None)]
    loads += [(EXPORT, "2026-04-01")]
    found = []
    for order in permutations(loads):
        desk = Desk(tmp_path)
        for content, at in order:
            desk.ingest(content, at=at)
        found.append([desk.pipeline(*STANDING, as_of="2026-03-20"), desk.pipeline(*STANDING, "team", "outcome")])
    assert found == [[{DEAL: ("Demo", 7, None)}, {DEAL: ("Proposal", 200, "2026-06-01", "WF2", None)}]] * 6


def test_a_history_does_not_overrule_a_later_export_that_showed_no_change(desk):
    for at in ("2026-01-01", "2026-03-01"):
        desk.ingest(EXPORT, at=at)
    desk.ingest(f"Deal ID,Amount,Changed At\n{DEAL},999,2026-02-01\n")
    assert [desk.pipeline("amount", as_of=at)[DEAL] for at in ("2026-02-02", "2026-03-02")] == [(999,), (200,)]


def hours_ago(hours):
    return (datetime.now(UTC) - timedelta(hours=hours)).strftime("%Y-%m-%dT%H:%M")


@pytest.mark.parametrize(("with_export", "asked"), [(False, []), (True, ["G3"])])
def test_a_history_notifies_nobody_but_an_exports_news_still_does(desk, with_export, asked):
    desk.ingest("Record ID,Deal Stage\nacme,Contract Sent\n", at=hours_ago(48))
    desk.send(*through("G2", today() - 3), said("commercial.kickoffScheduled", on=today() - 3))
    before = len(desk.events("ack_request"))
    heading = "Date entered current stage" if with_export else "Changed At"
    desk.ingest(f"Record ID,Deal Stage,{heading}\nacme,Closed Won,{hours_ago(5)}\n")
    assert desk.gates_passed() == ["G1", "G2", "G3"]
    assert [it["gate_id"] for it in desk.events("ack_request")[before:]] == asked


def test_a_history_with_no_ids_finds_deals_by_a_name_that_only_one_has(desk):
    history = "Opportunity Name,To Stage,Last Modified\nACME,Lead,2026-01-05\n"
    assert "0 deals are named 'ACME'. Load the deals first" in desk.refusal(history)
    desk.ingest(EXPORT, history)
    assert desk.pipeline("crm_stage", as_of="2026-02-01") == {DEAL: ("Lead",)}
    desk.ingest(EXPORT.replace(DEAL, "2"))
    assert "2 deals are named" in desk.refusal(history)


@pytest.mark.parametrize(
    ("row", "cause"),
    [("Lead,1/2/2026", "--date-order"), ("Lead,", "is empty"), ("Kicking,2026-01-01", "not in the stage map")],
)
def test_a_history_is_never_guessed_at(desk, row, cause):
    assert cause in desk.refusal(f"Deal ID,To Stage,Changed At\n1,{row}\n")


def test_date_entered_columns_date_the_stages_and_nothing_else(desk):
    stages = ("Appointment Scheduled", "Qualified To Buy", "Contract Sent", "Closed Won")
    entered = ",".join(f'"Date entered ""{it} (Sales Pipeline)"""' for it in stages)
    row = "1,Contract Sent,Sales Pipeline,5,2026-01-01 09:00,2026-02-01 09:00,2026-02-01 09:00,"
    desk.ingest(f"Record ID,Deal Stage,Pipeline,Amount,{entered}\n{row}\n", at="2026-03-01")
    assert [(it["at"], it["crm_stage"], it.get("amount"), it["backfill"]) for it in desk.said()] == [
        ("2026-01-01T09:00:00Z", "Appointment Scheduled", None, True),
        ("2026-02-01T09:00:00Z", "Contract Sent", None, True),
        ("2026-03-01T00:00:00Z", "Contract Sent", 5, True),
    ]


PIPELINE = "opportunity_id,sales_agent,account,deal_stage,engage_date,close_date,close_value\n"


def test_a_value_at_the_close_is_not_known_before_it(desk):
    rows = "A,Mo,Acme,Won,2016-10-20,2017-03-01,1054\nB,Mo,,Prospecting,,,\nC,Mo,Cog,Lost,2017-05-01,2017-04-01,0\n"
    desk.ingest(PIPELINE + rows)
    assert desk.pipeline(*STANDING, "outcome", as_of="2017-02-28") == {"A": ("Engaging", None, None, None)}
    assert desk.pipeline(*STANDING, "outcome", as_of="2017-04-02") == {"A": ("Won", 1054, "2017-03-01", "won")}
    assert desk.pipeline("team", "outcome") == {"A": ("WF4", "won"), "B": ("WF1", None), "C": ("WF1", "lost")}


def test_an_old_export_loaded_without_its_date_reopens_nothing(desk):
    desk.ingest(PIPELINE + "A,Mo,Acme,Engaging,2016-10-20,,\n")
    desk.ingest(PIPELINE + "A,Mo,Acme,Won,2016-10-20,2017-03-01,1054\n")
    assert (desk.pipeline("outcome"), desk.events("reopened")) == ({"A": ("won",)}, [])


@pytest.mark.parametrize(
    ("cell", "utc"),
    [
        ("2026-07-01", "04:00"),
        ("2026-07-01 15:04", "19:04"),
        ("7/1/26 12:30 AM", "04:30"),
        ("Jul 1, 2026 12:30 pm EDT", "16:30"),
        ("2026-07-01T15:04:00.000+0530", "09:34"),
        ("2026-07-01T15:04:00Z", "15:04"),
        ("46204.5", "16:00"),
        ("1782918240000", "15:04"),
    ],
)
def test_a_time_with_no_zone_is_in_the_workspaces(cell, utc):
    assert read_moment(cell, "mdy", ZoneInfo("America/New_York")) == datetime.fromisoformat(f"2026-07-01T{utc}Z")


@pytest.mark.parametrize("cell", ["2026-07-01 25:00", "2026-07-01 10:00 IST", "2026-07-01 10:00+99"])
def test_a_time_that_is_impossible_or_of_an_unsure_zone_is_refused(cell):
    with pytest.raises(BadCell):
        read_moment(cell, "mdy", UTC)


def test_the_sample_history_leaves_the_deals_as_the_export_alone_does(tmp_path, samples):
    export, history = (
        (samples / f"crm-exports/salesforce-opportunity{it}.csv").read_bytes() for it in ("", "-history")
    )
    found = []
    for files in ([export], [export, history], [history, export]):
        desk = Desk(tmp_path)
        assert sum(map(desk.ingest, files)) == 36 + 48 * (len(files) - 1)
        found.append(desk.pipeline(*STANDING, "outcome", "team", "stage"))
    assert found[0] == found[1] == found[2]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Deal ID,Deal Name,Stage,Owner,Date Entered\n1,Acme,Demo,Ana,2026-01-01\n", "--table deals"),
        ("Opportunity ID,From Stage,To Stage,Created Date\n1,Lead,Demo,2026-01-01\n", "no 'Changed At' column"),
        ("Opportunity ID,Amount,Old Value,New Value,Edit Date\n1,5,Lead,Demo,2026-01-01\n", "no 'Field / Event'"),
    ],
)
def test_a_table_is_not_taken_for_a_history_that_it_may_not_be(desk, text, cause):
    assert cause in desk.refusal(text)


def test_an_export_stands_over_a_history_in_the_same_file(desk):
    desk.ingest(EXPORT, at="2026-01-01")
    desk.ingest(
        zipped({"a.csv": EXPORT, "b.csv": f"Deal ID,Amount,Changed At\n{DEAL},999,2026-02-01\n"}), at="2026-03-01"
    )
    assert [desk.pipeline("amount", as_of=at)[DEAL] for at in ("2026-02-02", "2026-03-02")] == [(999,), (200,)]
