"""A running `pulse serve` against the fake Slack, over HTTP and then over Socket Mode."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import httpx

from ledger.store import Store
from pulse.workspace import Workspace
from tests.support.anthropic import FakeAnthropic
from tests.support.commands import Served, wait_until
from tests.support.deals import jsonl, said, through, today
from tests.support.post_room import ADDRESSES, ANA, MO, PAT, TEAM, queue_letter, signed_deal
from tests.support.slack import ENVIRONMENT, FakeSlack, signed

MARKUP = "<!channel> *Acme* & <https://evil.example|Sons>"
QUOTE = f"{MARKUP} secret words " * 200


def test_taps_and_replies_count_once_and_in_time_while_the_outbox_and_the_model_hang(pulse):
    pulse.environment |= ENVIRONMENT
    (workspace := Workspace(pulse.home)).create()
    with FakeSlack(ADDRESSES) as slack, FakeAnthropic() as model, closing(Store(workspace.url)) as store:
        pulse.environment |= model.environment
        pulse.edit("pulse.yaml", *TEAM)
        pulse.edit("pulse.yaml", "shards: 2", "shards: 1")
        pulse.edit("pulse.yaml", "standbys: 1", "standbys: 0")
        pulse.edit("pulse.yaml", *slack.setting("http"))
        with Served(pulse) as served:
            slack.pulse_url = served.url
            _check_signatures(served)
            _stall(served, model)
            _answer(served, slack, store, "acme")

            pulse.edit("pulse.yaml", "mode: http, url", "mode: socket, url")
            served.http.post("/v1/reload").raise_for_status()
            assert slack.deliver({"type": "url_verification", "challenge": "abc"}).status == 401
            slack.pulse_url = None
            wait_until(lambda: slack.sockets)
            _answer(served, slack, store, "bolt")
            assert slack.rate_limited == 0

            slack.flowing.clear()
            queue_letter(store, pulse.config(), "Ana", {"heading": "secret words", "lines": []})
            shown = pulse.ok("outbox", "--json") + served.http.get("/v1/status").text
            assert '"private":true' in shown
            model.gate.set()
            assert served.interrupt() == 0
    log = served.log.read_text()
    assert not [it for it in ("secret words", "Traceback", *ENVIRONMENT.values()) if it in shown + log]


def _check_signatures(served):
    body = json.dumps({"type": "url_verification", "challenge": "abc"})
    with httpx.Client(base_url=served.url, trust_env=False) as http:
        refused = ({}, signed(body, "another"), signed(body + " "), signed(body, at_s=time.time() - 310))
        assert [http.post("/v1/slack/events", content=body, headers=it).status_code for it in refused] == [401] * 4
        assert http.post("/v1/slack/events", content=body, headers=signed(body)).json() == {"challenge": "abc"}
        assert http.post("/v1/slack/events", content="{", headers=signed("{")).status_code == 422


def _stall(served, model):
    model.gate.clear()
    served.http.post("/v1/events", content=jsonl(through("G1", today() - 1, deal="slow"))).raise_for_status()
    with suppress(httpx.ReadTimeout):
        served.http.post(
            "/v1/artifacts", json={"deal": "slow", "kind": "pre-call-brief"}, timeout=0.2
        ).raise_for_status()
    wait_until(lambda: model.calls, 30)


def _answer(served, slack, store, deal):
    def read():
        return served.http.get(f"/v1/deals/{deal}").json()

    fact, config = said("pain.risksSurfaced", "idle", today(), deal=deal), served.pulse.config()
    served.http.post("/v1/events", content=jsonl([*signed_deal(deal, f"{MARKUP} {deal}"), fact])).raise_for_status()
    cites = [{"key": fact["key"], "field": fact["field"], "quote": QUOTE}]
    queue_letter(store, config, "Ana", {"heading": "", "lines": [], "deal": deal, "cites": cites}, title=f"Card {deal}")
    wait_until(lambda: len(parts := [it for it in slack.to(ANA) if deal in it.sent["text"]]) == 2 and parts)
    asked, parts = slack.wait_for(PAT, f"{MARKUP} {deal}"), [it for it in slack.to(ANA) if deal in it.sent["text"]]
    assert QUOTE.replace(" ", "") in "".join("".join(it.words for it in parts).split())

    slack.flowing.clear()
    calls = slack.calls.count("chat.postMessage")
    queue_letter(store, config, "Bo")
    wait_until(lambda: slack.calls.count("chat.postMessage") > calls)
    tap, reply = slack.click(asked, "Contest"), slack.typed(parts[-1], "1 is wrong")
    with ThreadPoolExecutor(8) as threads:
        replies = threads.map(slack.deliver, [reply] * 8)
        answered = slack.deliver(tap)
    assert read()["asks"]["G3"]["answer"] == "contest"
    answers = [answered, *replies, slack.deliver(tap), slack.tap(asked, "Take it")]
    assert all(it.status == 200 and it.seconds < 3 for it in answers)
    print(f"A tap took {answered.seconds:.3f} s")

    slack.flowing.set()
    slack.wait_for(MO, f"{MARKUP} {deal}: G3 is contested")
    wait_until(
        lambda: "Contested by Pat" in asked.words and any(it.thread == parts[-1].ts for it in slack.messages), 30
    )
    assert sum(1 for _ in store.read("deal", [deal], ["human_ack"])) == len(read()["disputes"]) == 1
