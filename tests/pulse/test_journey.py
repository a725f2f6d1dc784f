from tests.support.commands import Served, wait_until
from tests.support.desk import DANA
from tests.support.journey import CFO, Systems, ago
from tests.support.vendors import connect_notice

PLAYS = [str(number) for number in range(1, 13)]


def test_a_deal_gets_through_every_play_and_to_delivery_on_connections_and_taps_alone(pulse):
    with Systems(pulse) as systems:
        systems.open_deal()
        systems.hold_discovery()
        assert all(check["ok"] for check in pulse.json("doctor"))
        with Served(pulse) as served:

            def deal():
                return served.http.get("/v1/deals/901").json()

            def tap_everything(but=("signed", "kickoff")):
                while asked := [it for it in deal()["questions"] if it["id"] not in but]:
                    answer = {"deal": "901", "question": asked[0]["id"], "choice": asked[0]["choices"][0]}
                    assert served.http.post("/v1/answers", json=answer).json()["accepted"] == 1

            # Each is polled as the server starts. Whatever comes before its deal waits for it.
            wait_until(lambda: len(served.http.get("/v1/status").json()["sources"]) == 3)
            wait_until(lambda: deal()["gates"]["G1"]["passed"])
            systems.hold_workshop()
            notice = {"type": "recording_added", "data": {"id": "workshop"}}
            assert served.http.post("/v1/hooks/grain?token=hush", json=notice).is_success
            wait_until(lambda: deal()["record"]["decision"]["threadCount"] == 3)
            pulse.ok("sync", "calendar")
            tap_everything()
            assert deal()["team"] == "WF3"

            body, headers = connect_notice("envelope-completed", ago(0), CFO)
            assert served.http.post("/v1/hooks/docusign", content=body + b" ", headers=headers).status_code == 401
            assert served.http.post("/v1/hooks/docusign", content=body, headers=headers).is_success
            systems.book("Acme kickoff", -5, DANA)
            pulse.ok("sync", "calendar")
            tap_everything(but=["first_value"])
            assert {play: deal()["plays"][play] for play in PLAYS} == dict.fromkeys(PLAYS, "exited")
            assert served.http.get("/v1/inbox").json() == []
    assert [(it["gate_id"], it["attestation"]) for it in pulse.events("--type", "handoff")] == [
        (gate, "evidence") for gate in ("G1", "G2", "G3")
    ]
    assert {it["source"] for it in pulse.events("--type", "evidence")} == {
        "transcript",
        "calendar",
        "docusign",
        "icp",
        "tap",
    }
