"""Fixtures that the chief of staff's tests and the scouts' share. Each conftest imports them."""

import pytest

from tests.support.devops import DevOps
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
