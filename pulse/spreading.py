"""Spreads a command's reading of the ledger over the machine's cores."""

import multiprocessing
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

from ledger.store import Store

T = TypeVar("T")
R = TypeVar("R")
MAX_WORKERS = 8  # Each holds a connection.
_work: Callable[[Any], Any]


def workers_for(events: int) -> int:
    """Below this many events, starting them takes longer than it saves."""
    return min(os.cpu_count() or 1, MAX_WORKERS) if events > 20_000 else 1


def spread(store: Store, workers: int, work: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """In order. Workers are forked, so `work` may be a closure, and the caller must have no threads."""
    if workers == 1:
        yield from map(work, items)
        return
    store.close()  # A connection must not cross a fork. Each process opens its own.
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _adopt, (work,)) as pool:
        yield from pool.map(_do, items)


def _adopt(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work


def _do(item: object) -> Any:
    return _work(item)
