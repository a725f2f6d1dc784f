import pytest

from ledger.times import iso, now_us
from pulse.backtest.running import backtest, keep
from tests.support.browser import photograph
from tests.support.closed_deals import closed_deals
from tests.support.deals import crm, edited, today


def run(site):
    keep(backtest(site.store, site.config.rules), site.config.rules, site.host, now_us())


def test_the_page_says_why_there_are_no_probabilities(site):
    manager = site.client("manager")
    assert "No backtest yet" in manager.get("/backtest").text
    run(site)
    assert "No closed deal was ever seen open" in manager.get("/backtest").text


def test_a_win_is_plotted_until_the_rules_change(site, browse):
    run(site.send(*closed_deals(), crm(today() - 1, crm_stage="Demo")))
    page = browse(site, "manager", "/backtest")
    photograph(page, "backtest")
    assert "open deals show a probability" in page.locator(".notice.good").inner_text()
    assert page.locator("#calibration .trace.scatter").count() == 3
    photograph(browse(site, "manager", "/backtest", width=390), "backtest")
    chance = f"{site.now()['forecast']['probability']:.0%} to win"
    assert all(chance in site.api().get(path).text for path in ("/pipeline", "/deals/acme"))
    site.reader.config = edited("predicates/params.json", "[35, 15, 10]", "[50, 15, 10]")
    assert "The rules have changed" in site.api().get("/backtest").text
    assert not any("% to win" in site.api().get(path).text for path in ("/pipeline", "/deals/acme"))


@pytest.mark.parametrize("who", [None, "manager"])
def test_a_token_cannot_send_a_result(site, who):
    result = {"verdict": "won", "inputs": "any", "closed_deals": 1}
    event = {"type": "backtest", "key": "k", "at": iso(now_us()), "source": "backtest", **result}
    assert site.api(who).post("/v1/events", json=[event]).status_code == 403
