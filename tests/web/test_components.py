"""The shared parts of the pages, on a page made for the purpose."""

from itertools import count
from types import SimpleNamespace

import pytest
from jinja2 import ChoiceLoader, DictLoader
from playwright.sync_api import expect

from ledger import credentials
from pulse.access.viewers import allow
from pulse.web import pages, rendering
from pulse.web.visits import Visiting, page_routes
from tests.support.browser import ANA, Site, photograph
from tests.support.commands import wait_until
from tests.support.deals import crm, today

MARKUP = '<a href="https://other.example">x</a> & <b>y</b>'
PAGE = """{% extends "base.html" %}{% block title %}Parts{% endblock %}{% block subtitle %}All of them{% endblock %}
{% block actions %}<a class="button" href="{{ with_query(page=2) }}">Export</a>{% endblock %}
{% block content %}
<div id="live" data-live="{{ query.get('every', 600) }}">
<div class="stats">{{ ui.stat("Looks", looks) }}
{{ ui.stat("Commit", 1250000 | money("USD", short=true), "4 deals", "good") }}</div>
<div class="grid two">{% for id, it in figures.items() %}
<section class="card"><header><h2>{{ id | plain }}</h2></header>
{{ ui.chart(id, it, id) }}</section>{% endfor %}</div></div>
<section class="card flush"><header><h2>Deals</h2></header><div class="scroll"><table>
<thead><tr><th>Deal</th><th>Band</th><th class="num" aria-sort="descending">Amount</th><th>Closes</th></tr></thead>
<tr><td><a href="/">Acme</a><span class="sub">Ana</span></td>
<td>{{ ui.band("best_case") }} {{ ui.badge("ce_slip" | plain, "bad") }}</td>
<td class="num">{{ 120000 | money("EUR") }}</td><td>{{ "2027-03-31" | day }}</td></tr></table></div></section>
<section class="card">{% call(typed) ui.form("/parts", class="stack") %}
{{ ui.input("deal", "Deal", typed.get("deal"), required=true) }}{{ ui.textarea("note", "Note", typed.get("note")) }}
{{ ui.select("to", "To", [("a", "All")]) }}<button class="primary">Save</button>{% endcall %}</section>
{% endblock %}"""


@pytest.fixture
def parts(tmp_path, monkeypatch):
    routes, looks = page_routes(), count(1)

    @routes.get("/parts")
    @allow("rep")
    def show(visit: Visiting):
        seen = next(looks)
        flow = {"node": {"label": [MARKUP, "Won"]}, "link": {"source": [0], "target": [1], "value": [3]}}
        lines = [
            {"x": [1, 2], "y": [1, seen], "name": "Events"},
            {"type": "bar", "x": [1, 2], "y": [2, 1], "hovertemplate": "<b>%{y}</b><br>deals"},
        ]
        figures = {"over_time": {"data": lines}, "flow": {"data": [{"type": "sankey", **flow}]}}
        return visit.render("parts.html", looks=seen, figures=figures)

    @routes.post("/parts")
    @allow("rep")
    def save(visit: Visiting):
        visit.write({"type": "note", "deal": visit.field("deal"), "by": visit.viewer.name, "note": visit.field("note")})
        return visit.done("Saved.")

    @routes.get("/forgotten")
    def says_nothing_of_roles():
        return {}

    environment = rendering._environment()
    monkeypatch.setattr(environment, "loader", ChoiceLoader([environment.loader, DictLoader({"parts.html": PAGE})]))
    monkeypatch.setattr(pages, "MODULES", (*pages.MODULES, SimpleNamespace(routes=routes)))
    with Site(tmp_path) as site:
        yield site.send(crm(today() - 1, owner=ANA))


def test_charts_are_drawn_under_the_policy_keep_markup_as_text_and_refresh_until_the_session_ends(parts, browse):
    page = browse(parts, "rep", "/parts?every=0.5")
    photograph(page, "parts")
    expect(page.locator("#flow .node-label").first).to_have_text(MARKUP)
    assert page.locator("#flow a").count() == 0
    page.evaluate("Plotly.Fx.hover('over_time', [{curveNumber: 1, pointNumber: 0}])")
    drawn = page.evaluate("document.getElementById('over_time').data[0].y[1]")
    wait_until(lambda: page.evaluate("document.getElementById('over_time').data[0].y[1]") > drawn)
    credentials.remove(parts.store, kind="session")
    page.wait_for_url("**/signin?next=*")


def test_a_refused_form_keeps_what_was_typed_and_a_good_one_is_written_as_the_viewer(parts, browse):
    page = browse(parts, "rep", "/parts", width=390, color_scheme="dark")
    page.get_by_label("Deal", exact=True).fill("acne")
    page.get_by_label("Note").fill(MARKUP)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("Did you mean 'acme'?")
    expect(page.get_by_label("Note")).to_have_value(MARKUP)
    photograph(page, "parts")
    page.get_by_label("Deal", exact=True).fill("acme")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".flash")).to_have_text("Saved.")
    page.reload()
    expect(page.locator(".flash")).to_have_count(0)
    assert [(it["note"], it["author"]) for it in parts.events("note")] == [(MARKUP, ANA)]


def test_a_route_that_names_no_role_is_refused_to_everyone(parts):
    assert [it.get("/forgotten").status_code for it in (parts.client("operator"), parts.api())] == [403, 403]


def test_an_oversized_form_and_a_missing_page_get_a_page_that_says_so(parts):
    client = parts.client("rep")
    answer = client.submit("/parts", deal="acme", note="x" * 2**20)
    assert (answer.status_code, "may hold 1 MB" in answer.text, parts.events("note")) == (413, True, [])
    assert "There is no page at this address" in client.get("/nowhere").text
