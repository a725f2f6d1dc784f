"""The architect with its two checkers, and ADRs to take through them."""

from functools import cache
from unittest.mock import patch

from ledger.events import to_entry
from ledger.times import iso, now_us
from pulse.ring.adrs import Adrs
from tests.support.agents import RING, Agents, config_with

SETTINGS = (
    RING
    + """  team: [{name: Omar Haddad, pod: Data}, {name: Greta Lindholm}]
  pods: [{name: Data, areas: ['Firm\\Data']}, {name: Portal, areas: ['Firm\\Portal']}]
"""
)
BUS = {
    "title": "Message bus for order events",
    "context": "Orders reach the warehouse by a nightly file, so stock is a day out of date and we oversell.",
    "drivers": ["Stock is right within a minute"],
    "options": ["Kafka", "Azure Event Hubs"],
    "chosen": "Kafka",
    "because": "the team already runs it.",
    "downsides": ["We patch the brokers ourselves"],
}
CONSENT = BUS | {
    "title": "Consent store for HCPs",
    "context": "Each brand site keeps its own record of consent, so a withdrawal on one does not reach the others.",
    "options": ["Dataverse", "A service of our own"],
    "chosen": "Dataverse",
}


@cache
def shipped():
    return config_with(SETTINGS)


class Office(Agents):
    def __init__(self, config=None, store=None):
        super().__init__(config or shipped(), store)

    def settle(self):
        """The other peers have no part in this, and asking them is most of a test's time."""
        with patch.dict(self.host.seats, architect=self.host.seats["architect"], clear=True):
            return super().settle()

    def adr(self, number=1):
        return Adrs(self.reader).one(str(number))

    def axes(self, number=1):
        return (it := self.adr(number))["review_stage"], it["status"]

    def propose(self, text=BUS, **changes):
        self.ask("architect.propose", **text | changes)
        return len(Adrs(self.reader).register)

    def tell(self, kind, number=1, **data):
        seen = {"revision": self.adr(number)["revision"]} if kind in ("edit", "answer", "ratify") else {}
        self.ask(f"architect.{kind}", adr=number, **seen | data)
        return self.settle().adr(number)

    def yeses(self, number=1):
        adr = self.adr(number)
        return {it["id"]: "yes" for it in adr["checklists"][adr["answering"]]["questions"]}

    def agree(self, number=1, by="Omar Haddad"):
        """To every question of the checklist that it is at."""
        return self.tell("answer", number, by=by, answers=self.yeses(number))

    def accept(self, text=BUS, **changes):
        number = self.propose(text, **changes)
        while self.adr(number)["answering"]:
            assert self.agree(number)["waits_for"] != "edit", self.adr(number)["checklists"]
        self.tell("ratify", number)
        return number

    def signal(self, its_id, title, *tags, **more):
        said = {"id": its_id, "scout": "signal-scout", "source": "file", "kind": "mail", "thread": its_id}
        self.ask("chief-of-staff.signal", key=its_id, at=iso(now_us()), title=title, tags=tags, **said | more)
        return self.settle()

    def escalated(self):
        return [it["name"] for it in self.events("architect.escalation")]

    def stages(self):
        return [to_entry(it).key for it in self.store.read("architect", None, ["architect.stage"])]
