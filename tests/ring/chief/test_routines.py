"""Routing, notes, decisions, prep, quiet watch, the backlog and the tick."""

import pytest

from actors.agents import Fact
from actors.agents.pen import event_of
from actors.agents.runs import last_run
from actors.config import Config
from actors.ring.steward.log import Log
from actors.ring.steward.readings import signs_of
from ledger.errors import InvalidInput, NotAllowed, Refused
from ledger.times import DAY_US, iso, now_us
from pulse.forgetting import forget, tombstone_for
from roles.handle import CapDenied
from tests.support.anthropic import FakeAnthropic
from tests.support.engagement import (
    CHIEF,
    INES,
    IVO,
    LENA,
    OMAR,
    PRIYA,
    TESS,
    Office,
    configured,
    settings,
    signal,
    titles,
    told,
)


def ago(days):
    return iso(now_us() - days * DAY_US)


def meeting(title, start, **more):
    return signal(title, kind="meeting", start=f"2027-01-{start}:00Z", **more)


@pytest.mark.parametrize(
    ("given", "why", "escalated"),
    [
        ({"tags": ["regulatory"]}, "regulatory", ["regulatory_signal"]),
        ({"tags": ["regulatory"], "at": "2026-01-01T00:00:00Z"}, "regulatory", []),
        ({"tags": ["technical", "decision"]}, "technical", []),
        ({"tags": ["technical"]}, None, []),
        ({"route": "architect", "kind": "intake"}, "intake", []),
        ({"tags": ["risk"], "owner": PRIYA}, None, ["own_risk"]),
        ({"tags": ["risk"], "owner": PRIYA, "state": "Closed"}, None, []),
        ({"tags": ["risk"], "owner": IVO}, None, []),
    ],
)
def test_a_signal_is_routed_and_escalated_by_its_tags_and_only_once(office, given, why, escalated):
    office.hear(one := signal(**given))
    office.hear(one | {"title": "Read again"})
    assert ([it["why"] for it in office.wrote("routed")], office.escalated()) == ([why] if why else [], escalated)


def test_one_list_has_every_agents_escalations_until_they_are_acknowledged(office, clock):
    office.hear(*(signal(tags=["regulatory"], thread="t") for _ in range(2)))
    office.hear(signal(tags=["regulatory"], thread="t"))
    for to in ("principal", "operator"):
        fact = Fact("architect.escalation", to, {"name": "collision", "to": to, "says": "Two ADRs collide."})
        office.host.seats["architect"].writer.write([fact], [], now_us())
    clock.tick(60 * 86_400)
    office.do("ring_tick")
    listed = {it["role"]: it for it in office.desk.escalations()}
    assert (len(office.desk.escalations()), len(office.escalated())) == (2, 2)
    with pytest.raises(NotAllowed):
        office.tell("acknowledge", id=listed[CHIEF]["id"], author="api")
    office.orders.acknowledge(listed[CHIEF]["id"])
    office.do("ring_tick")
    assert [it["says"] for it in office.desk.escalations()] == ["Two ADRs collide."]


@pytest.mark.parametrize(
    "kind", ["architect.text", "architect.ratify", "compliance-checker.verdict", "architect.run_opened", "evidence"]
)
def test_it_writes_no_adr_nor_another_agents_run(office, kind):
    with pytest.raises(CapDenied):
        office.handle(CHIEF).append([(event_of(Fact(kind, "k", {}), "k", CHIEF, now_us()), CHIEF, False)])
    assert office.events(kind) == []


def test_it_cannot_read_the_architects_work_or_start_a_reviewer(office):
    with pytest.raises(CapDenied):
        office.handle(CHIEF).books.read("architect.text")
    with pytest.raises(CapDenied):
        office.handle(CHIEF).require("spawn", ["reviewer"])


def test_a_decision_is_recorded_and_settles_the_signal_that_asked_for_it(office):
    (asking,) = office.hear(signal("Offsite", tags=["decision"], to_principal=True))
    office.tell("decision", title="Hold it in Lisbon", signal=asking)
    assert [it["title"] for it in office.desk.decisions(1)] == ["Hold it in Lisbon"]
    assert (told(office.brief()), office.wrote("routed")) == ([], [])


def test_a_technical_decision_is_routed_and_never_made(office):
    (asking,) = office.hear(signal("Storage", tags=["technical"]))
    for said in (
        {"title": "Change the database"},
        {"title": "Use B", "technical": True},
        {"title": "B", "signal": asking},
    ):
        office.tell("decision", **said)
    assert [it["why"] for it in office.wrote("routed")] == ["technical decision"] * 3
    assert office.desk.decisions(1) == []


def test_a_pod_note_is_triaged_by_its_words(office):
    office.tell("pod_note", pod="data", note="The vendor feed is blocked", owner=PRIYA, by=IVO)
    office.tell("pod_note", pod="Portal", note="No risk left in the release", kind="know")
    office.tell("pod_note", pod="Portal", note="This screen is GxP")
    with pytest.raises(InvalidInput, match="Did you mean 'Portal'"):
        office.tell("pod_note", pod="Portl", note="Hi")
    said = titles(office.brief())
    assert (said["risk"], said["know"]) == (
        ["The vendor feed is blocked", "This screen is GxP"],
        ["No risk left in the release"],
    )
    assert office.escalated() == ["own_risk", "regulatory_signal"]


def test_only_a_weighty_stakeholders_fall_is_escalated(office, clock):
    for who, band in ((INES, "green"), (LENA, "red"), (INES, "Amber"), (INES, "amber"), (INES, "green")):
        clock.tick(1)
        office.tell("health", who=who, band=band)
    assert [it["says"] for it in office.wrote("escalation")] == [
        "The relationship with Ines Moreau fell from green to amber."
    ]
    assert [(it["who"], it["band"]) for it in office.desk.health()] == [(LENA, "red"), (INES, "green")]
    assert titles(office.brief())["risk"] == ["The relationship with Lena Vogt is red"]  # Ines has recovered.
    with pytest.raises(InvalidInput, match="green, amber, red"):
        office.tell("health", who=INES, band="purple")


def test_prep_is_made_once_and_no_later_than_30_minutes_before(office, clock):
    office.hear(
        *(meeting(it, f"19T{it}") for it in ("10:00", "10:10")),
        meeting("Cancelled", "19T10:00", thread="c"),
        meeting("Cancelled", "19T10:00", thread="c", state="cancelled"),
        meeting("Moved", "19T10:00", thread="m"),
        meeting("Moved", "19T10:30", thread="m"),
        meeting("Held already", "19T10:00", thread="h"),
        meeting("Held already", "19T08:00", thread="h"),
    )
    for tick in ("09:15", "09:30", "09:45", "10:00", "10:15"):
        clock.move_to(f"2027-01-19T{tick}:00.3Z")
        office.do("ring_tick")
    made = [(it["title"], it["at"][11:16]) for it in office.wrote("prep")]
    assert sorted(made) == [("10:00", "09:30"), ("10:10", "09:30"), ("Moved", "10:00")]


def test_each_kind_of_meeting_is_told_what_concerns_it(office):
    office.hear(
        signal("Summary", tags=["action"], to_principal=True, people=[INES], sender=INES),
        signal("Feed blocked", tags=["risk"], pods=["Data"]),
        signal("Designs late", tags=["risk"], pods=["Portal"], weight=2),
        meeting("Call", "19T10:00", people=[INES]),
        meeting("Sync", "19T11:00", people=[IVO], tags=["sync"]),
        meeting("Steerco", "19T12:00", people=[OMAR], tags=["steering"]),
    )
    office.tell("health", who="Acme", band="amber")
    office.tell("decision", title="Start in March")
    call, sync, steering = (
        {part["heading"]: [line["title"] for line in part["lines"]] for part in office.desk.prep(it["id"])["parts"]}
        for it in office.desk.meetings()
    )
    assert call == {"Who is coming": ["Ines Moreau (Acme)"], "You owe them": ["Summary"]}
    assert sync == {"Blockers": ["Feed blocked"]}
    assert steering["Top risks"] == ["Feed blocked", "Designs late"]
    assert (steering["Health"], steering["Decided this week"]) == (["Acme: amber"], ["Start in March"])


@pytest.mark.parametrize("has_a_key", [False, True])
def test_a_prep_has_talking_points_by_the_model_or_else_from_the_template(monkeypatch, has_a_key):
    office, soon = Office(), iso(now_us() + 600_000_000)  # The model's client cannot load under a frozen clock.
    office.hear(signal("Feed blocked", tags=["risk"], people=[INES]), signal(kind="meeting", start=soon, people=[INES]))
    with FakeAnthropic() as fake:
        for name, value in fake.environment.items() if has_a_key else ():
            monkeypatch.setenv(name, value)
        office.do("ring_tick")
        points = office.settle().desk.prep(office.wrote("prep")[0]["id"])["talking_points"]
    assert (bool(points["model"]), "What worries you" in points["markdown"]) == (has_a_key, not has_a_key)
    assert has_a_key or "Feed blocked" in points["markdown"]


def test_silence_is_measured_against_each_stakeholders_own_rhythm(office, clock):
    def quiet():
        office.hear(signal(sender=TESS))
        office.do("quiet_watch")
        return office.wrote("quiet_watch")[-1]["quiet"]

    office.hear(*(signal(sender=INES, at=ago(it)) for it in (8, 7, 6)))  # Daily, until last Wednesday.
    office.hear(*(signal(kind="transcript", speakers=[OMAR], at=ago(it)) for it in (21, 14, 7)))  # Weekly.
    office.hear(signal(sender=INES, tags=["bulk"]), meeting("Call", "20T10:00", sender=INES), signal(people=[INES]))
    assert quiet() == quiet() == [INES]
    (nudge,) = office.desk.drafts()
    office.tell("discard", id=nudge["id"])
    assert [it["level"] for it in office.wrote("self_flag")] == ["drift"]
    office.hear(signal(sender=INES))
    assert quiet() == []
    clock.tick(200 * 86_400)
    assert quiet() == [INES, OMAR, LENA]
    assert [it["to"] for it in office.desk.drafts()] in (
        [["ines@acme.example"], ["omar@acme.example"]][::n] for n in (1, -1)
    )


def test_when_no_mail_is_read_the_watch_says_so_and_drafts_nothing(office):
    office.hear(signal(sender=INES, at=ago(30)))
    office.do("quiet_watch")
    assert (office.desk.drafts(), office.brief()["caveats"]) == ([], [office.desk.quiet()["blind_spot"]])
    assert "since Sun 20 Dec" in office.desk.quiet()["blind_spot"]


def test_fridays_triage_proposes_and_only_queued_rows_are_written(clock, devops):
    office = Office(sources={"azure_devops": devops.settings})
    work = {"kind": "work_item", "owner": IVO}
    office.hear(
        signal("New report", kind="intake", pods=["Data"]),
        signal("New logo", kind="intake"),
        signal("For Acme", kind="intake", route="architect"),
        signal("Idle", at=ago(20), **work),
        signal("Late", due=ago(1), **work),
        signal("Fine", **work),
        *(signal("Done", thread="d", at=ago(days), state=it, **work) for days, it in ((30, "Active"), (20, "Closed"))),
    )
    for skill in ("backlog_triage", "backlog_triage", "ring_tick"):
        office.do(skill)
    shown = office.settle().desk.backlog()
    assert [(it["title"], it["faults"]) for it in shown["triage"]["findings"]] == [
        ("Late", ["overdue"]),
        ("Idle", ["untouched for 20 days"]),
    ]
    rows = {it["title"]: it["id"] for it in shown["rows"]}
    assert (sorted(rows), devops.asked) == (["New logo", "New report"], [])
    assert "Go through the backlog" in titles(office.brief())["action"]
    with pytest.raises(NotAllowed):
        office.tell("queue_row", id=rows["New logo"], author="api")
    forged = [
        Fact(f"{CHIEF}.{kind}", key, {"id": rows["New logo"]})
        for kind, key in (("queue_row", "q"), ("write_row", "write"))
    ]
    office.forge(f"row {rows['New logo']}", *forged)
    office.settle().orders.queue(rows["New report"])
    office.do("ring_tick")
    office.settle()
    assert [(it["System.Title"], it["System.AreaPath"]) for it in devops.made.values()] == [
        ("New report", "Acme One\\Data")
    ]
    with pytest.raises(Refused):
        office.tell("drop_row", id=rows["New report"])


def test_it_spawns_every_scout_and_rolls_up_their_runs(office):
    office.do("sweep_scouts")
    scouts = office.settle().config.briefs[CHIEF].spawns
    assert len(scouts) == 5
    assert all(last_run(office.store, it).data["skipped_reason"].startswith("scout-gate-red") for it in scouts)
    paid = {"run": 9, "success": False, "cost_usd": 0.25}
    office.host.seats["architect"].writer.write([Fact("architect.run_closed", "paid", paid)], [], now_us())
    office.do("ring_tick")
    agents = {it["role"]: it for it in office.wrote("roll_up")[0]["agents"]}
    assert (agents["architect"]["usd_utc_day"], agents["signal-scout"]["runs"]) == (0.25, 1)
    assert "The last run of architect failed." in office.brief()["caveats"]


@pytest.mark.parametrize(
    ("switches", "spawned", "skipped"),
    [({}, [], "scout-gate-red:enabled"), ({"enabled": True, "reuse-scout": True}, ["reuse-scout"], None)],
)
def test_the_schedule_starts_no_scout_that_is_switched_off(clock, switches, spawned, skipped):
    office = Office(scouts=switches)
    done = office.do("sweep_scouts", slot=iso(now_us()))
    assert ([it["role"] for it in office.wrote("spawned")], done["skipped_reason"]) == (spawned, skipped)


def test_ticks_and_sweeps_are_not_counted_as_turns(office):
    for skill in ("ring_tick", "sweep_scouts", "daily_brief"):
        office.do(skill)
    assert signs_of(office.handle("steward"), CHIEF, Log()).turns == 1


def test_a_tick_goes_on_when_the_grant_to_write_rows_is_withdrawn(clock, devops):
    texts = configured(settings(sources={"azure_devops": devops.settings})).texts
    brief = f"roles/ring/{CHIEF}.yaml"
    office = Office(config=Config(texts | {brief: texts[brief].replace("  - write_backlog\n", "")}))
    office.orders.queue(row := office.orders.make(f"{CHIEF}.propose_row", {"title": "New report"}))
    assert (office.do("ring_tick")["success"], office.settle().desk.row(row)["status"]) == (True, "queued")


def test_a_forgotten_person_leaves_no_name_and_no_words_and_everything_still_reads(office):
    office.hear(signal(f"Ask {IVO}", sender=IVO, owner=IVO, people=[IVO, INES], tags=["risk"]))
    office.hear(meeting("Sync", "19T07:10", people=[IVO, INES], tags=["sync"]), signal(sender=INES))
    office.tell("pod_note", pod="Data", note="The walrus GxP database is blocked", by=IVO)
    office.tell("health", who=INES, band="red")
    office.draft(f"Ask {IVO}.")
    for skill in ("quiet_watch", "ring_tick", "daily_brief"):
        office.do(skill)
    forget(office.store, [tombstone_for(office.store, [IVO])], now_us())
    forget(office.store, [tombstone_for(office.store, [INES])], now_us())
    kept = " ".join(it.body or "" for it in office.store.read(CHIEF))
    assert not any(it in kept for it in (IVO, INES, "walrus"))
    desk = (office := Office(office.store, office.config)).desk
    assert all((told(desk.brief()), desk.around(), desk.quiet(), desk.prep(desk.meetings()[0]["id"])["parts"]))
    assert all(office.do(it)["success"] for it in ("quiet_watch", "ring_tick", "backlog_triage"))
