import json

import pytest
from typer.testing import CliRunner

from pulse.cli import app

PRICES = """
currency: USD
products:
  seats: {name: Planner seat, price: 40, billing: month, other_currencies: {JPY: 5999}}
  support: {name: Premium support, price: 6000, billing: year}
  setup: {name: Set-up, price: 2500}
"""


class Commands:
    """The real commands, in this process."""

    def __init__(self, folder):
        self.folder, self.home = folder, folder / "home"

    def ok(self, *arguments):
        done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.stdout

    def json(self, *arguments):
        return json.loads(self.ok(*arguments, "--json"))

    def file(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8", newline="")
        return self.folder / name


@pytest.fixture
def run(tmp_path, monkeypatch):
    commands = Commands(tmp_path)
    for name in ("PULSE_URL", "PULSE_DATABASE_URL"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PULSE_HOME", str(commands.home))
    monkeypatch.setattr("ledger.logs.configure_logs", lambda **_: None)  # It would hold on to the runner's stderr.
    commands.ok("init")
    (commands.home / "prices.yaml").write_text(PRICES)
    return commands
