"""The pages under other settings than the usual, and events that reach them by other ways."""

import pytest

from actors.config import Config
from ledger.events import COACHING_STREAM, rep_scope
from ledger.times import now_us
from pulse.coaching import Coach
from pulse.ingest.files import read_content
from pulse.ingest.job import Job, Options
from pulse.loading import load
from pulse.status import workspace_status
from tests.support.browser import ANA, MO, Site, with_people
from tests.support.deals import Bench, crm, event, jsonl, today

ADDRESS = "ana@seller.example"


def test_with_only_the_ring_on_nothing_leads_to_deals_and_a_manager_can_be_its_principal(tmp_path):
    ring = "agents: [ring]\nring: {principal: {name: mo@seller.example}}"
    people = next(it for it in with_people().texts["pulse.yaml"].split("\n") if it.startswith("people:"))
    with Site(tmp_path, Config(with_people().texts | {"pulse.yaml": f"{people}\n{ring}"})) as site:
        mo, operator = site.client(MO), site.client("operator")
        homes = [it.get("/") for it in (mo, operator)]
        assert [(it.status_code, it.url.path) for it in homes] == [(200, "/ring"), (200, "/supervisor")]
        for path in ("/pipeline", "/forecast", "/escalations", "/backtest", "/deals/acme", "/pipeline.csv"):
            assert "The deal agents are off" in mo.get(path).text
            assert not any(f'href="{path}"' in it.text for it in homes)
        assert "Observer" not in homes[1].text and "\npulse_observer_stale " not in site.api().get("/metrics").text
        assert workspace_status(site.reader, now_us() + 10**13)["observer"] is None


def ingest(site, *events):
    read_content(jsonl(events).encode(), "events.jsonl", job := Job(site.reader, Options(), now_us()))
    return job.reading


def test_a_reps_calls_are_theirs_whether_sent_under_their_name_or_their_address(site):
    def call(rep, document):
        return event("adherence", today() - 1, key=document, rep=rep, document=document, duration_s=900, techniques={})

    site.send(crm(today() - 2, owner=ANA))
    for _ in range(2):
        load(ingest(site, call(ANA, "a"), call(ADDRESS, "b")), site.host)
        assert site.api().post("/v1/events", content=jsonl([call("Ruiz, Ana", "c")])).status_code == 200
    assert [it.scope for it in site.store.read(COACHING_STREAM, None, ["adherence"])] == [rep_scope(ADDRESS)] * 3
    assert Coach(site.reader, now_us()).own(ANA).name == ADDRESS


def test_a_nul_is_refused_before_a_database_can_take_it_for_its_own_failure(store, tmp_path):
    with Site(tmp_path, store=store) as site:
        operator = site.client("operator")
        assert operator.get("/escalations?after=%00").status_code == 422
        assert operator.submit("/supervisor/outbox/retry", "", id="\0").status_code == 404


@pytest.mark.parametrize("kind", ["backtest", "source_cursor", "unplaced", "dequeued", "offer_answer"])
def test_a_file_cannot_hold_what_only_pulse_writes(kind):
    (problem,) = ingest(Bench(), {"type": kind}).problems
    assert f"Pulse writes {kind!r} events itself" in problem.message
