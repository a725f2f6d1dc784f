"""The demo's kill button, in Chromium and on Ray."""

from contextlib import closing

import psutil
from playwright.sync_api import expect

from ledger.store import Store
from ledger.times import now_us
from pulse.access import keys
from tests.support.browser import Tabs, chromium, photograph
from tests.support.commands import Served, is_running, wait_until
from tests.support.deals import jsonl, shipped, through


def test_a_killed_shard_is_seen_to_recover_however_often_the_button_is_pressed(pulse):
    pulse.alter_code("pulse/serving.py", "is_demo: bool = False", "is_demo: bool = True")  # Without the demo's tour.
    pulse.ok("init")
    pulse.edit("pulse.yaml", "restarts: 30", "restarts: 0")  # So one kill that counted would escalate.
    pulse.edit("pulse.yaml", "\nshards: 2", "\nshards: 1")
    with Served(pulse) as served, chromium() as browser, closing(Tabs(browser)) as browse:
        with closing(Store(f"sqlite:///{pulse.home}/ledger.db")) as store:
            link = keys.grant(store, shipped().policy.team, "operator", "link", now_us()).link(served.url)
        page = browse(served, None, link)
        page.get_by_role("button").click()
        (shard,) = served.actors("active")
        victim = psutil.Process(shard["pid"])
        assert served.http.post("/v1/events", content=jsonl(through("G1"))).json()["accepted"] == 3

        page.get_by_role("button", name="Kill Deal health 1").click()  # It is enabled once the standby is warm.
        row = page.locator("#actors tr", has_text="Deal health 1")
        expect(row).to_contain_text("Took over", timeout=60_000)
        (successor,) = served.actors("active")
        assert not is_running(victim) and successor["epoch"] == shard["epoch"] + 1
        assert f"Process {successor['pid']}" in row.inner_text()
        assert "It was killed from the dashboard" in page.inner_text("#failovers")
        photograph(page, "supervisor-killed")

        def press_everything():
            status = served.http.get("/v1/status").json()
            for pid in [*(it["pid"] for it in status["actors"]), "0", "-1", "x"]:
                assert served.http.post("/supervisor/kill", data={"pid": pid}).status_code in (303, 409)
            return status["failovers"] >= 2

        (supervisor,) = served.actors("active", "supervisor")
        wait_until(press_everything)
        assert served.http.post("/v1/events", content=jsonl(through("G2"))).json()["accepted"] == 3
        expect(page.locator(".stats")).to_contain_text("Healthy", timeout=60_000)
        wait_until(lambda: (it := served.http.get("/v1/status").json())["failovers_on_record"] == it["failovers"])
        assert served.actors("active", "supervisor") == [supervisor]
        assert served.http.get("/v1/deals/acme").json()["gates"]["G2"]["passed"]

    first, *later = pulse.events("--type", "failover")
    assert (first["pid"], first["successor_pid"], first["epoch"]) == (
        shard["pid"],
        successor["pid"],
        successor["epoch"],
    )
    assert later and all(0 < it["duration_s"] < 30 for it in (first, *later))
