"""A ring with its scouts switched on, in this process."""

import json

from actors.agents.errand import run_errand
from actors.agents.runner import Order
from actors.config import shipped_texts
from actors.ring.scouts.gate import SCOUTS
from ledger.times import HOUR_US, iso, now_us
from tests.support.agents import Agents, config_with

DANA = "Dana Whitfield <dana@acme.example>"
NOOR = "Noor Haddad <noor@seller.example>"
RING = {
    "principal": {"name": "Noor Haddad", "addresses": ["noor@seller.example"], "time_zone": "Europe/London"},
    "stakeholders": [{"name": "Dana Whitfield", "addresses": ["dana@acme.example"], "weight": 5, "customer": "Acme"}],
    "team": [{"name": "Ivo Marsh", "addresses": ["ivo@seller.example"], "logins": ["ivo-m"], "pod": "Web"}],
    "pods": [{"name": "Data", "words": ["lakehouse"], "areas": ["Acme One\\Data"]}, {"name": "Web"}],
    "customers": [{"name": "Acme", "domains": ["acme.example"]}],
    "scouts": dict.fromkeys(("enabled", *SCOUTS), True),
}


def ago(hours):
    return iso((now_us() - int(hours * HOUR_US)) // 10**6 * 10**6)


def settings_with(**ring):
    return json.dumps({"agents": ["ring"], "ring": RING | ring})


class Scouting(Agents):
    """`ahead_s` moves the scout's clock alone. `limits` replace its brief's `params`."""

    def __init__(self, scout, limits=None, store=None, **ring):
        name = f"roles/ring/{scout}.yaml"
        head, _, params = shipped_texts()[name].partition("params:")
        brief = f"{head}params:{params}" if not limits else f"{head}params: {json.dumps(LIMITS | limits)}"
        super().__init__(config_with(settings_with(**ring), {name: brief}), store)
        self.scout, self.ahead_s = scout, 0

    def now_us(self):
        return now_us() + int(self.ahead_s * 1e6)

    def sweep(self, send=None):
        order = Order("sweep", f"asked {now_us()}")
        return run_errand(self.store, self.config, self.scout, order, send or self.host.send, self.now_us).data

    def signals(self):
        return self.events("chief-of-staff.signal")

    def titles(self):
        return sorted(it["title"] for it in self.signals())

    def failure(self):
        return self.events(f"{self.scout}.failure")[-1]["says"]


LIMITS = {"budget_s": 300, "usd_per_request": 1, "usd_per_utc_day": 1_000, "usd_per_24_hours": 1_000}
