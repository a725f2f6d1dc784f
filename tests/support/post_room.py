"""Slack's couriers and a team of five, in this process, against the fake."""

import itertools

from actors.announce import SLACK, SLACK_RESPONSES, Announcer
from actors.config import Config, shipped_texts
from actors.keeper import Keeper
from ledger import outbox
from ledger.events import make_event
from ledger.times import now_us
from supervisor.courier import Courier
from supervisor.office import destinations
from tests.support.deals import Bench, crm, through, today

ANA, BO, MO, MAX, PAT = ADDRESSES = [f"{name}@x.example" for name in ("ana", "bo", "mo", "max", "pat")]
_ROLES = ("rep", "rep", "manager", "md", "pm")
_PEOPLE = [
    f"{{name: {it[:-10].title()}, email: {it}, role: {role}}}" for it, role in zip(ADDRESSES, _ROLES, strict=True)
]
TEAM = "\npeople: []", f"\npeople: [{', '.join(_PEOPLE)}]"
_keys = itertools.count()


def with_slack(slack, **setting):
    text = shipped_texts()["pulse.yaml"].replace(*TEAM).replace(*slack.setting(**setting))
    return Config(shipped_texts() | {"pulse.yaml": text})


def signed_deal(deal="acme", name="Acme", on=None):
    """Pat is asked to take it at G3."""
    on = today() - 1 if on is None else on
    opened = crm(on, deal=deal, name=name, owner="Ana")
    gates = [raw for gate in ("G1", "G2", "G3") for raw in through(gate, on, deal=deal)]
    return [opened, *gates]


def handoff_section(deal="acme"):
    buttons = [{"label": it.title(), "action": it, "subject": "G3"} for it in ("ack", "contest")]
    return {"heading": f"Take {deal}?", "lines": ["It is signed."], "deal": deal, "buttons": buttons}


def queue_letter(store, config, person, *sections, title="For you"):
    """As coaching's writer does."""
    data = {"source": "rep", "person": person, "title": title, "sections": sections}
    messages = Announcer(config.settings).about(make_event("letter", f"l{next(_keys)}", now_us(), data))
    outbox.add(store, [outbox.Row(it.key, it.destination, it.body, "pending", 0, now_us(), "") for it in messages])


class PostRoom(Bench):
    def __init__(self, slack, store=None, **setting):
        self.slack, self.ahead_us = slack, 0
        super().__init__(store, with_slack(slack, **setting))

    def restart(self):
        super().restart()
        self.host.keeper = keeper = Keeper(self.store, self.config, lambda: now_us() + self.ahead_us)
        self.couriers = [Courier(keeper, it) for it in destinations(keeper) if it.name in (SLACK, SLACK_RESPONSES)]

    def deliver(self, after_s=1):
        """Returns the messages that are new."""
        before = len(self.slack.messages)
        self.ahead_us += int(after_s * 1e6)
        while any([it.step() for it in self.couriers]):  # noqa: C419
            self.ahead_us += 200_000
        return self.slack.messages[before:]

    def write_to(self, person, *sections, **title):
        queue_letter(self.store, self.config, person, *sections, **title)
        return self.deliver()

    def waiting(self):
        return [(it.state, it.note) for it in outbox.rows(self.store, outbox.OPEN)]
