"""The outbox, from a handoff to a real HTTP receiver."""

import pytest

from actors.batches import Batch
from actors.keeper import Keeper
from ledger import outbox
from ledger.errors import Fenced
from ledger.times import now_us
from supervisor.courier import MAX_ATTEMPTS, Courier
from supervisor.office import destinations, take_office
from tests.support.deals import Bench, admitted, crm, shipped, through, today
from tests.support.webhook import VARIABLE, Receiver, with_webhook


class Post:
    def __init__(self, store, setting="per_minute: 60"):
        self.store, self.bench, self.now_us = store, Bench(store, with_webhook(setting)), now_us()
        self.replace_courier()

    def replace_courier(self):
        keeper = Keeper(self.store, self.bench.config, lambda: self.now_us)
        self.courier = Courier(keeper, destinations(keeper)[-1])

    def hand_over(self, *deals):
        self.bench.send(*(raw for deal in deals for raw in through("G1", today() - 1, deal=deal)))
        self.now_us = now_us()
        return self

    def after(self, seconds):
        """How many tries it makes."""
        self.now_us += int(seconds * 1e6)
        return sum(iter(self.courier.step, False))

    def states(self):
        return [row.state for row in outbox.rows(self.store, (*outbox.OPEN, "sent", "dropped"))]


@pytest.fixture
def receiver(monkeypatch):
    with Receiver() as listening:
        monkeypatch.setenv(VARIABLE, listening.url)
        yield listening


def test_a_handoff_is_posted_once(store, receiver):
    post = Post(store).hand_over("acme")
    assert (post.after(1), post.after(60), post.states()) == (1, 0, ["sent"])
    post.bench.restart()
    post.hand_over("acme").replace_courier()
    assert post.after(60) == 0
    assert [(it.event["type"], it.event["deal"], it.event["gate_id"]) for it in receiver.requests] == [
        ("handoff", "acme", "G1")
    ]


def test_history_and_inherited_gates_are_not_announced(store):
    bench = Bench(store, with_webhook()).send(
        *through("G1", today() - 31), crm(today() - 1, deal="bolt", crm_stage="Contract Sent")
    )
    bench.host.send(Batch(admitted(through("G1", today() - 1, deal="cole")), "test", backfill=True))
    assert {it["deal"] for it in bench.events("handoff")} == {"acme", "bolt", "cole"}
    assert outbox.counts(store) == {}


def test_the_rate_limit_holds_across_a_takeover(store, receiver):
    post = Post(store, "per_minute: 6").hand_over("a", "b", "c")
    assert [post.after(10), post.after(9), post.after(1)] == [1, 0, 1]
    post.replace_courier()
    assert [post.after(9), post.after(1)] == [0, 1]


def test_waits_double_until_it_gives_up_and_a_person_can_try_again(store, receiver):
    receiver.answers += [(503, {})] * MAX_ATTEMPTS
    post = Post(store).hand_over("acme")
    assert [post.after(1), post.after(1), post.after(1), post.after(3), post.after(1)] == [1, 0, 1, 0, 1]
    assert sum(post.after(3_600) for _ in range(20)) == MAX_ATTEMPTS - 3
    (row,) = outbox.rows(store, ["failed"])
    assert row.note == "HTTP 503"
    assert outbox.review(store, [row.key], "pending", post.now_us) == 1
    assert (post.after(1), post.states(), set(receiver.keys())) == (1, ["sent"], {row.key})


def test_retry_after_holds_back_the_whole_destination(store, receiver):
    receiver.answers.append((429, {"Retry-After": "30"}))
    post = Post(store).hand_over("a", "b")
    assert [post.after(1), post.after(29), post.after(1), post.after(1)] == [1, 0, 1, 1]
    assert post.states() == ["sent", "sent"]


@pytest.mark.parametrize(
    ("answer", "setting", "state", "tries"),
    [
        (None, "idempotent: false", "unknown", 1),
        ((500, {}), "idempotent: false", "unknown", 1),
        (None, "idempotent: true", "sent", 2),
        ((404, {}), "idempotent: true", "failed", 1),
        ((307, {"Location": "/elsewhere"}), "idempotent: true", "failed", 1),
    ],
)
def test_a_try_that_may_have_arrived_is_repeated_only_where_that_is_safe(
    store, receiver, answer, setting, state, tries
):
    receiver.answers.append(answer)
    post = Post(store, setting).hand_over("acme")
    assert (post.after(1) + post.after(60), post.states()) == (tries, [state])
    assert len(receiver.keys()) == tries and len(set(receiver.keys())) == 1


def test_a_receiver_that_is_down_is_tried_again_and_its_url_is_kept_secret(store, monkeypatch):
    with Receiver() as gone:
        monkeypatch.setenv(VARIABLE, gone.url)
    post = Post(store).hand_over("acme")
    post.after(1)
    (row,) = outbox.rows(store, ["pending"])
    assert row.note == "could not connect (ConnectError)"


def test_a_replaced_courier_sends_nothing(store, receiver):
    post = Post(store).hand_over("acme")
    old = post.courier
    post.replace_courier()
    post.now_us += 10**7
    with pytest.raises(Fenced):
        old.step()
    assert receiver.requests == []


def test_the_messages_of_a_removed_webhook_wait_for_a_person(store):
    Post(store).hand_over("acme")
    take_office(store, shipped())
    assert [row.note for row in outbox.rows(store, ["held"])] == ["pulse.yaml no longer sends there"]
