"""The API and the commands against one real `pulse serve` on Ray."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.support.commands import Pulse, Served
from tests.support.deals import crm, event, heartbeat, jsonl, said, through


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with Served(Pulse(tmp_path_factory.mktemp("served"))) as running:
        yield running


def post(served, raws, **options):
    return served.http.post("/v1/events", content=jsonl(raws), params=options)


@pytest.mark.parametrize(
    "path", ["/v1/deals", "/v1/deals/x", "/v1/status", "/metrics", "/openapi.json", "/v1/events", "/"]
)
def test_everything_but_health_needs_the_token(served, path):
    for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": "Bearer"}):
        assert httpx.get(served.url + path, headers=headers, trust_env=False).status_code == 401


def test_events_are_readable_as_soon_as_they_are_acknowledged(served):
    raws = [*through("G1", deal="a/b c"), heartbeat(0, "hubspot")]
    assert post(served, raws, dry_run=True).json() == post(served, raws).json() == {"accepted": 4, "duplicates": 0}
    assert served.http.post("/v1/events", json=raws).json() == {"accepted": 0, "duplicates": 4}
    deal = served.http.get("/v1/deals/a%2Fb%20c").json()
    assert (deal["team"], deal["fields"]) == ("WF2", served.pulse.json("deal", "a/b c")["fields"])
    assert served.http.get("/v1/deals").json() == served.pulse.json("deals")
    assert {it["author"] for it in served.pulse.events("--deal", "a/b c")} == {"api", "deal-health"}


def test_a_refused_request_writes_nothing_on_any_shard(served):
    taken = crm(deal="taken", name="one")
    post(served, [taken])
    spread = [crm(deal=f"never-{n}") for n in range(20)]
    conflicting, invalid = (
        post(served, [*spread, taken | {"name": "two"}]),
        post(served, [*spread, said("pain.risk", "x")]),
    )
    assert [
        (it.status_code, it.json()["problems"][0]["line"], it.json()["problems"][0]["field"])
        for it in (conflicting, invalid)
    ] == [(409, 21, "key"), (422, 21, "field")]
    assert post(served, spread, dryrun=True).status_code == 422
    assert served.http.post("/v1/events", content=b" " * (64 * 2**20 + 1)).status_code == 413
    assert served.http.post("/v1/events", content=b"[" * 100_000).status_code == 422
    assert not [deal for deal in served.http.get("/v1/deals").json() if deal["id"].startswith("never")]
    assert [served.http.get(f"/v1/deals/{name}").status_code for name in ("never-1", "%00")] == [404, 404]


def test_of_racing_requests_with_one_key_exactly_one_is_written_whole(served):
    def race(number):
        contested = crm(deal="contested", key="same", name=f"racer {number}")
        return post(served, [contested, *(crm(deal=f"race-{number}-{n}") for n in range(8))]).status_code

    with ThreadPoolExecutor(8) as pool:
        assert Counter(pool.map(race, range(8))) == {200: 1, 409: 7}
    assert sum(deal["id"].startswith("race-") for deal in served.http.get("/v1/deals").json()) == 8


def test_the_token_cannot_accept_an_offer_for_a_rep(served):
    answer = event("offer_answer", deal=None, rep="Ana", gap="2:call-1", choice="yes")
    assert "Only the rep" in served.http.post("/v1/events", content=jsonl([answer])).json()["error"]


def test_a_misspelt_option_is_refused(served):
    for route in ("/v1/deals?asof=2026-01-01", "/v1/deals/acme?as-of=2026-01-01"):
        answer = served.http.get(route)
        assert answer.status_code == 422 and "Did you mean 'as_of'?" in answer.json()["error"]


def test_status_lists_the_supervisor_the_shards_and_a_standby(served):
    actors = served.pulse.json("status")["actors"]
    assert [(it["role"], it["state"]) for it in actors][:4] == [
        ("supervisor", "active"),
        *[("deal-health", "active")] * 2,
        ("coaching", "active"),
    ]
    for role, count in (("deal-health", 32), ("coaching", 8)):
        assert sorted(part for it in actors if it["role"] == role for part in it["partitions"]) == list(range(count))
    assert 'pulse_actors{role="deal-health",state="active"} 2.0' in served.http.get("/metrics").text
    assert "post" in served.http.get("/openapi.json").json()["paths"]["/v1/events"]


def test_a_command_writes_through_the_running_shards(served):
    epochs = [it["epoch"] for it in served.actors("active")]
    served.pulse.ok("ingest", served.pulse.write("e.jsonl", jsonl([crm(deal="typed")])), "--backfill")
    served.pulse.ok("record", "typed", "situation.icpFit", "yes")
    assert [(it["author"], it["backfill"]) for it in served.pulse.events("--deal", "typed")] == [
        ("operator", True),
        ("operator", False),
    ]
    assert [it["epoch"] for it in served.actors("active")] == epochs
    assert "already being served" in served.pulse.refused("serve", "--port", 0)


def test_a_real_export_and_three_calls(served, samples):
    pulse, export = served.pulse, samples / "crm-exports/hubspot-import-deals.csv"
    before = {deal["id"] for deal in pulse.json("deals")}
    assert pulse.json("ingest", export) == {"accepted": 500, "duplicates": 0}
    deals = [deal for deal in pulse.json("deals") if deal["id"] not in before]
    assert Counter(deal["outcome"] for deal in deals) == {None: 360, "won": 71, "lost": 69}
    teams = {"appointment scheduled": "WF1", "closed lost": "WF1", "closed won": "WF4"}
    assert all(deal["team"] == teams.get(deal["crm_stage"].lower(), "WF2") for deal in deals)

    chosen = next(deal["id"] for deal in deals if not deal["outcome"])
    loads = [("ingest", export)]
    for call in sorted(samples.glob("labelled-calls/call-0[123].txt")):
        about = json.loads(call.with_suffix(".json").read_text())
        loads.append(
            ("ingest", call, "--deal", chosen, "--at", about["date"], *(f"--rep={it}" for it in about["sellers"]))
        )
        pulse.ok(*loads[-1])
        mine = [it for it in pulse.events("--deal", chosen, "--type", "evidence") if it["at"].startswith(about["date"])]
        assert mine and all(call.read_text()[it["start"] : it["end"]] == it["quote"] for it in mine)
    deal = pulse.json("deal", chosen)
    assert ("ce_slip" in deal["risks"], deal["fields"]["criticalEvent.date"]["attestation"]) == (True, "evidence")

    ledger = pulse.events()
    assert [pulse.json(*load)["accepted"] for load in loads] == [0, 0, 0, 0]
    assert pulse.events() == ledger
    assert pulse.json("verify")["ok"]
