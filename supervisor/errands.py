"""The observer's nightly pass, in a process of its own, so that a long one cannot slow a failover."""

import asyncio
from collections.abc import Mapping
from contextlib import closing
from typing import Any

import ray
import structlog

from actors.config import Config
from actors.keeper import Keeper
from actors.observer import ROLE, Observer
from ledger.errors import PulseError
from ledger.logs import configure_logs
from ledger.store import Store
from ledger.times import now_us
from supervisor.agents import Agents
from supervisor.router import Router
from supervisor.run import Run

log = structlog.get_logger()


def observe(run: Run, supervisor: Any, keeper: Keeper) -> None:
    keeper.require("spawn", ROLE)
    if error := ray.get(run.task(_observe).remote(run, supervisor, dict(keeper.config.texts))):
        raise error


def _observe(run: Run, supervisor: Any, texts: Mapping[str, str]) -> PulseError | None:
    configure_logs(run.readable_logs)
    config = Config(texts)
    router = Router(Agents(supervisor), config.settings.slots)
    try:
        with closing(Store(run.url, ROLE, in_actor=True)) as store, asyncio.Runner() as loop:
            done = Observer(store, config, lambda batch: loop.run(router.send(batch)), now_us).run()
    except PulseError as error:
        return error
    log.info("observed", deals=done.deals, findings=dict(done.findings), reviews=done.reviews)
    return None
