import pytest

from supervisor.plan import Promote, Spawn, partitions_of, reconcile


@pytest.mark.parametrize(
    ("ready", "starting", "plan"),
    [
        ({}, [], [Spawn(), Spawn(), Spawn()]),
        ({}, ["a", "b", "c"], []),
        ({"a": 0, "b": 1, "c": None}, [], []),
        ({"a": 0, "c": None}, [], [Promote("c", 1), Spawn()]),
        ({"c": None}, ["d"], [Promote("c", 0), Spawn()]),
    ],
)
def test_every_slot_gets_a_writer_and_one_actor_stands_by(ready, starting, plan):
    assert reconcile(2, ready, starting) == plan


@pytest.mark.parametrize("slots", [1, 2, 5, 32])
def test_each_partition_belongs_to_one_slot(slots):
    assert sorted(partition for slot in range(slots) for partition in partitions_of(slot, slots)) == list(range(32))
