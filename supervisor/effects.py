"""The outbox's destinations for agents with `code`: their effects, and the short-lived agents that they spawn."""

from collections.abc import Callable
from functools import partial

from actors.agents import Effect
from actors.agents.errand import carry_out
from actors.agents.runner import Order
from actors.agents.runs import Run
from actors.announce import effect_of, spawner_of
from actors.keeper import Keeper
from ledger.outbox import Row
from skills.deliver.outcome import Outcome
from supervisor.courier import Destination

Spawn = Callable[[str, Order], Run]


def agents_destinations(keeper: Keeper, spawn: Spawn) -> list[Destination]:
    config = keeper.config
    return [
        *(Destination(spawner_of(it), partial(carry_out, config, spawn), 6_000, True) for it in config.short_lived),
        *(
            Destination(effect_of(kind), partial(_send, keeper, role, it), it.per_minute, it.idempotent)
            for role, agent in config.agents.items()
            for kind, it in agent.effects.items()
        ),
    ]


def _send(keeper: Keeper, role: str, effect: Effect, row: Row) -> Outcome:
    if effect.skill not in keeper.config.briefs[role].skills:
        return Outcome("refused", f"the brief of {role} no longer grants {effect.skill}")
    try:
        return effect.send(keeper.config, keeper.store, row)
    except Exception as error:  # It may have failed after the service had acted.
        return Outcome("uncertain", f"{effect.skill} failed with {type(error).__name__}")
