import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from ledger import backup
from ledger.errors import Fenced
from ledger.store import Store
from ledger.times import now_us
from tests.support.commands import Pulse, Served, wait_until
from tests.support.deals import Bench, jsonl, through, today
from tests.support.webhook import VARIABLE, Receiver, webhook_setting


def test_a_backup_moves_a_workspace_from_sqlite_to_postgresql_and_back(pulse, postgres, tmp_path):
    pulse.ok("init")
    pulse.edit("pulse.yaml", "time_zone: UTC", "time_zone: Asia/Tokyo")
    pulse.ok("ingest", pulse.write("e.jsonl", jsonl(through("G1"))))
    expected = pulse.events(), pulse.json("deal", "acme", "--as-of", "2026-04-01")
    source = pulse
    for name, url in {"server": postgres.new_database(), "laptop": None}.items():
        file, target = tmp_path / f"{name}.backup", Pulse(tmp_path, url, home=name)
        assert source.json("backup", file)["events"] == target.json("restore", file)["events"] == len(expected[0])
        assert stat.S_IMODE(file.stat().st_mode) == 0o600
        assert target.json("ingest", "e.jsonl") == {"accepted": 0, "duplicates": 3}
        assert (target.events(), target.json("deal", "acme", "--as-of", "2026-04-01")) == expected
        assert target.json("verify")["ok"]
        source = target


def test_a_new_folder_for_an_old_ledger_gets_its_rules(postgres, tmp_path):
    url = postgres.new_database()
    first, second = Pulse(tmp_path, url), Pulse(tmp_path, url, home="second")
    first.ok("init")
    first.edit("pulse.yaml", "shards: 2", "shards: 3")
    first.ok("reload")
    second.ok("reload")
    assert second.config().settings.shards == 3
    assert len(second.events("--type", "configured")) == 1


def test_nothing_is_overwritten_and_a_bad_backup_is_refused(tmp_path):
    pulse = Pulse(tmp_path, forks=False)  # A log left beside the ledger would make up for the half that is cut off.
    assert "no ledger" in pulse.refused("backup", "good")
    pulse.ok("ingest", pulse.write("e.jsonl", jsonl(through("G1"))))
    pulse.ok("backup", "good")
    before, whole = pulse.events(), (tmp_path / "good").read_bytes()
    assert "already exists" in pulse.refused("backup", "good")
    assert "--replace" in pulse.refused("restore", "good")
    for name, content in {
        "cut": whole[: len(whole) // 2],
        "empty": b"",
        "text": b"hello" * 99,
        "edited": whole,
    }.items():
        (tmp_path / name).write_bytes(content)
    with closing(sqlite3.connect(tmp_path / "edited")) as edited:
        edited.executescript("DROP TRIGGER events_hold; UPDATE events SET author = 'eve' WHERE type = 'handoff'")
    for name in ("cut", "empty", "text", "edited"):
        assert "Pulse backup" in pulse.refused("restore", name, "--replace")
    assert pulse.events() == before

    pulse.ok("restore", "edited", "--replace", "--despite-faults")
    assert "the ledger has a fault" in pulse.refused("backup", "unsound") and (tmp_path / "unsound").exists()
    (pulse.home / "ledger.db").write_bytes(whole[: len(whole) // 2])
    assert "ledger.db* away" in pulse.refused("restore", "good", "--replace")


def test_a_restore_revives_no_writer_whose_epoch_it_brings_back(store, tmp_path):
    old = Bench(store).send(*through("G1"))
    backup.back_up(store, tmp_path / "backup")
    with backup.opened(tmp_path / "backup") as source:
        backup.restore(store, source, now_us(), tmp_path / "replaced")
    assert {head.epoch for head in store.heads("deal").values()} == {old.host.shard.handle.epoch}
    with pytest.raises(Fenced):
        old.send(*through("G2"))
    assert Bench(store).send(*through("G2")).gates_passed() == ["G1", "G2"]


def test_backup_and_restore_while_serving_resend_nothing(tmp_path, url):
    pulse, on = Pulse(tmp_path, url if url.startswith("postgresql") else None), today() - 1
    evidence = {deal: jsonl(through("G1", on, deal=deal)) for deal in ("sent", "waiting", "later", "unsent")}

    def post(body):
        return served.http.post("/v1/events", content=body).raise_for_status().json()["accepted"]

    with Receiver() as receiver:
        pulse.environment[VARIABLE] = receiver.url
        pulse.ok("init")
        pulse.edit("pulse.yaml", *webhook_setting())
        with Served(pulse) as served, ThreadPoolExecutor() as pool:
            elsewhere = Pulse(tmp_path, f"sqlite:///{tmp_path}/other.db")
            assert "writes another ledger" in elsewhere.refused("reload")
            post(evidence["sent"])
            wait_until(lambda: receiver.requests)
            receiver.answers += [(503, {})] * 100
            post(evidence["waiting"])
            backing_up, number = pool.submit(pulse.ok, "backup", "backup"), 0
            while not backing_up.done():
                post(jsonl(through("G2", on, deal=f"load-{(number := number + 1)}")))
            backing_up.result()
            receiver.answers.clear()
            post(evidence["later"])
            wait_until(lambda: not pulse.json("outbox"))
            before = receiver.keys()

            (replaced,) = pulse.json("restore", "backup", "--replace")["kept"]

            assert [post(evidence[deal]) for deal in evidence] == [0, 0, 3, 3]
            # Its cause is older than the restore, so it could have been announced from the part that was lost.
            ((held, state, deal),) = [(it["id"], it["state"], it["event"]["deal"]) for it in pulse.json("outbox")]
            assert (state, deal, receiver.keys()) == ("held", "unsent", before)
            assert pulse.json("outbox", "retry", held) == {"queued": 1}
            wait_until(lambda: receiver.keys() == [*before, held])
            assert pulse.json("verify")["ok"]
    with closing(Store(f"sqlite:///{replaced}")) as kept:
        assert "later" in kept.lengths("deal")
