"""What the supervisor should do next, given the actors that it has."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from ledger.events import DEAL_STREAM, PARTITIONS

STANDBYS = 1


@dataclass(frozen=True)
class Promote:
    actor: str
    slot: int


@dataclass(frozen=True)
class Spawn:
    pass


def slot_of(partition: int, slots: int) -> int:
    return partition % slots


def partitions_of(slot: int, slots: int) -> list[int]:
    return [partition for partition in range(PARTITIONS[DEAL_STREAM]) if slot_of(partition, slots) == slot]


def reconcile(slots: int, ready: Mapping[str, int | None], starting: Collection[str]) -> list[Promote | Spawn]:
    """`ready` gives the slot of each actor that has answered, or None for a standby."""
    vacant = [slot for slot in range(slots) if slot not in ready.values()]
    standbys = sorted(actor for actor, slot in ready.items() if slot is None)
    promotions = [Promote(actor, slot) for actor, slot in zip(standbys, vacant, strict=False)]
    return [*promotions, *[Spawn()] * (slots + STANDBYS - len(ready) - len(starting))]
