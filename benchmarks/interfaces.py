"""Times each command and route on a small ledger and a large one: python -m benchmarks.interfaces [--postgres]"""

import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from benchmarks.harness import bodies, seconds, workspaces
from benchmarks.load import stream
from tests.support.commands import Pulse, Served, wait_until
from tests.support.deals import jsonl

SIZES = ((2_000, 20), (200_000, 2_000))


def median_s(action: Callable[[], object], times: int = 3) -> float:
    return statistics.median(seconds(action) for _ in range(times))


def commands(pulse: Pulse, events: list[dict[str, Any]]) -> Iterator[tuple[str, str]]:
    file = pulse.write("events.jsonl", jsonl(events))
    yield "pulse ingest", f"{seconds(partial(pulse.ok, 'ingest', file)):.2f} s"
    for command in ("deals", "deal deal-1", "verify", "record deal-1 situation.icpFit yes", "status", "--help"):
        yield f"pulse {command.split()[0]}", f"{median_s(partial(pulse.ok, *command.split())):.2f} s"
    for command in ("backup copy", "restore copy --replace"):
        yield f"pulse {command.split()[0]}", f"{seconds(partial(pulse.ok, *command.split())):.2f} s"


def routes(pulse: Pulse, events: list[dict[str, Any]], seed: int) -> Iterator[tuple[str, str]]:
    singles = iter(jsonl([event | {"key": f"single-{n}"}]) for n, event in enumerate(stream(400, 20, seed)))
    with Served(pulse) as served:

        def post(body: str) -> None:
            served.http.post("/v1/events", content=body).raise_for_status()

        wait_until(lambda: served.actors("standby"))
        batches = bodies(events)
        yield (
            "POST /v1/events, 1,000 at a time",
            f"{len(events) / seconds(lambda: list(map(post, batches))):,.0f} events/s",
        )
        yield "POST /v1/events, one event", f"{median_s(lambda: post(next(singles)), 200) * 1e3:.1f} ms"
        time.sleep(len(events) / 10_000)  # Records are written behind.
        for route in ("/v1/deals", "/v1/deals/deal-1", "/v1/status"):
            yield f"GET {route}", f"{median_s(partial(served.http.get, route)) * 1e3:.0f} ms"


def main() -> None:
    with workspaces(__doc__) as (workspace, seed):
        for count, deals in SIZES:
            print(f"\n{count:,} events over {deals:,} deals")
            events = stream(count, deals, seed)
            for timings in (commands(workspace(), events), routes(workspace(), events, seed)):
                for name, figure in timings:
                    print(f"  {name:48}{figure:>18}")


if __name__ == "__main__":
    main()
