from datetime import UTC, datetime, timedelta

import pytest
from freezegun import freeze_time

from actors.announce import JOBS
from actors.config import Config, shipped_texts
from actors.keeper import Keeper, last_note
from ledger import outbox
from ledger.errors import Fenced
from ledger.store import Store
from ledger.tables import events
from ledger.times import now_us
from supervisor.courier import Courier
from supervisor.office import destinations
from supervisor.schedule import Scheduler
from tests.support.deals import Bench, crm
from tests.support.ledgers import tamper


def scheduled(cron, zone="America/New_York"):
    texts = shipped_texts()
    texts["pulse.yaml"] = texts["pulse.yaml"].replace("time_zone: UTC", f"time_zone: {zone}")
    texts["roles/supervisor.yaml"] = (
        texts["roles/supervisor.yaml"].replace("15 2 * * *", cron).replace("45 3 * * 0", "0 0 1 7 *")
    )
    texts["roles/supervisor.yaml"] = texts["roles/supervisor.yaml"].replace("0 7 * * 1", "0 0 2 7 *")
    texts["roles/observer.yaml"] = texts["roles/observer.yaml"].replace("30 2 * * *", "0 0 1 1 *")
    return Config(texts)


def slots(store):
    return [it["slot"] for it in Bench(store).events("trigger_fired")]


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize(
    ("cron", "start", "expected"),
    [
        # Clocks go forward on 8 March, which has no 02:30, and back on 1 November, which has 01:30 twice.
        ("30 2 * * *", "2026-03-07", ["2026-03-07T07:30:00Z", "2026-03-08T07:00:00Z", "2026-03-09T06:30:00Z"]),
        ("30 1 * * *", "2026-10-31", ["2026-10-31T05:30:00Z", "2026-11-01T05:30:00Z", "2026-11-02T06:30:00Z"]),
    ],
)
def test_a_slot_runs_once_when_the_clocks_change(cron, start, expected, restarts):
    store, config, scheduler = Store("sqlite://"), scheduled(cron), None
    moment = datetime.fromisoformat(start).replace(tzinfo=UTC).timestamp()
    for half_hours in range(120):
        if restarts or not scheduler:
            scheduler = Scheduler(Keeper(store, config, lambda: clock_us))  # noqa: B023
        clock_us = int(moment + half_hours * 1_800) * 10**6
        scheduler.step()
    assert slots(store) == expected
    assert outbox.counts(store) == {"pending": 3}


def test_missed_slots_are_caught_up_once_and_a_clock_set_back_repeats_none(store):
    config = scheduled("0 6 * * *", "UTC")
    with freeze_time("2026-05-01T12:00Z") as clock:
        Scheduler(Keeper(store, config, now_us)).step()
        for jump in (timedelta(days=9), timedelta(0), timedelta(days=-2), timedelta(days=2)):
            clock.move_to(clock() + jump)
            scheduler = Scheduler(Keeper(store, config, now_us))
            scheduler.step()
            scheduler.step()
            assert outbox.counts(store) == {"pending": 1}
        clock.move_to("2026-05-11T06:00Z")
        scheduler.step()
    assert slots(store) == ["2026-05-02T06:00:00Z", "2026-05-11T06:00:00Z"]


def test_a_replaced_supervisor_fires_nothing(store):
    config = scheduled("0 6 * * *", "UTC")
    with freeze_time("2026-05-01T12:00Z") as clock:
        (old := Scheduler(Keeper(store, config, now_us))).step()
        new = Scheduler(Keeper(store, config, now_us))
        clock.tick(timedelta(days=1))
        new.step()
        with pytest.raises(Fenced):
            old.step()
    assert len(slots(store)) == 1


def test_a_firing_runs_its_skill(store):
    Bench(store).send(crm(key="edited"))
    tamper(store, events.update().where(events.c.key == "edited").values(author="eve"))
    with freeze_time("2026-06-30T12:00Z") as clock:
        keeper = Keeper(store, scheduled("0 0 1 1 *", "UTC"), now_us)
        (jobs,) = [it for it in destinations(keeper) if it.name == JOBS]
        scheduler, courier = Scheduler(keeper), Courier(keeper, jobs)
        scheduler.step()
        clock.tick(timedelta(days=1))
        scheduler.step()
        assert courier.step()
    assert [row.destination for row in outbox.rows(store, ["sent"])] == [JOBS]
    assert "key 'edited' of 'acme') has been altered" in last_note(store, "ledger_fault")["faults"][0]
