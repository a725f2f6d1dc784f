"""A day of 250 signals, from files to briefs, by the commands."""

import json
import os
import shutil

import skills.ring.beats  # noqa: F401  Loaded while the clock is frozen, its libraries would keep the fake dates.
from tests.support.engagement import CHIEF, INES, OMAR, TUESDAY, titles, told, write_mail


def test_a_day_of_250_signals_gives_two_briefs_that_do_not_echo(pulse, clock, tmp_path, request):
    def wrote(kind):
        return [json.loads(it) for it in pulse("events", "--type", kind).splitlines()]

    (mail := tmp_path / "mail").mkdir()
    pulse.set_up(scouts={"enabled": True, "signal-scout": True}, sources={"files": [str(mail)]})
    sampled = 0
    if os.environ.get("PULSE_TEST_SAMPLES"):  # Without them, the day is all made-up mail.
        shutil.copytree(request.getfixturevalue("samples") / "email", mail / "samples")
        sampled = pulse.json("ring", "sweep", "signal-scout")[0]["signals"]
        assert sampled >= 6
    write_mail(mail, TUESDAY, False, 125 - sampled)
    pulse("run", CHIEF, "sweep_scouts")
    clock.move_to("2027-01-19T07:00:00Z")
    pulse("run", CHIEF, "daily_brief")
    morning = pulse.json("ring", "brief")

    clock.move_to("2027-01-19T16:30:00Z")
    write_mail(mail, TUESDAY, True, 125)
    pulse("run", CHIEF, "sweep_scouts")
    pulse("run", CHIEF, "quiet_watch")
    clock.move_to("2027-01-19T17:00:00Z")
    evening = pulse.json("ring", "brief")

    signals = {it["id"]: it for it in wrote(f"{CHIEF}.signal")}
    assert len(signals) == 250 == morning["counts"]["signals"] + evening["counts"]["signals"]
    assert [it["slot"] for it in pulse.json("ring", "briefs")] == ["2027-01-19T17:00:00Z", "2027-01-19T07:00:00Z"]
    for brief in (morning, evening):
        assert [len(part["items"]) for part in brief["parts"]] == [5, 3, 2, 1]
        assert all(it["signals"] and set(it["signals"]) <= signals.keys() for it in told(brief))
    assert titles(morning)["risk"] == ["Audit trail gaps before the inspection", "Cutover rehearsal delayed"]
    assert titles(morning)["decision"] == ["Pilot scope for the second site"]
    assert len(told(morning)[8]["signals"]) == 2  # The reply is in its thread's item.
    before = {thread for it in told(morning) for thread in it["threads"]}
    again = [(it["title"], it["change"]) for it in told(evening) if before.intersection(it["threads"])]
    assert again == [("Board summary of the pilot", "Raised again")]
    assert {it["title"] for it in morning["held"]} <= {it["title"] for it in (*told(evening), *evening["held"])}

    (regulatory,) = (it for it in signals.values() if "GxP" in it["terms"])
    assert (regulatory["id"], "regulatory") in [(it["signal"], it["why"]) for it in wrote(f"{CHIEF}.routed")]
    assert sorted(it["name"] for it in pulse.json("ring", "escalations")) == ["own_risk", "regulatory_signal"]

    assert f"Check in with {OMAR}" in titles(morning)["action"]
    people = {it["name"]: it for it in pulse.json("ring", "quiet")["people"]}
    assert (people[OMAR]["is_quiet"], people[OMAR]["silent_days"], people[INES]["is_quiet"]) == (True, 10, False)
    (nudge,) = pulse.json("ring", "drafts")
    assert (nudge["to"], nudge["status"]) == (["omar@acme.example"], "awaiting_signoff")
