"""Replays the ledger under two sets of rules, and says where they differ. It writes nothing."""

from collections.abc import Callable, Iterator
from typing import Any

from actors.afresh import standing_afresh, verdicts
from actors.config import Config
from actors.stored_deals import deal_lengths, entries_of
from actors.world import world_at
from ledger.store import Store


def differences(
    store: Store, old: Config, new: Config, now_us: int, progress: Callable[[int, int], None]
) -> Iterator[dict[str, Any]]:
    """Both sides are decided from nothing, so that pins and earlier edits do not pass for this edit's effect."""
    sides = [(config.policy, world_at(store, config, now_us)) for config in (old, new)]
    deals = sorted(deal_lengths(store))
    for done, (deal, entries) in enumerate(entries_of(store, deals), 1):
        progress(done, len(deals))
        if any(entry.type == "merge" for entry in entries):
            continue
        before, after = (verdicts(standing_afresh(it, deal, entries, now_us, world), it) for it, world in sides)
        changes = {
            part: {
                name: {"from": was, "to": now}
                for name in before[part] | after[part]
                if (was := before[part].get(name, False)) != (now := after[part].get(name, False))
            }
            for part in ("gates", "flags")
        }
        band = {"from": before["band"], "to": after["band"]} if before["band"] != after["band"] else None
        if band or any(changes.values()):
            yield {"id": deal, **changes, "band": band, "pinned": any(it.type == "handoff" for it in entries)}
