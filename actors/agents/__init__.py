"""The runtime of every agent whose brief names its `code`: the ring's, and a team's own. See docs/own-agent.md."""

from actors.agents.agent import Agent, Asked, Effect, Fact, Input, Turn
from ledger.errors import Refused

__all__ = ["Agent", "Asked", "Effect", "Fact", "Input", "Refused", "Turn"]
