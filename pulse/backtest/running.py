"""One backtest, from the ledger to the event that holds its result."""

import secrets
from collections.abc import Callable, Sequence
from typing import Any

from ledger.backtests import SOURCE, Period
from ledger.store import Store
from ledger.times import DAY_US, iso
from predicates.rules import Rules
from pulse.backtest.inputs import inputs_digest
from pulse.backtest.periods import split
from pulse.backtest.records import Record, histories, life_of, records_of
from pulse.backtest.wording import LEAST_OF_EACH
from pulse.loading import load
from pulse.writing import Sender
from skills.files.event_lines import Reading


def backtest(
    store: Store, rules: Rules, progress: Callable[[int, int], None] = lambda done, of: None
) -> dict[str, Any]:
    """It reads the ledger twice, so that only a few deals' events are in memory at once."""
    every = histories(store, None, lambda done, of: progress(50 * done // of, 100))
    lives = {deal: life for deal, history in every if (life := life_of(rules, history))}
    result = {"verdict": "too_few", "inputs": inputs_digest(rules), "closed_deals": len(lives)}
    if not (periods := split(lives.values())):
        return result
    moments = {deal: found for deal, life in lives.items() if (found := periods.moments_of(life))}
    records = [
        record
        for deal, history in histories(store, sorted(moments), lambda done, of: progress(50 + 50 * done // of, 100))
        for record in records_of(rules, deal, history, lives[deal], moments[deal])
    ]
    earlier = [it for it in records if it.moment_us < periods.later[0]]
    later = [it for it in records if it.moment_us >= periods.later[0]]
    sizes = {"earlier": _period(periods.earlier, earlier), "later": _period(periods.later, later)}
    result |= {"follow_days": periods.follow_us // DAY_US, **sizes}
    if any(min(it["won"], it["lost"]) < LEAST_OF_EACH for it in sizes.values()):
        return result
    from pulse.backtest.fitting import fit, judge

    # The weights that are kept are the very ones that were tested, not a refit on both periods.
    scores = judge(model := fit(earlier), later)
    return result | {"verdict": "won" if scores["gain"] > scores["needed"] else "lost", "model": model, "brier": scores}


def keep(result: dict[str, Any], rules: Rules, destination: Sender, now_us: int) -> None:
    event = {"type": "backtest", "key": secrets.token_hex(8), "at": iso(now_us), "source": SOURCE, **result}
    (reading := Reading()).admit([(None, event)], "", rules, now_us)
    load(reading, destination)


def _period(mondays: Sequence[int], records: Sequence[Record]) -> Period:
    outcomes = {it.deal: it.is_won for it in records}
    won = sum(outcomes.values())
    first, last = iso(mondays[0])[:10], iso(mondays[-1])[:10]
    return {"first": first, "last": last, "records": len(records), "won": won, "lost": len(outcomes) - won}
