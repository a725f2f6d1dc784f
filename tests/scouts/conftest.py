from types import SimpleNamespace

import pytest

from tests.support.dataverse import Dataverse
from tests.support.devops import DevOps
from tests.support.github import GitHub
from tests.support.graph import Graph
from tests.support.json_service import SECRETS


@pytest.fixture(autouse=True)
def secrets(monkeypatch):
    for name, value in SECRETS.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def graph():
    with Graph() as fake:
        yield fake


@pytest.fixture
def devops():
    with DevOps() as fake:
        yield fake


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
