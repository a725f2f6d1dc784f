"""What the holder of the workspace lease runs under one configuration: the schedule and the outbox's couriers."""

import threading
from collections.abc import Callable
from functools import partial

import httpx
import orjson

from actors import deal_health
from actors.announce import DRAFTS, JOBS, SLACK, SLACK_HEARD, SLACK_RESPONSES, effect_of, spawner_of
from actors.config import Config
from actors.jobs import JOB_OF, Jobs
from actors.keeper import Keeper
from ledger import outbox
from ledger.errors import Fenced, PulseError, Unavailable
from ledger.logs import log
from ledger.outbox import Row
from ledger.store import Store
from ledger.times import now_us
from skills.deliver.outcome import Outcome
from skills.deliver.webhook import post_webhook
from supervisor.courier import Courier, Destination
from supervisor.effects import Spawn, agents_destinations
from supervisor.schedule import Scheduler

POLL_S = 0.5


def take_office(store: Store, config: Config) -> Keeper:
    keeper = Keeper(store, config, now_us)
    keeper.require("spawn", deal_health.ROLE)
    keeper.put_in_force()
    slack = [SLACK_HEARD, *[SLACK, SLACK_RESPONSES] * config.settings.sends_to_slack]
    effects = [effect_of(kind) for agent in config.agents.values() for kind in agent.effects]
    own = [JOBS, DRAFTS, *slack, *effects, *map(spawner_of, config.short_lived)]
    outbox.hold_strays(keeper.handle.holding(), [*own, *(it.name for it in config.settings.webhooks)])
    return keeper


def destinations(keeper: Keeper, jobs: Jobs = JOB_OF) -> list[Destination]:
    webhooks = keeper.config.settings.webhooks
    client = httpx.Client() if webhooks else None
    return [
        Destination(JOBS, partial(_run_job, keeper, jobs), per_minute=600, idempotent=True),
        Destination(DRAFTS, partial(_run_draft, keeper), per_minute=600, idempotent=True),
        *_slack(keeper),
        *(
            Destination(it.name, partial(_post, client, it.url_from), it.per_minute, it.idempotent)
            for it in webhooks
            if client
        ),
    ]


class Office:
    def __init__(self, keeper: Keeper, jobs: Jobs, spawn: Spawn) -> None:
        self.keeper, self.config = keeper, keeper.config
        self._closed = threading.Event()
        self.repeat(Scheduler(keeper).step)
        if any(brief.drafts for brief in self.config.briefs.values()):
            from actors.artifacts.due import Watcher

            self.repeat(Watcher(keeper.store, self.config, now_us).step)
        for destination in (*destinations(keeper, jobs), *agents_destinations(keeper, spawn)):
            # A thread each, so that a slow one holds up no other.
            courier = Courier(keeper, destination)
            self.repeat(courier.step, partial(_pause_s, courier))

    def close(self) -> None:
        self._closed.set()

    def repeat(self, step: Callable[[], bool], pause_s: Callable[[], float] = lambda: POLL_S) -> None:
        def run() -> None:
            while not self._closed.is_set():
                try:
                    if not step():
                        self._closed.wait(pause_s())
                except Fenced:
                    return
                except Unavailable:  # The supervisor's own check reports the outage.
                    self._closed.wait(POLL_S)
                except Exception:
                    log.exception("duty_failed")
                    self._closed.wait(60)

        threading.Thread(target=run, daemon=True).start()


def _slack(keeper: Keeper) -> list[Destination]:
    if not ((settings := keeper.config.settings.slack) and settings.send):
        return []
    from supervisor.slack_post import SlackPost  # Only a workspace that sends waits for Slack's libraries.

    post = SlackPost(keeper.store, keeper.config, settings)
    return [
        Destination(SLACK, post.send_letter, per_minute=300, idempotent=False),
        Destination(SLACK_RESPONSES, post.respond, per_minute=300, idempotent=False),
    ]


def _pause_s(courier: Courier) -> float:
    wait_s = (courier.free_us - now_us()) / 1e6
    return wait_s if wait_s > 0 else POLL_S


def _post(client: httpx.Client, url_from: str, row: Row) -> Outcome:
    return post_webhook(client, url_from, row.key, row.body)


def _run_draft(keeper: Keeper, row: Row) -> Outcome:
    from actors.artifacts.due import run_draft  # Only a workspace that drafts waits for the templates' library.

    return run_draft(keeper.store, keeper.config, now_us, row)


def _run_job(keeper: Keeper, jobs: Jobs, row: Row) -> Outcome:
    fired = orjson.loads(row.body)
    brief = keeper.config.briefs.get(fired["role"])
    if not brief or fired["skill"] not in brief.skills:
        return Outcome("refused", f"the brief of {fired['role']} no longer grants {fired['skill']}")
    if brief.code:
        return Outcome("sent", "the agent follows its own triggers")
    try:
        jobs[fired["skill"]](keeper)
    except Exception as error:
        return Outcome(
            "refused" if isinstance(error, PulseError) and not isinstance(error, Unavailable) else "not_sent",
            repr(error)[:300],
        )
    return Outcome("sent")
