import pytest

from ledger.store import Store
from pulse.monitoring.monitor import Monitor
from pulse.reloading import Minder
from tests.support.browser import HostedAgents
from tests.support.deals import Bench
from tests.support.troubles import crew_of, make_trouble


@pytest.fixture
def bench(tmp_path):
    made = Bench(Store(f"sqlite:///{tmp_path}/ledger.db"))
    made.observe()
    make_trouble(made.host)
    yield made
    made.store.close()


@pytest.fixture
def monitor(bench):
    agents = HostedAgents(bench)
    agents.reported["actors"] = crew_of(bench.host)
    return Monitor(Minder(None, bench.reader, agents))
