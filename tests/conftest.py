import os
from pathlib import Path

import freezegun
import pytest
from hypothesis import HealthCheck, settings

from ledger.logs import configure_logs, log
from ledger.store import Store
from tests.support.commands import Pulse, need
from tests.support.crm import Desk
from tests.support.deals import day
from tests.support.postgres import Postgres, find_binaries

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
configure_logs(readable=False)
log.bind()  # In force before any test captures the logs.
for name in [name for name in os.environ if name.startswith("ANTHROPIC_")]:  # No test may spend a developer's money.
    del os.environ[name]
freezegun.configure(extend_ignore_list=["_pytest", "xdist", "execnet"])


_SLOW = ("deploy", "supervisor", "ring")


def pytest_collection_modifyitems(items):
    """Files that start processes go first, so that the run does not end on one worker waiting for Ray."""
    slow = {it.path for it in items if "pulse" in it.fixturenames or it.path.parent.name in _SLOW}
    items.sort(key=lambda it: it.path not in slow)


@pytest.fixture(scope="session")
def postgres():
    need(binaries := find_binaries(), "PostgreSQL")
    server = Postgres(binaries)
    yield server
    server.close()


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/ledger.db"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def store(url):
    opened = Store(url)
    yield opened
    opened.close()


@pytest.fixture
def clock():
    """Frozen at `on=0`, a Monday morning. `clock(3)` moves it to `on=3`."""
    with freezegun.freeze_time(day(0)) as frozen:
        yield lambda on: frozen.move_to(day(on))


@pytest.fixture
def pulse(tmp_path):
    return Pulse(tmp_path)


@pytest.fixture(scope="session")
def samples():
    if not os.environ.get("PULSE_TEST_SAMPLES"):
        pytest.skip("PULSE_TEST_SAMPLES does not name a folder of third-party samples")
    return Path(os.environ["PULSE_TEST_SAMPLES"])


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)
