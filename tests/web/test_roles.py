"""Every route against every role, and against no login."""

import re

import pytest
from fastapi.routing import iter_route_contexts

from tests.support.browser import ANA, BEN, Site
from tests.support.deals import crm, today
from tests.support.story import with_a_gap

ALL = "rep manager md operator principal"
SALES = "rep manager md operator"
OPEN = "anyone"  # With no login too.
SIGNED = "a vendor's signature"
# Who gets past the door. What they may then write is in test_writes.py. PULSE_API_TOKEN counts as the operator.
ROUTES = {
    "GET /healthz": OPEN,
    "GET /signin": OPEN,
    "POST /signin": OPEN,
    "GET /static/{name}": OPEN,
    "POST /v1/hooks/{name}": SIGNED,
    "POST /v1/slack/events": SIGNED,
    "GET /openapi.json": ALL,
    "POST /v1/events": ALL,
    "GET /v1/deals": SALES,
    "GET /v1/deals/{id:path}": SALES,
    "GET /v1/questions": SALES,
    "POST /v1/answers": SALES,
    "GET /v1/inbox": SALES,
    "POST /v1/inbox": SALES,
    "GET /v1/artifacts": SALES,
    "POST /v1/artifacts": SALES,
    "GET /v1/artifacts/{id}": SALES,
    "GET /v1/spend": "manager md operator",
    "GET /v1/status": "operator",
    "POST /v1/reload": "operator",
    "POST /v1/resume": "operator",
    "GET /metrics": "operator",
    "GET /": ALL,
    "GET /ring/adrs": "principal",
    "POST /ring/adrs": "principal",
    "GET /ring/adrs/{id}": "principal",
    "POST /ring/adrs/{id}": "principal",
    "GET /backtest": SALES,
    "GET /pipeline": SALES,
    "GET /pipeline.csv": SALES,
    "GET /forecast": SALES,
    "GET /v1/forecast": SALES,
    "GET /deals/{id:path}": SALES,
    **{f"GET /deal/{it}": SALES for it in ("quote", "transcript", "field", "artifact")},
    **{f"POST /deal/{it}": SALES for it in ("add", "confirm", "dispute", "answer", "handoff", "note")},
    "POST /deal/upload": SALES,
    "POST /deal/artifact": SALES,
    "POST /deal/waive": "manager md",
    "GET /me": "rep",
    "POST /me/offer": "rep",
    "GET /escalations": "manager md operator",
    "GET /escalations/team": "manager md",
    "GET /rules": SALES,
    "POST /signout": ALL,
    "GET /ring": "principal",
    "POST /ring/briefs": "principal",
    "POST /ring/escalations": "principal",
    "GET /ring/prep/{name}": "principal",
    "GET /ring/drafts": "principal",
    "POST /ring/drafts": "principal",
    "POST /ring/drafts/answer": "principal",
    "GET /ring/quiet": "principal",
    "GET /ring/backlog": "principal",
    "POST /ring/backlog": "principal",
    **{f"GET /ring/{it}": "principal" for it in ("rotations", "scouts", "cost")},
    **{f"POST /ring/rotations{it}": "principal" for it in ("", "/clear", "/phase")},
    "GET /supervisor": "operator",
    "POST /supervisor/resume": "operator",
    "POST /supervisor/outbox/retry": "operator",
    "POST /supervisor/outbox/drop": "operator",
    "POST /supervisor/dead-letters/retry": "operator",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("roles")) as served:
        yield served.send(crm(today() - 1, owner=ANA))


@pytest.fixture(scope="module")
def askers(site):
    people = {role: [site.client(role), site.api(role)] for role in ALL.split()}
    return people | {"operator": [*people["operator"], site.api()]}


def ask(client, route, **headers):
    method, path = route.split()
    path = re.sub(r"{.*?}", "acme", path.replace("/static/{name}", "/static/pulse.css"))
    return client.request(method, path, headers={"X-CSRF-Token": client.csrf} | headers, follow_redirects=False)


def test_the_table_has_every_route(site):
    routes = iter_route_contexts(site.app.app.routes)
    assert {f"{method} {it.path}" for it in routes for method in it.methods if method != "HEAD"} == set(ROUTES)


@pytest.mark.parametrize("route", [it for it in ROUTES if ROUTES[it] not in (OPEN, SIGNED)])
def test_a_route_is_open_to_its_roles_and_to_nobody_else(site, askers, route):
    stranger = site.client()
    assert ask(stranger, route, Accept="*/*").status_code == 401
    in_browser = ask(stranger, route)
    assert in_browser.status_code == 401 or in_browser.headers["location"].startswith("/signin")
    for role, clients in askers.items():
        for client in [site.client(role)] if route == "POST /signout" else clients:
            answer = ask(client, route)
            if role in ROUTES[route].split():
                assert answer.status_code not in (401, 403, 500), (role, answer.text)
                assert not answer.headers.get("location", "").startswith("/signin?next")
            else:
                assert (answer.status_code, f"yours is {role}" in answer.text) == (403, True), role
            assert answer.headers["cache-control"] == "no-store"


@pytest.mark.parametrize("route", [it for it in ROUTES if it.startswith("POST") and ROUTES[it] not in (OPEN, SIGNED)])
def test_a_session_writes_only_with_its_csrf_token_and_from_our_own_pages(askers, route):
    client = askers[ROUTES[route].split()[0]][0]
    for headers in (
        {"X-CSRF-Token": ""},
        {"X-CSRF-Token": askers["md" if client is not askers["md"][0] else "rep"][0].csrf},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert ask(client, route, **headers).status_code == 403, headers


@pytest.mark.parametrize("route", [it for it in ROUTES if ROUTES[it] == OPEN and it.startswith("GET")])
def test_an_open_route_needs_no_login(site, route):
    assert ask(site.client(), route).status_code == 200


@pytest.mark.parametrize("route", [it for it in ROUTES if ROUTES[it] == SIGNED])
def test_no_login_stands_in_for_a_signature(site, askers, route):
    for client in (site.client(), *askers["operator"]):
        assert ask(client, route).status_code in (401, 404)


def test_a_reps_coaching_is_on_no_page_and_in_no_answer_but_their_own(tmp_path):
    private = ("call-acme", "scored_at", "83%", "After your call", "Pulse heard no", "missed on 1 call")
    with Site(tmp_path) as site:
        with_a_gap(site, "ana@seller.example", "acme")

        def seen_by(client):
            paths = [re.sub(r"{.*?}", "acme", it.split()[1]) for it in ROUTES if it.startswith("GET")]
            asking = ({}, {"rep": ANA, "view": "calls"}, {"owner": ANA, "view": "timeline"})
            shown = {path: "".join(client.get(path, params=it).text for it in asking) for path in paths}
            return {path for path, text in shown.items() if any(it in text for it in private)}

        assert seen_by(site.client(ANA)) - {"/"} == {"/me"}  # Their home leads there.
        for client in (*map(site.client, (BEN, *ALL.split()[1:])), site.api()):
            assert seen_by(client) == set()
