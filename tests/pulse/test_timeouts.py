"""Answers and silence through the real commands and a real `pulse serve`, with the clock moved on."""

import subprocess

from tests.support.commands import Served, wait_until
from tests.support.deals import crm, event, heartbeat, jsonl, meeting, through, today
from tests.support.webhook import VARIABLE, Receiver, webhook_setting

EVERY_DAY = ("[mon, tue, wed, thu, fri]", "[mon, tue, wed, thu, fri, sat, sun]")


def signed(deal="acme"):
    owned = crm(today() - 1, deal=deal, owner="Ana", forecast_category="commit")
    return [owned, *(raw for gate in ("G1", "G2", "G3") for raw in through(gate, today(), deal=deal))]


def escalated(pulse):
    return [it["to"] for it in pulse.events("--type", "escalation")]


def test_while_serving_timeouts_fire_by_themselves_and_the_observer_runs_nightly(pulse):
    pulse.travel(0)
    pulse.ok("init")
    pulse.edit("pulse.yaml", *EVERY_DAY)
    pulse.edit("pulse.yaml", *webhook_setting(events="ack_request, escalation, observer_finding"))
    nightly = '\n  - {cron: "30 2 * * *", skill: observe}'
    pulse.edit("roles/observer.yaml", nightly, " []")
    with Receiver() as receiver:
        pulse.environment[VARIABLE] = receiver.url
        with Served(pulse) as served:

            def deal():
                return served.http.get("/v1/deals/acme").json()

            served.http.post("/v1/events", content=jsonl([*signed(), heartbeat(today(), "grain")])).raise_for_status()
            for days, expected in ((3, ["manager"]), (6, ["manager", "md"])):
                pulse.travel(days)
                wait_until(lambda expected=expected: deal()["asks"]["G3"]["escalated_to"] == expected, 20)
            assert deal()["forecast"]["caps"] == ["unowned_escalation"]
            assert "It is stale" in pulse.ok("status")

            answer = event("human_ack", today(), gate_id="G4", by="Pat", direction="ack")
            assert served.http.post("/v1/events", content=jsonl([answer])).status_code == 422
            served.http.post("/v1/events", content=jsonl([answer | {"gate_id": "G3"}])).raise_for_status()
            assert deal()["forecast"]["band"] == "commit"

            pulse.edit("roles/observer.yaml", "triggers: []", f"triggers:{nightly}")
            pulse.ok("reload")
            wait_until(lambda: any(it["skill"] == "observe" for it in pulse.events("--type", "trigger_set")))
            pulse.travel(7)
            wait_until(lambda: len(receiver.requests) == 4)
            wait_until(lambda: not served.http.get("/v1/status").json()["observer"]["stale"])
            assert pulse.json("observe")["findings"] == {}
    posted = [it.event.get("to") or it.event.get("kind") or it.event["type"] for it in receiver.requests]
    assert posted == ["ack_request", "manager", "md", "ingest_silence"]


def test_with_nothing_serving_observe_catches_up_even_if_it_is_killed(pulse):
    pulse.travel(0)
    pulse.ok("init")
    pulse.edit("pulse.yaml", *EVERY_DAY)
    pulse.ok("ingest", pulse.write("e.jsonl", jsonl(raw for n in range(300) for raw in signed(f"d{n}"))))
    pulse.travel(2)
    assert pulse.json("observe")["findings"] == {} and escalated(pulse) == []
    pulse.travel(6)
    trap = "        self._found, self._requests = {}, []\n"
    pulse.alter_code(
        "actors/observer.py", trap, f"{trap}        if self._pass.reviews == 100: __import__('os').kill(0, 9)\n"
    )
    assert (
        subprocess.run(
            pulse.command("observe"), env=pulse.environment, cwd=pulse.folder, start_new_session=True
        ).returncode
        == -9
    )
    assert len(escalated(pulse)) == 200
    pulse.alter_code("actors/observer.py", "== 100", "< 0")
    assert [pulse.json("observe")["reviews"] for _ in range(2)] == [200, 0]
    assert sorted(escalated(pulse)) == ["manager"] * 300 + ["md"] * 300
    assert len(pulse.events("--type", "observer_finding")) == 300
    assert "G3: waiting for the pm since" in pulse.ok("deal", "d7") and "escalated to the md" in pulse.ok("deal", "d7")
    pulse.ok("ack", "d7", "G3", "--by", "Pat")
    assert [pulse.json("deal", it)["forecast"]["band"] for it in ("d7", "d8")] == ["commit", "pipeline"]


def test_a_silent_source_raises_ingest_silence_and_no_dark_gap(pulse):
    pulse.ok("ingest", pulse.write("e.jsonl", jsonl([meeting(today() - 20, "dana"), heartbeat(today() - 19, "grain")])))
    assert (pulse.json("observe")["findings"], pulse.json("deal", "acme")["risks"]) == ({"ingest_silence": 1}, [])
    pulse.ok("ingest", pulse.write("e.jsonl", jsonl([heartbeat(today(), "grain")])))
    assert (pulse.json("observe")["findings"], pulse.json("deal", "acme")["risks"]) == ({}, ["dark_gap"])


def test_a_crms_first_export_is_history_and_the_next_is_not(pulse):
    header = "Record ID,Deal Name,Deal Stage,Deal owner\n"
    pulse.ok("ingest", pulse.write("e.jsonl", jsonl(crm(today() - 1, deal=it, crm_stage="Lead") for it in "12")))
    for second in ("Lead", "Closed Won"):
        pulse.ok("ingest", pulse.write("deals.csv", f"{header}1,One,Closed Won,Ana\n2,Two,{second},Ana\n"))
    assert [(it["deal"], it["gate_id"]) for it in pulse.events("--type", "ack_request")] == [("2", "G3")]
    pulse.ok("merge", "2", "--into", "1")
    assert [(it["id"], list(it["asks"])) for it in pulse.json("deals")] == [("1", ["G3"])]
