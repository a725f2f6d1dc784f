"""Fits on the earlier records, and judges the fit on the later ones."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log, sqrt
from statistics import NormalDist, fmean

import numpy as np
from sklearn.linear_model import LogisticRegression

from ledger.backtests import Bin, Model, Scores
from pulse.backtest.records import Record
from pulse.backtest.scoring import probability, stage_rate, with_stage

_CONFIDENCE = 0.99
# With very many deals, a gain that is of no use to anybody would be beyond chance.
_LEAST_SKILL = 0.01
_PRIOR_DEALS = 2  # A stage with few deals leans to the overall rate.
_STRENGTH = 0.3
_BINS = 5


def fit(records: Sequence[Record]) -> Model:
    """The Mondays of a deal are not separate evidence, so the penalty is set against the number of deals."""
    share = len({it.deal for it in records}) / len(records)
    rate = fmean(it.is_won for it in records)
    seen, won = Counter(it.inputs.stage for it in records), Counter(it.inputs.stage for it in records if it.is_won)
    rates = {it: (won[it] * share + _PRIOR_DEALS * rate) / (seen[it] * share + _PRIOR_DEALS) for it in seen}
    model: Model = {"win_rate": rate, "stage_rates": rates, "intercept": log(rate / (1 - rate)), "weights": {}}
    rows = [with_stage(model, it.inputs) for it in records]
    if not (names := [name for name, first in rows[0].items() if any(row[name] != first for row in rows)]):
        return model
    table = np.array([[row[name] for name in names] for row in rows])
    found = LogisticRegression(C=_STRENGTH * share, max_iter=1_000).fit(
        (table - table.mean(axis=0)) / table.std(axis=0), [it.is_won for it in records]
    )
    model["intercept"] = float(found.intercept_[0])
    for name, weight, column in zip(names, found.coef_[0], table.T, strict=True):
        model["weights"][name] = {
            "weight": float(weight),
            "mean": float(column.mean()),
            "spread": float(column.std()),
            "low": float(column.min()),
            "high": float(column.max()),
        }
    return model


def judge(model: Model, records: Sequence[Record]) -> Scores:
    fitted = [probability(model, it.inputs) for it in records]
    by_stage = [stage_rate(model, it.inputs.stage) for it in records]
    brier, baseline = (
        [(chance - it.is_won) ** 2 for chance, it in zip(chances, records, strict=True)]
        for chances in (fitted, by_stage)
    )
    # The standard error of the mean gain, with each deal's records as one cluster.
    gain, residues = fmean(baseline) - fmean(brier), defaultdict[str, float](float)
    for record, ours, theirs in zip(records, brier, baseline, strict=True):
        residues[record.deal] += theirs - ours - gain
    error = sqrt(sum(it**2 for it in residues.values()) * len(residues) / (len(residues) - 1)) / len(records)
    return {
        "fitted": fmean(brier),
        "stage_only": fmean(baseline),
        "gain": gain,
        "needed": max(NormalDist().inv_cdf(_CONFIDENCE) * error, _LEAST_SKILL * fmean(baseline)),
        "fitted_bins": _bins(fitted, records),
        "stage_only_bins": _bins(by_stage, records),
    }


def _bins(chances: Sequence[float], records: Sequence[Record]) -> list[Bin]:
    binned = defaultdict(list)
    for chance, record in zip(chances, records, strict=True):
        binned[min(int(chance * _BINS), _BINS - 1)].append((chance, record))
    return [
        {
            "predicted": fmean(chance for chance, _ in found),
            "won": fmean(it.is_won for _, it in found),
            "deals": len({it.deal for _, it in found}),
        }
        for _, found in sorted(binned.items())
    ]
