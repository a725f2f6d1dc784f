import json
from collections import Counter
from datetime import datetime
from itertools import pairwise
from random import Random

import pytest

from actors.batches import Batch, receipt_of
from actors.coaching.roster import Roster
from actors.coaching.shard import CoachShard
from actors.config import Config, shipped_texts
from ledger.errors import Fenced, InvalidInput, NotFound
from ledger.events import COACHING_STREAM, rep_scope, to_entry
from ledger.times import now_us
from pulse.coaching import Coach, answer_offer
from pulse.forgetting import forget, tombstone_for
from pulse.rederiving import reextract
from roles.handle import CapDenied
from skills.deliver.letter import plain_lines
from tests.support.deals import admitted, crm, day, edited, event, heartbeat, said, shipped, through, with_json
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


def test_a_closing_that_waited_is_not_told_once_the_gap_is_open_again(desk):
    desk.call(0).call(0.01, *EVERYTHING).call(0.02, *EVERYTHING).call(0.03).at(1)
    assert {it["play"] for it in desk.private("gap_closed")} == set(desk.gaps()) == {"2", "3"}
    assert not [it for each in desk.headings() for it in each if "closed" in it]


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
        {"heading": "Ana asks for your help", "lines": ["It is about the Diagnose play."]}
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


def test_totals_move_only_by_batches_in_which_no_reps_result_can_be_told(desk):
    shown = []
    for number, (rep, asks) in enumerate(zip(["Ana", "Bo", "Cy"] * 3, (1, 0, 1, 0, 1, 0, 1, 1, 1), strict=True)):
        desk.open(deal := f"deal-{number}", rep)
        desk.call(number, *["ask.decision"] * asks, deal=deal, rep=rep)
        desk.send(crm(number + 0.1, deal=deal, outcome="won" if number in (0, 1, 2) else "lost"))
        shown.append(Coach(desk.reader, now_us()).team())
    # Everyone missed Diagnose every time, so its total would be each one's score. The last three all did Engage.
    assert [[(it["name"], it["scored"], it["done"]) for it in each["plays"]] for each in shown] == [
        *[[]] * 2,
        *[[("Engage", 3, 2)]] * 3,
        *[[("Engage", 6, 3)]] * 4,
    ]
    row = {"technique": "ask.decision", "with": {"deals": 3, "won": 2}, "without": {"deals": 3, "won": 1}}
    assert [it["techniques"] for it in shown] == [*[[]] * 5, *[[row]] * 4]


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


def transcript(*turns):
    return "\n".join(["Date: 2026-03-03", "", *turns, "Dana: " + "I see what you mean. " * 140])


def misses(desk, rep):
    coach = Coach(desk.reader, now_us())
    return {it["play"]: it["misses"] for it in coach.plan(coach.rep(rep))[1]}


def test_a_call_counts_once_and_for_one_rep_through_corrections_a_new_extractor_and_a_merge(desk, monkeypatch):
    desk.open("twin")
    desk.clock(1)
    desk.ingest("a.txt", transcript("Kim: Hello there.", "Lee: Good morning."), deal="acme", reps=("Kim",))
    for rep, other in (("Lee", "Kim"), ("Kim", "Lee")):
        desk.at(1).ingest("a.txt", deal="acme", reps=(rep,), replace=True)
        assert (misses(desk.at(1), rep), misses(desk, other)) == ({"2": 1, "3": 1}, {})
    for module in ("pulse.ingest.stored_calls", "skills.files.call_events"):
        monkeypatch.setattr(f"{module}.PROMPT_VERSION", "z")
    desk.clock(1.1)
    assert reextract(desk.reader, desk.host, now_us(), lambda *_: None).calls == 1
    (call,) = Coach(desk.at(1.1).reader, now_us()).rep("Kim").calls
    assert (call.data["revision"], call.data["as_history"]) == (3, False)
    desk.open("other")
    desk.ingest("a.txt", deal="other", reps=("Kim",))
    desk.send(event("merge", 1.1, into="twin", by="Mo")).ingest("a.txt", deal="twin")
    assert misses(desk.at(1.1), "Kim") == {"2": 1, "3": 1}
    assert [it["person"] for it in desk.private("letter") if it["title"] == "After your call"] == ["Kim", "Lee"]


def test_loading_a_call_again_does_not_give_it_to_the_deals_next_owner(desk):
    desk.clock(1)
    desk.ingest("a.txt", transcript("Ana: Hello there.", "Bo: Good morning."), deal="acme")
    desk.at(1).send(crm(1, owner="Bo")).ingest("a.txt", deal="acme")
    assert [it["rep"] for it in desk.at(1).private("call_scored")] == ["ana@x.example"]


def test_nobody_misses_what_an_earlier_call_of_the_day_had_told_them(desk):
    desk.clock(1)
    desk.send(said("pain.risksSurfaced", "late vans", 0.625, document="first"))  # Both are dated midnight.
    desk.send(event("adherence", 0.625, rep="Ana", document="second", duration_s=900, buyers=["dana"], techniques={}))
    assert desk.at(1).private("call_scored")[0]["plays"]["2"]["clauses"] == ["impact", "critical_event", "decision"]
    assert desk.scores()["4"] == "not due"
    assert "You spoke" not in json.dumps(desk.private("letter"))  # Its sender did not say.


def test_an_older_call_that_comes_late_does_not_close_a_gap_again(desk):
    desk.call(1).call(2, *EVERYTHING).call(3, *EVERYTHING).clock(4)
    late = event("adherence", 0, rep="ana@x.example", document="c", duration_s=900, buyers=["dana"], techniques={})
    assert [it["play"] for it in desk.send(late).at(4).private("gap_closed")] == ["2", "3"]


def test_a_name_is_one_rep_and_never_a_namesake():
    crm_people = [("Ana Ruiz", "ana"), ("Ana Silva", "as"), ("Bo Li", "bo"), ("Cy Ng", "cy1"), ("Cy Ng", "cy2")]
    people = [{"name": name, "email": f"{box}@x.example"} for name, box in crm_people]
    roster = Roster(shipped(), people, lambda scope: scope == rep_scope("Bo Li"))
    assert [roster.kept_under(it) for it in ("Ruiz, Ana", "Ana", "Cy Ng", "Bo", "BO@x.example")] == [
        *("ana@x.example", "Ana", "Cy Ng"),
        *["Bo Li"] * 2,  # His calls came before his address.
    ]


def test_a_shared_first_name_shows_nobody_elses_calls(desk):
    desk.call(0, rep="kim@x.example").call(0.1, rep="Lee Ash").call(0.2, rep="Lee Oak")
    for name, why in (("Kim Stone", "nothing for"), ("Lee", "Lee Ash or Lee Oak")):
        with pytest.raises(NotFound, match=why):
            misses(desk, name)
    assert misses(desk, "Oak") == {"2": 1, "3": 1}


def test_a_request_follows_its_deal_to_a_new_owner_even_through_history(desk):
    desk.reconfigure(with_json(desk.config, "people", lambda it: it.update(always_ask=["G2"], version=2)))
    desk.send(event("waiver", 0, gate_id="G2", clause="criteria_attested", by="Mo", reason="known"))
    desk.send(*through("G2")[1:]).at(0)
    desk.host.send(Batch(admitted([crm(0, owner="Bo")]), "test", backfill=True))
    asked = [it for it in desk.at(10).private("letter") if it["title"] == "A deal to take"]
    assert [it["person"] for it in asked] == ["ana@x.example", "Bo"]
    gap = desk.config.rules.gates[1].clauses[0].missing
    assert asked[1]["sections"][0]["lines"] == ["It has passed G2, and is yours to take.", f"Gap: {gap}"]


def test_a_meeting_gets_one_card_when_its_deal_finds_an_owner_late_or_is_merged(desk):
    booked = {"kind": "booking", "people": ["dana"]}
    desk.open("twin")
    desk.send(said("pain.risksSurfaced", "late vans"), said("decision.criteria", "offline"))
    desk.send(event("activity", 0, scheduled_for=day(2.1).isoformat(), deal="twin", **booked))
    desk.send(event("activity", 0, scheduled_for=day(2.2).isoformat(), deal="new", **booked)).at(0)
    desk.send(crm(0, deal="new", owner="Ana"), event("merge", 0, deal="twin", into="acme", by="Mo")).at(0).at(1).at(2)
    assert desk.headings()[-1] == ["Wed 11:24, acme", "Wed 13:48, new"]
    card = "\n".join(plain_lines(desk.private("letter")[-1]))
    assert "[1] Pain: “dana: late vans”" in card and "cost you" in card and "go wrong most" not in card


def test_a_full_digest_still_names_every_deal_that_has_changed_hands(desk):
    for deal in (deals := [f"deal-{n}" for n in range(8)]):
        desk.open(deal, "Bo")
    desk.clock(0.6)
    desk.send(*(crm(0.6, deal=it, owner="Ana") for it in deals)).at(0.6).at(1)
    (digest,) = [it for it in desk.private("letter") if it["person"] != "Bo" and it["at"] > day(0.6).isoformat()]
    assert [it for it in deals if it in json.dumps(digest["sections"])] == deals


def test_the_digest_keeps_to_a_reps_own_clock_over_a_holiday_and_a_clock_change(desk):
    text = desk.config.texts["pulse.yaml"].replace("{name: Ana,", "{time_zone: America/New_York, name: Ana,")
    desk.reconfigure(Config(desk.config.texts | {"pulse.yaml": text.replace("holidays: []", "holidays: [2026-03-09]")}))
    desk.call(4).at(4 + 3.5 / 24).at(4 + 4 / 24).call(4.7)
    for hours in (5 * 24 + 4, 7 * 24 + 4, 8 * 24 + 2.5, 8 * 24 + 3, 8 * 24 + 4):
        desk.restart()
        desk.at(hours / 24)
    assert [it["at"][:16] for it in desk.private("letter")] == ["2026-03-06T13:00", "2026-03-10T12:00"]


@pytest.mark.parametrize("start", ["19", '"19:00Z"'])
def test_quiet_hours_with_a_zone_are_refused(start):
    with pytest.raises(InvalidInput, match="with no zone"):
        edited("playbook.yaml", '"19:00"', start).checked()


def test_many_calls_are_scored_a_step_at_a_time_and_nothing_is_said_until_the_last(desk, monkeypatch):
    monkeypatch.setattr("actors.coaching.shard._CALLS_A_STEP", 2)
    about = {"rep": "ana@x.example", "duration_s": 900, "buyers": ["dana"], "techniques": {}}
    desk.send(*(event("adherence", 0, document=f"c{n}", **about) for n in range(5)))
    assert desk.host.coach.do_some_chores()
    assert (len(desk.private("call_scored")), desk.private("letter")) == (2, [])
    desk.host.finish()
    assert len(desk.private("call_scored")) == 5
