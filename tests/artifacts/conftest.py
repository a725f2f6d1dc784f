import pytest

from tests.support.anthropic import FakeAnthropic
from tests.support.deals import Bench
from tests.support.studio import Studio, acme


@pytest.fixture
def model(monkeypatch):
    with FakeAnthropic() as fake:
        for name, value in fake.environment.items():
            monkeypatch.setenv(name, value)
        yield fake


@pytest.fixture
def bench():
    return Bench().send(*acme())


@pytest.fixture
def studio(tmp_path, monkeypatch):
    made = Studio(tmp_path)
    monkeypatch.setenv("PULSE_HOME", str(made.home))
    for name in ("PULSE_DATABASE_URL", "PULSE_URL"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("ledger.logs.configure_logs", lambda readable: None)  # It would keep the runner's stream.
    made.send(*acme())
    return made
