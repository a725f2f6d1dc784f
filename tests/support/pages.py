"""The pages whose cost must not grow with the deals, for the team of benchmarks/pipeline.py. Add yours."""

from urllib.parse import quote_plus

from benchmarks.pipeline import MANAGERS, REPS

REP, MANAGER = REPS[0], MANAGERS[0]
# Each address, and who opens it.
PAGES = {
    "/pipeline": MANAGER,
    "/pipeline?sort=name": MANAGER,
    "/pipeline?sort=risk&state=all": MANAGER,
    f"/pipeline?rep={quote_plus(REP)}": REP,
    f"/pipeline?manager={quote_plus(MANAGER)}&sort=close": MANAGER,
    "/pipeline?band=commit&stage=DEVELOP&sort=name": MANAGER,
    "/pipeline?show=risk:competitor&sort=band": MANAGER,
    "/pipeline?show=changed&state=all": MANAGER,
    "/pipeline?q=solar": MANAGER,
    "/pipeline?q=tide&sort=name": MANAGER,
    "/pipeline?q=har+solar+pilot": MANAGER,
    "/pipeline?q=nowhere": MANAGER,
    "/forecast": MANAGER,
    f"/forecast?manager={quote_plus(MANAGER)}": MANAGER,
    "/v1/forecast": MANAGER,
    "/deals/deal-1": REP,
    "/deals/deal-1?view=timeline": REP,
    "/deals/deal-1?view=documents": REP,
    "/me": REP,
    "/escalations": MANAGER,
    "/escalations?view=asked&whose=all": MANAGER,
    "/escalations/team": MANAGER,
    "/rules": MANAGER,
    "/backtest": MANAGER,
    "/supervisor": "operator",
}
