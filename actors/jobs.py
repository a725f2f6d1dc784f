"""The skills that a trigger can run. Running one twice does no harm."""

from collections.abc import Callable, Mapping

from actors.forecast.digest import write_forecast
from actors.keeper import Keeper, last_note
from actors.stored_deals import snapshots
from ledger.record.facts import NOTHING_KNOWN
from ledger.record.world import median_stage_days
from predicates.standing import facts_of
from roles.brief import RECORDS

_LISTED_FAULTS = 20
Jobs = Mapping[str, Callable[[Keeper], None]]


def measure_stages(keeper: Keeper) -> None:
    keeper.require("read", RECORDS)
    rules = keeper.config.rules
    deals = (facts_of(rules, it, it["last_us"], NOTHING_KNOWN) for _, it in snapshots(keeper.store, rules))
    medians = median_stage_days(deals, rules.basis.params)
    if medians != last_note(keeper.store, "stage_durations").get("median_days", {}):
        keeper.note("stage_durations", {"median_days": medians})


def verify_chain(keeper: Keeper) -> None:
    faults = [fault for it in keeper.store.streams() for fault in keeper.store.chain_faults(it)][:_LISTED_FAULTS]
    if faults and faults != last_note(keeper.store, "ledger_fault").get("faults"):
        keeper.note("ledger_fault", {"faults": faults})


JOB_OF: Jobs = {"measure_stages": measure_stages, "verify_chain": verify_chain, "write_forecast": write_forecast}
