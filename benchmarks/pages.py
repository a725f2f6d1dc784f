"""Times each page over HTTP at 1,000 and 100,000 deals: python -m benchmarks.pages [--postgres] [--keep FOLDER]"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks.building import build
from benchmarks.harness import seconds
from ledger.logs import configure_logs
from ledger.store import Store
from ledger.times import iso, now_us
from pulse.access import keys
from pulse.workspace import Workspace
from tests.support.commands import Pulse, Served, wait_until
from tests.support.pages import PAGES
from tests.support.postgres import Postgres, find_binaries

_TIMES = 21
_SETTLING_S = 10  # For the shards' sweep after they start.


def timings(pulse: Pulse, workspace: Workspace) -> Iterator[tuple[str, float]]:
    with closing(Store(workspace.url)) as store:
        team = workspace.config().policy.team
        tokens = {who: keys.grant(store, team, who, "token", now_us()).secret for who in set(PAGES.values())}
    with Served(pulse) as served:

        def get(path: str, who: str = "operator") -> str:
            answer = served.http.get(path, headers={"Authorization": f"Bearer {tokens[who]}"})
            return str(answer.raise_for_status().text)

        def write_and_see(word: str) -> None:
            event = {
                "type": "deal",
                "key": word,
                "deal": "deal-0",
                "at": iso(now_us()),
                "source": "bench",
                "name": word,
            }
            served.http.post("/v1/events", json=[event]).raise_for_status()
            while f">{word}</a>" not in get(f"/pipeline?state=all&q={word}"):
                pass

        wait_until(lambda: served.actors("standby"))
        time.sleep(_SETTLING_S)
        wait_until(lambda: "Catching up" not in get("/pipeline"), 1_800)
        for path, who in PAGES.items():
            yield path, statistics.median(seconds(partial(get, path, who)) for _ in range(_TIMES))
        words = (f"w{time.time_ns()}n{n}" for n in count())
        yield (
            "a write, until it shows",
            statistics.median(seconds(partial(write_and_see, next(words))) for _ in range(9)),
        )
        yield "/pipeline.csv, of every open deal", seconds(partial(get, "/pipeline.csv"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true", help="on a throwaway PostgreSQL, not SQLite")
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="build the SQLite workspaces here, or use them again"
    )
    parser.add_argument("--deals", type=int, default=100_000, help="in the larger workspace")
    options, found = parser.parse_args(), []
    if options.postgres and options.keep:
        parser.error("a throwaway PostgreSQL cannot be kept")
    configure_logs(readable=True)
    with ExitStack() as stack:
        postgres = stack.enter_context(closing(Postgres(find_binaries()))) if options.postgres else None
        root = options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        for deals in (1_000, options.deals):
            pulse = Pulse(root.resolve() / str(deals), url := postgres and postgres.new_database(), forks=False)
            build(workspace := Workspace(pulse.home, url), deals)
            found.append(dict(timings(pulse, workspace)))
    print(f"{'Median, in ms':56}{1_000:>10,}{options.deals:>10,}{'ratio':>8}")
    for name, small in found[0].items():
        print(f"{name:56}{small * 1e3:>10.0f}{found[1][name] * 1e3:>10.0f}{found[1][name] / small:>8.1f}")


if __name__ == "__main__":
    main()
