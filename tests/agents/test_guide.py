"""docs/own-agent.md, as it is written."""

import json
import os
import re
import shlex
import signal

from tests.support.commands import ROOT, Pulse, Served, wait_until

GUIDE = (ROOT / "docs/own-agent.md").read_text()
BLOCKS = dict(re.findall(r"```(\w+)\n(.*?)```", GUIDE, re.DOTALL))


def follow(pulse):
    for name, language in re.findall(r"as `([\w/.]+)`[^`]*```(\w+)", GUIDE):
        path = (pulse.home if "/" in name else pulse.folder) / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(BLOCKS[language])


def test_the_guide_gives_what_it_says(tmp_path):
    pulse = Pulse(tmp_path)
    pulse.ok("init")
    follow(pulse)
    *_, total, escalation, runs = [pulse.ok(*shlex.split(line)[1:]) for line in BLOCKS["sh"].splitlines()]
    assert json.loads(total)["usd"] == 40
    assert json.loads(escalation)["says"] == "A claim of $900 waits."
    assert "add_up" in runs
    pulse.ok("verify")
    pulse.edit("agents/expenses.py", "class Claim(Input)", "class Claim(Inptu)")
    assert "agents/expenses.py:6: NameError" in pulse.refused("roles", "check")


def test_it_gets_an_actor_when_its_files_are_saved_and_fails_over(tmp_path):
    pulse = Pulse(tmp_path)
    pulse.ok("init")
    pulse.edit("pulse.yaml", "agents: [deals]", "agents: []")
    claim = {"type": "expenses.claim", "at": "2027-01-04T09:00:00Z", "source": "form", "purpose": "Taxi"}
    with Served(pulse) as served:
        follow(pulse)
        (actor,) = wait_until(lambda: served.actors("active", "expenses"))
        wait_until(lambda: served.http.post("/v1/events", json=[claim | {"key": "a", "usd": 7}]).status_code == 200)
        os.kill(actor["pid"], signal.SIGKILL)
        both = [claim | {"key": "a", "usd": 7}, claim | {"key": "b", "usd": 5}]
        assert served.http.post("/v1/events", json=both).json() == {"accepted": 1, "duplicates": 1}
        refused = served.http.post("/v1/events", json=[claim | {"key": "c", "usd": 9_000}])
        assert (refused.status_code, refused.json()["error"]) == (409, "Claims over $5,000 go to finance.")
        pulse.ok("run", "expenses", "add_up")
        assert not served.actors("active")
    assert [it["usd"] for it in pulse.events("--type", "expenses.total")] == [12]
