"""What the benchmarks share: their options, throwaway workspaces, and a stopwatch."""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from tests.support.commands import Pulse
from tests.support.deals import jsonl
from tests.support.postgres import Postgres, find_binaries


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def bodies(events: list[dict[str, Any]]) -> list[str]:
    return [jsonl(events[start : start + 1_000]) for start in range(0, len(events), 1_000)]


@contextmanager
def workspaces(description: str | None) -> Iterator[tuple[Callable[[], Pulse], int]]:
    """Yields what makes a new workspace, and the seed."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--postgres", action="store_true", help="on a throwaway PostgreSQL, not SQLite")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with ExitStack() as stack:
        postgres = Postgres(find_binaries()) if options.postgres else None
        if postgres:
            stack.callback(postgres.close)

        def workspace() -> Pulse:
            return Pulse(
                Path(stack.enter_context(tempfile.TemporaryDirectory())),
                postgres and postgres.new_database(),
                forks=False,
            )

        yield workspace, options.seed
