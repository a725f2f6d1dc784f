"""Reads what the workspace knew at a moment, beyond any one deal."""

from actors.config import Config
from actors.keeper import last_note
from ledger.events import EXPORT_SOURCE, WORKSPACE_STREAM, to_entry
from ledger.record.facts import World
from ledger.record.persons import person_id
from ledger.record.world import Source, covered_days, source_of
from ledger.store import Store

WORLD_TYPES = ("source_heartbeat", "crm_export", "stage_durations", "value_measured")


def sources_at(store: Store, config: Config, until_us: int | None = None) -> list[Source]:
    """A source that `pulse.yaml` says covers nothing has been retired, and is not missed."""
    kinds = {name.casefold(): covers for name, covers in config.settings.sources.items()}
    beats = store.latest(WORKSPACE_STREAM, "source_heartbeat", until_us)
    return [source_of(to_entry(it), kinds) for it in beats if it.body and kinds.get(it.scope.casefold()) != []]


def world_at(store: Store, config: Config, moment_us: int, until_us: int | None = None) -> World:
    is_stale = config.rules.is_stale
    # An export shows the CRM as it was at that moment. It promises no next one, so an old one is simply ignored.
    exports = store.latest(WORKSPACE_STREAM, "crm_export", until_us, body=False, scope=EXPORT_SOURCE)
    fresh = [it for it in (Source(it.scope, ("crm",), 0, it.at_us) for it in exports) if not is_stale(it, moment_us)]
    sources = [*sources_at(store, config, until_us), *fresh]

    def covered(owner: str | None) -> dict[str, float]:
        return covered_days([it for it in sources if not it.owners or owner in it.owners], moment_us, is_stale)

    return World(
        covered(None),
        last_note(store, "stage_durations", until_us).get("median_days", {}),
        last_note(store, "value_measured", until_us).get("top_tenth_from", {}),
        {owner: covered(owner) for source in sources for owner in source.owners},
    )


def stale_sources_for(store: Store, config: Config, owner: str, now_us: int) -> list[Source]:
    """Those that speak for this person's deals."""
    theirs = (it for it in sources_at(store, config) if not it.owners or person_id(owner) in it.owners)
    return [it for it in theirs if config.rules.is_stale(it, now_us)]
