import os
import signal

from tests.support import slack as fake
from tests.support.anthropic import FakeAnthropic
from tests.support.commands import Served, wait_until
from tests.support.deals import jsonl
from tests.support.desk import DANA
from tests.support.journey import CFO, Systems, ago
from tests.support.vendors import connect_notice

PLAYS = [str(number) for number in range(1, 13)]
ANA, PAT, MO = (f"{name}@seller.example" for name in ("ana", "pat", "mo"))
PEOPLE = f"[{{name: Ana Ruiz, email: {ANA}}}, {{name: Pat, email: {PAT}, role: pm}}, "
PEOPLE += f"{{name: Mo, email: {MO}, role: manager}}]"


def test_a_lead_goes_through_every_play_and_gate_into_a_new_lead_on_connections_and_taps_alone(pulse):
    with Systems(pulse) as systems, fake.FakeSlack([ANA, PAT, MO], 0) as slack, FakeAnthropic() as model:
        pulse.environment |= fake.ENVIRONMENT | model.environment
        pulse.edit("pulse.yaml", *slack.setting())
        pulse.edit("pulse.yaml", "\npeople: []", f"\npeople: {PEOPLE}")
        pulse.edit("pulse.yaml", "thu, fri]", "thu, fri, sat, sun]")
        pulse.edit("playbook.yaml", '"19:00", end: "08:00"', '"00:00", end: "00:00"')
        (pulse.home / "prices.yaml").write_text("currency: USD\nproducts: {support: {name: Support, price: 6000}}")
        with Served(pulse) as served:
            slack.pulse_url = served.url

            def deal():
                return served.http.get("/v1/deals/901").json()

            def tap_everything(but=()):
                while asked := [it for it in deal()["questions"] if it["id"] not in but]:
                    answer = {"deal": "901", "question": asked[0]["id"], "choice": asked[0]["choices"][0]}
                    assert served.http.post("/v1/answers", json=answer).json()["accepted"] == 1

            def draft(kind):
                return served.http.post("/v1/artifacts", json={"deal": "901", "kind": kind}).json()["id"]

            form = {"email": "dana@acme.example", "name": "Dana Okoye", "challenge": "Late deliveries"}
            assert served.http.post("/v1/hooks/leads?token=hush", data=form).is_success
            wait_until(lambda: len(served.http.get("/v1/status").json()["sources"]) == 3)  # Polled unasked.
            systems.open_deal()
            systems.hold_discovery()
            pulse.ok("sync")
            assert (deal()["gates"]["G1"]["passed"], len(deal()["aliases"])) == (True, 1)
            slack.tap(slack.wait_for(ANA, "After your call"), "time")
            assert deal()["record"]["impact"]["hypothesis"] == "Save their people time"

            systems.hold_workshop()
            notice = {"type": "recording_added", "data": {"id": "workshop"}}
            assert served.http.post("/v1/hooks/grain?token=hush", json=notice).is_success
            wait_until(lambda: deal()["record"]["decision"]["threadCount"] == 3)
            pulse.ok("sync", "calendar")
            tap_everything(but=["signed", "kickoff"])
            assert deal()["team"] == "WF3"

            body, headers = connect_notice("envelope-completed", ago(0), CFO)
            assert served.http.post("/v1/hooks/docusign", content=body, headers=headers).is_success
            systems.book("Acme kickoff", -5, DANA)
            pulse.ok("sync", "calendar")
            slack.tap(slack.wait_for(PAT, "G3"), "Take it")
            tap_everything(but=["first_value"])
            assert {play: deal()["plays"][play] for play in PLAYS} == dict.fromkeys(PLAYS, "exited")
            assert deal()["asks"]["G3"]["answered_by"] == "Pat"

            reading = {"type": "reading", "key": "r", "deal": "901", "source": "app", "at": ago(0).isoformat()}
            served.http.post("/v1/events", content=jsonl([reading | {"metric": "hours saved", "value": 900}]))
            tap_everything()
            assert served.http.get(f"/v1/deals/{deal()['opened_lead']}").json()["parent"] == "901"
            pulse.ok("observe")
            assert (pulse.json("verify")["ok"], model.calls) == (True, [])

            made = [draft(kind) for kind in ("pre-call-brief", "whitespace")]
            sent = len(slack.messages)
            for role in ("deal-health", "coaching"):
                lost = served.actors("active", role)[0]["pid"]
                os.kill(lost, signal.SIGKILL)
                wait_until(lambda role=role, lost=lost: {it["pid"] for it in served.actors("active", role)} - {lost})
            wait_until(lambda: served.http.get("/healthz").is_success)
            assert [draft(kind) for kind in ("pre-call-brief", "whitespace")] == made
            assert (len(model.calls), len(slack.messages), slack.to(MO)) == (2, sent, [])
    handoffs = [(it["gate_id"], it["attestation"]) for it in pulse.events("--deal", "901", "--type", "handoff")]
    assert handoffs == [(f"G{number}", "evidence") for number in range(1, 6)]
    sources = {it["source"] for it in pulse.events("--deal", "901", "--type", "evidence")}
    assert sources == {"leads", "transcript", "calendar", "docusign", "icp", "tap"}
