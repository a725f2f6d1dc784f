"""One call for one artifact and no dollar spent twice, whoever asks and whatever dies."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from actors.announce import DRAFTS
from actors.artifacts import shelf
from actors.artifacts.drafter import Drafter, Order
from actors.artifacts.due import Watcher, run_draft
from actors.batches import Batch
from actors.config import Config
from ledger import outbox
from ledger.errors import Unavailable
from ledger.store import Store
from ledger.times import DAY_US, now_us
from pulse import forgetting
from tests.support import anthropic as fake
from tests.support.commands import Served, wait_until
from tests.support.deals import Bench, admitted, crm, edited, event, jsonl, said, shipped, today
from tests.support.studio import KINDS, acme

BRIEF = "roles/artifacts.yaml"
DRAFTING = "\ndrafts: []", "\ndrafts: [{kind: provoke, play: 4}]"


def make(bench, kind="provoke", clock_us=now_us):
    return Drafter(bench.store, bench.config, clock_us, Order("acme", kind, "test")).make()


def test_callers_at_once_share_one_call(store, model):
    bench = Bench(store).send(*acme())
    model.gate.clear()
    with ThreadPoolExecutor(4) as pool:
        made = [pool.submit(make, bench) for _ in range(4)]
        wait_until(lambda: model.calls)
        model.gate.set()
    assert len({it.result()["id"] for it in made}) == len(model.calls) == sum(it.result()["new"] for it in made) == 1


def test_calls_that_are_out_count_against_the_budget(store, model):
    bench = Bench(store, edited(BRIEF, "per_day: 2", "per_day: 0.2")).send(*acme())
    model.gate.clear()
    with ThreadPoolExecutor(5) as pool:
        made = [pool.submit(make, bench, kind) for kind in KINDS[:5]]
        wait_until(lambda: sum(it.done() for it in made) + len(model.calls) == 5)
        model.gate.set()
    assert len(model.calls) == 2 == sum(it.result()["made_by"] == "model" for it in made)


def test_a_day_and_a_rolling_window_each_free_their_budget(model):
    config = edited(BRIEF, "per_day: 2\n  model_usd_rolling: 20", "per_day: 0.2\n  model_usd_rolling: 0.3")
    bench, start_us = Bench(config=config).send(*acme()), now_us()
    model.answers = [fake.hang_up()] * 4  # Each is charged about $0.09.
    whys = [
        make(bench, kind, lambda on=on: start_us + on * DAY_US)["why"]
        for kind, on in zip(KINDS, (0, 0, 0, 1, 1, 30), strict=False)
    ]
    assert [it.split()[1] for it in whys] == ["connection", "connection", "daily", "connection", "30-day", "connection"]


@pytest.mark.parametrize("commit", [1, 2])
@pytest.mark.parametrize("lands", [False, True])
def test_a_commit_of_unknown_outcome_doubles_nothing(bench, model, monkeypatch, commit, lands):
    append, commits = Store.append, []

    def unsure(*arguments):
        commits.append(1)
        if lands or len(commits) != commit:
            append(*arguments)
        if len(commits) == commit:
            raise Unavailable("The connection broke.")

    monkeypatch.setattr(Store, "append", unsure)
    assert make(bench)["made_by"] == "model"
    assert (
        len(model.calls)
        == len(shelf.listed(bench.store))
        == shelf.spending(bench.store, bench.config, now_us())[0]["calls"]
        == 1
    )


def test_an_answer_about_someone_forgotten_during_the_call_is_paid_for_and_not_kept(tmp_path, model):
    bench = Bench(Store(f"sqlite:///{tmp_path}/ledger.db")).send(*acme())
    model.gate.clear()
    with ThreadPoolExecutor(1) as pool:
        made = pool.submit(make, bench)
        wait_until(lambda: model.calls)
        forgetting.forget(bench.store, [forgetting.tombstone_for(bench.store, ["Dana Okoye"])], now_us())
        model.gate.set()
    with pytest.raises(Unavailable, match="forgotten"):
        made.result()
    assert (shelf.listed(bench.store), len(bench.events("model_usage"))) == ([], 1)


def test_a_command_killed_during_its_call_is_charged_and_not_repeated(studio, pulse, model):
    model.gate.clear()
    with subprocess.Popen(
        pulse.command("artifact", "acme", "provoke"), env=pulse.environment | model.environment
    ) as it:
        wait_until(lambda: model.calls)
        it.kill()
    model.gate.set()
    assert "stopped during the model's call" in studio.make("provoke")["why"]
    assert (len(model.calls), studio.spend()["unsettled"]) == (1, 1) and studio.spend()["today_usd"] > 0.08
    assert studio.make("provoke", "--upgrade")["made_by"] == "model"


def queued(bench):
    Watcher(bench.store, bench.config, now_us).step()
    return [it for it in outbox.rows(bench.store, ["pending"]) if it.destination == DRAFTS]


def test_only_news_makes_a_draft_due_and_only_once():
    bench, pain = Bench(config=edited(BRIEF, *DRAFTING)), ("pain.risksSurfaced", "Vans idle")
    bench.host.send(Batch(admitted([said(*pain, today(), deal="backfilled")]), "test", backfill=True))
    bench.send(said(*pain, deal="old"), *(crm(today(), deal=it, amount=5) for it in ("old", "backfilled", "live")))
    assert queued(bench) == []
    (row,) = queued(bench.send(said(*pain, today(), deal="live")))
    assert '"deal":"live"' in row.body
    assert queued(bench.send(said("pain.risksSurfaced", "Fines", today(), deal="live"))) == [row]


def test_a_due_draft_waits_for_a_busy_service_and_is_paid_for_by_the_role_that_asked(model):
    texts = dict(shipped().texts)
    brief = "name: desk\nmission: Draft.\nmode: single\nskills: [write_artifact]\nbudget: {model_usd_per_day: 1}"
    bench = Bench(config=Config(texts | {"roles/desk.yaml": brief + DRAFTING[1]}))
    (row,) = queued(bench.send(*acme(today())))
    model.answers = [fake.error(429, {"retry-after": "60"})]
    tries = [run_draft(bench.store, bench.config, now_us, row) for _ in range(3)]
    assert [(it.result, it.wait_s) for it in tries] == [("not_sent", 60), ("sent", 0), ("sent", 0)]
    assert [(it["made_by"], it["role"]) for it in shelf.listed(bench.store)] == [("model", "desk")]
    spent = {it["role"]: it["today_usd"] for it in shelf.spending(bench.store, bench.config, now_us())}
    assert (spent, len(model.calls)) == ({"artifacts": 0, "desk": 0.0054}, 2)


def test_under_serve_each_stored_artifact_is_one_call_through_a_stall_and_kills(pulse, model):
    pulse.environment |= model.environment
    pulse.ok("init")
    pulse.edit(BRIEF, *DRAFTING)
    with ThreadPoolExecutor(10) as pool, Served(pulse) as served:

        def post(raws, **options):
            return served.http.post("/v1/events", content=jsonl(raws), params=options).status_code

        def stored():
            return served.http.get("/v1/artifacts").json()

        def ask(kind, deal="acme"):
            return served.http.post("/v1/artifacts", json={"deal": deal, "kind": kind}).json()

        assert post(acme(today(), "history"), backfill=True) == post(acme(today())) == 200
        (first,) = wait_until(stored)
        assert (first["deal"], first["made_by"], len(model.calls)) == ("acme", "model", 1)
        assert post([event("artifact", today())]) == 422

        model.gate.clear()
        post(acme(today(), "stalled"))
        wait_until(lambda: len(model.calls) == 2)
        assert post([crm(today(), deal="other")]) == 200 and ask("provoke")["id"] == first["id"]
        for role in ("deal-health", "supervisor"):
            psutil.Process(served.actors("active", role)[0]["pid"]).kill()
        model.gate.set()
        wait_until(lambda: len(stored()) == 2)
        assert "not repeated" in ask("provoke", "stalled")["why"] and len(model.calls) == 2

        model.answers = [fake.refusal(), fake.cut_off(), fake.claims(("It costs $9,000.", "cost")), fake.error(529)]
        assert [ask(kind)["made_by"] for kind in KINDS[:4]] == ["template"] * 3 + ["model"]
        model.answers = [fake.error(429), fake.monthly_cap()]
        assert "monthly spend cap" in pulse.json("artifact", "acme", "sow")["why"]
        assert served.http.get(f"/v1/artifacts/{first['id']}", params={"format": "docx"}).content[:2] == b"PK"
        assert served.http.get("/v1/spend").json()[0]["calls"] == len(stored()) == 7
        assert len(model.calls) == 7 + 2  # The 529 and the 429 were not billed.

        model.gate.clear()  # More requests wait on the model than there are threads, and serve still answers and stops.
        for _ in range(10):
            pool.submit(
                served.http.post, "/v1/artifacts", json={"deal": "acme", "kind": "sow", "upgrade": True}, timeout=5
            )
        wait_until(lambda: len(model.calls) == 10)
        assert served.http.get("/v1/status").status_code == post([crm(today(), deal="late")]) == 200
    assert (served.process.returncode, len(model.calls)) == (0, 10)
    assert fake.KEY not in served.log.read_text()
