from itertools import permutations
from zoneinfo import ZoneInfo

import pytest

from ledger.errors import InvalidInput
from ledger.times import iso, to_us
from skills.calendar.ics import read_calendar
from skills.services.source import ServiceError
from tests.support.deals import crm, day, meeting, said, through
from tests.support.desk import ANA, BO, DANA, Desk, at, calendar, contacts, entry, settings, stamp
from tests.support.vendors import Vendors

FEED = "{kind: calendar, url_from: FEED_URL, person: ana@seller.example}"


@pytest.fixture
def desk(tmp_path, clock):
    return Desk(tmp_path, settings(FEED)).send(crm(-5, contacts=contacts(DANA), owner="ana@seller.example"))


@pytest.fixture
def feed(monkeypatch):
    with Vendors() as vendors:
        monkeypatch.setenv("FEED_URL", f"{vendors.url}/secret.ics")
        yield vendors


def starts(text):
    diary = read_calendar(text, "a.ics", ZoneInfo("Asia/Tokyo"), lambda *_: True, 0, to_us(day(0)))
    assert not diary.problems
    return [iso(it.start_us)[:16] for series in diary.series for it in series.meetings]


def test_a_meeting_is_booked_and_later_held_by_those_who_said_yes(desk, clock):
    text = calendar(entry("a", 2, ANA, DANA, f"{BO} DECLINED", "Notes <fred@fireflies.ai>"), entry("b", 2, ANA))
    desk.ingest("a.ics", text)
    assert (desk.now()["next_meeting"], desk.now()["record"]["decision"]["threadCount"]) == (iso(to_us(day(2))), 0)
    assert "meeting_booked" not in desk.now()["gates"]["G1"]["failing"]
    clock(3)
    assert desk.ingest("a.ics").accepted == 1
    assert desk.activity() == at(2, "booking", "meeting")
    assert (desk.now()["next_meeting"], desk.now()["record"]["decision"]["threadCount"]) == (None, 1)
    assert desk.ingest("a.ics").accepted == 0
    assert not desk.inbox()


def test_an_invitation_that_the_buyer_ignores_is_no_buyer_activity(desk):
    desk.ingest("a.ics", calendar(entry("a", -1, ANA, f"{DANA} NEEDS-ACTION")))
    assert desk.activity() == at(-1, "booking")


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_the_latest_edition_stands_in_whatever_order_the_files_come(desk, order):
    editions = [
        calendar(entry("a", 2, ANA, DANA), method="REQUEST"),
        calendar(entry("a", 4, ANA, DANA, more=["SEQUENCE:1"]), method="REQUEST"),
        calendar(entry("a", 4, ANA, DANA, more=["SEQUENCE:2"]), method="CANCEL"),
    ]
    for number in (*order, *order):
        desk.ingest("a.ics", editions[number])
    assert desk.activity() == at(4, "cancellation")
    assert "meeting_booked" in desk.now()["gates"]["G1"]["failing"]


def test_a_series_follows_its_exceptions_and_ends_when_it_is_cancelled(desk):
    weekly = ["RRULE:FREQ=WEEKLY;COUNT=4"]
    desk.ingest("a.ics", calendar(entry("a", 1, ANA, DANA, more=weekly)))
    moved = entry("a", 16, ANA, DANA, changed=0, more=[f"RECURRENCE-ID:{stamp(15)}"])
    desk.ingest("a.ics", calendar(moved, entry("a", 1, ANA, DANA, changed=0, more=[*weekly, f"EXDATE:{stamp(8)}"])))
    assert desk.activity() == [*at(1, "booking"), *at(8, "cancellation"), *at(16, "booking"), *at(22, "booking")]
    desk.ingest("a.ics", calendar(entry("a", None, ANA, DANA, more=["SEQUENCE:1"]), method="CANCEL"))
    assert {kind for _, kind in desk.activity()} == {"cancellation"}


def test_a_reply_changes_an_answer_and_a_counter_proposal_nothing(desk):
    messages = [
        calendar(entry("a", -1, ANA, f"{DANA} NEEDS-ACTION", changed=-3), method="REQUEST"),
        calendar(entry("a", None, DANA, changed=-2), method="REPLY"),
        calendar(entry("a", 5, DANA, changed=-1), method="COUNTER"),
    ]
    desk.ingest("a.ics", "".join(messages))
    assert desk.activity() == at(-1, "booking", "meeting")


def test_times_keep_to_outlooks_zones_across_a_change_of_clocks():
    def weekly(start):
        return calendar(entry("a", None, more=[start, "RRULE:FREQ=WEEKLY;COUNT=2"]))

    berlin = ["2026-03-24T08:00", "2026-03-31T07:00"]
    assert starts(weekly("DTSTART;TZID=W. Europe Standard Time:20260324T090000")) == berlin
    assert starts(weekly('DTSTART;TZID="W. Europe Standard Time:20260324T090000"')) == berlin
    assert starts(weekly("DTSTART;TZID=Nowhere:20260324T090000")) == ["2026-03-24T00:00", "2026-03-31T00:00"]


def test_each_file_has_its_own_customized_zone():
    for offset, hour in (("+0200", "07"), ("-0500", "14")):
        rule = ["BEGIN:STANDARD", "DTSTART:16010101T000000", f"TZOFFSETFROM:{offset}", f"TZOFFSETTO:{offset}"]
        zone = ["BEGIN:VTIMEZONE", "TZID:Customized Time Zone", *rule, "END:STANDARD", "END:VTIMEZONE"]
        text = calendar(zone, entry("a", None, more=["DTSTART;TZID=Customized Time Zone:20260324T090000"]))
        assert starts(text) == [f"2026-03-24T{hour}:00"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (calendar(entry("a", 1, ANA, DANA))[:-30], "cut off"),
        (calendar(entry("a", None, ANA, DANA)), "no DTSTART"),
        (calendar(entry("a", None, ANA, DANA, more=["DTSTART:2026-13-45"])), "DTSTART"),
        (calendar(entry("a", 1, ANA, DANA, more=["RRULE:FREQ=SECONDLY"])), "more often than daily"),
        (calendar(entry("a", 1, ANA, DANA, more=["RRULE:FREQ=DAILY;INTERVAL=0"])), "INTERVAL"),
        (calendar(entry("a", 1, ANA, DANA, more=["RRULE:COUNT=2"])), "no FREQ"),
        ("<html>Sign in</html>", "not a calendar"),
    ],
)
def test_a_broken_calendar_is_refused_with_its_cause(desk, text, cause):
    with pytest.raises(InvalidInput, match=cause):
        desk.ingest("a.ics", text)


def test_a_kickoff_counts_only_once_the_proposal_is_accepted_and_only_while_it_stands(desk, clock):
    desk.ingest(
        "a.ics",
        calendar(entry("early", 1, ANA, DANA, title="Kick-off"), entry("p", 1, ANA, DANA, title="Pilot kickoff")),
    )
    assert desk.known("commercial.kickoffScheduled") == []
    assert [it["quote"] for it in desk.questions().values() if "quote" in it] == ["Kick-off"]
    desk.send(*through("G1", 0), *through("G2", 0), said("commercial.paperSigned", on=0))
    desk.ingest("a.ics", calendar(entry("real", 9, ANA, DANA, title="Acme kickoff", changed=0)))
    assert desk.gates_passed() == ["G1", "G2", "G3"]
    desk.ingest("a.ics", calendar(entry("real", 9, ANA, DANA, title="Acme kickoff", changed=0), method="CANCEL"))
    assert [it["failing"] for it in desk.events("gate_regression")] == [["kickoff_scheduled"]]


def test_one_meeting_and_one_person_count_once_across_sources(desk):
    desk.send(said("decision.rolesPresent", "decider", on=-4, speaker="Dana"), meeting(-3, "Okoye, Dana", "Bo"))
    desk.ingest(
        "a.ics", calendar(entry("a", -3, ANA, DANA, "b.li@acme.example <b.li@acme.example>", BO, title="Workshop"))
    )
    assert desk.now()["record"]["decision"]["threadCount"] == 2
    assert desk.known("decision.deciderMeetingHeld") == desk.known("decision.workshopHeld") == [True]


def test_with_no_seller_known_only_the_deals_own_people_are_buyers(tmp_path, clock):
    desk = Desk(tmp_path, settings(domains="[]")).send(crm(-5, contacts=contacts(DANA)))
    desk.ingest("a.ics", calendar(entry("a", -1, ANA, DANA)))
    assert {tuple(it["people"]) for it in desk.events("activity")} == {("Dana Okoye",)}


def test_a_feed_books_holds_and_drops_meetings_and_an_idle_poll_writes_only_a_heartbeat(desk, feed, clock):
    feed.feeds["/secret.ics"] = calendar(entry("a", 1, ANA, DANA), entry("b", 5, ANA, DANA))
    assert desk.sync("calendar").accepted == 2
    feed.feeds["/secret.ics"] = calendar(entry("a", 1, ANA, DANA, changed=0), entry("b", 5, ANA, DANA, changed=0))
    desk.sync("calendar")
    assert (len(desk.events("source_cursor")), len(desk.events("source_heartbeat"))) == (1, 2)
    clock(2)
    feed.feeds["/secret.ics"] = calendar(entry("a", 1, ANA, DANA))
    desk.sync("calendar")
    assert desk.activity() == [*at(1, "booking", "meeting"), *at(5, "cancellation")]


def test_one_reps_calendar_says_nothing_of_anothers_deals(desk, feed):
    stage = {"crm_stage": "Demo"}
    desk.send(crm(-4, **stage), crm(-4, deal="other", owner="bo@seller.example", **stage))
    feed.feeds["/secret.ics"] = calendar(entry("internal", 1, ANA))
    desk.sync("calendar")
    flags = {deal: desk.now(deal)["flags"] for deal in ("acme", "other")}
    assert ("no_next_meeting" in flags["acme"], "no_next_meeting" in flags["other"]) == (True, False)


def test_a_feed_that_fails_or_hides_its_guests_vouches_for_nothing(desk, feed):
    with pytest.raises(ServiceError, match="401") as refused:
        desk.sync("calendar")
    assert "secret" not in str(refused.value)
    feed.feeds["/secret.ics"] = calendar(entry("a", 1))
    desk.sync("calendar")
    assert desk.doctor("calendar") == {"feed": True, "guests": False}
    assert not desk.events("source_heartbeat")


def test_every_sample_calendar_is_read_whole(samples):
    entries = {}
    for path in sorted((samples / "calendars").iterdir()):
        diary = read_calendar(path.read_text(), "", ZoneInfo("UTC"), lambda *_: True, 0, to_us(day(0)))
        assert diary.series and not diary.problems
        entries[path.stem] = diary.entries
    assert list(entries.values()) == [4, 2, 2, 2, 9, 2, 1, 4, 1]


@pytest.fixture
def two(tmp_path, clock, feed, monkeypatch):
    """Polls one of two reps' feeds, which then holds these entries."""
    monkeypatch.setenv("KIM_URL", f"{feed.url}/kim.ics")
    both = settings(FEED, "{kind: calendar, name: kim, url_from: KIM_URL}")
    desk = Desk(tmp_path, both).send(crm(-5, contacts=contacts(DANA)))

    def poll(name, *entries):
        feed.feeds["/kim.ics" if name == "kim" else "/secret.ics"] = calendar(*entries)
        desk.sync(name)
        return desk

    return poll


@pytest.mark.parametrize(("first", "second"), list(permutations(["calendar", "kim"])))
def test_a_meeting_is_cancelled_once_it_has_left_every_feed(two, first, second):
    two("calendar", entry("a", 1, ANA, DANA))
    two("kim", entry("a", 1, ANA, DANA))
    assert two(first).activity() == at(1, "booking")
    assert two(second).activity() == at(1, "cancellation")


@pytest.mark.parametrize("order", list(permutations(["calendar", "kim"])))
@pytest.mark.parametrize("answer", ["ACCEPTED", "DECLINED"])
def test_the_copy_that_shows_the_answers_stands(two, order, answer):
    copies = {
        "calendar": entry("a", -1, ANA, f"{DANA} {answer}", changed=-3),
        "kim": entry("a", -1, ANA, f"{DANA} NEEDS-ACTION"),
    }
    for name in order:
        desk = two(name, copies[name])
    assert desk.activity() == (at(-1, "booking", "meeting") if answer == "ACCEPTED" else at(-1, "cancellation"))


def test_only_the_feed_can_bring_back_a_meeting_that_left_it(two):
    two("kim", entry("a", 1, ANA, DANA))
    desk = two("kim")
    desk.ingest("old.ics", calendar(entry("a", 1, ANA, DANA)))
    assert desk.activity() == at(1, "cancellation")
    assert two("kim", entry("a", 1, ANA, DANA)).activity() == at(1, "booking")


def test_a_feed_that_begins_to_hide_its_guests_cancels_nothing(two):
    two("kim", entry("a", 1, ANA, DANA))
    assert two("kim", entry("a", 1)).activity() == at(1, "booking")


@pytest.mark.parametrize(
    "line", ["CREATED:00001231T000000Z", "LAST-MODIFIED:99991231T000000Z", "SEQUENCE:", f"SEQUENCE:{10**30}"]
)
def test_a_senseless_stamp_does_not_lose_the_meeting(desk, line):
    desk.ingest("a.ics", calendar(entry("a", 1, ANA, DANA, more=[line])))
    assert desk.activity() == at(1, "booking")


def test_a_cancellation_needs_no_guests(desk):
    desk.ingest("a.ics", calendar(entry("a", 1, ANA, DANA)))
    desk.ingest("a.ics", calendar(*(entry(it, 1, ANA, more=["SEQUENCE:1"]) for it in "ab"), method="CANCEL"))
    assert (desk.activity(), desk.events("unplaced")) == (at(1, "cancellation"), [])


def test_a_meeting_that_was_moved_back_is_not_moved_by_the_edition_between(desk):
    for sequence, on in ((0, 2), (2, 2), (1, 4)):
        desk.ingest("a.ics", calendar(entry("a", on, ANA, DANA, more=[f"SEQUENCE:{sequence}"])))
    assert desk.activity() == at(2, "booking")


def test_a_moved_instance_that_is_named_in_utc_keeps_its_day():
    daily = entry("a", None, more=["DTSTART;TZID=America/Los_Angeles:20260303T170000", "RRULE:FREQ=DAILY;COUNT=2"])
    moved = entry("a", 5, more=["RECURRENCE-ID:20260304T010000Z"])
    (series,) = read_calendar(calendar(daily, moved), "", ZoneInfo("UTC"), lambda *_: True, 0, to_us(day(0))).series
    assert sorted(it.id[-8:] for it in series.meetings) == ["20260303", "20260304"]


def test_a_link_makes_no_meeting_of_a_review_among_colleagues_or_a_note_to_oneself(desk):
    desk.send(crm(-5, deal="901"))
    link = ["DESCRIPTION:https://app.hubspot.com/contacts/1/deal/901"]
    review, note = entry("a", 1, ANA, "Kim <kim@seller.example>", more=link), entry("b", 1, more=link)
    desk.ingest("a.ics", calendar(review, note, entry("c", 2, more=["DESCRIPTION:Pulse deal: 901."])))
    assert (desk.activity("901"), desk.inbox()) == (at(2, "booking"), [])


@pytest.mark.parametrize(("choice", "known"), [("yes", [True]), ("no", [])])
def test_a_tap_outlasts_a_change_to_the_meeting(desk, choice, known):
    desk.ingest("a.ics", calendar(entry("a", 1, ANA, DANA, title="Kickoff")))
    desk.tap(next(it for it in desk.questions() if it.startswith("meeting-")), choice)
    desk.ingest("a.ics", calendar(entry("a", 1, ANA, DANA, BO, title="Kickoff", changed=0)))
    assert desk.known("commercial.kickoffScheduled") == known
    assert not [it for it in desk.questions() if it.startswith("meeting-")]


def test_spaces_at_the_end_of_a_line_count_only_before_a_fold(desk):
    text = calendar(entry("a", 1, ANA, DANA)).replace("\r\n", "  \r\n").replace("Catch-up", "Catch \r\n up")
    desk.ingest("a.ics", text)
    assert [it["title"] for it in desk.events("activity")] == ["Catch up"]
