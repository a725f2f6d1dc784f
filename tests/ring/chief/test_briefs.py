import random

import pytest

from ledger.errors import NotAllowed
from ledger.times import DAY_US, HOUR_US, iso, now_us
from tests.support.engagement import CHIEF, INES, IVO, PRIYA, Office, person, signal, titles, told

HALF_A_DAY_S = 12 * 3_600


def ask(title, **more):
    return signal(title, **{"tags": ["action"], "to_principal": True} | more)


def next_brief(office, clock):
    clock.tick(HALF_A_DAY_S)
    return office.brief()


@pytest.fixture
def office(office, clock):
    clock.move_to("2027-01-19T07:00:00Z")
    return office


def test_a_slot_has_one_brief_and_one_on_demand_needs_news(office, clock):
    office.hear(signal("First"))
    assert [office.do("daily_brief")["skipped_reason"] for _ in range(2)] == [None, "slot-has-its-brief"]
    clock.tick(600)
    assert office.do("daily_brief", extra=True)["skipped_reason"] == "nothing-new"
    office.hear(signal("Second"))
    assert office.do("daily_brief")["skipped_reason"] == "slot-has-its-brief"
    assert titles(office.brief(extra=True))["know"] == ["Second"]
    assert [it["slot"] for it in office.wrote("brief_made")] == ["2027-01-19T07:00:00Z", "2027-01-19T07:10:00Z"]


@pytest.mark.parametrize(
    ("now", "slot"),
    [
        ("2027-03-14T10:59:59Z", "2027-03-13T22:00:00Z"),  # The clocks went forward that night.
        ("2027-03-14T11:00:00Z", "2027-03-14T11:00:00Z"),
        ("2027-11-07T12:00:00.4Z", "2027-11-07T12:00:00Z"),
    ],
)
def test_slots_are_on_the_principals_clock(clock, now, slot):
    clock.move_to(now)
    assert Office(principal=person(PRIYA, time_zone="America/New_York")).brief()["slot"] == slot


def test_a_brief_is_not_padded(office):
    office.hear(signal("Spam", weight=1), ask("Sale", weight=1, tags=["action", "bulk"]), signal(from_principal=True))
    assert told(office.brief()) == []


def test_a_meeting_is_news_only_if_it_is_out_of_the_ordinary(office):
    def meeting(title, hour=10, **more):
        return signal(title, kind="meeting", start=f"2027-01-21T{hour}:00:00Z", thread=title, weight=5, **more)

    office.hear(meeting("Weekly"), meeting("Moved"), meeting("Moved", 11), meeting("Off", state="cancelled"))
    assert titles(office.brief())["know"] == ["Off", "Moved"]


def test_only_what_is_put_to_the_principal_is_their_action_or_decision(office):
    office.hear(
        ask("Copied", to_principal=False),
        ask("Budget", tags=["decision"]),
        ask("Which database", tags=["decision", "technical"], weight=5),
        signal("Assigned", kind="work_item", owner=PRIYA),
    )
    brief = office.brief()
    assert titles(brief) == {
        "know": ["Which database", "Copied"],
        "action": ["Assigned"],
        "risk": [],
        "decision": ["Budget"],
    }
    assert told(brief)[0]["why"] == ["With the architect"]


def test_an_answer_ends_an_action_and_not_a_risk(office):
    office.hear(ask("Dates", thread="a"), ask("Slip", thread="b", tags=["risk"]))
    office.hear(*(signal(thread=it, from_principal=True) for it in "ab"))
    assert titles(office.brief()) == {"know": [], "action": [], "risk": ["Slip"], "decision": []}


def test_a_thread_is_one_item_and_so_are_alerts_in_the_same_words(office):
    thread = office.hear(ask("Dates", thread="t"), signal("RE: Dates", thread="t"))
    alerts = office.hear(*(signal("Build passed") for _ in range(4)))
    assert [(it["title"], it["signals"]) for it in told(office.brief())] == [
        ("Build passed", alerts),
        ("Dates", thread),
    ]


@pytest.mark.parametrize(
    ("later", "change"),
    [
        ({}, None),
        ({"tags": ["action"], "to_principal": True}, None),
        ({"tags": ["action"], "to_principal": True, "weight": 5}, "Raised again"),
        ({"tags": ["risk"]}, "Now a risk"),
        ({"state": "Closed"}, "Now closed"),
        ({"due": "2027-01-22T17:00:00Z"}, "New due date"),
        ({"owner": IVO}, "New owner"),
    ],
)
def test_an_item_comes_back_only_if_it_changed(office, clock, later, change):
    office.hear(ask("Dates", thread="t"))
    office.brief()
    clock.tick(60)
    office.hear(signal("Re: Dates", thread="t", **later))
    assert [it["change"] for it in told(next_brief(office, clock))] == ([change] if change else [])
    assert told(next_brief(office, clock)) == []


def test_the_same_news_is_told_again_only_after_seven_briefs(office, clock):
    said = []
    for _ in range(9):
        office.hear(signal("Build passed"))
        said.append(len(told(next_brief(office, clock))))
    assert said == [1, 0, 0, 0, 0, 0, 0, 0, 1]


def test_a_signal_that_arrives_late_is_told_unless_it_is_history(office, clock):
    office.hear(signal("Before the first brief", at=iso(now_us() - 2 * DAY_US)))
    assert not told(office.brief())
    old, ancient = iso(now_us() - 5 * DAY_US), iso(now_us() - 20 * DAY_US)
    office.hear(ask("Late", at=old), signal("Plain news", at=old), ask("History", at=ancient))
    clock.tick(6 * 86_400)  # And Pulse was down.
    assert {it["title"] for it in told(office.brief()) if "Check in" not in it["title"]} == {"Late", "Plain news"}


@pytest.mark.parametrize("seed", range(2))
def test_every_risk_action_and_decision_is_told_or_held_or_named_as_it_lapses(office, clock, seed):
    chance, owed, said, lapsed = random.Random(seed), set(), [], set()
    for _ in range(10):
        tags = [chance.choice(["risk", "action", "decision"]) for _ in range(chance.randrange(40))]
        at = iso(now_us() - chance.randrange(48) * HOUR_US)
        owed |= set(office.hear(*(ask("A matter", at=at, tags=[it], weight=chance.randint(1, 5)) for it in tags)))
        brief = next_brief(office, clock)
        assert all(len(part["items"]) <= size for part, size in zip(brief["parts"], (5, 3, 2, 1), strict=True))
        said += [name for it in told(brief) for name in it["signals"]]
        lapsed |= {name for it in brief["lapsed"] for name in it["signals"]}
        held = {name for it in brief["held"] for name in it["signals"]}
        assert sorted([*said, *held, *lapsed]) == sorted(owed)
    assert lapsed


def test_two_unread_briefs_in_a_row_are_escalated_once_for_each_run_of_them(office, clock):
    raised = []
    for is_read in (False, False, False, True, False, False, False):
        brief = next_brief(office, clock)
        raised.append(len(office.escalated()))
        if is_read:
            office.orders.mark_read(brief)
    assert raised == [0, 0, 1, 1, 1, 1, 2]
    assert len(brief["unread"]) == 5


def test_the_steward_is_told_only_a_briefs_id_and_slot_and_only_the_principal_reads_it(office):
    office.hear(signal("Secret", sender=INES))
    brief = office.brief()
    with pytest.raises(NotAllowed):
        office.tell("open_brief", id=brief["id"], author="api")
    for _ in range(2):
        office.tell("open_brief", id=brief["id"])
    (made,), (read,) = (office.handle("steward").books.since(f"{CHIEF}.brief_{it}", 0) for it in ("made", "read"))
    assert made.data.keys() == read.data.keys() == {"id", "slot", "type", "key", "at", "source"}


def test_the_headings_and_sizes_are_data(office):
    name = "roles/ring/chief-of-staff.yaml"
    texts = office.config.texts
    office = Office(
        config=type(office.config)(texts | {name: texts[name].replace("Things to know, size: 5", "News, size: 1")})
    )
    office.hear(signal("One", weight=4), signal("Two"))
    news = office.brief()["parts"][0]
    assert (news["heading"], [it["title"] for it in news["items"]]) == ("News", ["One"])


def test_an_empty_brief_says_why(office):
    office.hear(signal("Old news", at="2020-01-01T00:00:00Z"))
    assert office.brief()["made_from"] == "From 1 new signal. All of it is old, routine or already told."
