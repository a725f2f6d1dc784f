import json

import pytest
from freezegun import freeze_time
from typer.testing import CliRunner

from pulse.cli import app
from tests.support.engagement import Office, configured, settings
from tests.support.ring_fixtures import devops, graph, secrets  # noqa: F401


@pytest.fixture
def clock():
    """A Tuesday, with London on UTC."""
    with freeze_time("2027-01-19T06:55:00Z") as frozen:
        yield frozen


@pytest.fixture
def office(clock):
    return Office()


class Commands:
    """The real commands, in this process."""

    def __init__(self, home):
        self.home = home

    def set_up(self, **more):
        self("init")
        (self.home / "pulse.yaml").write_text(settings(**more))
        self("reload")

    def __call__(self, *words, code=0):
        done = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
        assert done.exit_code == code, done.output
        return done.stdout

    def json(self, *words, code=0):
        return json.loads(self(*words, "--json", code=code))


@pytest.fixture
def pulse(tmp_path, monkeypatch):
    monkeypatch.setenv("PULSE_HOME", str(tmp_path / "home"))
    monkeypatch.setattr("ledger.logs.configure_logs", lambda **_: None)  # It would hold on to the runner's stderr.
    usual = configured(settings())  # Each command would otherwise parse the same rules and briefs again.
    monkeypatch.setattr("actors.config.load_rules", lambda *_: usual.rules)
    monkeypatch.setattr("actors.config.load_briefs", lambda *_: usual.briefs)
    return Commands(tmp_path / "home")
