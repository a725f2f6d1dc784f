"""A workspace that is connected to the fake HubSpot, with the real runner and writer in this process."""

import pytest

from actors.batches import Batch
from ledger.intake import admit
from ledger.store import Store
from ledger.times import now_us
from pulse.reading import Reader
from pulse.sources.known import Ledger
from pulse.sources.sync import Sync
from pulse.writing import Host
from skills.services.hubspot import api
from skills.services.hubspot.source import HubSpot
from skills.services.settings import HubSpotSettings
from tests.support.deals import day, edited
from tests.support.hubspot import TOKEN, FakeHubSpot

CONFIG = edited("pulse.yaml", "\nconformance: 2", "\nconformance: 1")


def on(number):
    return day(number).isoformat().replace("+00:00", "Z")


class Team:
    def __init__(self, hubspot, clock):
        self.hubspot, self.clock = hubspot, clock
        self.connect()
        self.start_again()

    def start_again(self):
        store = Store("sqlite://")
        self.host, self.reader = Host(store, CONFIG), Reader(store, CONFIG)

    def connect(self, **settings):
        self.settings = HubSpotSettings(kind="hubspot", url=self.hubspot.url, **settings)
        self.source = HubSpot(self.settings)

    def sync(self, at=None, cues=(), through=None):
        """Returns how many events were new."""
        if at is not None:
            self.clock(at)
        self.hubspot.requests.clear()
        run = Sync(self.settings, self.reader, through or self.host)
        run.poll(self.source, cues)
        assert run.done.skipped == 0
        return run.done.accepted

    def send(self, *events):
        self.host.send(Batch([admit(it, now_us()) for it in events], "operator"))

    def deal(self, id, as_of_us=None):
        return self.reader.deal(str(id), now_us(), as_of_us)

    def pipeline(self):
        return [it["id"] for it in self.reader.deals(now_us())]

    def part(self, id, name):
        return self.reader.snapshot(str(id))[1]["parts"][name]

    def attributes(self, id):
        return self.part(id, "crm")["attributes"]

    def events(self, kind, deal=None):
        return list(self.reader.events(deal and str(deal), kind))

    def checks(self):
        return {it.subject: it for it in self.source.check(Ledger(self.reader))}


@pytest.fixture
def team(clock, monkeypatch):
    monkeypatch.setenv("HUBSPOT_TOKEN", TOKEN)
    monkeypatch.setattr(api, "SEARCHES_A_SECOND", 10**6)
    with FakeHubSpot(search_cap=300) as hubspot:
        hubspot.owner(77, "Ana", "Ruiz", "Ana@seller.example")
        hubspot.owner(78, "Bo", "Li", archived=True)
        yield Team(hubspot, clock)
