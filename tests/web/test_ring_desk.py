"""The chief of staff's pages."""

import pytest
import sqlalchemy as sa

from ledger.times import DAY_US, HOUR_US, iso, now_us
from tests.support.browser import Site, flash, photograph
from tests.support.engagement import CHIEF, INES, IVO, LENA, OMAR, PRIYA, TESS, Office, configured, settings, signal
from tests.support.graph import Graph
from tests.support.json_service import LOST, SECRETS

HOSTILE = "<img src=x onerror=alert(1)>"


@pytest.fixture
def served(tmp_path, monkeypatch):
    for name, value in SECRETS.items():
        monkeypatch.setenv(name, value)
    with Graph() as graph, Site(tmp_path, configured(settings(sources={"graph": graph.settings}))) as site:
        yield site, Office(config=site.config, host=site.host, store=site.store), graph


def a_day(office):
    def mail(title, sender, weight, *tags, **more):
        said = {"excerpt": f"Mail from {sender}.", "link": "https://mail.example/1", "people": [sender]}
        return signal(title, sender=sender, weight=weight, tags=tags, to_principal=True, **said | more)

    soon = iso(now_us() + 3 * HOUR_US)
    office.hear(
        mail("Audit trail gaps before the inspection", INES, 5, "regulatory", thread="audit"),
        mail("Re: Audit trail gaps before the inspection", LENA, 2, thread="audit"),
        mail("Cutover rehearsal delayed", IVO, 2, "risk", owner=PRIYA, pods=["Data"]),
        mail("Pilot scope for the second site", INES, 5, "decision", due=soon),
        *(mail(it, TESS, 2, "action") for it in ("Contractor extension", "Workshop travel", "Holiday cover")),
        *(mail(it, LENA, 2) for it in ("Survey results are in", "Usage doubled", "Press release is out")),
        mail(HOSTILE, TESS, 4),
        *(mail("Daily numbers", OMAR, 4, at=iso(now_us() - it * DAY_US)) for it in range(20, 25)),
        signal("Steering committee", kind="meeting", start=soon, tags=["steering"], people=[INES, OMAR]),
        signal("A report of usage by site", kind="intake", pods=["Data"], weight=2),
        signal("Load the archive", kind="work_item", at=iso(now_us() - 20 * DAY_US), owner=IVO),
    )
    office.tell("health", who=INES, band="amber", note="Worried about the inspection.")
    for skill in ("quiet_watch", "backlog_triage", "daily_brief"):
        office.do(skill)


def photographs(page, name):
    for width in (390, 1366):
        page.set_viewport_size({"width": width, "height": 850})
        photograph(page, name)


def test_the_principals_day(served, browse):
    site, office, graph = served
    a_day(office)
    page = browse(site, "principal", "/")
    assert page.url.endswith("/ring")
    assert [page.locator(f"#{it} .told > li").count() for it in ("know", "action", "risk", "decision")] == [5, 3, 2, 1]
    assert len(office.wrote("brief_read")) == 1
    assert HOSTILE in page.content().replace("&lt;", "<").replace("&gt;", ">")
    assert page.locator("main img").count() == 0
    page.locator("#risk summary", has_text="2 signals").click()
    assert page.get_by_role("link", name=f"Mail from {LENA}").get_attribute("href") == "https://mail.example/1"
    photographs(page, "ring-brief")
    page.get_by_role("button", name="Acknowledge").first.click()
    assert page.locator("#escalations li").count() == 2

    page.get_by_role("link", name="Steering committee").click()
    assert "Top risks" in page.inner_text("main")
    photographs(page, "ring-prep")

    page.get_by_role("link", name="Backlog", exact=True).click()
    photographs(page, "ring-backlog")
    page.get_by_role("button", name="Queue").click()
    assert "Queued" in page.inner_text("#rows")

    page.get_by_role("link", name="Quiet watch", exact=True).click()
    assert "Quiet" in page.locator("tr", has_text=OMAR).inner_text()
    photographs(page, "ring-quiet")

    page.get_by_role("link", name="See the draft").click()
    page.locator("summary", has_text="Edit").click()
    page.locator("details textarea").fill("Can we talk ASAP?")
    page.get_by_role("button", name="Save for sign-off").click()
    assert page.inner_text(".letter") == "Hi Omar,\n\nCan we talk as soon as possible?\n\nBest regards,\nPriya"
    graph.trouble("/send", LOST)
    page.get_by_role("button", name="Sign off and send").click()
    for name, typed in (("to", f'{INES}, "Vogt, Lena" <lena@acme.example>'), ("subject", "Plan"), ("text", HOSTILE)):
        page.fill(f"#new-draft [name={name}]", typed)
    page.get_by_role("button", name="Add to the queue").click()
    assert "To ines@acme.example, lena@acme.example" in page.inner_text("main")
    assert "May have been sent" in page.inner_text("main")
    photographs(page, "ring-drafts")
    page.get_by_role("button", name="It was sent").click()
    page.get_by_role("button", name="Discard").click()
    assert (page.locator("#finished .badge").all_inner_texts(), len(graph.sent)) == (["Discarded", "Sent"], 1)


def test_empty_pages_a_prefetch_and_a_stale_sign_off(served):
    site, office, graph = served
    client = site.client("principal")
    for path, says in (
        ("", "No brief yet"),
        ("/drafts", "No draft"),
        ("/backlog", "None is proposed"),
        ("/quiet", "Not heard"),
    ):
        assert says in client.get(f"/ring{path}").text
    assert client.get("/ring?brief=%00").status_code == 404
    office.do("daily_brief")
    client.get("/ring", headers={"Sec-Purpose": "prefetch"})
    assert office.wrote("brief_read") == []
    assert flash(client.submit("/ring/briefs")) == ("good", "Nothing is new enough for another brief yet.")

    draft = office.draft()
    edit = {"type": f"{CHIEF}.edit", "key": "e", "at": iso(now_us()), "source": "api", "id": draft["id"]}
    assert site.api().post("/v1/events", json=[edit | {"to": ["x@else.example"]}]).is_success
    answer = client.submit("/ring/drafts/answer", back="/ring/drafts", id=draft["id"], digest=draft["digest"])
    assert "has changed since you read it" in flash(answer)[1]
    sign_off = edit | {"type": f"{CHIEF}.sign_off", "key": "s", "digest": office.desk.draft(draft["id"])["digest"]}
    assert (site.api().post("/v1/events", json=[sign_off]).status_code, graph.asked) == (403, [])


def test_no_page_makes_a_query_for_each_row(served):
    site, office, _ = served
    client, asked, costs = site.client("principal"), [], []
    for _ in range(2):
        a_day(office)
        office.draft()
        client.get("/ring")
        sa.event.listen(site.store.engine, "before_cursor_execute", note := lambda *_: asked.append(1))
        assert all(client.get(f"/ring{it}").is_success for it in ("", "/drafts", "/quiet", "/backlog"))
        sa.event.remove(site.store.engine, "before_cursor_execute", note)
        costs.append(len(asked) - sum(costs))
    assert costs[0] == costs[1] > 0
