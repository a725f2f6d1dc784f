"""Times each command and route on a small ledger and a large one: python -m benchmarks.interfaces [--postgres]"""

import argparse
import os
import signal
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from benchmarks.load import stream
from tests.support.commands import Pulse, Served, wait_until
from tests.support.deals import jsonl
from tests.support.postgres import Postgres, find_binaries

SIZES = ((2_000, 20), (200_000, 2_000))


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def median_s(action: Callable[[], object], times: int = 3) -> float:
    return statistics.median(seconds(action) for _ in range(times))


def commands(pulse: Pulse, lines: list[str]) -> Iterator[tuple[str, str]]:
    file = pulse.write("events.jsonl", "".join(lines))
    yield "pulse ingest", f"{seconds(partial(pulse.ok, 'ingest', file)):.2f} s"
    for command in ("deals", "deal deal-1", "verify", "record deal-1 situation.icpFit yes", "--help"):
        yield f"pulse {command.split()[0]}", f"{median_s(partial(pulse.ok, *command.split())):.2f} s"


def routes(pulse: Pulse, lines: list[str], seed: int) -> Iterator[tuple[str, str]]:
    singles = iter(jsonl([event | {"key": f"single-{n}"}]) for n, event in enumerate(stream(400, 20, seed)))
    with Served(pulse) as served:

        def post(body: str) -> None:
            served.http.post("/v1/events", content=body).raise_for_status()

        wait_until(lambda: served.actors("standby"))
        bodies = ["".join(lines[start : start + 1_000]) for start in range(0, len(lines), 1_000)]
        yield (
            "POST /v1/events, 1,000 at a time",
            f"{len(lines) / seconds(lambda: list(map(post, bodies))):,.0f} events/s",
        )
        yield "POST /v1/events, one event", f"{median_s(lambda: post(next(singles)), 200) * 1e3:.1f} ms"
        time.sleep(len(lines) / 10_000)  # Records are written behind.
        for route in ("/v1/deals", "/v1/deals/deal-1"):
            yield f"GET {route}", f"{median_s(partial(served.http.get, route)) * 1e3:.0f} ms"
        gaps = []
        for _ in range(3):
            wait_until(lambda: served.actors("standby"))
            os.kill(served.actors("active")[0]["pid"], signal.SIGKILL)
            gaps.append(seconds(lambda: post("".join(next(singles) for _ in range(20)))))
        yield "kill -9 of a shard to the next acknowledgement", f"{statistics.median(gaps) * 1e3:.0f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true", help="on a throwaway PostgreSQL, not SQLite")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with ExitStack() as stack:
        postgres = Postgres(find_binaries()) if options.postgres else None
        if postgres:
            stack.callback(postgres.close)

        def workspace() -> Pulse:
            return Pulse(Path(stack.enter_context(tempfile.TemporaryDirectory())), postgres and postgres.new_database())

        for count, deals in SIZES:
            print(f"\n{count:,} events over {deals:,} deals")
            lines = jsonl(stream(count, deals, options.seed)).splitlines(keepends=True)
            for timings in (commands(workspace(), lines), routes(workspace(), lines, options.seed)):
                for name, figure in timings:
                    print(f"  {name:48}{figure:>18}")


if __name__ == "__main__":
    main()
