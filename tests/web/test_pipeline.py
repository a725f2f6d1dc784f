"""The Pipeline and Forecast pages, and the CSV."""

import csv
import io

import pytest

from actors.config import Config
from pulse.web.pipeline_csv import as_text
from tests.support.browser import ANA, BEN, MO, PEOPLE, Site, photograph, with_people
from tests.support.deals import Bench, crm, day, said, today
from tests.support.story import handed_over

MARKUP = '<img src=x onerror="alert(1)"> & <b>Co</b>'
FORMULA = '=HYPERLINK("http://x.example";"y")'
NOW = today() - 1
MONTH = f"{day(NOW + 400):%Y-%m}"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    quotas = (
        "quotas: ["
        + ", ".join(f"{{person: {it}, period: {MONTH}, amount: 9000, currency: USD}}" for it in (ANA, BEN))
        + "]"
    )
    config = with_people()
    config = Config(config.texts | {"pulse.yaml": config.texts["pulse.yaml"].replace("\nquotas: []", f"\n{quotas}")})
    usual = {"close_date": f"{MONTH}-15", "currency": "USD", "crm_stage": "Lead"}
    with Site(tmp_path_factory.mktemp("pipeline"), config) as served:
        yield served.send(
            crm(
                NOW - 200,
                name=MARKUP,
                owner=ANA,
                amount=5_000,
                properties={"impact.hypothesis": "Fewer fines"},
                **usual,
            ),
            crm(NOW - 20, crm_stage="Negotiation", forecast_category="commit"),
            said("situation.keyMoments", "40 vans", NOW),
            said("pain.risksSurfaced", "late vans", NOW - 150),
            said("criticalEvent.exists", None, NOW),
            said("decision.competitors", None, NOW),
            crm(NOW - 20, deal="-bolt", name=FORMULA, owner=MARKUP, amount=700.5, **usual | {"currency": "EUR"}),
            *(crm(NOW - 20, deal=f"small-{n}", name=f"Small {n}", owner=BEN, amount=n, **usual) for n in range(55)),
            crm(NOW, deal="small-54", close_date=str(day(NOW + 800).date())),
        )


def test_the_pipeline_is_read_sorted_paged_searched_and_exported(site, browse):
    page = browse(site, "manager", "/pipeline")
    photograph(page, "pipeline")
    rows = page.locator("#deals tbody tr")
    first = rows.first
    assert (first.locator("a").inner_text(), page.locator("main img, main b").count()) == (MARKUP, 0)
    marks = [it.get_attribute("href") for it in first.locator("use").all()]
    assert marks == ["#known", "#decayed", "#unattested", "#absent", "#unknown"]
    assert "Rep says commit\nAt most pipeline: The buyer has no deadline." in first.locator(".band").inner_text()
    assert " ".join(page.locator("#totals tfoot").inner_text().split()) == "In all $6,485 56 deals €700.50 1 deal"
    assert page.locator("#flow .node-label").all_text_contents() == ["Commit  1", "Pipeline  1"]
    page.get_by_role("link", name="Next page").click()
    page.wait_for_url("**after=*")
    assert rows.count() == 7
    page.get_by_role("link", name="Amount").click()
    page.wait_for_url("**order=asc*")
    assert first.locator("a").inner_text() == "Small 0"
    page.get_by_label("Search").fill("SMA 5")
    page.get_by_label("Owner").select_option(BEN)
    page.get_by_role("button", name="Apply").click()
    page.wait_for_url("**q=SMA*")
    names = [f"Small {n}" for n in (5, 50, 51, 52, 53, 54)]
    assert rows.locator("a").all_inner_texts() == names
    with page.expect_download() as saved:
        page.get_by_role("link", name="Export CSV").click()
    assert [it["Name"] for it in csv.DictReader(io.StringIO(saved.value.path().read_text("utf-8-sig")))] == names
    page.set_viewport_size({"width": 390, "height": 850})
    page.goto("/pipeline")
    photograph(page, "pipeline")


def test_the_forecast_shows_each_currency_and_leads_to_its_deals(site, browse):
    page = browse(site, "md", f"/forecast?period={MONTH}", width=390)
    photograph(page, "forecast")
    cells = page.locator("#figures tr", has_text=ANA).locator("td").all_inner_texts()
    assert cells == ["$9,000", "–", "–", "$5,000", "–", "–", "$5,000", "$9,000", "–"]
    assert MARKUP in page.locator("#ahead").inner_text()
    page.get_by_role("link", name="EUR").click()
    page.wait_for_url("**currency=EUR")
    assert (page.locator("#figures tbody th").inner_text(), page.locator("main img, main b").count()) == (MARKUP, 0)
    page.get_by_label("Owner").select_option(BEN)
    page.get_by_role("button", name="Apply").click()
    page.wait_for_url("**rep=Ben*")
    page.get_by_role("link", name="1 deal").click()
    page.wait_for_url("**/pipeline*")
    assert page.locator("#deals tbody a").all_inner_texts() == ["Small 54"]


def test_a_manager_starts_with_their_team_in_its_main_currency_and_reads_no_command(tmp_path):
    texts = with_people(PEOPLE | {"Ines": "manager"}).texts
    listed = texts["pulse.yaml"].replace(f"name: {ANA},", f"name: {ANA}, manager: Ines,")
    listed = listed.replace(f"name: {BEN},", f"name: {BEN}, manager: {MO},")
    due = {"close_date": f"{MONTH}-15", "amount": 5, "forecast_category": "commit"}
    with Site(tmp_path, Config(texts | {"pulse.yaml": listed})) as site:
        handed_over(site, "orchard", 12, **due)
        site.send(crm(NOW, owner=ANA, currency="EUR", **due), crm(NOW, deal="b", owner=BEN, currency="USD", **due))
        mo, address = site.client(MO), f"/forecast?period={MONTH}"
        assert (">EUR<" in mo.get(address).text, ">EUR<" in (whole := mo.get(f"{address}&manager=").text)) == (
            False,
            True,
        )
        assert 'aria-current="page">USD<' in whole
        for path in (address, "/pipeline", "/pipeline.csv"):
            assert "Nobody has answered a handoff." in mo.get(path).text


def test_a_formula_stays_text_in_the_csv(site):
    text = site.client("rep").get("/pipeline.csv").content.decode("utf-8-sig")
    rows = {it["Id"]: it for it in csv.DictReader(io.StringIO(text))}
    assert (len(rows), rows["'-bolt"]["Name"], rows["'-bolt"]["Amount"]) == (57, f"'{FORMULA}", "700.5")
    for cell in ("=1", "+1", "-1", "@SUM(A1)", "  =1", "\t1", "＝1"):
        assert as_text(cell) == f"'{cell}"


def test_a_rep_sees_no_other_reps_quota(site):
    rep, asked = site.api(BEN), {"period": MONTH}
    (dollars,) = rep.get("/v1/forecast", params=asked).json()["currencies"]
    assert (dollars["quota"], [it["rep"] for it in dollars["teams"][0]["reps"]]) == (9_000, [BEN])
    assert ANA not in site.client(BEN).get("/forecast", params=asked).text
    for path in ("/v1/forecast", "/forecast"):
        for other in ({"rep": ANA}, {"manager": "Mo Diallo"}):
            assert rep.get(path, params=other).status_code == 403


@pytest.mark.parametrize(
    ("address", "status", "words"),
    [
        ("/pipeline?sort=amuont", 422, "Did you mean"),
        ("/pipeline?after=[1,%22a%22]", 422, "not a place"),
        ("/pipeline?sort=band&after=[99999999999,1.0,%22a%22]", 422, "not a place"),
        ("/pipeline?show=closes:soon", 422, "not a period"),
        ("/pipeline.csv?band=sure", 422, "It takes"),
        ("/pipeline?q=%25", 422, "letters and digits"),
        ("/pipeline?rep=Ana+Ruis%00", 404, "Did you mean"),
        ("/pipeline?q=zz%00b", 200, "No deal matches"),
        ("/forecast?period=1000-01", 200, "No deal is due"),
    ],
)
def test_an_odd_address_is_answered_with_its_cause(site, address, status, words):
    answer = site.client("manager").get(address)
    assert (answer.status_code, words in answer.text) == (status, True)


def test_a_page_says_while_it_is_behind_and_the_csv_is_exact_even_then(tmp_path):
    with Site(tmp_path) as site:
        client = site.client("manager")
        assert "There are no open deals" in client.get("/pipeline").text
        Bench.send(site, *(crm(NOW, deal=f"d{n}", name="Lately") for n in range(201)))
        assert all("Catching up" in client.get(it).text for it in ("/pipeline", "/forecast"))
        assert client.get("/pipeline.csv").text.count("Lately") == 201
        site.host.finish()
        assert ("Catching up" in (text := client.get("/pipeline").text), "201 deals" in text) == (False, True)
        assert "only from the CRM" in text and "Upload a call" in client.get("/deals/d0").text
        site.send(said("pain.risksSurfaced", "late vans", NOW, deal="d0"), crm(NOW, deal="d0", amount=9))
        assert "only from the CRM" not in client.get("/pipeline").text
