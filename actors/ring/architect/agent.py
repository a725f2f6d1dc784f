"""The architect's behaviour."""

from actors.agents import Agent


class Architect(Agent):
    pass
