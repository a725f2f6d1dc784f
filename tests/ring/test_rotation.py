"""Rotations on real Ray actors, with real kills."""

import os
import signal
import threading
from contextlib import closing

import psutil
import pytest
import sqlalchemy as sa

from actors.config import shipped_texts
from actors.ring.steward import log
from ledger.store import Store
from pulse.reading import Reader
from pulse.ring import steward
from pulse.workspace import Workspace
from tests.support.agents import RING
from tests.support.commands import Pulse, Served, is_running, wait_until

CHIEF = "chief-of-staff"
MOODY = """
import os
from pathlib import Path
from actors.agents import Agent

class Moody(Agent):
    def open_state(self, now_us):
        return {"notes": [str(os.getpid())] if Path(os.environ["MOOD"]).exists() else []}
"""
# Each file in the folder is one kill, of the supervisor itself or of the process that the step has just dealt with.
TRAP = """def _trap(name, pid=None):
    import os, pathlib
    if (path := pathlib.Path(os.environ["TRAPS"], name)).exists():
        path.unlink()
        os.kill(pid or os.getpid(), 9)


class Conductor:"""


class Ring:
    def __init__(self, served, store):
        self.served, self.pulse, self.store = served, served.pulse, store
        self.traps = self.pulse.folder / "traps"

    def rotate(self, role, *more):
        self.pulse.ok("ring", "rotate", role, *more)
        return wait_until(lambda: (it := self.latest())["state"] != "under_way" and it, 240)

    def latest(self):
        return steward.rotations(Reader(self.store, self.pulse.config()))["rotations"][0]

    def writer(self, role):
        return wait_until(lambda: self.served.actors("active", role))[0]["pid"]

    def hint(self, role, key):
        event = {"type": f"{role}.self_flag", "key": key, "at": "2027-01-04T09:00:00Z", "source": "t", "level": "hint"}
        return self.served.http.post("/v1/events", json=[event])


@pytest.fixture(scope="module")
def ring(tmp_path_factory):
    pulse = Pulse(folder := tmp_path_factory.mktemp("rotation"))
    (folder / "traps").mkdir()
    pulse.environment |= {"TRAPS": str(folder / "traps"), "MOOD": str(folder / "mood")}
    brief = shipped_texts()[name := "roles/ring/steward.yaml"]
    texts = {
        "pulse.yaml": RING + "supervision: {hung_after_s: 20}\n",
        name: brief.replace("rotates: [", "rotates: [moody, "),
        "roles/moody.yaml": "{name: moody, mission: Vary., mode: single, code: 'agents/moody.py:Moody'}",
        "agents/moody.py": MOODY,
    }
    pulse.home.mkdir()
    Workspace(pulse.home).adopt(shipped_texts() | texts)
    recording = "        self._record(rotation, step, done, found)\n"
    traps = f'        _trap(f"before {{step}}")\n{recording}        _trap(f"after {{step}}")\n'
    pulse.alter_code("supervisor/rotation.py", recording, traps + '        _trap(f"its {step}", done["pid"])\n')
    pulse.alter_code("supervisor/rotation.py", "class Conductor:", TRAP)
    with Served(pulse) as served, closing(Store(Workspace(pulse.home).url)) as store:
        yield Ring(served, store)


def steps(rotation):
    return [it["step"] for it in rotation["steps"]]


def test_killed_at_each_step_it_resumes_and_finishes_with_one_writer_throughout(ring):
    for step in log.STEPS[1:]:
        (ring.traps / f"before {step}").touch()  # The step is done, and not in the log.
    (ring.traps / "after smoke_test").touch()
    before, acknowledged, stop = ring.writer(CHIEF), [], threading.Event()

    def keep_sending():
        while not stop.wait(0.05):
            if ring.hint(CHIEF, key := f"h-{len(acknowledged)}").status_code == 200:
                acknowledged.append(key)

    assert ring.hint(CHIEF, "first").status_code == 200
    (sender := threading.Thread(target=keep_sending)).start()
    try:
        rotation = ring.rotate(CHIEF)
        count = len(acknowledged)
        wait_until(lambda: len(acknowledged) > count)
    finally:
        stop.set()
        sender.join()
    assert (steps(rotation), rotation["cold"], [*ring.traps.iterdir()]) == (list(log.STEPS), False, [])
    assert ring.writer(CHIEF) == rotation["steps"][3]["pid"] != before
    wait_until(lambda: not psutil.pid_exists(before) or not is_running(psutil.Process(before)))
    with ring.store.engine.connect() as connection:
        rows = connection.execute(
            sa.text(f"SELECT key, type, epoch FROM events WHERE stream = '{CHIEF}' ORDER BY position")
        )
        keys, types, epochs = zip(*rows, strict=True)
    assert [key for key, kind in zip(keys, types, strict=True) if key.startswith("h-")] == acknowledged
    assert list(epochs) == sorted(epochs) and len(set(epochs)) == 2
    assert not list(ring.store.chain_faults(CHIEF))


def test_it_goes_back_as_far_as_the_death_of_the_predecessor_or_the_successor_has_undone(ring):
    for trap in ("its freeze", "its smoke_test"):
        (ring.traps / trap).touch()
    rotation = ring.rotate("architect")
    assert steps(rotation) == [*log.STEPS[:5], "spawn", "smoke_test", "archive"]
    assert ring.writer("architect") == rotation["steps"][-1]["pid"] == rotation["steps"][-3]["pid"]


def test_a_failed_smoke_test_leaves_both_alive_and_the_predecessor_in_charge(ring):
    (ring.pulse.folder / "mood").touch()
    (before,) = ring.served.actors("active", "moody")
    rotation = ring.rotate("moody")
    (ring.pulse.folder / "mood").unlink()
    assert (rotation["state"], steps(rotation)) == ("failed", list(log.STEPS[:5]))
    assert ring.hint("moody", "still").status_code == 200
    (after,) = ring.served.actors("active", "moody")
    assert (after["pid"], after["epoch"]) == (before["pid"], before["epoch"])
    assert [it["pid"] for it in ring.served.actors("standby", "moody")] == [rotation["steps"][-1]["pid"]]
    told = wait_until(lambda: ring.pulse.events("--type", "steward.escalation"))
    assert any("other open notes" in it["says"] and it["to"] == "principal" for it in told)


def test_a_peer_that_does_not_answer_is_cold_spawned_and_archived(ring):
    os.kill(silent := ring.writer("moody"), signal.SIGSTOP)
    rotation = ring.rotate("moody")
    assert (steps(rotation), rotation["cold"], rotation["snapshot"]) == (list(log.STEPS), True, None)
    assert ring.writer("moody") == rotation["steps"][3]["pid"] != silent
    assert not ring.served.actors("standby", "moody")


def test_the_operator_rotates_the_steward(ring):
    before = ring.writer("steward")
    assert "--ack" in ring.pulse.refused("ring", "rotate", "steward")
    rotation = ring.rotate("steward", "--ack", "Go ahead")
    assert steps(rotation) == list(log.STEPS)
    assert ring.writer("steward") == rotation["steps"][3]["pid"] != before
