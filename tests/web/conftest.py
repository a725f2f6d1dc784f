import pytest

from tests.support.browser import Site, Tabs, chromium


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path) as served:
        yield served


@pytest.fixture(scope="module")
def browser():
    """No longer-lived than this: Playwright keeps an event loop running in the test's thread."""
    with chromium() as launched:
        yield launched


@pytest.fixture
def browse(browser):
    tabs = Tabs(browser)
    yield tabs
    tabs.close()
