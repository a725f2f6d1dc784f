"""Nothing is lost or repeated, whatever HubSpot or the process does."""

import random
import subprocess
from collections import Counter
from contextlib import suppress

import pytest

from ledger.errors import Unavailable
from skills.services.source import ServiceError
from tests.support.hubspot import STAGES, TOKEN, FakeHubSpot, Refusal, too_many
from tests.support.hubspot_team import on, team  # noqa: F401

# ruff: noqa: F811
MINUTE = 1 / 24 / 60


def test_more_deals_with_one_time_than_a_search_can_give_all_arrive_and_then_cost_little(team):
    ids = range(1, team.hubspot.search_cap + 111)
    for amount, at in ((1, 0), (2, 5 * MINUTE)):
        for id in ids:
            team.hubspot.deal(id, on(at), amount=str(amount))
        team.sync(at)
        assert Counter(it.get("amount") for it in team.events("deal"))[amount] == len(ids)
    for at, requests in ((10 * MINUTE, 17), (60 * MINUTE, 17), (65 * MINUTE, 15)):
        assert team.sync(at) == 0
        assert len(team.hubspot.requests) == requests
        assert not any("batch" in it for it in team.hubspot.requests)


def test_a_write_that_search_shows_late_is_found_and_a_cue_does_not_wait_for_it(team):
    team.hubspot.deal(1)
    team.hubspot.put("contacts", 55, email="dana@acme.example")
    team.hubspot.link("deals", 1, contacts=[55])
    team.sync()
    team.hubspot.index_is_late = True
    team.hubspot.deal(2)
    team.hubspot.deal(3)
    team.hubspot.put("contacts", 55, firstname="Dana")
    team.sync(10 * MINUTE, cues=["2", "404", "contacts:55", "nonsense"])
    assert (team.pipeline(), team.attributes(1)["contacts"][0]["name"]) == (["1", "2"], "Dana")
    team.hubspot.catch_up()
    team.sync(15 * MINUTE)
    assert team.pipeline() == ["1", "2", "3"]
    team.hubspot.deal(4, dealstage="closedwon")
    team.sync(0.5)
    team.hubspot.catch_up()  # Hours late.
    team.sync(1.1)
    assert team.pipeline() == ["1", "2", "3", "4"]


def test_a_partial_read_moves_no_cursor_and_deletes_nothing(team):
    team.hubspot.deal(1)
    team.sync()
    team.hubspot.deal(1, on(MINUTE), amount="5")
    team.hubspot.failing = {1}
    with pytest.raises(ServiceError, match="left 1 out of a read of deals"):
        team.sync(0.2)
    assert len(team.events("source_heartbeat")) == 1
    team.hubspot.failing = set()
    team.sync(0.4)
    assert (team.pipeline(), team.deal(1)["amount"]) == (["1"], 5)


class Crashing:
    """A writer that dies at random: before a commit, after it, or between a merge and its copies."""

    def __init__(self, host, chance):
        self._host, self._chance = host, chance

    def send(self, batch):
        if (fate := self._chance.random()) > 0.2:
            return self._host.send(batch)
        if fate > 0.1 and batch.events[0].type == "merge":
            self._host.shard.submit([batch])
        elif fate > 0.05:
            self._host.send(batch._replace(events=batch.events[: self._chance.randint(1, len(batch.events))]))
        raise Unavailable("killed")


@pytest.mark.parametrize("seed", range(3))
def test_after_any_edits_and_crashes_the_ledger_says_what_a_fresh_sync_says(team, seed):
    chance, hubspot, live, binned = random.Random(seed), team.hubspot, [], []

    def edit(id):
        deal, kind = chance.choice(live or [0]), chance.randrange(8) if len(live) > 2 else 0
        if kind < 2:
            hubspot.deal(id, dealname=f"Deal {id}")
            live.append(id)
        elif kind < 5:
            hubspot.deal(deal, dealstage=chance.choice(list(STAGES)), amount=chance.choice([None, "1", "2"]))
        elif kind == 5:
            hubspot.put("emails", id, hs_timestamp=on(0), hs_email_direction="EMAIL")
            hubspot.link("emails", id, deals=[deal])
        elif kind == 6:
            live.remove(deal)
            hubspot.merge(deal, live.pop(), id)
            live.append(id)
        elif binned:
            live.append(binned.pop())
            hubspot.restore("deals", live[-1])
        else:
            live.remove(deal)
            binned.append(deal)
            hubspot.delete("deals", deal)

    def state():
        return {id: (team.attributes(id) | {"deleted": 0}, team.part(id, "contact")) for id in team.pipeline()}

    for id in range(1, 41):
        team.clock(id * 10 * MINUTE)
        edit(id)
        if id % 4 == 0:
            with suppress(Unavailable):
                team.sync(through=Crashing(team.host, chance))
    team.sync()
    assert set(followed := state()) == set(map(str, live))
    assert all(team.deal(old)["id"] == str(new) for old, new in hubspot.merged.items() if new in live)
    assert team.sync(2) == 0
    team.start_again()
    team.sync()
    assert state() == followed


@pytest.mark.parametrize(
    ("refusal", "says"),
    [
        (Refusal(401, "INVALID_AUTHENTICATION"), "the token is wrong"),
        (Refusal(477, "MIGRATING", {"Retry-After": "86400"}), "pause of 86,400 s"),
        (too_many(), "429"),
    ],
)
def test_a_lasting_refusal_is_explained_and_leaves_no_heartbeat(team, refusal, says):
    def refuse(number, path):
        raise refusal

    team.hubspot.before = refuse
    with pytest.raises(ServiceError, match=says):
        team.sync()
    assert team.events("source_heartbeat") == []


def test_the_command_outlives_429s_and_resumes_after_kill_9(pulse):
    with FakeHubSpot(search_cap=300) as hubspot:
        for id in range(1, 421):
            hubspot.deal(id, on(0), dealname=f"Deal {id}")
        pulse.environment["HUBSPOT_TOKEN"] = TOKEN
        pulse.ok("init")
        pulse.edit("pulse.yaml", "\nconnections: []", f"\nconnections: [{{kind: hubspot, url: '{hubspot.url}'}}]")

        def trouble(number, path):
            if number % 7 == 0:
                raise too_many(0 if number % 2 else None)
            if path.endswith("deals/search") and hubspot.requests.count(f"POST {path}") > 1:
                syncing.kill()

        hubspot.before = trouble
        syncing = subprocess.Popen(pulse.command("sync"), env=pulse.environment, cwd=pulse.folder)
        assert syncing.wait(60) == -9
        hubspot.requests.clear()
        assert pulse.json("sync")["hubspot"] == {"accepted": 220, "duplicates": 0, "skipped": 0}
        events = pulse.events("--type", "deal")
        assert sorted(int(it["deal"]) for it in events) == list(range(1, 421))
        assert all(it["backfill"] for it in events)
