"""Work that gets a process of its own, so that a long run cannot slow a failover."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import closing
from functools import partial
from typing import Any, TypeVar

import ray
from ray.exceptions import RayError

from actors.agents import runs
from actors.agents.errand import run_errand
from actors.agents.runner import Order, Send
from actors.config import Config
from actors.keeper import Keeper
from actors.observer import ROLE, Observer
from ledger.errors import PulseError, Unavailable
from ledger.logs import configure_logs, log
from ledger.store import Store
from ledger.times import now_us
from supervisor.agents import Agents
from supervisor.router import Router
from supervisor.run import Run, last_line

T = TypeVar("T")
Work = Callable[[Store, Config, Send], T]


def observe(run: Run, supervisor: Any, keeper: Keeper) -> None:
    _apart(run, supervisor, keeper, ROLE, _observe)


def spawn(run: Run, supervisor: Any, keeper: Keeper, role: str, order: Order) -> runs.Run:
    return _apart(run, supervisor, keeper, role, partial(_run_once, role, order))


def _observe(store: Store, config: Config, send: Send) -> None:
    done = Observer(store, config, send, now_us).run()
    log.info("observed", deals=done.deals, findings=dict(done.findings), reviews=done.reviews)


def _run_once(role: str, order: Order, store: Store, config: Config, send: Send) -> runs.Run:
    return run_errand(store, config, role, order, send, now_us)


def _apart(run: Run, supervisor: Any, keeper: Keeper, role: str, work: Work[T]) -> T:
    keeper.require("spawn", role)
    try:
        done: T | PulseError = ray.get(run.task(_work).remote(run, supervisor, dict(keeper.config.texts), work))
    except RayError as error:
        raise Unavailable(f"The process of {role} failed: {last_line(error)}") from None
    if isinstance(done, PulseError):
        raise done
    return done


def _work(run: Run, supervisor: Any, texts: Mapping[str, str], work: Work[T]) -> T | PulseError:
    configure_logs(run.readable_logs)
    config = Config(texts)
    router = Router(Agents(supervisor), config.slots)
    try:
        with closing(Store(run.url, "errand", in_actor=True)) as store, asyncio.Runner() as loop:
            return work(store, config, lambda batch: loop.run(router.send(batch)))
    except PulseError as error:
        return error
