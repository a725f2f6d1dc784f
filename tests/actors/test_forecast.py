"""Periods, quotas, the forecast's figures and the weekly digest."""

import json

import pytest

from actors.announce import JOBS, SLACK
from actors.board.looking import board_of
from actors.config import Config, shipped_texts
from actors.fiscal import FiscalYear, Quota, month_of, quota_in
from actors.forecast.report import exact_forecast, period_of
from ledger import outbox
from ledger.errors import InvalidInput, NotFound
from ledger.tables import outbox as queue
from ledger.times import now_us
from pulse.forgetting import forget, tombstone_for
from pulse.slack.previews import managers_messages
from supervisor.office import destinations
from supervisor.schedule import Scheduler
from tests.support.deals import Bench, crm, jsonl, said, with_json

TEAM = """
people:
  - {name: Ana Ruiz, email: ana@seller.example}
  - {name: Ben Cole, manager: Ines Ferro}
  - {name: Cy Idle}
  - {name: Mo Diallo, role: manager}
  - {name: Ines Ferro, role: manager}
quotas:
  - {person: ana@seller.example, period: FY2026, amount: 4000, currency: usd}
  - {person: Cy Idle, period: FY2026-Q1, amount: 50, currency: USD}
  - {person: Ines Ferro, period: FY2026-Q1, amount: 10, currency: EUR}
"""


def config(text=TEAM):
    return Config(shipped_texts() | {"pulse.yaml": text})


def deals():
    def deal(name, amount, stage, closes="2026-03-31", on=-20, **rest):
        about = {"owner": "Ana Ruiz", "currency": "USD", "close_date": closes} | rest
        return crm(on, deal=name, name=name.title(), amount=amount, crm_stage=stage, **about)

    return [
        deal("won", 100.1, "Won", "2026-01-01"),
        deal("sure", 200.2, "Negotiation", forecast_category="commit", owner="ana@seller.example"),
        deal("capped", 400, "Negotiation", forecast_category="commit"),
        said("decision.criteria", None, -1, deal="capped"),
        deal("maybe", 800, "Proposal"),
        deal("lost", 1_600, "Lost"),
        deal("slid", 3_200, "Lead", "2026-02-10"),
        crm(-15, deal="slid", close_date="2026-03-10"),
        crm(-1, deal="slid", close_date="2026-04-01"),
        deal("euro", 64, "Won", owner="Ben Cole", currency="EUR"),
        deal("overdue", 1, "Lead", "2025-12-31"),
        deal("far", 1, "Lead", "2027-01-01", owner="Outsider"),
        crm(-20, deal="undated", amount=1),
        crm(-20, deal="won-some-day", amount=1, crm_stage="Won"),
    ]


def report(bench, period=None, **whose):
    return exact_forecast(bench.store, bench.config, now_us(), period_of(bench.config, period, now_us()), **whose)


def figures(line):
    return {name: it for name, it in line.items() if it and isinstance(it, int | float)}


@pytest.mark.parametrize(
    ("year", "day", "name", "first", "last"),
    [
        ({}, "2026-03-31", "FY2026-Q1", "2026-01-01", "2026-03-31"),
        ({"starts": "feb"}, "2026-01-31", "FY2026-Q4", "2025-11-01", "2026-01-31"),
        ({"starts": "feb"}, "2026-02-01", "FY2027-Q1", "2026-02-01", "2026-04-30"),
        ({"starts": "apr", "named_for": "start"}, "2028-02-29", "FY2027-Q4", "2028-01-01", "2028-03-31"),
    ],
)
def test_a_day_falls_in_its_fiscal_quarter(year, day, name, first, last):
    year = FiscalYear(**year)
    period = year.around(month_of(day), 3)
    assert (year.name(period), str(period.first_day), str(period.last_day)) == (name, first, last)
    assert year.named(name) == year.named(name.lower().replace("-", " ")) == period


def test_what_shorter_quotas_leave_of_a_longer_one_is_spread_over_its_other_months():
    year, given = FiscalYear(), {"FY2026": 1_200, "FY2026-Q4": 750, "2026-12": 550}
    quotas = [Quota(person="Ana", period=period, amount=it, currency="USD") for period, it in given.items()]
    asked = ("FY2026", "FY2026-Q1", "2026-10", "2026-12", "FY2027-Q1")
    assert [quota_in(year.named(it), quotas, year) for it in asked] == [1_200, 150, 100, 550, None]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("person: Cy Idle", "person: Cy Idel", "Did you mean 'Cy Idle'"),
        ("period: FY2026,", "period: 2026,", "Write it as FY2027, FY2027-Q1 or 2027-03"),
        ("currency: usd", "currency: dollars", "not a currency"),
        ("Cy Idle, period: FY2026-Q1", "Ana Ruiz, period: fy2026", "Ana Ruiz has two quotas"),
    ],
)
def test_a_wrong_quota_is_refused_with_its_cause(old, new, words):
    with pytest.raises(InvalidInput, match=words):
        _ = config(TEAM.replace(old, new)).settings


def test_the_figures_are_by_currency_manager_and_rep_and_the_same_without_the_board(clock):
    bench = Bench(config=config()).send(*deals())
    from_ledger = report(bench)
    bench.host.finish()
    with board_of(bench.store, bench.config, now_us()) as board:
        assert not board.is_behind
    found = report(bench)
    assert found == from_ledger
    dollars, euros = found["currencies"]
    ana = {"won": 100.1, "commit": 200.2, "rep_commit": 600.2, "best_case": 800, "pipeline": 400, "pushed_out": 3_200}
    assert figures(dollars) == ana | {"quota": 1_050, "gap": 749.7}
    assert [(team["manager"], it["rep"], figures(it)) for team in dollars["teams"] for it in team["reps"]] == [
        ("Mo Diallo", "Ana Ruiz", ana | {"quota": 1_000, "gap": 699.7}),
        ("Mo Diallo", "Cy Idle", {"quota": 50, "gap": 50}),
    ]
    assert (euros["currency"], figures(euros)) == ("EUR", {"quota": 10, "won": 64, "gap": -54})
    assert [(it["id"], it["category"], it["band"]) for it in found["rep_ahead"]["largest"]] == [
        ("capped", "commit", "pipeline")
    ]
    assert [(it["id"], it["was_to_close"], it["pushed_this_week"]) for it in found["pushed_out"]["largest"]] == [
        ("slid", "2026-03-10", True)
    ]
    assert found["left_out"] == {"undated": 1, "won_undated": 1, "earlier": 1, "underived": 0}
    assert [report(bench, it)["pushed_out"]["deals"] for it in ("2026-01", "2026-02", "2026-03", "FY2026")] == [
        0,
        1,
        1,
        0,
    ]
    assert report(bench, "2026-02")["pushed_out"]["largest"][0]["was_to_close"] == "2026-02-10"
    assert [it["currency"] for it in report(bench, manager="ines ferro")["currencies"]] == ["EUR"]
    assert figures(report(bench, rep="Ben Cole")["currencies"][0]) == {"won": 64}
    with pytest.raises(NotFound, match="Did you mean 'Ana Ruiz'"):
        report(bench, rep="Ana Ruis")


def test_the_mds_quota_is_the_companys_and_deals_with_no_currency_can_have_one(clock):
    quotas = "".join(
        f"  - {{person: {it}, period: FY2026-Q1, amount: {n}, currency: null}}\n"
        for it, n in (("Maya", 90), ("Cy Idle", 7))
    )
    bench = Bench(config=config(TEAM.replace("quotas:\n", f"  - {{name: Maya, role: md}}\nquotas:\n{quotas}")))
    bench.send(crm(-1, crm_stage="Won", amount=5, owner="Cy Idle", close_date="2026-03-01"))
    for whose, quota in (({}, 90), ({"manager": "Mo Diallo"}, 7)):
        (total,) = (it for it in report(bench, **whose)["currencies"] if not it["currency"])
        assert (figures(total), total["teams"][0]["quota"]) == ({"quota": quota, "won": 5, "gap": quota - 5}, 7)


def monday(clock, more=""):
    """The scheduler fires, and the job runs twice, as it may after a crash."""
    clock(-1)
    bench = Bench(config=config(TEAM + more)).send(*deals())
    bench.host.finish()
    (scheduler := Scheduler(bench.host.keeper)).step()
    clock(0)
    scheduler.step()
    jobs = next(it for it in destinations(bench.host.keeper) if it.name == JOBS)
    (fired,) = (it for it in queued(bench, JOBS) if "write_forecast" in it.body)
    for on in (0, 1):
        clock(on)
        assert jobs.send(outbox.under(bench.store, [fired.key])[fired.key])[0] == "sent"
    return bench


def queued(bench, destination):
    with bench.store.engine.connect() as connection:
        return connection.execute(queue.select().where(queue.c.destination == destination)).all()


def test_each_manager_gets_one_digest_of_their_own_team_which_is_a_preview_until_sending_is_on(clock):
    bench = monday(clock)
    messages = {it["letter"]["person"]: it for it in managers_messages(bench.reader, 9)}
    assert ([it["state"] for it in messages.values()], queued(bench, SLACK)) == (["preview", "preview"], [])
    assert len(bench.events("forecast_digest")) == 2
    parts = {it["heading"]: it["lines"] for it in messages["Mo Diallo"]["letter"]["sections"]}
    assert (
        parts["USD"][1] == "Ana Ruiz: won 100, commit 200 (rep says 600), best case 800; 700 short of a quota of 1,000"
    )
    assert parts["Since Monday 23 February"] == ["Commit to pipeline: 1 (400 USD)"]
    assert parts["Pushed out"] == ["Slid, 3,200 USD, Ana Ruiz: moved from 2026-03-10 to 2026-04-01 this week"]
    assert "1 won with no close date" in parts[""][0]
    assert "Ana" not in json.dumps(messages["Ines Ferro"])
    forget(bench.store, [tombstone_for(bench.store, ["Ben Cole"])], now_us())
    assert "Ben Cole" not in json.dumps(bench.events("forecast_digest"))


def test_with_sending_on_the_digest_is_queued_for_slack_and_webhooks(clock):
    hook = "webhooks: [{name: ops, url_from: OPS_URL, events: [forecast_digest]}]"
    bench = monday(clock, f"slack: {{send: true}}\n{hook}")
    for destination in (SLACK, "ops"):
        assert sorted(json.loads(it.body)["person"] for it in queued(bench, destination)) == ["Ines Ferro", "Mo Diallo"]


def test_the_command_prints_a_table_json_or_the_digest(pulse):
    pulse.home.mkdir()
    (pulse.home / "pulse.yaml").write_text(TEAM)
    pulse.ok("ingest", pulse.write("deals.jsonl", jsonl(deals())))
    assert pulse.json("forecast", "--period", "FY2026-Q1")["currencies"][0]["won"] == 100.1
    table = [" ".join(it.split()) for it in pulse.ok("forecast", "--period", "FY2026-Q1").split("\n")]
    assert "Ben Cole 64 0 0 0 0 0 0" in table
    assert "Ines Ferro’s team" in pulse.ok("forecast", "--digest", "--manager", "Ines Ferro")


def test_with_the_deal_agents_off_no_digest_is_written(clock):
    clock(-1)
    bench = Bench(config=config(f"{TEAM}agents: []"))
    (scheduler := Scheduler(bench.host.keeper)).step()
    clock(7)
    scheduler.step()
    assert {it["skill"] for it in bench.events("trigger_fired")} == {"verify_chain"}


def test_no_rule_can_make_an_open_deal_count_as_won(clock):
    def closing(file):
        file.update(version=2, stage_bands=dict.fromkeys(file["stage_bands"], "closed"))

    with pytest.raises(InvalidInput, match="stage_bands"):
        with_json(config(), "forecast", closing).checked()
    stages = config().file("stages.yaml").text.replace("{stage: ", "{band: closed, stage: ")
    bench = Bench(config=Config(config().texts | {"stages.yaml": stages}))
    assert "band: closed" in stages and report(bench.send(*deals()))["currencies"][0]["won"] == 100.1
