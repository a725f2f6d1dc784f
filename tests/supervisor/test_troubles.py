"""Poison events, crash loops, frozen writers and a database that fails, through `pulse serve`."""

import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psutil
import pytest

from tests.support.commands import Pulse, Served, is_running, wait_until
from tests.support.deals import jsonl, said, through

TAKEN_IN = "        changed = deal.take_in(entry)\n"
INSERTED = "        insert_rows(connection, events, rows)\n"


def post(served, *raws):
    return served.http.post("/v1/events", content=jsonl(raws))


def test_poison_is_set_aside_stalls_nothing_and_can_be_retried(pulse):
    bug = pulse.folder / "bug"
    bug.touch()
    effects = "{'raises': lambda: 1 / 0, 'kills': lambda: os._exit(1)}.get(event.key, int)()"
    pulse.alter_code(
        "actors/deal_health.py", TAKEN_IN, f"{TAKEN_IN}        import os; os.path.exists('{bug}') and {effects}\n"
    )
    booked, fits, moments = through("G1")
    with Served(pulse) as served:
        for poison in (booked | {"key": "raises"}, fits | {"key": "kills"}):
            answer = post(served, poison, said("situation.icpFit", deal="acme", on=-1, speaker=poison["key"]))
            assert answer.json() == {"accepted": 1, "duplicates": 0, "dead_letters": 1}
        assert post(served, moments).json() == {"accepted": 1, "duplicates": 0}
        assert not pulse.json("deal", "acme")["gates"]["G1"]["passed"]
        raises, kills = pulse.json("dead-letters")
        assert "ZeroDivisionError" in raises["cause"] and kills["event"]["key"] == "kills"
        assert "2 events set aside" in pulse.ok("status")

        assert pulse.run("dead-letters", "retry", raises["id"]).returncode == 1
        assert len(pulse.json("dead-letters")) == 2
        bug.unlink()
        assert pulse.json("dead-letters", "retry", "--all") == {"accepted": 2, "dead_letters": 0}
        assert pulse.json("dead-letters") == []
        assert pulse.json("deal", "acme")["gates"]["G1"]["passed"] and pulse.json("verify")["ok"]


def test_a_crash_loop_ends_in_an_escalation_that_outlives_the_supervisor(pulse):
    bug, starts = pulse.folder / "bug", pulse.folder / "starts"
    start = "        self._rehearse()\n"
    crash = (
        f"        if os.path.exists('{bug}'): print(file=open('{starts}', 'a'), flush=True); raise OSError('no room')\n"
    )
    pulse.alter_code("actors/shell.py", start, crash + start)
    pulse.ok("init")
    pulse.edit("pulse.yaml", "restarts: 30", "restarts: 2")
    with Served(pulse) as served:
        (standby,) = wait_until(lambda: served.actors("standby"))
        bug.touch()
        psutil.Process(standby["pid"]).kill()
        (escalation,) = wait_until(lambda: pulse.events("--type", "supervisor_escalation"))
        assert "no room" in escalation["reason"] and "pulse resume" in pulse.ok("status")

        (supervisor,) = served.actors("active", "supervisor")
        psutil.Process(supervisor["pid"]).kill()
        wait_until(lambda: [it for it in served.actors("active", "supervisor") if it != supervisor and it["epoch"]])
        assert post(served, *through("G1")).status_code == 200
        assert served.http.get("/v1/status").json()["escalation"] == escalation["reason"]
        assert starts.read_text() == "\n" * 2

        bug.unlink()
        pulse.ok("resume")
        wait_until(lambda: served.actors("standby"))
        assert pulse.json("status")["escalation"] is None


def test_a_writer_frozen_in_the_middle_of_a_transaction_is_replaced(tmp_path, url):
    pulse, trap = Pulse(tmp_path, url if url.startswith("postgresql") else None), tmp_path / "trap"
    freeze = f"os.rename('{trap}', f'{trap}.{{os.getpid()}}'); __import__('signal').raise_signal({signal.SIGSTOP})"
    pulse.alter_code("ledger/store.py", INSERTED, f"{INSERTED}        if os.path.exists('{trap}'): {freeze}\n")
    pulse.ok("init")
    pulse.edit("pulse.yaml", "hung_after_s: 10", "hung_after_s: 2")
    with Served(pulse) as served, ThreadPoolExecutor() as pool:
        wait_until(lambda: served.actors("standby") and pulse.events("--type", "trigger_set")[3:])
        writers = {it["pid"] for it in served.actors("active")}
        trap.touch()
        answer = pool.submit(post, served, *through("G1"))
        frozen = psutil.Process(int(wait_until(lambda: list(tmp_path.glob("trap.*")))[0].suffix[1:]))
        assert frozen.pid in writers
        # None are duplicates, so what the frozen writer had inserted was rolled back.
        assert answer.result().json() == {"accepted": 3, "duplicates": 0}
        wait_until(lambda: not is_running(frozen))
        assert len(pulse.events("--type", "handoff")) == 1 and pulse.json("verify")["ok"]


def test_an_unreachable_database_gives_errors_and_service_resumes(tmp_path, postgres):
    pulse, first, second = Pulse(tmp_path, postgres.new_database()), through("G1"), through("G2")
    with Served(pulse) as served:
        assert post(served, *first).status_code == 200
        postgres.crash()
        try:
            for raws in (second, first):  # Not even "already known" is answered from memory.
                refusal = post(served, *raws)
                assert (refusal.status_code, refusal.headers["Retry-After"]) == (503, "1")
                assert "The ledger at postgresql" in refusal.json()["error"]
            wait_until(lambda: served.http.get("/healthz").status_code == 503)
            assert "The database is not answering" in pulse.ok("status")
        finally:
            postgres.start()
        wait_until(lambda: served.http.get("/healthz").status_code == 200)
        assert post(served, *first, *second).json() == {"accepted": 3, "duplicates": 3}
        assert served.http.get("/v1/status").json()["failovers"] == 0


@contextmanager
def small_disk(folder):
    folder.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", folder], capture_output=True).returncode:
        pytest.skip("this user may not mount a tmpfs")
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def test_a_full_disk_gives_errors_and_service_resumes(pulse):
    with small_disk(pulse.home), Served(pulse) as served:
        (pulse.home / "ballast").write_bytes(bytes(6 * 2**20))
        acknowledged = []
        while (answer := post(served, *(raws := through("G1", deal=f"d{len(acknowledged)}")))).status_code == 200:
            acknowledged += raws
        assert acknowledged and answer.status_code == 503 and "disk is full" in answer.json()["error"]
        assert post(served, *raws).status_code == 503
        (pulse.home / "ballast").unlink()
        assert post(served, *raws).json() == {"accepted": 3, "duplicates": 0}
        stored = {it["key"] for it in pulse.events("--type", "evidence")}
        assert stored == {raw["key"] for raw in [*acknowledged, *raws]} and pulse.json("verify")["ok"]
