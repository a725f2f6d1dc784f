"""What the runtime promises to every agent with `code`."""

import threading
from datetime import timedelta

import pytest
from freezegun import freeze_time

from actors.agents import Fact, runs
from actors.agents.errand import Occupied, run_errand
from actors.agents.runner import MAX_TRIES, Order
from actors.batches import Batch
from ledger import backup, outbox
from ledger.database import sqlite_url
from ledger.errors import InvalidInput, PulseError, Refused, Unavailable
from ledger.intake import admit
from ledger.store import Store
from ledger.times import iso, now_us
from pulse.forgetting import forget, tombstone_for
from pulse.status import workspace_status
from pulse.verify import check_chains
from tests.support.agents import Agents, config_with
from tests.support.deals import admitted, through

CODE = """
from actors.agents import Agent, Effect, Fact, Input, Refused
from skills.deliver.outcome import Outcome

class Order(Input):
    item: str

class Shop(Agent):
    inputs = {"shop.order": Order}
    skills = {"restock": "turn", "fail": "turn"}
    follows = ["handoff"]
    effects = {"shop.sold": Effect("post", lambda config, store, row: 1 / 0, idempotent=False, per_minute=6000)}

    def scope_of(self, kind, key, data):
        return "orders"

    def decide(self, asked, past):
        if sum(it.type == "shop.order" for it in past) == 2:
            raise Refused("Sold out.")
        return [Fact("shop.sold", "sold", {})] if asked.data["item"] == "post" else []

    def hear(self, turn, heard):
        turn.write(Fact("shop.heard", turn.key, {"gate": heard.data["gate_id"]}))

    def restock(self, turn):
        turn.spawn("runner", "fetch", {"item": "tea"})

    def fail(self, turn):
        turn.write(Fact("shop.heard", "half", {}))
        raise ValueError("a secret")

class Runner(Agent):
    skills = {"fetch": "scout_sweep"}
    lease_s = 60

    def fetch(self, turn):
        turn.input.get("meanwhile", lambda turn: None)(turn)
        turn.submit([Fact("shop.order", "restocked", {"item": turn.input["item"]})])
"""
FILES = {
    "agents/shop.py": CODE,
    "roles/shop.yaml": """
        {name: shop, mission: Sell., mode: single, code: "agents/shop.py:Shop", reads: [shop.*, handoff],
         writes: [shop.order, shop.sold, shop.heard], skills: [restock, fail, post], spawns: [runner]}""",
    "roles/runner.yaml": """
        {name: runner, mission: Fetch., mode: short_lived, code: "agents/shop.py:Runner", submits: [shop.order],
         writes: [runner.mark], skills: [fetch], never: ["spawn:*"]}""",
}
CONFIG = config_with("agents: [deals]", FILES)


def orders(*keys, **more):
    sent = {"type": "shop.order", "at": iso(now_us()), "item": "tea"}
    return Batch([admit(sent | {"key": key, "source": key} | more, now_us()) for key in keys], "api")


def fetch(shop, meanwhile):
    order = Order("fetch", "k", {"item": "tea", "meanwhile": meanwhile})
    return run_errand(shop.store, CONFIG, "runner", order, shop.host.send, now_us)


def test_a_refusal_writes_nothing_of_its_batch_whatever_scopes_the_sender_names(store):
    shop = Agents(CONFIG, store)
    for batch in (orders("a", "b", "c"), orders("a", "b", "c")._replace(dry_run=True)):
        with pytest.raises(Refused, match="Sold out"):
            shop.host.send(batch)
    shop.host.send(orders("a", "b")._replace(dry_run=True))
    assert shop.events("shop.order") == []
    assert shop.host.send(first := orders("a", "b")).accepted == 2
    assert shop.host.send(first).duplicates == 2
    assert shop.host.send(orders("a", item="coffee")).conflicts == [("a", "a")]


@pytest.mark.parametrize(
    ("sent", "says"),
    [
        ({"itme": "x"}, "Did you mean 'item'"),
        ({"type": "shop.sold"}, "cannot be sent to shop"),
        ({"type": "shp.order"}, "Did you mean 'shop'"),
        ({"type": "runner.job"}, "no agent named 'runner' takes events"),
        ({"item": "x" * 1_000_001}, "1,000,000 characters"),
    ],
)
def test_a_bad_input_is_refused_with_its_cause(sent, says):
    with pytest.raises(InvalidInput, match=says):
        Agents(CONFIG).host.send(orders("a", **sent))


def test_deal_events_are_refused_while_the_deal_agents_are_off():
    with pytest.raises(InvalidInput, match="Add deals to `agents`"):
        Agents(config_with("agents: []", FILES)).host.send(Batch(admitted(through("G1")), "api"))


def test_each_followed_event_is_heard_once_across_writers(store):
    Agents(CONFIG, store).host.send(Batch(admitted([*through("G1"), *through("G2")]), "api"))
    assert Agents(CONFIG, store).host.seats["shop"].do_some_chores()
    for _ in range(2):
        shop = Agents(CONFIG, store).settle()
    assert [it["gate"] for it in shop.events("shop.heard")] == ["G1", "G2"]
    assert len(runs.runs_since(store, "shop", 0)) == 2


def test_a_turn_that_raises_writes_nothing_and_its_run_holds_no_content():
    shop = Agents(CONFIG)
    with pytest.raises(PulseError, match=r"fail failed: ValueError\('a secret'\) at shop\.py:"):
        shop.run("shop", "fail")
    (closed,) = shop.events("shop.run_closed")
    assert (closed["success"], closed["error"], shop.events("shop.heard")) == (False, "ValueError", [])
    assert "secret" not in str(closed)


def test_a_skill_that_keeps_failing_is_escalated_once_a_day_where_the_operator_looks_and_without_its_words():
    with freeze_time("2027-01-04T23:00:00Z") as clock:
        shop = Agents(CONFIG)
        for _ in range(6):
            with pytest.raises(PulseError, match="a secret"):
                shop.run("shop", "fail")
            clock.tick(900)
        assert [it["at"][:16] for it in shop.events("shop.escalation")] == ["2027-01-04T23:00", "2027-01-05T00:00"]
        own = [Fact("shop.escalation", to, {"name": "low", "to": to, "says": to}) for to in ("operator", "principal")]
        shop.host.seats["shop"].writer.write(own, [], now_us())
        says = [it["says"] for it in workspace_status(shop.reader, now_us())["agent_escalations"]]
        assert says == ["operator", "fail failed with ValueError. `pulse runs shop` gives the cause."]
        clock.tick(timedelta(days=8))
        assert not workspace_status(shop.reader, now_us())["agent_escalations"]


def test_a_forgotten_name_goes_from_any_field_of_a_teams_own_agent():
    shop = Agents(CONFIG)
    said = dict.fromkeys(("lead", "answer", "role", "name"), "Ask Zed Quill") | {"by": 7, "sections": 2}
    shop.host.seats["shop"].writer.write([Fact("shop.heard", "k", said)], [], now_us())
    forget(shop.store, [tombstone_for(shop.store, ["Zed Quill"])], now_us())
    assert shop.events("shop.heard")[0]["lead"] == "Ask ▇▇▇ ▇▇▇▇▇"
    assert "Quill" not in str(shop.events("shop.heard"))


def test_a_turn_that_is_cut_off_is_run_again_but_not_for_ever(monkeypatch):
    def die(self, turn):
        raise SystemExit

    monkeypatch.setattr(CONFIG.agents["shop"], "restock", die)
    store = Store("sqlite://")
    with pytest.raises(SystemExit):
        Agents(CONFIG, store).run("shop", "restock")
    for _ in range(MAX_TRIES - 1):
        with pytest.raises(SystemExit):
            Agents(CONFIG, store).settle()
    shop = Agents(CONFIG, store).settle()
    assert [it.data["error"] for it in runs.runs_since(store, "shop", 0)] == [*[runs.CUT_OFF] * MAX_TRIES, "PulseError"]
    assert "not tried again" in shop.events("shop.failure")[0]["says"]


def test_a_spawned_agent_runs_once_and_submits_in_its_own_name():
    shop = Agents(CONFIG)
    shop.run("shop", "restock")
    assert [(it["author"], it["item"]) for it in shop.settle().settle().events("shop.order")] == [("runner", "tea")]
    assert [it.data["class"] for it in runs.runs_since(shop.store, "runner", 0)] == ["scout_sweep"]


def test_a_short_lived_agent_has_one_run_at_a_time(store):
    shop, began, go_on = Agents(CONFIG, store), threading.Event(), threading.Event()
    first = threading.Thread(target=fetch, args=(shop, lambda turn: (began.set(), go_on.wait())))
    first.start()
    began.wait()
    try:
        with pytest.raises(Occupied):
            fetch(shop, lambda turn: None)
    finally:
        go_on.set()
        first.join()
    assert [it.data["success"] for it in runs.runs_since(store, "runner", 0)] == [True]


def test_one_that_outlives_its_lease_can_write_no_more():
    with freeze_time() as clock:
        shop = Agents(CONFIG)

        def dawdle(turn):
            clock.tick(timedelta(seconds=61))
            fetch(shop, lambda turn: None)
            turn.write(Fact("runner.mark", "late", {}))
            for _ in range(2):
                with pytest.raises(Unavailable):
                    turn.commit()

        with pytest.raises(Occupied):
            fetch(shop, dawdle)
    assert [it.data["error"] for it in runs.runs_since(shop.store, "runner", 0)] == [runs.CUT_OFF, None]
    assert shop.events("runner.mark") == []


def test_an_effect_that_raises_may_have_happened_so_it_is_left_for_a_person():
    shop = Agents(CONFIG)
    shop.ask("shop.order", item="post")
    assert [(it.state, it.attempts) for it in outbox.rows(shop.settle().settle().store, outbox.OPEN)] == [
        ("unknown", 1)
    ]


def test_a_restore_brings_an_agents_stream_back_and_empties_one_that_the_backup_never_had(store, tmp_path):
    plain = Agents(config_with("agents: [deals]"), Store(sqlite_url(tmp_path / "plain.db")))
    shop = Agents(CONFIG, Store(sqlite_url(tmp_path / "shop.db")))
    shop.ask("shop.order", item="tea")
    for number, (source, expected) in enumerate([(shop, 1), (plain, 0)]):
        backup.back_up(source.store, path := tmp_path / f"{number}.backup")
        with backup.opened(path) as opened:
            if number:
                with pytest.raises(PulseError, match=r"already has the work of shop\..*--replace"):
                    backup.restore(store, opened, now_us(), None)
            backup.restore(store, opened, now_us(), tmp_path / "replaced.db" if number else None)
        assert not check_chains(store).faults
        assert len(Agents(CONFIG, store).events("shop.order")) == expected


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("shop.py:Shop", "shop.py:Shpo", "Did you mean 'Shop'"),
        ("shop.py:Shop", "shops.py:Shop", "Did you mean 'agents/shop.py'"),
        ("restock, fail", "restok, fail", "Did you mean 'restock'"),
        ("shop.*, handoff", "shop.*", "has to grant handoff"),
        ("shop.heard]", "shop.heard, runner.mark]", "writes only its own types"),
        ("spawns: [runner]", "spawns: [runner], params: {x: 1}", "unknown key 'x'"),
        ("spawns: [runner]", "spawns: [runner], never: ['spawn:*']", "spawn:runner is forbidden"),
        ("spawns: [runner]", "escalates: [{name: a, to: operator, when: {var: x}}]", "no variable 'x'"),
        (', code: "agents/shop.py:Shop"', "", "nothing would run this role"),
    ],
)
def test_a_brief_that_does_not_fit_its_code_is_refused(old, new, says):
    with pytest.raises(InvalidInput, match=f"roles/shop.yaml:.*{says}"):
        config_with("agents: [deals]", FILES | {"roles/shop.yaml": FILES["roles/shop.yaml"].replace(old, new)})
