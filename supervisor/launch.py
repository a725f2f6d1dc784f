"""Starts a run's supervisor, and ends its actors."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import ray
from ray.exceptions import RayError

from actors import keeper
from ledger.errors import PulseError
from supervisor.actor import Supervisor
from supervisor.agents import Agents
from supervisor.plan import START_S
from supervisor.run import Run, last_line


@contextmanager
def launch(run: Run) -> Iterator[Agents]:
    """Returns once every partition has a writer."""
    try:
        # A thread for each slot that may be waiting for a writer, and some to spare.
        actor = run.actor(Supervisor, run.name(keeper.ROLE), max_restarts=-1, max_task_retries=-1, max_concurrency=48)
        supervisor = actor.remote(run)
        deadline_s = time.monotonic() + START_S
        try:
            while not (status := ray.get(supervisor.status.remote(), timeout=START_S))["ready"]:
                if status["escalation"] or time.monotonic() > deadline_s:
                    cause = status["escalation"] or status["database_trouble"] or "The log above says why."
                    raise PulseError(f"The shards did not start. {cause}")
                time.sleep(0.05)
        except RayError as error:
            raise PulseError(f"The supervisor did not start: {last_line(error)}") from None
        yield Agents(supervisor)
    finally:
        run.end_actors(own=True)
