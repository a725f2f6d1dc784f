"""Times the observer and re-derivation on 100,000 deals, beside ingest: python -m benchmarks.upkeep [--postgres]"""

import itertools
import random
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

import psutil

from benchmarks.harness import bodies, seconds, workspaces
from benchmarks.load import stream
from ledger.times import to_us
from skills.extract.extractor import extract
from skills.files.call_events import Call, call_events
from skills.files.transcript import read_transcript
from tests.support.commands import Served, wait_until
from tests.support.deals import jsonl

DEALS = 100_000
LIVE_EVERY_S = 0.05
CALL = """Ana: How do you plan the week?
Dana: We have {vans} vans across three depots, and it is all in spreadsheets.
Ana: Who else is in the running?
Dana: We are also evaluating Routewise.
Ana: By when?
Dana: We need to be live by March {day}.
"""


def deal_events(seed: int) -> Iterator[list[dict[str, Any]]]:
    """Each deal has a CRM row, three notes and a short call, which an older extractor has read."""
    chance, at = random.Random(seed), datetime.now(UTC) - timedelta(days=40)
    calls = []
    for _ in range(100):
        transcript = read_transcript(CALL.format(vans=chance.randrange(900), day=chance.randint(1, 28)), "")
        call = Call(transcript, frozenset({"Ana"}), to_us(at))
        found = call_events(call, extract(transcript, call.sellers, at.date()), "", "call.txt", 0)
        calls.append([it | ({"model_version": "old"} if "model_version" in it else {}) for it in found])
    for first in range(0, DEALS, 1_000):
        notes, events = stream(3_000, 1, seed + first), []
        for n in range(1_000):
            row = {
                "type": "deal",
                "key": "crm",
                "at": at.isoformat(),
                "source": "crm",
                "amount": chance.randrange(10**6),
            }
            own = (row, *notes[3 * n : 3 * n + 3], *chance.choice(calls))
            events += [it | {"deal": f"deal-{first + n}"} for it in own]
        yield events


def beside_ingest(served: Served, name: str, work: Callable[[], object]) -> None:
    """One client sends single events to random deals, and each process's memory is sampled."""
    chance, latencies, peaks = random.Random(name), [], {"command": 0, "shard": 0}
    notes = (it | {"key": f"{name}-{n}"} for n, it in enumerate(itertools.cycle(stream(1_000, 1, 0))))
    shards = [psutil.Process(it["pid"]) for it in served.actors("active")]
    with ThreadPoolExecutor() as pool:
        working = pool.submit(seconds, work)
        while not working.done():
            body = jsonl([next(notes) | {"deal": f"deal-{chance.randrange(DEALS)}"}])
            latencies.append(seconds(lambda: served.http.post("/v1/events", content=body).raise_for_status()))  # noqa: B023
            if len(latencies) % 10 == 1:
                commands = [it for it in psutil.Process().children() if it.pid != served.process.pid]
                for kind, processes in {"command": commands, "shard": shards}.items():
                    with suppress(psutil.NoSuchProcess):
                        peaks[kind] = max([peaks[kind], *(it.memory_info().rss for it in processes)])
            time.sleep(LIVE_EVERY_S)
    cuts = statistics.quantiles(latencies, n=100)
    memory = ", ".join(f"{kind} {size / 2**20:.0f} MB" for kind, size in peaks.items())
    ingest = f"ingest p50 {cuts[49] * 1e3:.1f} ms, p99 {cuts[98] * 1e3:.0f} ms"
    print(f"{name:22}{working.result():6.0f} s   {ingest}   peak: {memory}", flush=True)


def main() -> None:
    with workspaces(__doc__) as (new_workspace, seed):
        pulse = new_workspace()
        with Served(pulse) as served:

            def caught_up() -> None:
                while any(it["records_behind"] is None or it["records_behind"] > 100 for it in served.actors("active")):
                    time.sleep(1)

            def change_formula() -> None:
                pulse.edit("predicates/params.json", '"version": 1', '"version": 2')
                pulse.edit("predicates/params.json", "[30, 25, 15, 10, 10, 5, 5]", "[35, 25, 15, 10, 10, 5]")
                pulse.ok("reload")
                wait_until(lambda: len(served.actors("active")) == 2)
                caught_up()

            def command(name: str) -> Callable[[], object]:
                return partial(subprocess.run, pulse.command(name), env=pulse.environment, check=True)

            for body in (body for events in deal_events(seed) for body in bodies(events)):
                served.http.post("/v1/events", content=body).raise_for_status()
            caught_up()
            print(f"{DEALS:,} deals, {served.http.get('/v1/status').json()['events']:,} events", flush=True)
            beside_ingest(served, "nothing else", partial(time.sleep, 20))
            beside_ingest(served, "first observe", command("observe"))
            beside_ingest(served, "second observe", command("observe"))
            beside_ingest(served, "a new formula", change_formula)
            beside_ingest(served, "a new extractor", command("rederive"))


if __name__ == "__main__":
    main()
