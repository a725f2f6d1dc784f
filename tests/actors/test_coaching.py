import json
from collections import Counter
from datetime import datetime
from itertools import pairwise
from random import Random

import pytest

from actors.batches import Batch, receipt_of
from actors.coaching.shard import CoachShard
from actors.config import Config, shipped_texts
from ledger.errors import Fenced, InvalidInput, NotFound
from ledger.events import COACHING_STREAM, to_entry
from ledger.times import now_us
from pulse.coaching import Coach, answer_offer
from pulse.forgetting import forget, tombstone_for
from roles.handle import CapDenied
from tests.support.deals import admitted, crm, day, event, heartbeat, said, through
from tests.support.desk import Desk
from tests.support.webhook import with_team

EVERYTHING = ("ask.situation", "ask.pain", "ask.impact", "ask.criticalEvent", "ask.decision")


class Coached(Desk):
    """Ana owns `acme`, on which Diagnose is due. Day 0 is a Monday, at nine."""

    def __init__(self, folder, clock, store=None):
        super().__init__(folder, with_team(), store)
        self.clock = clock
        self.open("acme")

    def open(self, deal, owner="Ana", amount=1_000):
        clock_was = (datetime.now().astimezone() - day(0)).total_seconds() / 86_400
        self.clock(min(-1, clock_was - 1))
        known = [said("situation.strategicRelevance", on=-2, deal=deal), said("impact.hypothesis", "x", -2, deal=deal)]
        self.send(crm(-3, deal=deal, owner=owner, amount=amount), *through("G1", -2, deal=deal), *known)
        self.clock(clock_was)

    def call(self, on, *techniques, deal="acme", rep="ana@x.example", **rest):
        self.clock(on)
        about = {"duration_s": 1_800, "buyers": ["dana"], "techniques": dict.fromkeys(techniques, 1), **rest}
        self.send(event("adherence", on, deal=deal, rep=rep, document=f"call-{deal}-{on}", **about))
        return self.at(on)

    def at(self, on):
        self.clock(on)
        self.host.catch_up()
        self.host.finish()
        return self

    def private(self, kind):
        return [to_entry(it).data for it in self.store.read(COACHING_STREAM, None, [kind])]

    def scores(self):
        return {play: it.get("why", it["result"]) for play, it in self.private("call_scored")[-1]["plays"].items()}

    def headings(self):
        return [
            [it["heading"] for it in letter["sections"] if "?" not in it["heading"]]
            for letter in self.private("letter")
        ]

    def gaps(self):
        coach = Coach(self.reader, now_us())
        return [it["play"] for it in coach.plan(coach.rep("Ana"))[1]]


@pytest.fixture
def desk(tmp_path, clock):
    return Coached(tmp_path, clock)


def test_a_play_is_scored_only_if_it_was_due_before_the_call_and_available_on_it(desk):
    desk.send(said("decision.workshopHeld", on=-1))
    desk.clock(0)
    desk.send(said("pain.risksSurfaced", "late vans", 0, document="call-acme-0"))
    assert desk.call(0, "ask.decision").scores() == {
        "1": "not due",
        "2": "missed",
        "3": "done",
        "4": "not due",  # The call itself made it due.
        **dict.fromkeys("5679", "not due"),
        "8": "fewer than 2 buyers spoke",
    }
    assert desk.private("call_scored")[0]["plays"]["2"]["clauses"] == ["impact", "critical_event"]
    assert desk.call(1, duration_s=120).scores()["2"] == "the call was under 4 minutes"


def test_what_reached_pulse_after_a_call_makes_no_play_due_on_it_unless_the_call_is_history(desk):
    desk.clock(2)
    desk.send(said("pain.risksSurfaced", "late vans", -1))
    late = event("adherence", 1, rep="Ana", document="c", duration_s=900, buyers=["dana"], techniques={})
    assert desk.send(late).at(2).scores()["4"] == "not due"
    desk.host.send(Batch(admitted([late | {"key": "old", "document": "d"}]), "test", backfill=True))
    assert desk.at(2).scores()["4"] == "missed"


def test_history_is_scored_and_nobody_is_told(desk):
    old = event("adherence", 0, rep="ana@x.example", document="c", duration_s=900, buyers=["dana"], techniques={})
    desk.clock(40)
    desk.send(old)
    for on in (40, 42, 60, 90):
        desk.at(on)
    assert (desk.gaps(), desk.private("letter")) == (["2", "3"], [])


def test_a_gap_closes_after_two_calls_in_a_row_or_when_its_clause_passes_and_is_told_once(desk):
    desk.call(0).call(1, *EVERYTHING).call(2, "ask.decision")
    assert desk.gaps() == ["2"]
    desk.clock(3)
    asked = {"pain.risksSurfaced": "late", "impact.projected.rationalImpact": "$4k", "criticalEvent.date": "2026-09-30"}
    desk.send(*(said(field, value, 3) for field, value in asked.items()))
    for on in (3, 4, 7, 8):
        desk.at(on)
    assert desk.gaps() == []
    assert [it for each in desk.headings() for it in each if "closed" in it] == [
        "Engage: gap closed",
        "Diagnose: gap closed",
    ]


def test_gaps_are_ranked_by_what_is_at_stake(desk):
    desk.open("big", amount=90_000)
    desk.call(0, "ask.decision").call(0.1, "ask.pain", "ask.impact", "ask.criticalEvent", deal="big", by_colleagues=[])
    desk.send(said("decision.criteria", "offline", 0.1, deal="big"))
    assert desk.gaps() == ["3", "2"]


def test_an_open_gap_gets_a_drill_and_then_an_offer_that_only_the_rep_can_accept(desk):
    desk.call(0, "ask.decision")
    for on in range(1, 37):
        desk.at(on)
    said_on = {
        (datetime.fromisoformat(letter["at"]) - day(0)).days: json.dumps(letter["sections"])
        for letter in desk.private("letter")
        if "2" in letter["plays"]
    }
    assert [(on, "Drill:" in it, "manager" in it) for on, it in said_on.items()] == [
        (0, False, False),
        (7, False, False),
        (14, True, False),
        (21, False, False),
        (28, False, True),
        (35, False, False),
    ]
    assert {it["person"] for it in desk.private("letter")} == {"ana@x.example"}
    gap = "2:call-acme-0"
    with pytest.raises(NotFound):
        answer_offer(desk.reader, desk.host, "Mo", gap, "yes", now_us())
    with pytest.raises(InvalidInput, match="no such offer"):
        answer_offer(desk.reader, desk.host, "Ana", "3:call-acme-0", "yes", now_us())
    assert [answer_offer(desk.reader, desk.host, "Ana", gap, "yes", now_us()).accepted for _ in range(2)] == [1, 0]
    (to_manager,) = [it for it in desk.at(36).private("letter") if it["person"] == "Mo"]
    assert to_manager["sections"] == [
        {"heading": "ana@x.example asks for your help", "lines": ["It is about the Diagnose play."]}
    ]


@pytest.mark.parametrize("seed", [1, 2])
def test_a_flood_of_gaps_keeps_within_the_budget_and_the_quiet_hours_and_nothing_is_lost(desk, seed):
    chance, deals = Random(seed), [f"deal-{n}" for n in range(12)]
    for deal in deals:
        desk.open(deal)
    for number, on in enumerate(sorted(chance.uniform(0, 10) for _ in range(70))):
        if number % 20 == 0:
            desk.restart()
        desk.call(on, deal=chance.choice(deals))
    letters = desk.at(11).private("letter")
    unasked = [datetime.fromisoformat(it["at"]) for it in letters if it["is_unasked"]]
    assert max(Counter(it.date() for it in unasked).values()) == 3
    assert max(sum(0 <= (it.date() - start.date()).days < 7 for it in unasked) for start in unasked) == 10
    times = [datetime.fromisoformat(it["at"]) for it in letters]
    assert all(8 <= it.hour < 19 and it.weekday() < 5 for it in times)
    assert max(Counter(it["at"][:10] for it in letters if not it["is_unasked"]).values()) == 1
    told = [at.date() for at, it in zip(times, letters, strict=True) if "Diagnose: missed" in json.dumps(it)]
    assert len(told) == 2 and all((later - earlier).days >= 7 for earlier, later in pairwise(told))
    assert (
        sorted(Counter(it for each in letters for it in each["covers"] if it.startswith("call:")).values()) == [1] * 70
    )


def test_the_days_prep_cards_come_as_one_digest_that_names_a_stale_source(desk):
    desk.open("beta")
    booked = {"kind": "booking", "people": ["dana"]}
    desk.send(
        heartbeat(0, "grain"),
        said("pain.risksSurfaced", "late vans", 0, quote="The vans are late."),
        event("activity", 0, scheduled_for=day(2.1).isoformat(), **booked),
        event("activity", 0, scheduled_for=day(2.2).isoformat(), deal="beta", **booked),
        event("activity", 0, scheduled_for=day(2.3).isoformat(), document="off", **booked),
    ).at(0).at(1)
    desk.send(event("activity", 1, kind="cancellation", document="off", revision=1)).at(2).at(2.05)
    (digest,) = [it for it in desk.private("letter") if "banner" in it]
    assert [it["heading"] for it in digest["sections"]] == ["Wed 11:24, acme", "Wed 13:48, beta"]
    assert digest["banner"] == "This may be missing calls since 02 Mar (grain)."
    assert digest["sections"][0]["cites"][0]["quote"] == "dana: The vans are late."
    forget(desk.store, [tombstone_for(desk.store, ["dana"])], now_us())
    assert "vans" not in json.dumps(desk.private("letter"))


def test_a_request_to_take_a_deal_goes_at_once_to_its_receiver(desk):
    desk.clock(0.6)
    desk.send(*through("G2", 0.6), *through("G3", 0.6)).at(0.6).at(0.7)
    (letter,) = desk.private("letter")
    assert (letter["person"], [it["action"] for it in letter["sections"][0]["buttons"]]) == ("Pat", ["ack", "contest"])


def test_neither_agent_can_cross_into_the_others_business(desk):
    desk.call(0)
    with pytest.raises(CapDenied):
        desk.host.shard.handle.read(["adherence"])
    with pytest.raises(CapDenied):
        receipt_of(desk.host.coach.submit([Batch(admitted([said("situation.icpFit", False)]), "coaching")]))
    with pytest.raises(CapDenied):
        desk.host.coach.handle.read(["document"])
    for role, old, new in (("deal-health", "reads:\n", "  - adherence\n"), ("coaching", "writes:\n", "  - evidence\n")):
        name = f"roles/{role}.yaml"
        with pytest.raises(InvalidInput, match="forbidden here"):
            Config(shipped_texts() | {name: shipped_texts()[name].replace(old, old + new, 1)}).checked()
    assert not {it["type"] for it in desk.events()} & {"adherence", "call_scored", "letter"}
    with pytest.raises(NotFound):
        desk.events("letter")


def test_a_replaced_coach_writes_nothing_and_its_successor_repeats_nothing(tmp_path, clock, store):
    desk = Coached(tmp_path, clock, store).call(0)
    halves = [CoachShard(store, desk.config, range(slot, 8, 2), now_us) for slot in (0, 1)]
    with pytest.raises(Fenced):
        desk.call(1)
    for shard in halves:
        shard.backlog = shard.stale_records()
        while shard.do_some_chores():
            pass
    assert [it["title"] for it in desk.private("letter") if it["is_unasked"]] == ["After your call"]


def test_totals_need_three_reps(desk):
    def team():
        return Coach(desk.reader, now_us()).team()

    for number, rep in enumerate(["Ana", "Bo", "Cy"] * 2):
        assert (team()["plays"] == []) == (number < 3) and not team()["techniques"]
        desk.open(deal := f"deal-{number}", rep)
        desk.call(number, *["ask.decision"] * (number < 3), deal=deal, rep=rep)
        desk.send(crm(number + 0.1, deal=deal, outcome="won" if number in (0, 1, 3) else "lost"))
    assert team()["plays"][1] == {"play": "3", "name": "Engage", "scored": 6, "done": 3}
    assert team()["techniques"] == [
        {"technique": "ask.decision", "with": {"deals": 3, "won": 2}, "without": {"deals": 3, "won": 1}}
    ]


def test_a_transcript_is_scored_once_for_the_deals_owner(desk):
    lines = ["Kim: " + "The product does many things. " * 120, "Ana: What does that cost you?", "Dana: I see."]
    desk.clock(1)
    for _ in range(2):
        desk.ingest("a.txt", "\n".join(["Date: 2026-03-03", "", *lines]), deal="acme", reps=("Kim",))
    (call,) = desk.at(1).private("call_scored")
    assert (call["rep"], call["talk_share"], call["techniques"]) == ("ana@x.example", 0.01, {"ask.impact": 1})


def test_a_brief_that_grants_too_little_stops_coaching_with_one_denial_on_record(desk):
    name = "roles/coaching.yaml"
    desk.reconfigure(Config(desk.config.texts | {name: desk.config.texts[name].replace("  - evidence\n", "", 1)}))
    desk.call(0).call(1)
    assert ([it["capability"] for it in desk.events("cap_denied")], desk.private("letter")) == (["read:evidence"], [])
