"""The ADR pages, in Chromium."""

from tests.support.adrs import BUS, CONSENT, SETTINGS, Office
from tests.support.agents import config_with
from tests.support.browser import Site, photograph

ODD = "<img src=x onerror=alert(1)> [a](http://b.example)"


def test_the_principal_takes_an_adr_from_proposal_to_ratified(tmp_path, browse):
    config = config_with(SETTINGS + "people: [{name: Priya Nair, role: principal}]\n")
    with Site(tmp_path, config) as site:
        office = Office(config, site.store)
        office.accept(pods=["Data"])
        office.signal("s1", "GxP audit of the consent store", "regulatory")
        for title in ("Search for the portal", "Reporting warehouse", "Identity provider"):
            office.propose(title=title, options=[f"Buy {title}", "Build"], chosen="Build")
        office.ask("architect.decision", title="Log prescribers' searches", by="Omar Haddad")
        office.ask("architect.symptom", symptom="The nightly stock export times out")
        site.reconfigure(config)  # The site's writers take the streams back.
        page = browse(site, "principal", "/ring/adrs", java_script_enabled=False)

        def press(name):
            page.get_by_role("button", name=name).click()
            return page.locator(".flash").inner_text()

        def agree():
            for box in page.get_by_label("Yes", exact=True).all():
                box.check()
            page.get_by_label("Whose answers").select_option("Greta Lindholm")

        def photographs(name):
            for width in (390, 1366):
                page.set_viewport_size({"width": width, "height": 850})
                photograph(page, name)

        page.get_by_text("Propose an ADR").click()
        for name, value in (CONSENT | {"risks": [ODD], "chosen": "Dataverze"}).items():
            page.fill(f"[name={name}]", value if isinstance(value, str) else "\n".join(value))
        page.get_by_label("Portal", exact=True).check()
        page.get_by_text("Links to other ADRs").click()
        page.get_by_label("GxP audit").check()
        assert "Did you mean 'Dataverse'" in press("Propose")
        photographs("adr-propose")
        page.fill("[name=chosen]", "Dataverse")
        assert press("Propose") == "ADR-0005 is proposed."
        page.goto("/ring/adrs")
        photographs("adrs")
        page.get_by_label("Which waits instead").select_option("ADR-0003")
        press("Prioritise ADR-0005")
        page.get_by_role("link", name=CONSENT["title"]).click()
        page.get_by_text("Edit", exact=True).click()
        page.fill("[name=because]", BUS["because"] + " It is licensed too.")
        assert press("Save as revision 2") == "It is changed, and back at draft."
        press("Submit")
        assert page.get_by_text(ODD).count() >= 2 and not page.locator("main img, .review a").count()
        photographs("adr-review")
        agree(), press("Record answers")
        assert "7 compliance questions to answer" in page.inner_text("#standing")
        agree(), press("Record answers")
        photographs("adr-ratify")
        assert press("Ratify revision 2") == "It is ratified."
        assert (office.axes(5), office.adr(5)["pods"], office.adr(3)["open"]) == (
            ("ratified", "accepted"),
            ["Portal"],
            False,
        )
        assert "# Consent store for HCPs" in site.client("principal").get("/ring/adrs/5?format=md").text
        page.goto("/ring/adrs/2")
        page.get_by_text("Reject", exact=True).click()
        page.get_by_label("Why it is rejected").fill("Not this year")
        press("Reject for good")
        page.goto("/ring/adrs")
        page.get_by_label("Status").select_option("rejected")
        page.get_by_role("button", name="Filter").click()
        assert page.locator(".register tbody a").all_inner_texts() == ["Search for the portal"]
        assert site.client("principal").get("/ring/adrs/99").status_code == 404
