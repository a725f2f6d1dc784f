"""Builds a workspace of any size, or adds to one: python -m benchmarks.building FOLDER DEALS"""

import sys
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from actors.batches import Batch
from actors.config import SETTINGS, shipped_texts
from actors.stored_deals import deal_lengths
from benchmarks import pipeline
from ledger.intake import admit
from ledger.logs import configure_logs
from ledger.store import Store
from ledger.times import now_us
from pulse.workspace import Workspace
from pulse.writing import Host

_DEALS_A_BATCH = 1_000


def build(workspace: Workspace, deals: int) -> None:
    """It leaves the records and the board up to date."""
    workspace.create()
    now = datetime.now(UTC)
    shipped = shipped_texts()
    for replaced in workspace.adopt(shipped | {SETTINGS: pipeline.settings(shipped[SETTINGS], now.year)}):
        replaced.unlink()
    with closing(Store(workspace.url)) as store:
        host = Host(store, workspace.next_config(store))
        for start in range(len(deal_lengths(store)), deals, _DEALS_A_BATCH):
            raws = pipeline.deals(range(start, min(deals, start + _DEALS_A_BATCH)), now)
            host.send(Batch([admit(raw, now_us()) for raw in raws], "benchmark", backfill=True))
            host.finish()
            host.shard.close()
        step = host.record_builder()
        while step():
            pass


if __name__ == "__main__":
    configure_logs(readable=True)
    build(Workspace(Path(sys.argv[1], "home").resolve()), int(sys.argv[2]))
