"""`pulse verify` on a ledger that is large enough to be spread over the cores."""

import json

import sqlalchemy as sa

from benchmarks.load import stream
from ledger.tables import records
from tests.support.commands import Pulse
from tests.support.deals import Bench


def test_spread_over_the_cores_it_finds_the_same(store, tmp_path):
    Bench(store).send(*stream(600, 30, seed=1)).host.finish()
    with store.engine.begin() as connection:
        connection.execute(sa.update(records).where(records.c.deal.in_(["deal-3", "deal-29"])).values(snapshot="{}"))
    alone, spread = (Pulse(tmp_path, store.engine.url.render_as_string(False)) for _ in range(2))
    spread.alter_code("pulse/spreading.py", "min(os.cpu_count() or 1, MAX_WORKERS) if events > 20_000 else 1", "3")
    spread.alter_code("pulse/verify.py", "_EVENTS_A_PART = 5_000", "_EVENTS_A_PART = 50")
    found = [json.loads(it.run("verify", "--json").stdout) for it in (alone, spread)]
    assert found[0] == found[1]
    assert (found[0]["deals"], found[0]["board_rows"], len(found[0]["faults"])) == (30, 30, 2)
