"""Agents with `code` in this process, on the same writers as the commands. Move the clock with freezegun."""

from actors.config import Config, shipped_texts
from ledger.events import flatten, stream_of
from ledger.store import Store
from pulse.asking import ask, run_skill
from pulse.reading import Reader
from pulse.writing import Host

RING = """
agents: [ring]
ring:
  principal: {name: Priya Nair, addresses: [priya@firm.example], time_zone: Europe/London}
"""


def config_with(settings=RING, files=None):
    return Config(shipped_texts() | {"pulse.yaml": settings} | (files or {})).checked()


class Agents:
    def __init__(self, config=None, store=None):
        self.store, self.config = store or Store("sqlite://"), config or config_with()
        self.host, self.reader = Host(self.store, self.config), Reader(self.store, self.config)

    def ask(self, kind, /, *, key=None, author="operator", **data):
        return ask(self.host, kind, data, key, author)

    def run(self, role, skill, /, **given):
        return run_skill(self.reader, self.host, role, skill, given)

    def settle(self):
        """Followers hear, spawns run and effects are sent."""
        self.host.settle_agents()
        return self

    def handle(self, role):
        return self.host.seats[role].handle

    def events(self, kind, stream=None):
        return [flatten(it) for it in self.store.read(stream or stream_of(kind), None, [kind])]
