"""All that a row depends on besides its own deal: the rules, the time, and the world now and a week ago."""

from typing import Any, NamedTuple

from actors.announce import key_of
from actors.config import Config
from actors.world import world_at
from ledger.events import canonical
from ledger.record.facts import World
from ledger.store import Store
from ledger.times import midnight_us

WEEK_DAYS = 7
# Raise it when a change to the code alters what a row holds.
_VERSION = 2


class Outlook(NamedTuple):
    now_us: int
    world: World
    then_us: int  # The last moment before the day a week ago.
    world_then: World
    digest: str  # Of the two worlds. It stays the same while only time passes in them.


def outlook_at(store: Store, config: Config, now_us: int) -> Outlook:
    then_us = midnight_us(now_us, config.rules.basis.zone, -WEEK_DAYS) - 1
    world, world_then = world_at(store, config, now_us), world_at(store, config, then_us, then_us)
    digest = key_of(canonical({"now": _lasting(world, now_us), "then": _lasting(world_then, then_us)}))
    return Outlook(now_us, world, then_us, world_then, digest)


def rules_digest(config: Config) -> str:
    """Wider than that of stored records, which hold no flags or bands."""
    texts = (it.text for it in config.rule_files().values())
    return key_of(_VERSION, config.rules.digest, config.settings.fiscal_year.starts, *texts)


def _lasting(world: World, now_us: int) -> list[Any]:
    covers = {"": world.covered_days, **world.covered_days_of}
    # When each cover began, to the second. The odd fraction keeps a whole time away from the edge of rounding.
    began = {
        owner: {kind: int(now_us / 1e6 - days * 86_400 + 0.4321987) for kind, days in kinds.items()}
        for owner, kinds in covers.items()
    }
    return [began, dict(world.stage_days)]
