"""Seeded faults in real processes: two Ray nodes, PostgreSQL and `pulse serve`, under load."""

import itertools
import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

import httpx
import psutil

from actors.batches import Batch
from actors.shard import Shard
from ledger import outbox
from ledger.errors import Unavailable
from ledger.events import DEAL_STREAM, PARTITIONS
from ledger.store import Store
from ledger.times import now_us
from tests.support.checker import violations, watch_writers
from tests.support.cluster import Cluster
from tests.support.commands import TOKEN, wait_until
from tests.support.deals import admitted, jsonl, said, through, today
from tests.support.postgres import free_port
from tests.support.webhook import VARIABLE, Receiver, webhook_setting

# The faults that take longest to get over come less often.
DECK = {
    "kill_shard": 5, "kill_standby": 2, "kill_supervisor": 3, "freeze_writer": 3, "restart_database": 1,
    "restart_database_during_recovery": 1, "rival_writer": 2, "kill_web": 1, "kill_node": 1, "freeze_node": 1,
}  # fmt: skip


def deal_faults(count, seed):
    """Each kind comes once before any comes twice."""
    chance, weighted = random.Random(seed), list(Counter(DECK).elements())
    faults = chance.sample(list(DECK), len(DECK))
    while len(faults) < count:
        faults += chance.sample(weighted, len(weighted))
    return faults[:count]


class Chaos:
    def __init__(self, pulse, postgres, seed):
        self.pulse, self.postgres, self.chance, self.seed = pulse, postgres, random.Random(seed), seed
        self.url, self.port = postgres.new_database(), free_port()
        self.acknowledged, self.answers, self.forgotten = [], Counter(), []
        self.log, self._done = pulse.folder / "serve.log", threading.Event()

    def run(self, faults):
        """Returns what the checker finds."""
        pulse = self.pulse
        with ExitStack() as stack:
            receiver = stack.enter_context(Receiver())
            pulse.environment |= {"PULSE_DATABASE_URL": self.url, VARIABLE: receiver.url}
            pulse.ok("init")
            pulse.edit("pulse.yaml", *webhook_setting())
            pulse.edit("pulse.yaml", "hung_after_s: 10", "hung_after_s: 3")
            pulse.edit("pulse.yaml", "restarts: 30", "restarts: 1000")
            self.config, self.store = pulse.config(), stack.enter_context(closing(Store(self.url, "checker")))
            watch_writers(self.store)
            self.cluster = stack.enter_context(Cluster(pulse.folder, pulse.environment))
            self.http = stack.enter_context(self._client())
            self._start_web()
            stack.callback(self._end_web)
            with ThreadPoolExecutor() as pool:
                senders = [pool.submit(self._send, sender) for sender in "ab"]
                try:
                    for fault in faults:
                        self._await_service()
                        getattr(self, fault)()
                    self._await_service()
                finally:
                    self._done.set()
            for sender in senders:
                sender.result()
            pulse.ok("dead-letters", "retry", "--all")  # Four deaths in a row can be laid at an innocent event's door.
            wait_until(lambda: not outbox.rows(self.store, ("pending", "sending")), 300)
            self._end_web()
            self.outbox, self.delivered = outbox.counts(self.store), receiver.keys()
            return [*self.forgotten, *violations(self.store, self.config, self.acknowledged, self.delivered)]

    def kill_shard(self):
        self._signal(self._actor("active"), "kill")

    def kill_standby(self):
        self._signal(self._actor("standby"), "kill")

    def kill_supervisor(self):
        self._signal(self._actor("active", "supervisor"), "kill")

    def freeze_writer(self):
        """It wakes before its deadline, or else just as it has been replaced."""
        writer = self._actor("active")
        self._signal(writer, "suspend")
        if self.chance.random() < 0.3:
            time.sleep(self.chance.uniform(0.2, 2))
        else:
            wait_until(lambda: (pids := self._pids("active")) and writer not in pids)
        self._signal(writer, "resume")

    def restart_database(self):
        self.postgres.crash()
        time.sleep(self.chance.uniform(0, 1.5))
        self.postgres.start()

    def restart_database_during_recovery(self):
        victim = self._actor("active", self.chance.choice(["deal-health", "deal-health", "supervisor"]))
        self._signal(victim, "kill")
        self.restart_database()

    def rival_writer(self):
        """Another incarnation of a shard takes some leases and writes, unknown to the supervisor."""
        raws = through("G1", today(), deal=f"rival-{self.chance.random()}")
        with closing(Store(self.url, "rival")) as store, suppress(Unavailable):
            rival = Shard(store, self.config, range(PARTITIONS[DEAL_STREAM]), now_us)
            rival.submit([Batch(admitted(raws), "rival")])
            self.acknowledged += raws

    def kill_web(self):
        self.web.kill()
        self.web.wait()
        self._start_web()

    def kill_node(self):
        self.cluster.kill_worker()
        self.cluster.start_worker()

    def freeze_node(self):
        """Nothing can end its writers. They wake with their successors at work, and before their raylet does."""
        frozen = self.cluster.worker_processes()
        for process in frozen:
            self._signal(process.pid, "suspend")
        pids = {process.pid for process in frozen}
        wait_until(lambda: (active := self._pids("active")) and pids.isdisjoint(active))
        self._await_service()
        for process in frozen:
            with suppress(psutil.NoSuchProcess):
                if process.name().startswith("ray::"):
                    process.resume()
        time.sleep(1)
        self.kill_node()

    def _send(self, sender):
        """What has no 200 may be sent again. What has one and is sent again must be known."""
        chance, on = random.Random(f"{self.seed}{sender}"), today()
        with self._client() as http:
            for wave in itertools.count():
                deals = [f"{sender}-{wave}-{n}" for n in range(4)]
                for gate in ("G1", "G2", "G3"):
                    raws = [raw for deal in deals for raw in through(gate, on, deal=deal)]
                    raws.append(
                        said(
                            "pain.risksSurfaced", f"{wave} late vans", on, deal=f"{sender}-{chance.randint(0, wave)}-0"
                        )
                    )
                    while not (receipt := self._post(http, raws)) and chance.random() < 0.8 and not self._done.is_set():
                        pass
                    if receipt:
                        self.acknowledged += raws
                        again = chance.random() < 0.1 and "dead_letters" not in receipt and self._post(http, raws)
                        if again and again["accepted"]:
                            self.forgotten.append(f"lost: {again['accepted']} events of {deals} were new twice")
                    if self._done.is_set():
                        return

    def _post(self, http, raws):
        time.sleep(0.1)
        try:
            answer = http.post("/v1/events", content=jsonl(raws))
        except httpx.TransportError:
            self.answers["none"] += 1
            return None
        self.answers[answer.status_code] += 1
        assert answer.status_code in (200, 503), answer.text
        return answer.json() if answer.status_code == 200 else None

    def _await_service(self):
        """Service has to resume by itself."""
        before = self.answers[200]
        wait_until(lambda: self.answers[200] > before + 2, 120)

    def _pids(self, state, role="deal-health"):
        with suppress(httpx.TransportError):
            actors = self.http.get("/v1/status").json().get("actors", [])
            return [it["pid"] for it in actors if (it["role"], it["state"]) == (role, state)]
        return []

    def _actor(self, state, role="deal-health"):
        def ours():
            return sorted({process.pid for process in self.cluster.processes()} & set(self._pids(state, role)))

        return self.chance.choice(wait_until(ours))

    def _signal(self, pid, action):
        with suppress(psutil.NoSuchProcess):
            getattr(psutil.Process(pid), action)()

    def _client(self):
        headers = {"Authorization": f"Bearer {TOKEN}"}
        return httpx.Client(base_url=f"http://127.0.0.1:{self.port}", headers=headers, timeout=120, trust_env=False)

    def _start_web(self):
        with self.log.open("a") as log:
            command = self.pulse.command("serve", "--port", self.port)
            environment = self.pulse.environment | self.cluster.environment
            self.web = psutil.Popen(command, env=environment, cwd=self.pulse.folder, stderr=log)

    def _end_web(self):
        if self.web.poll() is None:
            self.web.terminate()
            self.web.wait(60)
