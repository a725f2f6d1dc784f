import pytest

from actors.config import Supervision
from ledger.database import LOCK_WAIT_S
from supervisor.plan import Assign, End, Escalate, Seen, Spawn, assignments, reconcile

FIRST, SECOND = WANTED = assignments({"deal": 2}, "rules", 0)
LIMITS = Supervision(hung_after_s=10, restarts=2, restart_window_s=60, standbys=1)
STANDBY, STARTING = Seen(), Seen(has_answered=False)


def serving(assignment, **rest):
    return Seen(assignment=assignment, is_serving=True, **rest)


def plan(wanted=WANTED, crashes=(), escalated=False, **seen):
    return reconcile(wanted, seen, LIMITS, crashes, escalated)


def test_every_slot_gets_a_writer_and_one_actor_stands_by():
    assert plan() == [Spawn()] * 3
    assert plan(a=STARTING, b=STARTING, c=STARTING) == []
    assert plan(a=serving(FIRST), b=serving(SECOND), c=STANDBY) == []
    assert plan(a=serving(FIRST), c=STANDBY) == [Assign("c", SECOND), Spawn()]
    assert plan(a=STARTING, c=STANDBY) == [Assign("c", FIRST), Spawn()]


@pytest.mark.parametrize(
    ("trouble", "is_hung"),
    [({"silent_s": 11}, True), ({"stalled_s": 31}, True), ({"silent_s": 9, "stalled_s": 29}, False)],
)
def test_a_silent_or_stalled_writer_is_replaced(trouble, is_hung):
    replaced = [End("b", crashed=True), Assign("c", SECOND), Spawn()]
    assert plan(a=serving(FIRST), b=serving(SECOND, **trouble), c=STANDBY) == (replaced if is_hung else [])


def test_a_wait_for_the_database_is_no_stall():
    seen = {"a": serving(FIRST), "b": serving(SECOND, stalled_s=LOCK_WAIT_S + 1), "c": STANDBY}
    assert reconcile(WANTED, seen, Supervision(hung_after_s=1), [], False) == []


def test_two_claims_on_one_slot_leave_one():
    assert plan(a=serving(FIRST), b=serving(FIRST), c=serving(SECOND), d=STANDBY) == [End("b", crashed=False)]


def test_new_rules_or_fewer_shards_reuse_the_actors():
    (only,) = wanted = assignments({"deal": 1}, "edited", 0)
    assert plan(wanted, a=serving(FIRST), b=serving(SECOND), c=STANDBY) == [End("b", False), Assign("a", only)]


def test_the_restart_budget_ends_in_an_escalation_that_time_does_not_lift():
    writers = {"a": serving(FIRST), "b": serving(SECOND)}
    assert plan(crashes=[1, 2, 61], **writers) == [Spawn()]
    assert plan(crashes=[1, 2, 3], **writers) == [Escalate(3)]
    assert plan(crashes=[], escalated=True, **writers) == []
    assert plan(escalated=True, a=serving(FIRST), c=STANDBY) == [Assign("c", SECOND)]


@pytest.mark.parametrize("slots", [1, 2, 5, 32])
def test_each_partition_belongs_to_one_slot(slots):
    assert sorted(partition for it in assignments({"deal": slots}, "", 0) for partition in it.partitions) == list(
        range(32)
    )
