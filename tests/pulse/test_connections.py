"""The connections' settings, and all of them at once under a real `pulse serve`."""

import re
from datetime import UTC, datetime

import pytest

from ledger.errors import InvalidInput
from tests.support.commands import Pulse, Served, wait_until
from tests.support.deals import crm, jsonl, today
from tests.support.desk import ANA, DANA, calendar, contacts, entry, settings
from tests.support.vendors import CONNECT_KEY, Vendors, connect_notice

ZED = "Zed Arno <zed@globex.example>"


@pytest.mark.parametrize(
    ("connection", "cause"),
    [
        ("{kind: calendar, url_from: 'https://calendar.example/hush.ics'}", "name of an environment variable"),
        ("{kind: grain, url: 'https://ana:hush@grain.example'}", "no password"),
        ("{kind: grian}", "'kind' should be one of .*'grain'"),
        ("{name: grain}", "needs a 'kind'"),
        ("{kind: leads, name: rep}", "another name"),
    ],
)
def test_a_bad_connection_is_explained_and_its_secret_not_repeated(connection, cause):
    with pytest.raises(InvalidInput, match=cause) as refused:
        _ = settings(connection).settings
    assert "hush" not in str(refused.value)


def test_serve_polls_takes_webhooks_and_taps_and_keeps_out_whoever_is_forgotten(tmp_path):
    pulse, now = Pulse(tmp_path), today()
    pulse.ok("ingest", pulse.write("deals.jsonl", jsonl([crm(now - 9, contacts=contacts(DANA))])))
    connections = "{kind: calendar, url_from: FEED_URL, every_minutes: 0.02}", "{kind: leads}", "{kind: docusign}"
    (pulse.home / "pulse.yaml").write_text(settings(*connections).texts["pulse.yaml"])
    with Vendors() as feed:
        feed.feeds["/hush.ics"] = calendar(entry("a", now + 2, ANA, ZED))
        secrets = {"FEED_URL": f"{feed.url}/hush.ics", "LEADS_TOKEN": "hush", "DOCUSIGN_CONNECT_KEY": CONNECT_KEY}
        pulse.environment |= secrets
        with Served(pulse) as served:
            http = served.http
            wait_until(lambda: http.get("/v1/inbox").json())
            assert http.post("/v1/hooks/leads", data={"email": "al@globex.example"}).status_code == 401
            http.post("/v1/hooks/leads?token=hush", data={"email": "al@globex.example"}).raise_for_status()
            wait_until(lambda: not http.get("/v1/status").json()["inbox"])  # The meeting has found the lead.

            body, headers = connect_notice("envelope-completed", datetime.now(UTC), DANA)
            assert http.post("/v1/hooks/docusign", content=body, headers=headers).json()["accepted"] == 2
            (asked,) = http.get("/v1/questions?deal=acme").json()
            tap = {"deal": "acme", "question": asked["id"], "choice": "yes"}
            assert "Content-Type" in http.post("/v1/answers", data=tap).json()["error"]
            assert [http.post("/v1/answers", json=tap).json()["accepted"] for _ in range(2)] == [1, 0]

            assert "zed@globex.example" in pulse.ok("forget", "Zed Arno")
            feed.feeds["/hush.ics"] = calendar(entry("b", now + 3, ANA, DANA, "Z <zed@globex.example>"))
            wait_until(lambda: http.get("/v1/inbox").json())  # Two companies with a deal each.
    assert not re.search(r"(?i)\b(zed|arno|hush)\b", pulse.ok("events") + served.log.read_text())
