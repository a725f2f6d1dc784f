"""The board shows what `pulse deals` does, whatever has changed since a row was written."""

import random
from collections import defaultdict
from contextlib import contextmanager, suppress
from dataclasses import replace
from decimal import Decimal

import pytest
import sqlalchemy as sa

from actors.board import flow, tags
from actors.board.looking import board_of
from actors.config import Config, shipped_texts
from actors.forecast.report import FIGURES, forecast, period_of
from benchmarks import pipeline
from ledger import backup
from ledger.board import paging, rows
from ledger.board.queries import LIVE, Selection, Total
from ledger.errors import InvalidInput, Unavailable
from ledger.record.params import STAGES
from ledger.tables import BOARD
from ledger.tables import board as table
from ledger.times import iso, now_us
from predicates.standing import BANDS
from pulse.forgetting import forget, tombstone_for
from pulse.verify import Verdict, check_records
from tests.support.browser import ANA, BEN, DEE, MO, with_people
from tests.support.deals import Bench, crm, day, event, heartbeat, meeting, said, shipped, through, with_json

EVERY = Selection(states=LIVE)
EDITED = f"people: [{{name: {ANA}, email: ana@seller.example}}]\nfiscal_year: {{starts: mar}}\ntime_zone: Asia/Tokyo"
SAME = (
    "name",
    "owner",
    "amount",
    "currency",
    "close_date",
    "outcome",
    "stage",
    "crm_ahead",
    "risks",
    "hygiene",
    "asks",
)


@contextmanager
def looking(bench):
    with board_of(bench.store, bench.config, now_us(), patience_s=0) as board:
        yield board


def is_behind(bench):
    with looking(bench) as board:
        return board.is_behind


def catch_up(bench):
    step = bench.host.record_builder()
    while step():
        pass
    return bench


def ids(page):
    return [it["id"] for it in page.deals]


def standing(deal):
    return deal["outcome"] or deal["forecast"]["band"]


def added(deals):
    found = defaultdict(Total)
    for it in deals:
        key = (it["outcome"] or "open", BANDS.index(it["forecast"]["band"]), it["currency"] or "")
        found[key] = found[key].plus(Total(1, Decimal(str(it["amount"] or 0))))
    return found


def verified(bench):
    check_records(bench.store, bench.config, verdict := Verdict(), lambda *_: None)
    return verdict


def assert_forecast_agrees(board, deals):
    report, expected = forecast(board, period_of(board.config, None, now_us())), defaultdict(Decimal)
    for it in deals:
        if report["period"]["from"] <= (it["close_date"] or "") <= report["period"]["to"] and it["amount"]:
            owner = board.config.policy.team.filling("owner", it["owner"])
            expected[it["currency"], owner, standing(it)] += Decimal(str(it["amount"]))
    lines = [
        (total["currency"], it) for total in report["currencies"] for team in total["teams"] for it in team["reps"]
    ]
    assert {(currency, it["rep"], name): it[name] for currency, it in lines for name in FIGURES[:4] if it[name]} == {
        key: float(it) for key, it in expected.items() if key[2] in FIGURES
    }


def assert_agrees(bench):
    assert (verdict := verified(bench)).faults == [] and verdict.board_rows
    deals = {it["id"]: it for it in bench.reader.deals(now_us())}
    with looking(bench) as board:
        assert not board.is_behind
        page, then = board.page(EVERY, size=1_000), bench.reader.deals(now_us(), board.outlook.then_us)
        assert sorted(ids(page)) == sorted(deals)
        for row in page.deals:
            deal = deals[row["id"]]
            assert {it: row[it] for it in SAME} == {it: deal[it] for it in SAME}
            assert (row["band"], row["caps"]) == (deal["forecast"]["band"], deal["forecast"]["reasons"])
        assert page.totals == added(deals.values())
        assert_forecast_agrees(board, deals.values())
        moved = defaultdict(int)
        for it in then:
            moved[standing(it), standing(deals[it["id"]]) if it["id"] in deals else "gone"] += 1
        shown = {
            (it.was, it.now): it.deals for it in flow.moves(board, None) if it.was not in (tags.NEW, tags.IMPORTED)
        }
        assert shown == {pair: many for pair, many in moved.items() if pair[0] != pair[1]}


def news(chance, on):
    deal, when = chance.choice("abcde"), on - chance.choice([0, 0, 0.3, 9, -0.01])
    date = str(day(on + chance.randrange(-2, 12)).date())
    stage = chance.choice(["Lead", "Qualified", "Proposal", "Negotiation", "Negotiation", "Won", "Lost"])
    money = {"amount": chance.choice([0.1, 0.2, 1e15, 5_000]), "currency": chance.choice(["USD", "EUR"])}
    choices = [
        *[[crm(when, crm_stage=stage, close_date=date, owner=chance.choice([ANA, BEN]), **money)]] * 4,
        [crm(when, forecast_category="commit")],
        [event("merge", when, into=chance.choice("ab"), by=MO)]
        if deal in "de"
        else [crm(when, owner="ana@seller.example")],
        [crm(when, deleted=chance.random() < 0.3)],
        [said("pain.risksSurfaced", "late vans", when), said("criticalEvent.date", date, when)],
        [meeting(when, "dana")],
        [event("activity", when, kind="booking", scheduled_for=day(on + 1.5).isoformat())],
        [event("snooze", when, flag="close_date_passed", until=day(on + 2.2).isoformat(), by=MO)],
        through("G1", when),
    ]
    sources = [
        heartbeat(on, it, covered_from=day(-3).isoformat()) for it in ("calendar", "hubspot") if chance.random() < 0.8
    ]
    return [it | {"deal": deal} for it in chance.choice(choices)] + sources


@pytest.mark.parametrize("seed", range(3))
def test_rows_totals_and_the_weeks_moves_equal_what_the_ledger_gives(clock, seed):
    chance, on, bench = random.Random(seed), 0, Bench()
    for step in range(18):
        for _ in range(8 if step == 0 else chance.choice([0, 0, 1, 2])):
            with suppress(InvalidInput):  # A merge of a deal that is not there, or no longer.
                bench.send(*news(chance, on))
        if step == 9:  # Two spellings become one person, and the days and the quarters begin elsewhere.
            catch_up(bench.reconfigure(Config(shipped_texts() | {"pulse.yaml": EDITED})))
        bench.host.finish()
        assert_agrees(bench)
        clock(on := on + chance.choice([0.1, 0.4, 0.7, 0.9, 2, 6, 20 if step > 13 else 1]))


def test_a_row_is_renewed_when_its_verdict_can_change_and_not_before(clock):
    bench = Bench().send(crm(-30, crm_stage="Negotiation", close_date="2026-03-20"))
    catch_up(bench)
    with looking(bench) as board:
        assert iso(board.connection.scalar(sa.select(table.c.until_us))) == "2026-03-20T00:00:00Z"
    clock(17)
    assert not is_behind(bench)
    clock(19)
    assert is_behind(bench)
    with looking(catch_up(bench)) as board:
        assert [(it["band"], it["risks"]) for it in board.page(EVERY).deals] == [("best_case", ["close_date_passed"])]


def test_a_source_that_goes_quiet_takes_its_flags_with_it(clock):
    bench = catch_up(Bench().send(crm(-30, crm_stage="Lead"), heartbeat(0, "grain")))
    for on, risks in ((0, ["dark_gap"]), (2, [])):
        clock(on)
        assert is_behind(bench) == bool(on)
        with looking(catch_up(bench)) as board:
            assert board.page(EVERY).deals[0]["risks"] == risks


def test_history_that_was_imported_today_gives_last_weeks_bands(clock):
    bench = (
        Bench()
        .send(
            crm(-20, crm_stage="Lead"),
            crm(-2, crm_stage="Negotiation"),
            crm(-20, deal="steady", crm_stage="Lead"),
            crm(0, deal="fresh", crm_stage="Lead"),
            crm(0, deal="old", crm_stage="Lead", created="2025-01-01"),
            crm(0, deal="long-won", crm_stage="Won", close_date="2025-01-01"),
            crm(-20, deal="twin", crm_stage="Lead"),
        )
        .send(event("merge", -1, deal="twin", into="steady", by=MO))
    )
    with looking(catch_up(bench)) as board:
        moved = [(it.was, it.now, it.deals) for it in flow.moves(board, None)]
    assert moved == [
        ("pipeline", "commit", 1),
        ("pipeline", "gone", 1),
        ("new", "pipeline", 1),
        ("imported", "pipeline", 1),
    ]
    assert_agrees(bench)


@pytest.mark.parametrize("emptied", [BOARD, BOARD[:1], BOARD[2:3]])
def test_deleting_it_loses_nothing(clock, emptied):
    bench = catch_up(Bench().send(*pipeline.deals(range(5), day(0))))
    with bench.store.engine.begin() as connection:
        for it in emptied:
            connection.execute(it.delete())
    assert is_behind(bench)
    bench.host.finish()
    assert_agrees(bench)


def test_it_is_behind_after_a_write_a_lost_writer_or_new_rules_until_it_has_caught_up(clock):
    bench = Bench().send(crm(crm_stage="Lead"))
    assert is_behind(bench)
    bench.restart()
    bench.send(crm(deal="bolt", crm_stage="Perception Analysis")).host.finish()
    assert is_behind(bench)
    assert_agrees(catch_up(bench))
    bench.reconfigure(
        with_json(
            shipped(),
            "forecast",
            lambda it: it.update(version=2, stage_bands=it["stage_bands"] | {"TEAM": "omitted"}),
        )
    )
    bench.host.finish()
    assert is_behind(bench)
    assert_agrees(catch_up(bench))


def test_verify_names_what_was_altered_on_it_and_not_what_is_only_behind(store, clock):
    bench = catch_up(Bench(store).send(crm(-9, amount=5, crm_stage="Lead"), crm(deal="bolt", amount=7)))
    for change, words in (
        ("UPDATE board SET shown = replace(shown, ':5,', ':6,')", "row of 'acme' differs"),
        ("UPDATE board SET length = 0 WHERE deal = 'bolt'", "missed events of 'bolt'"),
        ("UPDATE board_totals SET thousandths = 1", "`board_totals` is not"),
        ("DELETE FROM board_tags WHERE deal = 'bolt'", "`board_tags` is not"),
    ):
        for statement, faults in ((change, [True]), ("DELETE FROM board", [])):
            with store.engine.begin() as connection:
                connection.execute(sa.text(statement.replace(":", "\\:")))
            assert [words in it for it in verified(bench).faults] == faults
        catch_up(bench)
    bench.send(crm(0.01, amount=6), crm(deal="new"))
    clock(40)
    assert is_behind(bench) and verified(bench).faults == []


def test_a_commit_whose_answer_was_lost_reaches_it(clock, monkeypatch):
    bench = catch_up(Bench().send(crm(amount=1)))
    append = bench.store.append

    def unanswered(*arguments):
        append(*arguments)
        raise Unavailable("cut off")

    with monkeypatch.context() as patch, pytest.raises(Unavailable):
        patch.setattr(bench.store, "append", unanswered)
        bench.send(crm(0.01, amount=2))
    bench.host.finish()
    assert_agrees(bench)


def test_a_restore_and_an_erasure_leave_nothing_of_what_they_removed(store, tmp_path):
    bench = catch_up(Bench(store).send(crm(name="Renewal for Zelda Quist", owner="Zelda Quist", amount=5)))
    backup.back_up(store, tmp_path / "copy")
    catch_up(bench.send(crm(deal="later", amount=7)))
    with backup.opened(tmp_path / "copy") as copy:
        backup.restore(store, copy, now_us(), tmp_path / "replaced")
    assert is_behind(bench)
    bench.restart()
    assert_agrees(catch_up(bench))
    forget(store, [tombstone_for(store, ["Zelda Quist"])], now_us())
    for _ in range(2):
        with looking(bench) as board:
            assert "quist" not in str([board.connection.execute(it.select()).all() for it in BOARD]).lower()
        bench.restart()
        assert_agrees(catch_up(bench))


def test_every_way_of_finding_a_page_gives_the_same_deals_in_the_same_order(store, clock, monkeypatch):
    odd = [crm(deal="odd", name="Émile's 50%_off 東京 solar solaris"), crm(deal="Zed", owner=pipeline.REPS[0].upper())]
    bench, chance = catch_up(Bench(store).send(*pipeline.deals(range(70), day(0)), *odd)), random.Random(1)
    deals = {it["id"]: it for it in bench.reader.deals(now_us())}
    with looking(bench) as board:
        stored = [rows.Row._make(it) for it in board.connection.execute(table.select())]
        assert len(board.spellings_of(pipeline.REPS[0])) == 2
        for query in ("emile 50", "京", "SOLARI"):
            assert ids(board.page(Selection(words=tags.words_of(query)))) == ["odd"]
        for _ in range(40):
            for name in ("_TAGS_A_ROW", "MATCHES_TOTALLED", "_COMMON_WORD"):
                monkeypatch.setattr(paging, name, chance.choice([0, 1_000]))
            flag, sort, down = (
                chance.choice([None, None, "competitor"]),
                chance.choice(list(paging.SORTS)),
                chance.random() < 0.5,
            )
            of = replace(
                Selection([tags.risk(flag)]) if flag else Selection(),
                states=chance.choice([["open"], LIVE]),
                owners=chance.choice([None, None, pipeline.REPS[:25]]),
                band=chance.choice([None, None, 1]),
                stage=chance.choice([None, None, 2]),
                words=chance.choice([[], [], ["s"], ["deal", "r"]]),
            )
            fitting = [it for it in stored if fits(deals[it.deal], of, flag)]
            fitting.sort(key=lambda it: [getattr(it, name) for name in paging.SORTS[sort]], reverse=down)
            pages = [board.page(of, sort, down, size=7)]
            while pages[-1].following:
                pages.append(board.page(of, sort, down, pages[-1].following, 7))
            assert [it for page in pages for it in ids(page)] == [it.deal for it in fitting], (of, sort, down)
            is_wide = of.words and len(fitting) > paging.MATCHES_TOTALLED
            assert pages[0].totals == (None if is_wide else added(deals[it.deal] for it in fitting))


def fits(deal, of, flag):
    words = tags.words_of(f"{deal['name'] or ''} {deal['id']}")
    return (
        (deal["outcome"] or "open") in of.states
        and (of.owners is None or deal["owner"] in of.owners)
        and of.band in (None, BANDS.index(deal["forecast"]["band"]))
        and of.stage in (None, STAGES.index(deal["stage"]))
        and flag in (None, *deal["risks"])
        and all(any(it.startswith(word) for it in words) for word in of.words)
    )


def test_a_handoff_is_listed_for_its_receiver_and_their_manager_until_it_is_answered(clock):
    bench = Bench(config=with_people()).send(crm(owner="ana@seller.example"), crm(deal="bolt", owner=BEN))
    bench.send(*through("G1"), *through("G2"))

    def lists():
        with looking(catch_up(bench)) as board:
            assert ids(board.deals_of(ANA)) == ["acme"]
            return [ids(it) for it in (board.asked_of(DEE), board.waiting(MO), board.waiting(MO, tags.ESCALATED))]

    assert lists() == [["acme"], ["acme"], []]
    clock(4)
    assert lists() == [["acme"], ["acme"], ["acme"]]
    bench.send(event("human_ack", 4, gate_id="G2", by=DEE, direction="ack"))
    assert lists() == [[], [], []]


def test_someone_who_was_asked_by_their_address_finds_the_handoff_once_they_are_in_the_team(clock):
    asking = with_json(shipped(), "people", lambda it: it.update(version=it["version"] + 1, always_ask=["G1"]))
    bench = catch_up(Bench(config=asking).send(crm(owner="ana@seller.example"), *through("G1")))
    bench.reconfigure(Config(asking.texts | {"pulse.yaml": with_people().texts["pulse.yaml"]}))
    with looking(catch_up(bench)) as board:
        assert [ids(board.asked_of(it)) for it in (ANA, BEN)] == [["acme"], []]
