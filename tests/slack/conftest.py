import pytest

from tests.support.post_room import ADDRESSES
from tests.support.slack import ENVIRONMENT, FakeSlack


@pytest.fixture
def slack(monkeypatch):
    """With no limit on a channel, which would cost a second a message."""
    monkeypatch.setattr("supervisor.slack_post.CHANNEL_GAP_S", 0)
    for name, value in ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    with FakeSlack(ADDRESSES, channel_gap_s=0) as fake:
        yield fake
