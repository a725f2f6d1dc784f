"""What the architect never does, attempted through its real writer and handle. The database is the last guard."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from actors.agents import Fact
from actors.agents.pen import event_of
from actors.agents.runner import Order, Runner
from actors.agents.runs import cause_of
from actors.batches import Batch, Receipt
from actors.people import pseudonym
from actors.ring.architect.register import SCOPE, stage_change
from ledger import backup
from ledger.errors import Fenced, NotAllowed, Refused
from ledger.store import Store
from ledger.times import now_us
from roles.handle import CapDenied, Handle
from tests.support.adrs import BUS, CONSENT, Office


@pytest.fixture
def office():
    return Office()


def buggy_turn(office, work):
    """Why it failed."""
    run = office.host.seats["architect"].runner.turn(work, Order("hear", f"bug-{now_us()}"))
    assert not run.data["success"]
    return cause_of(office.store, run)


def sent(kind, key, **data):
    return event_of(Fact(f"architect.{kind}", key, data), SCOPE, "test", now_us())


def test_only_the_principal_ratifies_rejects_prioritises_or_records_answers(office):
    office.propose(), office.agree()
    orders = {"ratify": {"revision": 1}, "reject": {"note": "No"}, "prioritise": {}}
    orders["answer"] = {"revision": 1, "by": "Priya Nair", "answers": {"exit": "yes"}}
    for author in ["architect", "reviewer", "chief-of-staff", "api", pseudonym("Omar Haddad")]:
        for kind, data in orders.items():
            with pytest.raises(NotAllowed, match="Only the principal"):
                office.ask(f"architect.{kind}", author=author, adr=1, **data)
    assert office.tell("ratify", author=pseudonym("Priya Nair"))["status"] == "accepted"


def test_the_architect_cannot_ratify_its_own_adr(store):
    office = Office(store=store)
    office.propose(), office.agree()
    ack, stage = {"adr": "ADR-0001", "revision": 1, "note": ""}, stage_change("ADR-0001", 1, "ratified")
    for fact, why in (
        (Fact("architect.ratify", "ack", ack), "Only the principal"),
        (stage, "The ledger refuses"),
        (Fact("architect.status", "ADR-0001 accepted", {"status": "accepted"}), "A turn cannot write it"),
    ):
        assert why in buggy_turn(office, lambda turn, fact=fact: turn.write(fact))
    forged = [sent("ratify", "ack", **ack), sent("stage", stage.key)]
    with pytest.raises(Refused, match="The ledger refuses"):
        office.handle("architect").append([(it, "architect", False) for it in forged])
    assert office.axes() == ("compliance-checked", "proposed")


def test_nobody_skips_review_or_compliance_and_the_database_stores_no_stage_out_of_turn(store):
    office = Office(store=store)

    def refused(*keys):
        for key in keys:
            assert "The ledger refuses" in buggy_turn(
                office, lambda turn, key=key: turn.write(Fact("architect.stage", key, {}))
            )

    office.propose(CONSENT), office.tell("submit")
    with pytest.raises(Refused, match="not passed its review"):
        office.tell("ratify")
    refused(*(f"ADR-0001 r001 {it}" for it in ("reviewed", "compliance-checked", "ratified", "approved", "")))
    refused("ADR-0001 r002 draft", "ADR-0002 r001 draft", "ADR-0002 r001 ratified", "reviewed")
    office.agree()
    with pytest.raises(Refused, match="not passed its compliance check"):
        office.tell("ratify")
    refused("ADR-0001 r001 compliance-checked", "ADR-0001 r001 ratified")
    verdict = Fact("compliance-checker.verdict", "ADR-0001 r001 passed 9", {})
    assert "does not grant" in buggy_turn(office, lambda turn: turn.write(verdict))
    office.tell("edit", because="it is there.")
    refused("ADR-0001 r002 reviewed")  # The pass was of the text before.
    office.ask("architect.answer", adr=1, revision=2, by="Omar Haddad", answers=office.yeses())
    office.run("reviewer", "check", id="ADR-0001"), office.tell("reject", note="No")
    refused("ADR-0001 r002 reviewed")
    assert office.stages() == ["ADR-0001 r001 draft", "ADR-0001 r001 reviewed", "ADR-0001 r002 draft"]


def test_a_fourth_adr_goes_back_to_the_principal(office):
    office.host.send(Batch([sent("propose", f"p{n}", **BUS) for n in range(4)], "api"))  # In one commit.
    assert [office.adr(n)["open"] for n in (1, 2, 3, 4)] == [True, True, True, False]
    assert office.escalated() == ["too_many_adrs"]
    for kind, why in (("submit", "not open"), ("ratify", "not open"), ("prioritise", "at most 3 open")):
        with pytest.raises(Refused, match=why):
            office.tell(kind, 4)
    opened = Fact("architect.placed", "ADR-0004 open 9", {"state": "open"})
    assert "A turn cannot write it" in buggy_turn(office, lambda turn: turn.write(opened))
    office.tell("prioritise", 4, instead_of=2), office.tell("reject", 1, note="No")
    assert [office.adr(n)["open"] for n in (1, 2, 3, 4)] == [False, False, True, True]
    assert office.tell("prioritise", 2)["open"]


def test_it_neither_reads_the_inbox_nor_drafts_outbound_nor_starts_another_peer(office):
    office.signal("s1", "Lunch on Friday")
    agent, chiefs = office.host.seats["architect"].agent, office.config.briefs["chief-of-staff"].writes
    for kind in set(chiefs) - {"chief-of-staff.routed"}:
        with pytest.raises(CapDenied):
            agent.read(kind)
    draft = Fact("chief-of-staff.draft", "d1", {})
    assert "does not grant write:chief-of-staff.draft" in buggy_turn(office, lambda turn: turn.write(draft))
    assert "does not grant submit:chief-of-staff.draft" in buggy_turn(office, lambda turn: turn.submit([draft]))
    assert "spawn:chief-of-staff" in buggy_turn(office, lambda turn: turn.spawn("chief-of-staff", "brief", {}))
    assert "read:chief-of-staff.signal" in [it["capability"] for it in office.events("cap_denied", "architect")]


@pytest.mark.parametrize("rival", ["ratify", "edit"])
def test_two_racing_stage_changes_give_one_winner(url, store, rival):
    """Two writers that both believe that they hold the stream, and have both decided before either commits."""
    office = Office(store=store)
    office.propose(), office.agree()
    decided = threading.Barrier(2)

    class Racing(Handle):
        def append(self, *arguments):
            decided.wait(20)
            super().append(*arguments)

    def race(event):
        with closing(Store(url)) as own:
            handle = Racing(office.config.briefs["architect"], own, "architect", [0], now_us, shared=True)
            try:
                return Runner(own, office.config, handle).pen.take(Batch([event], "operator"))
            except Fenced as lost:
                return lost

    more = {"because": "of cost"} if rival == "edit" else {}
    events = [sent("ratify", "a", adr=1, revision=1), sent(rival, "b", adr=1, revision=1, **more)]
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(race, events))
    assert {type(it) for it in results} == {Receipt, Fenced} and len(office.stages()) == 4
    loser = events[isinstance(results[0], Receipt)]
    with pytest.raises(Refused, match=r"has been accepted|at revision 2"):
        Office(store=store).host.send(Batch([loser], "operator"))


def test_a_request_with_two_rival_changes_is_refused_whole(office):
    office.propose(), office.agree()
    with pytest.raises(Refused):
        office.host.send(Batch([sent("ratify", key, adr=1, revision=1) for key in "ab"], "operator"))
    assert office.axes() == ("compliance-checked", "proposed")


def test_a_restored_ledger_has_its_adrs_and_its_guard(store, tmp_path):
    office = Office(store=store)
    office.accept(), office.propose(CONSENT)
    backup.back_up(store, tmp_path / "copy.db")
    with backup.opened(tmp_path / "copy.db") as copy:
        backup.restore(store, copy, now_us(), tmp_path / "replaced.db")
    office = Office(store=store)
    assert office.axes() == ("ratified", "accepted")
    assert "The ledger refuses" in buggy_turn(office, lambda turn: turn.write(stage_change("ADR-0002", 1, "reviewed")))
