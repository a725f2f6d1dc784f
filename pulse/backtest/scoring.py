"""A deal's probability from stored weights, and whether any are in force. It needs none of the fitting libraries."""

from collections.abc import Iterable, Mapping
from math import exp, log
from typing import Any

import orjson

from actors.stored_deals import snapshots
from ledger.backtests import SOURCE, Model
from ledger.events import WORKSPACE_STREAM
from ledger.store import Store
from predicates.replay import Snapshot
from predicates.rules import Rules
from pulse.backtest.inputs import STAGE, Inputs, inputs_digest, inputs_of


def stage_rate(model: Model, stage: str) -> float:
    return model["stage_rates"].get(stage, model["win_rate"])


def with_stage(model: Model, inputs: Inputs) -> dict[str, float]:
    return {STAGE: log((rate := stage_rate(model, inputs.stage)) / (1 - rate)), **inputs.values}


def probability(model: Model, inputs: Inputs) -> float:
    """A value beyond any that the fit saw counts as the nearest that it did."""
    values = with_stage(model, inputs)
    score = model["intercept"] + sum(
        it["weight"] * (min(max(values.get(name, it["mean"]), it["low"]), it["high"]) - it["mean"]) / it["spread"]
        for name, it in model["weights"].items()
    )
    return 1 / (1 + exp(-max(score, -30)))


def last_backtest(store: Store, until_us: int | None = None) -> dict[str, Any] | None:
    found = store.latest(WORKSPACE_STREAM, "backtest", until_us, scope=SOURCE)
    return orjson.loads(found[0].body) if found and found[0].body else None


def in_force(result: Mapping[str, Any] | None, rules: Rules) -> Model | None:
    is_good = result and result["verdict"] == "won" and result["inputs"] == inputs_digest(rules)
    return result.get("model") if result and is_good else None


def calibrated(
    deal: dict[str, Any], model: Model | None, rules: Rules, snapshot: Snapshot, moment_us: int
) -> dict[str, Any]:
    """The deal's standing, with its probability if it is open and weights are in force."""
    if not model or deal["outcome"] or deal["deleted"]:
        return deal
    chance = round(probability(model, inputs_of(rules, snapshot, moment_us)), 3)
    return deal | {"forecast": deal["forecast"] | {"calibrated": True, "probability": chance}}


def probabilities(store: Store, rules: Rules, open_deals: Iterable[str], now_us: int) -> dict[str, float]:
    """For one page of deals. Empty unless weights are in force."""
    if not (model := in_force(last_backtest(store), rules)):
        return {}
    found = snapshots(store, rules, only=list(open_deals))
    return {deal: round(probability(model, inputs_of(rules, it, max(now_us, it["last_us"]))), 3) for deal, it in found}
