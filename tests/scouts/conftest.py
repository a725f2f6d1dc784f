from types import SimpleNamespace

import pytest

from tests.support.dataverse import Dataverse
from tests.support.github import GitHub
from tests.support.ring_fixtures import devops, graph, secrets  # noqa: F401


@pytest.fixture
def dataverse():
    with Dataverse() as fake:
        yield fake


@pytest.fixture
def github():
    with GitHub() as fake:
        yield fake


@pytest.fixture
def pauses(monkeypatch):
    """The seconds for which a scout would have slept."""
    slept = []
    monkeypatch.setattr("actors.ring.scouts.meter.time", SimpleNamespace(sleep=slept.append))
    return slept
