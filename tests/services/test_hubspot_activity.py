import json

from ledger.times import now_us, parse_us
from pulse.forgetting import forget, tombstone_for
from pulse.writing import Host
from tests.support.hubspot_team import CONFIG, on, team  # noqa: F401

# ruff: noqa: F811
HOUR = 1 / 24
CONNECTED, VOICEMAIL = "f240bbac-87c9-4f6e-bf70-924b57d47db7", "b2cf5968-551e-4856-9783-52b3da59a7d0"


def with_a_deal(team):
    team.hubspot.deal(901, on(-20))
    team.hubspot.put("contacts", 55, on(-20), firstname="Dana", lastname="Wu", email="dana@acme.example")
    team.hubspot.put("contacts", 56, on(-20), email="eli@acme.example")
    team.hubspot.put("contacts", 57, on(-20), firstname="Sam", email="engineer@seller.example")
    team.hubspot.link("deals", 901, contacts=[55])

    def log(kind, id, when, contacts=(), **values):
        team.hubspot.put(kind, id, on(when) if when < 0 else None, hs_timestamp=on(when), **values)
        team.hubspot.link(kind, id, deals=[901], contacts=contacts)

    return log


def test_only_real_contact_is_activity_and_no_subject_or_body_is_asked_for(team):
    log, words = with_a_deal(team), "a secret"
    log("emails", 1, -9, hs_email_direction="EMAIL", hs_email_subject=words, hs_email_text=words)
    log("emails", 2, -8, hs_email_direction="INCOMING_EMAIL", hs_email_from_email="DANA@acme.example")
    log("emails", 3, -7, hs_email_direction="INCOMING_EMAIL", hs_email_from_email="boss@seller.example")
    log("emails", 4, -7, hs_email_direction="EMAIL", hs_email_status="BOUNCED")
    log("calls", 5, -6, [56], hs_call_disposition=CONNECTED, hs_call_body=words)
    log("calls", 6, -5, [56], hs_call_disposition=VOICEMAIL, hs_call_status="COMPLETED", hs_call_duration="200000")
    log("meetings", 7, -4, [55, 56, 57], hubspot_owner_id="77", hs_meeting_title=words, hs_meeting_body=words)
    log("meetings", 8, -3, [55], hs_meeting_outcome="NO_SHOW")
    log("meetings", 9, -2, [57])
    team.sync()
    found = [(it["at"], it["kind"], it.get("side"), it.get("people")) for it in team.events("activity")]
    assert found == [
        (on(-9), "email", "seller", None),
        (on(-8), "email", "buyer", ["Dana Wu"]),
        (on(-7), "email", "seller", None),
        (on(-6), "meeting", None, ["eli@acme.example"]),
        (on(-4), "meeting", None, ["Dana Wu", "eli@acme.example"]),
    ]
    assert team.events("activity")[-1]["sellers"] == ["Ana Ruiz"]
    assert (team.part(901, "contact")["calls"], team.deal(901)["record"]["decision"]["threadCount"]) == (0, 2)
    assert not any(word in name for name in team.hubspot.asked_for for word in ("subject", "body", "text", "_title"))
    assert words not in json.dumps(team.events(None))
    assert team.sync(2) == 0


def test_a_meeting_is_booked_moved_called_off_booked_again_held_and_deleted(team):
    log = with_a_deal(team)
    team.sync()

    def contact_after(hours, **values):
        if values:
            team.hubspot.put("meetings", 7, **values)
        team.sync(hours * HOUR)
        return tuple(team.part(901, "contact")[it] for it in ("bookings_us", "last_buyer_us"))

    log("meetings", 7, 5, [55], hs_meeting_outcome="SCHEDULED")
    assert contact_after(1) == ([parse_us(on(5))], None)
    assert contact_after(2, hs_timestamp=on(0.5), hs_meeting_outcome="RESCHEDULED") == ([parse_us(on(0.5))], None)
    assert contact_after(3, hs_meeting_outcome="CANCELED") == ([], None)
    assert contact_after(4, hs_meeting_outcome="SCHEDULED") == ([parse_us(on(0.5))], None)
    assert contact_after(11) == ([parse_us(on(0.5))], None)
    assert contact_after(13) == ([], parse_us(on(0.5)))
    team.hubspot.delete("meetings", 7)
    assert contact_after(25) == ([], None)
    assert team.sync(3) == 0


def test_activity_from_before_a_deal_comes_with_it_and_a_merge_does_not_double_it(team):
    log = with_a_deal(team)
    log("emails", 1, -9, hs_email_direction="EMAIL")
    team.hubspot.put("emails", 2, on(-8), hs_timestamp=on(-8), hs_email_direction="EMAIL")
    team.sync()
    team.hubspot.deal(902)
    team.hubspot.link("deals", 902, emails=[1, 2])
    team.sync(HOUR)
    assert team.part(902, "contact")["unanswered_mails"] == 2
    team.hubspot.merge(901, 902, 903)
    team.sync(2 * HOUR)
    assert team.part(903, "contact")["unanswered_mails"] == 2


def test_a_heartbeat_claims_only_what_is_readable_and_in_use(team):
    def covered(at):
        team.sync(at)
        return team.events("source_heartbeat")[-1]["covers"]

    log = with_a_deal(team)
    log("emails", 1, -9, hs_email_direction="EMAIL")
    log("meetings", 2, -60, [55])
    team.hubspot.denied = {"emails", "companies"}
    assert covered(0) == ["crm"]
    checks = team.checks()
    assert [name for name, it in checks.items() if not it.ok] == ["companies", "emails"]
    assert checks["emails"].note.endswith("so mail is not covered. Grant the scope sales-email-read.")
    assert checks["meetings"].note == "None was logged in 30 days, so the calendar is not covered."
    team.hubspot.denied = set()
    assert covered(HOUR) == ["crm", "mail"]
    assert team.part(901, "contact")["unanswered_mails"] == 1  # What was missed has been read.
    log("meetings", 3, 4, [55])
    assert covered(2 * HOUR) == ["crm", "mail", "calendar"]
    team.connect(activity=["meetings"])
    assert covered(3 * HOUR) == ["crm", "calendar"]


def test_a_scope_that_is_taken_away_empties_nothing(team):
    with_a_deal(team)("meetings", 2, -3, [55])
    team.hubspot.deal(901, on(-9), hubspot_owner_id="77", closedate="2026-04-01T02:00:00Z")
    team.sync()
    team.hubspot.denied = {"owners", "contacts", "companies", "emails", "calls", "meetings", "account"}
    assert team.sync(2) == 0
    assert {name for name, it in team.checks().items() if not it.ok} == team.hubspot.denied


def test_a_forgotten_contact_does_not_come_back_and_is_not_sent_again_every_day(team):
    with_a_deal(team)("meetings", 2, -3, [55, 56])
    team.sync()
    store = team.reader.store
    forget(store, [tombstone_for(store, ["Dana Wu", "dana@acme.example"])], now_us())
    team.host = Host(store, CONFIG)
    assert team.sync(2) == 0
    team.hubspot.put("contacts", 55, jobtitle="CEO")
    assert (team.sync(2.1), team.sync(4)) == (1, 0)
    assert "dana" not in json.dumps(team.events(None, 901)).lower()
