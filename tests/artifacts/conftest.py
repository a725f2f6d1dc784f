import shutil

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


def _studio_in(folder, monkeypatch):
    monkeypatch.setenv("PULSE_HOME", str(folder / "home"))
    for name in ("PULSE_DATABASE_URL", "PULSE_URL"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("ledger.logs.configure_logs", lambda readable: None)  # It would keep the runner's stream.
    return Studio(folder)


@pytest.fixture(scope="session")
def loaded_home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as monkeypatch:
        made = _studio_in(tmp_path_factory.mktemp("studio"), monkeypatch)
        made.send(*acme())
    return made.home


@pytest.fixture
def studio(loaded_home, tmp_path, monkeypatch):
    shutil.copytree(loaded_home, tmp_path / "home")
    return _studio_in(tmp_path, monkeypatch)
