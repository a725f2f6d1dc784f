"""The principal's pages on rotations, scouts and cost, in Chromium."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from actors.agents.runner import Order
from actors.ring.steward import log
from pulse.asking import ask
from pulse.ring.steward import rotations
from pulse.scouting import sweep_now
from tests.support.agents import RING, config_with
from tests.support.browser import PRIYA, Site, photograph

ACK = "Yes, <b>go</b> ahead"


@pytest.fixture
def site(tmp_path):
    (tmp_path / "mail").mkdir()
    (tmp_path / "mail/one.eml").write_text(
        "From: a@b.example\nDate: Mon, 4 Jan 2027 09:00:00 +0000\nSubject: Plan\n\nHi"
    )
    scouts = f"  scouts: {{enabled: true, signal-scout: true}}\n  sources: {{files: ['{tmp_path}/mail']}}\n"
    with Site(tmp_path, config_with(RING.replace("Europe/London", "Asia/Tokyo") + scouts)) as served:
        yield served


def carry_out(site, its_id, steps, **more):
    for step in steps:
        ask(site.host, log.STEP, {"id": its_id, "step": step, **more}, author="supervisor")
    site.host.finish()


def look(page, name):
    for width in (390, 1366):
        page.set_viewport_size({"width": width, "height": 850})
        page.reload()
        photograph(page, name)


def test_the_principal_clears_a_peer_rotates_one_and_agrees_to_a_phase(site, browse):
    ask(site.host, "architect.self_flag", {"level": "hint"})
    page = browse(site, PRIYA, "/ring/rotations")
    assert page.locator("#peers .badge").all_inner_texts() == ["Well", "Watch"]
    page.get_by_role("button", name="False alarm").click()
    assert page.locator("#peers .badge").all_inner_texts() == ["Well", "Well"]
    page.get_by_role("button", name="Rotate Architect").click()
    assert "Architect is being rotated" in page.inner_text("#log")
    carry_out(site, "architect-1", log.STEPS[1:4])
    carry_out(site, "architect-1", ["smoke_test"], failure="it failed with KeyError")
    page.get_by_role("button", name="Propose moving to scale").click()
    page.get_by_label("Your agreement").fill(ACK)
    page.get_by_role("button", name="Move to scale").click()
    carry_out(site, "chief-of-staff-1", log.STEPS[1:])
    look(page, "ring-rotations")
    told = page.inner_text("#log")
    opened = datetime.fromisoformat(rotations(site.reader)["rotations"][0]["steps"][0]["at"])
    assert f"{opened.astimezone(ZoneInfo('Asia/Tokyo')):%Y, %H:%M}" in told
    assert ACK in told and "Chief of staff was rotated" in told and "The old one stays in charge" in told


def test_scouts_and_cost_show_what_has_run(site, browse):
    def spend(turn):
        turn.cost_usd = 1.25

    sweep_now(site.reader, site.host)
    site.host.seats["architect"].runner.turn(spend, Order("think", "k"))
    page = browse(site, PRIYA, "/ring/scouts")
    look(page, "ring-scouts")
    assert page.locator("#scouts .badge").all_inner_texts() == ["Ready", *["Switched off"] * 4]
    page.get_by_role("link", name="Cost").click()
    look(page, "ring-cost")
    assert page.locator("tbody tr").first.inner_text().split()[:2] == ["Architect", "$1.25"]
    assert page.locator("#cost .bars .point").count() == 1
