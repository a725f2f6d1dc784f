"""The steward in process, with the supervisor's steps sent by hand."""

from datetime import UTC, datetime, timedelta

import pytest
from freezegun import freeze_time
from hypothesis import given
from hypothesis import strategies as st

from actors.agents import Fact
from actors.agents.pen import event_of
from actors.agents.runner import Order
from actors.config import shipped_texts
from actors.people import pseudonym
from actors.ring.steward import log, signs
from ledger.errors import InvalidInput, NotAllowed, PulseError, Refused
from ledger.times import now_us
from pulse.ring import steward
from pulse.verify import check_chains
from roles.handle import CapDenied
from tests.support.agents import Agents, config_with

CHIEF, ARCHITECT, BRIEF = "chief-of-staff", "architect", "roles/ring/steward.yaml"
PRINCIPAL = pseudonym("Priya Nair")


def edited(old, new):
    assert old in shipped_texts()[BRIEF]
    return config_with(files={BRIEF: shipped_texts()[BRIEF].replace(old, new)})


def flag(ring, role, level, times=1):
    for _ in range(times):
        ring.ask(f"{role}.self_flag", level=level)
    return ring.settle()


def take_turns(ring, role, count, usd=0):
    def spend(turn):
        turn.cost_usd = usd

    for number in range(count):
        ring.host.seats[role].runner.turn(spend, Order("think", str(number)))


def carry_out(ring, its_id, steps=log.STEPS[1:], **more):
    for step in steps:
        if step == "snapshot":
            ring.ask(log.SNAPSHOT, author="supervisor", id=its_id, open={"drafts": ["d-1"]})
        ring.ask(log.STEP, author="supervisor", id=its_id, step=step, **more)
    return ring.settle()


def rotations(ring):
    return {it["id"]: it for it in steward.rotations(ring.reader)["rotations"]}


def colours(ring):
    return {it["role"]: it["colour"] for it in steward.rotations(ring.reader)["peers"]}


def escalations(ring):
    return [it["name"] for it in ring.events("steward.escalation")]


@pytest.fixture
def ring():
    return Agents()


@pytest.mark.parametrize(
    ("role", "found", "expected"),
    [
        (CHIEF, (150, 2, 0, 0), ("green", [])),
        (CHIEF, (151, 0, 0, 0), ("watch", ["turns"])),
        (ARCHITECT, (250, 0, 1, 0), ("watch", ["hint"])),
        (ARCHITECT, (251, 0, 1, 0), ("red", ["turns", "hint"])),
        (CHIEF, (0, 3, 5, 0), ("red", ["hint", "drift"])),
        (CHIEF, (0, 0, 0, 1), ("red", ["self_flag"])),
    ],
)
def test_one_soft_signal_means_watch_and_two_or_a_hard_one_rotate(role, found, expected):
    params = signs.Params.model_validate(config_with().briefs["steward"].params)
    assert signs.classify(role, signs.Signs(*found), params) == expected


def test_turns_and_a_hint_open_one_rotation_and_the_successor_starts_clean():
    ring = Agents(edited("turns: 150", "turns: 3"))
    take_turns(ring, CHIEF, 4)
    ring.run("steward", "audit")
    assert (colours(ring)[CHIEF], rotations(ring)) == ("watch", {})
    flag(ring, CHIEF, "hint", 2).run("steward", "audit")
    assert [(it["id"], it["why"]) for it in rotations(ring).values()] == [(f"{CHIEF}-1", ["turns", "hint"])]
    carry_out(ring, f"{CHIEF}-1")
    assert colours(ring) == {CHIEF: "green", ARCHITECT: "green"}
    assert {it["class"] for it in ring.events("steward.run_opened")} == {"audit", "rotation", "snapshot"}


def test_an_explicit_self_flag_rotates_without_waiting_for_an_audit(ring):
    assert rotations(flag(ring, ARCHITECT, "explicit"))["architect-1"]["why"] == ["self_flag"]


def test_two_peers_that_degrade_together_are_escalated_once_and_the_principal_can_clear_one(ring):
    flag(ring, CHIEF, "hint")
    assert escalations(ring) == []
    flag(ring, ARCHITECT, "drift", 3).run("steward", "audit")
    assert escalations(ring) == ["peers_degrade_together"]
    ring.ask("steward.job", author="api", skill="correct", input={"role": CHIEF})
    assert colours(ring)[CHIEF] == "watch"
    assert ring.run("steward", "correct", role=CHIEF).data["class"] == "correction"
    assert colours(ring) == {CHIEF: "green", ARCHITECT: "watch"}


@given(st.lists(st.sampled_from(log.STEPS), max_size=25))
def test_whatever_the_order_of_steps_an_archive_follows_every_other(steps):
    rotation = log.Rotation("r", CHIEF, log.Entry(0, "", log.OPENED, {}))
    for step in steps:
        if rotation.allows(step):
            rotation.steps.append(log.Entry(0, "", log.STEP, {"step": step, "failure": None}))
    taken = ["classify", *(it.data["step"] for it in rotation.steps)]
    assert list(dict.fromkeys(taken)) == list(log.STEPS[: len(set(taken))])
    assert "archive" not in taken[:-1]


def test_a_step_cannot_be_skipped_or_taken_by_anyone_but_the_supervisor(ring):
    ring.ask(log.REQUEST, role=CHIEF, author=PRINCIPAL)
    with pytest.raises(Refused, match="at classify, and spawn cannot follow"):
        carry_out(ring, f"{CHIEF}-1", ["spawn"])
    for author in ("operator", "steward", PRINCIPAL):
        with pytest.raises(NotAllowed):
            ring.ask(log.STEP, author=author, id=f"{CHIEF}-1", step="freeze")
    with pytest.raises(Refused, match="already"):
        ring.ask(log.REQUEST, role=CHIEF)


def test_a_failed_smoke_test_is_told_and_is_not_tried_again_on_the_same_flags(ring):
    carry_out(flag(ring, CHIEF, "explicit"), f"{CHIEF}-1", ["freeze", "snapshot", "spawn"])
    carry_out(ring, f"{CHIEF}-1", ["smoke_test"], failure="it failed with KeyError").run("steward", "audit")
    assert [it["state"] for it in rotations(ring).values()] == ["failed"]
    assert escalations(ring) == ["smoke_test_failed"]
    with pytest.raises(Refused):
        carry_out(ring, f"{CHIEF}-1", ["archive"])


def test_the_steward_is_refused_every_type_that_holds_content(ring):
    handle, briefs = ring.handle("steward"), ring.config.briefs
    bare = {f"{CHIEF}.brief_made", f"{CHIEF}.brief_read", "model_call", "model_usage"}
    content = [it for role, brief in briefs.items() if role != "steward" for it in brief.writes if it not in bare]
    content += [f"{role}.{it}" for role in (CHIEF, ARCHITECT) for it in ("escalation", "job", "spawned")]
    for kind in content:
        with pytest.raises(CapDenied):
            handle.read([kind])
    assert [it["capability"] for it in ring.events("cap_denied", "steward")] == [f"read:{it}" for it in content]
    with pytest.raises(InvalidInput, match=f"read:{CHIEF}.signal is forbidden"):
        edited("  - model_call\n", f"  - {CHIEF}.*\n")


def test_the_steward_neither_rotates_itself_nor_spawns_and_only_the_operator_with_an_ack_rotates_it(ring):
    seat = ring.host.seats["steward"]
    with pytest.raises(CapDenied):
        seat.agent._opening("steward", ["turns"], seat.agent.kept())
    assert (
        seat.runner.turn(lambda turn: turn.spawn("steward", "audit", {}), Order("x", "x")).data["error"] == "CapDenied"
    )
    assert [it["capability"] for it in ring.events("cap_denied", "steward")] == ["rotate:steward", "spawn:steward"]
    with pytest.raises(InvalidInput, match="no agent rotates itself"):
        edited("rotates: [", "rotates: [steward, ")
    for author, ack in (("steward", "yes"), ("api", "yes"), (PRINCIPAL, "yes"), ("operator", None)):
        with pytest.raises(NotAllowed):
            ring.ask(log.REQUEST, author=author, role="steward", ack=ack)
    ring.ask(log.REQUEST, role="steward", ack="Go ahead")
    assert rotations(ring)["steward-1"]["acks"] == [{"for": "rotation", "words": "Go ahead"}]


def test_no_agent_can_write_anothers_run(ring):
    for writer in ring.host.seats:
        for other in set(ring.config.ring_roles) - {writer}:
            forged = event_of(Fact(f"{other}.run_closed", "run 1 closed", {"run": 1}), "pulse:runs", other, now_us())
            with pytest.raises(CapDenied):
                ring.handle(writer).append([(forged, other, False)])
        with pytest.raises(InvalidInput, match="cannot be sent"):
            ring.ask(f"{writer}.run_closed", run=1)
    assert not any(ring.events(f"{it}.run_closed") for it in ring.config.ring_roles)


def test_a_phase_needs_an_ack_beforehand_and_begins_once_every_peer_is_rotated_in_turn(ring):
    with pytest.raises(Refused, match="not the next"):
        ring.ask(log.PHASE_PROPOSED, to="transform")
    with pytest.raises(Refused, match="Nobody has proposed"):
        ring.ask(log.PHASE_ACKED, to="scale", ack="Yes")
    ring.ask(log.PHASE_PROPOSED, to="scale")
    assert (escalations(ring.settle()), rotations(ring)) == (["phase_boundary"], {})
    with pytest.raises(NotAllowed):
        ring.ask(log.PHASE_ACKED, author="api", to="scale", ack="Yes")
    ring.ask(log.PHASE_ACKED, author=PRINCIPAL, to="scale", ack="Yes")
    assert list(rotations(ring.settle())) == [f"{CHIEF}-1"]
    assert steward.rotations(carry_out(ring, f"{CHIEF}-1").reader)["phase"] == "pilot"
    assert steward.rotations(carry_out(ring, "architect-1").reader)["phase"] == "scale"


def test_synthesis_and_deletion_need_the_principals_ack_which_the_log_quotes(ring):
    its_id = "architect-1"
    carry_out(flag(ring, ARCHITECT, "explicit"), its_id, cold=True)
    with pytest.raises(NotAllowed):
        ring.ask(log.SNAPSHOT, id=its_id, open={})
    with pytest.raises(PulseError, match="no ack"):
        steward.delete_snapshots(ring.reader, its_id, now_us())
    with pytest.raises(NotAllowed):
        ring.ask(log.DISPOSAL, author="steward", id=its_id, action="deletion", ack="Yes")
    steward.synthesise(ring.reader, ring.host, its_id, "Rebuild it")
    assert rotations(ring)[its_id]["snapshot"] == ring.host.seats[ARCHITECT].agent.open_state(now_us())
    ring.ask(log.DISPOSAL, id=its_id, action="deletion", ack="Drop it")
    assert steward.delete_snapshots(ring.reader, its_id, now_us()) == 2
    shown = rotations(ring)[its_id]
    assert (shown["snapshot"], [it["words"] for it in shown["acks"]]) == (None, ["Rebuild it", "Drop it"])
    assert not check_chains(ring.store).faults


@pytest.mark.parametrize(
    ("last_days", "expected"),
    [([1.2, 1.3, 0.7], ["cost_off_baseline"]), ([1.3, 1.1, 1.3], []), ([1, 5, 5], [])],
)
def test_cost_has_to_be_a_fifth_off_its_baseline_on_each_of_three_days(last_days, expected):
    with freeze_time(datetime(2027, 2, 1, 12, tzinfo=UTC)) as clock:
        ring = Agents()
        for usd in [0.1, *[1] * 7, *last_days]:
            take_turns(ring, CHIEF, 1, usd)
            clock.tick(timedelta(1))
        ring.run("steward", "review_trends")
        ring.run("steward", "review_trends")
    assert escalations(ring) == expected


@pytest.mark.parametrize(("days", "read", "expected"), [(9, 4, ["briefs_unread"]), (9, 5, []), (5, 0, [])])
def test_the_read_rate_has_to_be_low_for_a_whole_week(days, read, expected):
    with freeze_time(datetime(2027, 2, 1, 12, tzinfo=UTC)) as clock:
        ring = Agents()
        for day in range(days):
            clock.tick(timedelta(1))
            for kind in ("made", "read")[: 1 + (day >= days - read)]:
                fact = Fact(f"{CHIEF}.brief_{kind}", f"{kind} {day}", {"id": str(day)})
                ring.handle(CHIEF).append([(event_of(fact, fact.key, CHIEF, now_us()), CHIEF, False)])
        clock.tick(timedelta(hours=1))
        ring.run("steward", "review_trends")
    assert escalations(ring) == expected
