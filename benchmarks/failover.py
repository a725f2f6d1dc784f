"""Times kill -9 of a shard to the next acknowledged write: python -m benchmarks.failover [--postgres]"""

import os
import signal
import statistics
import subprocess
import sys
import time
from functools import partial

from benchmarks.harness import bodies, seconds, workspaces
from benchmarks.load import stream
from tests.support.commands import Served, wait_until
from tests.support.deals import jsonl

EVENTS, DEALS, KILLS = 100_000, 1_000, 15


def main() -> None:
    with workspaces(__doc__) as (new_workspace, seed):
        pulse = new_workspace()
        pulse.ok("init")
        pulse.edit("pulse.yaml", "shards: 2", "shards: 1")
        gaps, imports = [], []
        with Served(pulse) as served:
            for body in bodies(stream(EVENTS, DEALS, seed)):
                served.http.post("/v1/events", content=body).raise_for_status()
            for number, event in enumerate(stream(KILLS, DEALS, seed + 1)[:KILLS]):
                wait_until(lambda: served.actors("standby"))
                time.sleep(8)  # For records to be written behind, which would slow the import more than the takeover.
                imports.append(
                    seconds(partial(subprocess.run, [sys.executable, "-c", "import ledger.store"], check=True))
                )
                pid, body = served.actors("active")[0]["pid"], jsonl([event | {"key": f"after-{number}"}])
                started = time.perf_counter()
                os.kill(pid, signal.SIGKILL)
                answer = served.http.post("/v1/events", content=body)
                gaps.append(time.perf_counter() - started)
                assert answer.json() == {"accepted": 1, "duplicates": 0}
    for name, found in {"kill -9 to the next acknowledgement": gaps, "a fresh `import ledger.store`": imports}.items():
        low, middle, high = (1e3 * it(found) for it in (min, statistics.median, max))
        print(f"{name:38}median {middle:4.0f} ms, from {low:.0f} to {high:.0f}")


if __name__ == "__main__":
    main()
