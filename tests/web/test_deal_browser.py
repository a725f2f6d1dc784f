"""A deal, a rep's own page, the escalations and the rules, in Chromium."""

from docx import Document
from playwright.sync_api import expect

from tests.support.browser import ANA, BEN, MO, PAT, photograph
from tests.support.deals import day, today
from tests.support.story import CALL, MARKUP, at_work, handed_over, with_a_gap


def press(within, name, outcome=None):
    within.get_by_role("button", name=name, exact=True).first.click()
    if outcome:
        expect(getattr(within, "page", within).locator(".flash.good")).to_contain_text(outcome)


def look(page, name):
    for width in (390, 1366):
        page.set_viewport_size({"width": width, "height": 850})
        photograph(page, name)


def test_a_call_is_uploaded_and_each_value_opens_its_quote_to_confirm_or_dispute(site, browse):
    page = browse(at_work(site), ANA, "/deals/acme?view=documents")
    page.locator("[type=file]").set_input_files({"name": "call.txt", "mimeType": "text/plain", "buffer": CALL.encode()})
    press(page, "Upload", "Accepted")
    page.get_by_label("Ask for an artifact").select_option("pre-call-brief")
    press(page, "Draft it", "Drafted")
    expect(page.locator("article")).to_contain_text("140 engineers")
    look(page, "artifact")
    with page.expect_download() as saving:
        page.get_by_role("link", name="Download for Word").click()
    assert any("Hartwell" in it.text for it in Document(saving.value.path()).paragraphs)
    page.get_by_role("link", name="← Hartwell Lifts").click()
    expect(page.locator("#artifacts li")).to_have_count(1)
    look(page, "documents")

    page.get_by_role("link", name="Overview").click()
    press(page.locator("#questions li", has_text="ideal customer"), "Yes", "G1 passed: Qualification hands over")
    page.get_by_label("What it is about").select_option("decision.competitors")
    page.locator("#add [name=value]").fill("yes")
    press(page, "Add evidence")
    expect(page.get_by_role("alert")).to_contain_text("needs the thing itself")
    for both in (page.get_by_role("alert"), page.locator("#add [name=value]")):
        expect(both).to_be_in_viewport()
    page.locator("#add [name=value]").fill("Fieldly")
    press(page, "Add evidence", "Added")
    expect(page.locator("#gates .fails").first).to_contain_text("Get the buyer's yes")
    expect(page.locator("#plays .play.due").first).to_contain_text("Qualify")
    page.locator("#situation").get_by_role("link", name="140 engineers").click()
    expect(page.locator("mark")).to_have_text("We have 140 engineers across six depots.")
    expect(page.locator("mark")).to_be_in_viewport()
    look(page, "quote")
    press(page, "Confirm", "Confirmed")
    page.goto("/deal/quote?deal=acme&key=later")
    page.get_by_text("This is wrong").click()
    page.get_by_label("Why is it wrong?").fill("They meant the pilot")
    press(page, "Dispute", "The forecast cap stays")
    page.goto("/deals/acme")
    look(page, "deal")

    page.get_by_role("link", name="Timeline").click()
    page.locator("[name=note]").fill("Call the CFO")
    press(page, "Save the note", "saved")
    expect(page.locator("#timeline li", has_text="Evidence from Ana Ruiz").filter(has_text="Fieldly")).to_contain_text(
        "Decision −10"
    )
    look(page, "timeline")
    page.get_by_role("link", name="Call with Dana Okoye").click()
    expect(page.locator(".transcript")).to_contain_text("follow-up with your planners")
    look(page, "transcript")


def test_a_manager_waives_agrees_and_looks_at_the_past_and_at_one_persona(site, browse):
    at_work(site).client(ANA).submit("/deal/dispute", deal="acme", once="1", key="later")
    page = browse(site, MO, "/deals/acme", java_script_enabled=False)
    expect(page.locator("#risks")).to_contain_text("the manager has to agree")
    press(page, "Agree with the dispute", "Disputed")
    expect(page.locator("#risks")).not_to_contain_text("capped")
    page.get_by_text("Waive", exact=True).first.click()
    page.get_by_label("Why can this deal do without it?").first.fill("A strategic account")
    press(page, "Waive this clause", "Waived")
    expect(page.locator("#gates")).to_contain_text(f"Waived by {MO}: A strategic account")
    page.get_by_label("As it stood on").fill(f"{day(today() - 2):%Y-%m-%d}")
    press(page, "Show")
    expect(page.locator("#criticalEvent")).to_contain_text("1 Jun 2199")
    expect(page.locator("main form[method=post]")).to_have_count(0)
    page.get_by_label("Whose view").select_option("champion")
    press(page, "Show")
    expect(page.locator("#criticalEvent")).to_contain_text("1 Apr 2199")


def test_markup_stays_text_on_every_page(site, browse):
    handed_over(at_work(site), "north", 12, name=MARKUP)
    page, odd = browse(site, ANA, "/me", java_script_enabled=False), "odd%2F%3Cb%3E"

    def check():
        expect(page.locator("main")).to_contain_text(MARKUP)
        assert page.locator("main :is(img, b)").count() == 0, page.url

    check()
    page.locator("#deals").get_by_role("link", name=MARKUP).click()
    check()
    page.locator("#pain").get_by_role("link").click()
    check()
    assert page.locator("mark").evaluate("it => [it.textContent, it.nextSibling.textContent]") == [MARKUP, "!"]
    for path in ("transcript?document=d", "field?field=pain.risksSurfaced"):
        page.goto(f"/deal/{path}&deal={odd}")
        check()
    for view in ("timeline", "documents"):
        page.goto(f"/deals/{odd}?view={view}")
        check()
    press(page, "Draft it", "Drafted")
    check()
    expect(page.locator("article")).to_contain_text(MARKUP)
    page = browse(site, MO, "/escalations")
    check()


def test_a_handoff_is_contested_on_the_receivers_page_and_taken_over_from_the_queue(site, browse):
    handed_over(handed_over(site, "northgate", 0, amount=150_000), "orchard", 12, amount=96_000)
    page = browse(site, PAT, "/me")
    expect(page.locator("#handoffs > ul > li")).to_have_count(2)
    page.get_by_text("Contest", exact=True).first.click()
    page.get_by_label("Why is it not ready?").first.fill("No kickoff date")
    look(page, "me-handoffs")
    press(page, "Contest the handoff", "Contested")
    page = browse(site, MO, "/escalations")
    expect(page.locator(".queue > li")).to_contain_text([f"{PAT} contests", "With the MD"])
    look(page, "escalations")
    page.get_by_role("link", name="See why").click()
    expect(page.locator(".handoff", has_text="contests")).to_contain_text("to Delivery (G3). “No kickoff date”")
    page.go_back()
    press(page, "Take it over", "Taken")
    expect(page.locator(".queue h2")).to_have_text(["Orchard"])
    page.get_by_role("link", name="Team coaching").click()
    expect(page.get_by_text("No totals yet")).to_have_count(2)
    look(page, "totals")
    page = browse(site, PAT, "/deals/orchard")
    press(page, "Take it", "Taken")
    assert [site.now(it)["asks"]["G3"]["answered_by"] for it in ("northgate", "orchard")] == [MO, PAT]


def test_a_rep_sees_their_own_coaching_and_answers_the_offer_and_nobody_else_can(site, browse):
    with_a_gap(at_work(site), "ana@seller.example", "tidewater")
    ben, mo = site.client(BEN), site.client(MO)
    seen = [ben.get(f"/me?view={it}&rep={ANA}").text for it in ("week", "calls", "messages")]
    seen += [
        mo.get(it).text for it in ("/me", "/escalations/team", "/deals/tidewater", "/deals/tidewater?view=timeline")
    ]
    assert not any(words in it for it in seen for words in ("Diagnose: missed", "83%", "Pulse heard"))
    ben.submit("/me/offer", gap="2:call-tidewater", choice="yes", rep=ANA)
    page = browse(site, ANA, "/me")
    expect(page.locator("#prep h3").first).to_contain_text("Hartwell Lifts")
    expect(page.locator("#plan")).to_contain_text("Diagnose: missed on 1 call")
    expect(page.locator("#plan")).to_contain_text("Drill:")
    expect(page.get_by_role("button", name="No, thanks")).to_have_count(2)
    look(page, "me")
    press(page, "Yes, ask my manager", "will be asked")
    expect(page.get_by_role("button", name="No, thanks")).to_have_count(1)
    for tab, words in {"After calls": "83%", "Drills": "Diagnose", "Messages": "Ana Ruiz asks for your help"}.items():
        page.get_by_role("link", name=tab).click()
        expect(page.locator("main")).to_contain_text(words)
        look(page, f"me-{tab.split()[-1].lower()}")


def test_the_rules_are_shown_in_words_with_every_role_in_the_matrix(site, browse):
    page = browse(site, BEN, "/rules")
    for tab, words in {
        "Gates": "“Critical event date” is attested by the buyer",
        "Plays": "Due once G1 is passed",
        "Risks": "At most best case",
        "Briefs": "Tell each rep, and nobody else",
        "Caps matrix": "Who may touch each stream",
    }.items():
        page.get_by_role("link", name=tab, exact=True).click()
        expect(page.locator("main")).to_contain_text(words)
        look(page, f"rules-{tab.split()[0].lower()}")
    expect(page.locator("#matrix thead th")).to_have_text(["Stream", *site.config.briefs])
    expect(page.locator("main form")).to_have_count(0)
