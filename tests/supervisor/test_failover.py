"""Real processes, killed."""

import os
import random
import signal
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from ledger.store import Store
from tests.support.commands import Pulse, Served, wait_until
from tests.support.deals import crm, heartbeat, jsonl, through


def test_killing_shards_during_ingest_loses_nothing_and_doubles_nothing(tmp_path, url):
    pulse = Pulse(tmp_path, url if url.startswith("postgresql") else None)
    chance, done, acknowledged = random.Random(7), threading.Event(), []

    def send(sender):
        """Only a 200 counts, and nothing is sent again, so a lost event cannot be papered over."""
        number = 0
        while not done.is_set():
            deals = [f"{sender}-{number + n}" for n in range(10)]
            number += len(deals)
            for gate in ("G1", "G2"):
                raws = [raw for deal in deals for raw in through(gate, deal=deal)]
                assert served.http.post("/v1/events", content=jsonl(raws)).status_code == 200
                acknowledged.extend(raws)

    with Served(pulse) as served, ThreadPoolExecutor() as pool:
        senders = [pool.submit(send, sender) for sender in "ab"]
        try:
            for kills in range(1, 5):
                wait_until(lambda: served.actors("standby"))
                os.kill(chance.choice(served.actors("active"))["pid"], signal.SIGKILL)
                wait_until(lambda kills=kills: served.http.get("/v1/status").json()["failovers"] == kills)
        finally:
            done.set()
        for sender in senders:
            sender.result()
        stored = pulse.events()
        assert pulse.json("verify")["ok"]

    assert Counter(it["key"] for it in stored if it["type"] == "evidence") == Counter(
        raw["key"] for raw in acknowledged
    )
    handoffs = Counter((it["deal"], it["gate_id"]) for it in stored if it["type"] == "handoff")
    assert handoffs == {(raw["deal"], gate): 1 for raw in acknowledged for gate in ("G1", "G2")}


def test_serving_goes_on_after_losing_the_supervisor_or_the_leases(pulse):
    with Served(pulse) as served:

        def writers():
            return [(it["pid"], it["epoch"]) for it in served.actors("active")]

        shards = writers()
        (supervisor,) = served.actors("active", "supervisor")
        os.kill(supervisor["pid"], signal.SIGKILL)
        assert served.http.post("/v1/events", content=jsonl([heartbeat(0, "grain"), crm()])).json()["accepted"] == 2
        wait_until(lambda: writers() == shards)

        intruder = Store(f"sqlite:///{pulse.home}/ledger.db")
        intruder.take("deal", range(32))
        intruder.take("workspace", [0])
        assert (
            served.http.post("/v1/events", content=jsonl([heartbeat(0, "grain"), *through("G1")])).json()["accepted"]
            == 4
        )
        wait_until(lambda: writers() == [(pid, epoch + 2) for pid, epoch in shards])
