"""Edits while serving."""

import json
import re
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from pulse.event_route import MAX_BYTES_IN_FLIGHT, MAX_REQUEST_BYTES
from tests.support.commands import Pulse, Served, wait_until
from tests.support.deals import jsonl, said, through, without_write


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with Served(Pulse(tmp_path_factory.mktemp("served"))) as running:
        yield running


def test_the_shard_count_changes_under_load_and_no_request_fails(served):
    pulse, done, deals = served.pulse, threading.Event(), []

    def send():
        while not done.is_set():
            wave = [f"load-{len(deals) + n}" for n in range(6)]
            answer = served.http.post(
                "/v1/events", content=jsonl(raw for deal in wave for raw in through("G1", deal=deal))
            )
            assert answer.json() == {"accepted": 18, "duplicates": 0}
            deals.extend(wave)

    with ThreadPoolExecutor() as pool:
        sender = pool.submit(send)
        try:
            for old, new in ((2, 3), (3, 1), (1, 2)):
                pulse.edit("pulse.yaml", f"shards: {old}", f"shards: {new}")
                wait_until(
                    lambda new=new: len(served.actors("active")) == new and served.http.get("/healthz").is_success
                )
                assert sorted(it for actor in served.actors("active") for it in actor["partitions"]) == list(range(32))
        finally:
            done.set()
        sender.result()
    handoffs = [it["deal"] for it in pulse.events("--type", "handoff") if it["deal"].startswith("load-")]
    assert sorted(handoffs) == sorted(deals) and pulse.json("verify")["ok"]


def test_an_edited_brief_is_enforced_and_recorded_and_a_bad_edit_changes_nothing(served):
    pulse, brief = served.pulse, "roles/deal-health.yaml"
    pids = {it["pid"] for it in served.actors("active")}
    snooze = ("snooze", "briefed", "competitor", "--by", "mo")
    served.http.post("/v1/events", content=jsonl([said("situation.icpFit", deal="briefed")])).raise_for_status()

    pulse.edit(brief, "writes:", "wirtes:")
    assert "Did you mean 'writes'?" in wait_until(lambda: pulse.json("status")["refused_edit"])
    assert f"{brief}:" in pulse.refused("reload")
    pulse.ok(*snooze)

    (pulse.home / brief).write_text(without_write("snooze").texts[brief].replace("version: 1", "version: 2"))
    pulse.ok("reload")
    assert "does not grant write:snooze" in pulse.refused(*snooze)
    wait_until(lambda: {(it["pid"], it["brief_version"]) for it in served.actors("active")} == {(it, 2) for it in pids})
    assert pulse.json("status")["refused_edit"] is None
    versions = [it["briefs"]["deal-health"] for it in pulse.events("--type", "configured")]
    assert versions[-2:] == [1, 2]


def test_an_edited_gate_decides_the_next_event(served):
    pulse, file = served.pulse, served.pulse.home / "predicates/gates.json"
    gates = json.loads(file.read_text())
    gates["gates"][0]["clauses"].append({"name": "why", "when": {"attested": "impact.hypothesis"}, "missing": "Why?"})
    gates["gates"][0]["version"] = 2
    file.write_text(json.dumps(gates))
    pulse.ok("reload")
    for raws, versions in ((through("G1", deal="harder"), []), ([said("impact.hypothesis", "x", deal="harder")], [2])):
        served.http.post("/v1/events", content=jsonl(raws)).raise_for_status()
        assert [it["gate_version"] for it in pulse.events("--deal", "harder", "--type", "handoff")] == versions


def test_a_full_queue_pushes_back(served):
    host, port = served.url.removeprefix("http://").split(":")
    head = f"POST /v1/events HTTP/1.1\r\nHost: {host}\r\nAuthorization: {served.http.headers['Authorization']}\r\n"
    body = jsonl([said("situation.icpFit", deal="pushed", quote="x")]) + " " * 2**20
    size = MAX_REQUEST_BYTES - 200 * 2**10

    def in_flight():
        return float(re.search(r"^pulse_intake_in_flight_bytes (.*)", served.http.get("/metrics").text, re.M)[1])

    with ExitStack() as stack:
        for _ in range(MAX_BYTES_IN_FLIGHT // size):
            slow = stack.enter_context(socket.create_connection((host, int(port))))
            slow.sendall(f"{head}Content-Length: {MAX_REQUEST_BYTES}\r\n\r\n".encode() + bytes(size))
        wait_until(lambda: in_flight() > MAX_BYTES_IN_FLIGHT - 2**19)
        refusal = served.http.post("/v1/events", content=body)
        assert (refusal.status_code, refusal.headers["Retry-After"]) == (429, "1")
    wait_until(lambda: in_flight() == 0)
    assert served.http.post("/v1/events", content=body).json()["accepted"] == 1
