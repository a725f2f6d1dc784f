"""With ten times the deals, no page asks the database more, or has it do much more. Add yours to PAGES."""

from collections import Counter
from datetime import UTC, datetime

import pytest
import sqlalchemy as sa

from actors.config import Config, shipped_texts
from benchmarks import pipeline
from pulse.web.rendering import LINKS
from tests.support.browser import Site
from tests.support.deals import crm, today
from tests.support.pages import PAGES

FEW, MANY = 80, 800
_STEPS_A_COUNT = 20


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    texts, now = shipped_texts(), datetime.now(UTC)
    config = Config(texts | {"pulse.yaml": pipeline.settings(texts["pulse.yaml"], now.year)})
    with Site(tmp_path_factory.mktemp("queries"), config) as served:
        yield served.send(*pipeline.deals(range(FEW), now))


@pytest.fixture(scope="module")
def costs(site):
    """Of each page, before and after. The added deals are in the pipeline and the forecast, and in no filtered list."""
    cost, clients = Counter(), {who: site.client(who) for who in set(PAGES.values())}

    def count_steps(connection, *_):
        connection.set_progress_handler(lambda: cost.update(steps=_STEPS_A_COUNT), _STEPS_A_COUNT)

    def count_query(*_):
        cost.update(queries=1)

    def measured():
        hooks = {"checkout": count_steps, "before_cursor_execute": count_query}
        for hook in hooks.items():
            sa.event.listen(site.store.engine, *hook)
        for path, who in PAGES.items():
            cost.clear()
            answer = clients[who].get(path)
            assert (answer.status_code, "Catching up" in answer.text) == (200, False), path
            yield path, cost.copy()
        for hook in hooks.items():
            sa.event.remove(site.store.engine, *hook)
        site.store.engine.dispose()

    before = dict(measured())
    about = {
        "crm_stage": "Lead",
        "owner": pipeline.REPS[-1],
        "close_date": str(datetime.now(UTC).date()),
        "currency": "USD",
    }
    site.send(*(crm(today() - 60, deal=f"more-{n}", amount=n, **about) for n in range(MANY - FEW)))
    return {path: (before[path], after) for path, after in measured()}


@pytest.mark.parametrize("path", PAGES)
def test_a_page_costs_the_same_with_many_more_deals(costs, path):
    before, after = costs[path]
    # One list may be found by a query for each status, and another by one for all.
    assert 0 < after["queries"] <= before["queries"] + 2
    # Even counting the added deals would take three steps each.
    assert after["steps"] - before["steps"] < 2 * (MANY - FEW), (before, after)


def test_every_page_in_the_navigation_is_measured(site):
    assert {path for path, *_ in LINKS if path in site.app.app.state.audiences and path != "/ring"} <= set(PAGES)
