"""A deal that is well under way, and the artifact commands in this process against a fake model."""

import json
import sys
from functools import cache

from typer.main import get_command
from typer.testing import CliRunner

from pulse.cli import app
from tests.support.deals import crm, jsonl, meeting, said

PRICES = """currency: USD
products:
  seats: {name: Planner seat, price: 40, billing: month}
  support: {name: Premium support, price: 6000, billing: year}
  setup: {name: Set-up and training, price: 2500}
"""
KINDS = (
    "contract", "mutual-action-plan", "pre-call-brief", "proposal-inputs", "provoke", "sow", "stakeholder-map",
    "whitespace",
)  # fmt: skip
_SAID = {
    "size": ("situation.keyMoments", "We have 140 engineers across six depots."),
    "pain": ("pain.risksSurfaced", "We keep missing inspections because depots book the same engineer."),
    "cost": ("impact.projected.rationalImpact", "It costs us about forty thousand dollars a month in penalties."),
    "rate": ("impact.projected.rationalImpact", "About 12% of visits are repeats, and each takes three hours."),
    "loss": ("criticalEvent.consequence", "If we miss it we lose the hospital contract."),
    "need": ("decision.criteria", "It has to work offline in a lift shaft."),
    "step": ("decision.process", "It goes to procurement for a security review."),
}


def acme(on=0, deal="acme"):
    dana, tomas = ({"speaker": name, "deal": deal} for name in ("Dana Okoye", "Tomas Brandt"))
    contacts = [{"name": "Dana Okoye", "email": "dana@acme.example", "title": "Head of Service"}, {"name": "Bo Li"}]
    account = {"company": {"name": "Acme"}, "contacts": contacts}
    return [
        crm(on, deal=deal, name="Acme rollout", amount=77777, owner="Ana Ruiz", **account),
        meeting(on, "dana@acme.example", "Tomas Brandt", deal=deal),
        *(said(field, words, on, key=key, quote=words, **dana) for key, (field, words) in _SAID.items()),
        said("criticalEvent.date", "2030-03-05", on, key="old", quote="We must be live by March 5.", **dana),
        said("criticalEvent.date", "2030-05-04", on + 0.01, key="date", quote="The deadline is now May 4.", **dana),
        said("decision.rolesPresent", "champion", on, key="champion", **dana),
        said("decision.rolesPresent", "decider", on, key="decider", **tomas),
        said("decision.competitors", "Fieldmark", on, key="rival", **tomas),
    ]  # fmt: skip


@cache
def _command():
    return get_command(app)


class Studio:
    """PULSE_HOME has to name `home`."""

    def __init__(self, folder):
        self.folder, self.home = folder, folder / "home"

    def run(self, *arguments):
        with CliRunner().isolation() as (out, *_):
            assert not _command().main(list(map(str, arguments)), standalone_mode=False)
            sys.stdout.flush()
            return out.getvalue().decode()

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--json"))

    def send(self, *raws, options=()):
        (self.folder / "events.jsonl").write_text(jsonl(raws))
        self.run("ingest", self.folder / "events.jsonl", *options)

    def make(self, kind="pre-call-brief", *options, deal="acme"):
        return self.json("artifact", deal, kind, *options)

    def edit(self, name, old, new):
        text = (self.home / name).read_text()
        assert old in text
        (self.home / name).write_text(text.replace(old, new, 1))

    def spend(self):
        return self.json("artifacts", "spend")[0]
