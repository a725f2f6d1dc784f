"""The Supervisor page over a ledger with one of every trouble."""

import random
import threading

import pytest
import sqlalchemy as sa
from playwright.sync_api import expect

from actors.agents.runner import Order
from actors.dead_letters import open_dead_letters
from actors.deal_health import DealHealth
from ledger import outbox
from ledger.times import now_us
from pulse.access import keys
from tests.support import engagement
from tests.support.browser import Site, flash, photograph
from tests.support.deals import admitted, said
from tests.support.troubles import MARKUP, PRIVATE, crew_of, make_trouble, silence

PAGE = "/supervisor"


@pytest.fixture
def site(site):
    make_trouble(site.host)
    site.agents.reported["actors"] = crew_of(site.host)
    return site


def states(site):
    return {it.key: it.state for it in outbox.under(site.store, ["hook", "letter", "reply"]).values()}


def with_history(site):
    chance, history, events = random.Random(1), site.monitor.history, 0
    for ago_s in range(600, 0, -2):
        history.committed(chance.uniform(0.004, 0.009), depth := chance.randrange(40))
        history.committed(chance.uniform(0.008, 0.03), depth)
        history.sample(now_us() - ago_s * 10**6, events := events + 200 + depth, 0, depth // 4)


def test_an_operator_sees_each_trouble_and_settles_it(site, browse):
    with_history(site)
    site.agents.reported["escalation"] = "Shards failed 31 times in 300 s. Fix it, then run `pulse resume`."
    photograph(browse(site, "operator", PAGE, width=390), "supervisor")
    photograph(page := browse(site, "operator"), "supervisor")
    for part, words in {
        "#actors": ["Deal health 1", "0, 1 … 31", "Process 103"],
        "#failovers": ["Deal health 2 was back in 31 ms", "Coaching 1 was back in 10.4 s", "It hung"],
        "#sources li:has-text('Grain')": ["Silent"],
        "#spend": ["$1.70 of $2", "$1.70 of $20"],
        "#denials": ["Coaching was refused write:evidence"],
        "#outbox": ["HTTP 404", "A private message", "May have arrived"],
        "#dead-letters": [MARKUP],
    }.items():
        assert [it for it in words if it not in page.inner_text(part)] == []
    assert page.locator(".js-plotly-plot").count() == 5 and page.locator("#failover-times .point").count() == 2

    for part, button, answer in (
        ("#running", "Resume", "starting shards again"),
        ("#outbox tr:has-text('HTTP 404')", "Drop", "1 message dropped."),
        ("#outbox", "Retry", "1 message queued."),
        ("#dead-letters", "Retry", "1 event stored."),
    ):
        page.locator(part).get_by_role("button", name=button, exact=True).click()
        expect(page.get_by_role("status")).to_contain_text(answer, timeout=30_000)
    assert states(site) == {"hook": "dropped", "letter": "pending", "reply": "pending"}
    assert site.now()["record"]["situation"] and open_dead_letters(site.store) == []
    assert "Healthy" in page.inner_text(".stats")

    lost = {"role": "coaching", "slot": 0, "pid": 102, "cause": "it hung", "duration_s": 12}
    site.agents.reported |= {"ready": False, "vacancies": [lost], "actors": crew_of(site.host)[:2]}
    expect(page.locator("#failovers")).to_contain_text("Coaching 1 has had no writer for 12.0 s", timeout=30_000)
    assert "Recovering" in page.inner_text(".stats") and "Starting" in page.inner_text("#actors")


def test_nothing_of_a_reps_coaching_is_shown_and_nothing_can_be_killed(site):
    client = site.client("operator")
    for path in (PAGE, "/v1/status", "/metrics"):
        text = client.get(path).raise_for_status().text
        assert PRIVATE not in text and "Ana" not in text and "/kill" not in text
    assert client.submit(f"{PAGE}/kill", pid="101").status_code == 404


def test_an_agents_failure_is_shown_and_the_rings_words_are_not(tmp_path):
    def fail(turn):
        raise ValueError(PRIVATE)

    with Site(tmp_path, engagement.configured(engagement.settings())) as site:
        office = engagement.Office(site.store, site.config, site.host)
        office.hear(engagement.signal(PRIVATE, tags=["regulatory"]))
        office.draft(PRIVATE)
        site.host.seats[engagement.CHIEF].runner.turn(fail, Order("ring_tick", "k"))
        for path in (PAGE, "/v1/status"):
            text = site.client("operator").get(path).raise_for_status().text
            assert "ring_tick failed with ValueError" in text and PRIVATE not in text


def test_a_retry_acts_only_on_what_it_names_and_says_when_it_fails(site, monkeypatch):
    client, before = site.client("operator"), states(site)
    for fields in ({}, {"id": "other"}, {"id": "\x00"}):
        for action in ("outbox/retry", "outbox/drop", "dead-letters/retry"):
            tone, words = flash(client.submit(f"{PAGE}/{action}", back=PAGE, **fields))
            assert tone == "bad" and "does not list" in words
    assert states(site) == before
    assert flash(client.submit(f"{PAGE}/outbox/retry", all="yes")) == ("good", "2 messages queued.")
    monkeypatch.setattr(DealHealth, "apply", lambda *_: 1 / 0)
    tone, words = flash(client.submit(f"{PAGE}/dead-letters/retry", back=PAGE, all="yes"))
    assert tone == "bad" and words.startswith("0 events stored, 1 still set aside.")


def test_it_answers_without_the_supervisor_or_the_database_but_only_to_whoever_was_there(site):
    watching, scraper, late, revoked = (
        site.client("operator"),
        site.api("operator"),
        *map(site.client, ["operator"] * 2),
    )

    assert [it.get("/metrics").status_code for it in (watching, scraper, revoked)] == [200] * 3
    keys.sign_out(site.store, *revoked.cookies.values())
    assert revoked.get("/metrics", headers={"Accept": "*/*"}).status_code == 401

    def refuse(*_):
        raise sa.exc.OperationalError("", (), OSError("disk I/O error"))

    sa.event.listen(site.store.engine, "before_cursor_execute", refuse)
    text = watching.get(PAGE).raise_for_status().text
    assert "disk I/O error" in text and "Process 101" in text and "Every message has gone out" not in text
    assert "pulse_database_up 0.0" in scraper.get("/metrics").text
    assert [it.get(PAGE).status_code for it in (late, revoked)] == [503, 503]
    site.agents.status = silence
    assert "The actors cannot be listed" in watching.get(PAGE).raise_for_status().text
    sa.event.remove(site.store.engine, "before_cursor_execute", refuse)
    text = watching.get(PAGE).text
    assert "No supervisor" in text and "HTTP 404" in text


def test_it_answers_while_the_database_hangs(site, monkeypatch):
    client, thaw = site.client("operator"), threading.Event()
    client.get(PAGE)
    monkeypatch.setattr("pulse.monitoring.monitor.LEDGER_S", 0.2)
    sa.event.listen(site.store.engine, "before_cursor_execute", lambda *_: thaw.wait(30))
    try:
        assert "The ledger has not answered a query" in client.get(PAGE).text
    finally:
        thaw.set()


def test_long_queues_cost_no_more_queries(site):
    client, asked = site.client("operator"), []
    sa.event.listen(site.store.engine, "before_cursor_execute", lambda *it: asked.append(it[2]))

    def queries():
        client.get(PAGE)  # The inbox is counted once.
        asked.clear()
        return client.get(PAGE).text, len(asked)

    _, few = queries()
    outbox.add(site.store, [outbox.Row(f"m{n}", "ops", "{}", "failed", 1, 0, "") for n in range(50)])
    for event in admitted(said("situation.icpFit", deal=f"deal-{n}") for n in range(30)):
        site.host.shard.handle.dead_letter(event, "api", False, "KeyError()")
    text, many = queries()
    assert many == few and "The first 20 of 53." in text and "The first 20 of 31." in text
