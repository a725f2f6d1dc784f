import csv
import json
import re

import pytest

from ledger.errors import InvalidInput, NotFound
from ledger.times import iso, to_us
from ledger.tombstones import Tombstones, tombstone
from pulse.forgetting import forget, tombstone_for
from pulse.ingest.files import read_files
from pulse.ingest.manifests import draft
from pulse.spellings import other_spellings
from tests.support.deals import crm, day, event
from tests.support.desk import ANA, BO, DANA, Desk, at, calendar, contacts, entry

ZED = "Zed Arno <zed@globex.example>"


@pytest.fixture
def desk(tmp_path, clock):
    return Desk(tmp_path).send(crm(-50, name="Acme rollout", contacts=contacts(DANA), owner="Ana Ruiz"))


def call(*people, header="Date: 2026-03-01", words="We run forty vans."):
    names = [it.partition(" <")[0] for it in people]
    listed = ", ".join(it for it in people if "<" in it)
    lines = [header, *([f"Attendees: {listed}"] if listed else []), "", f"{names[0]}: How do you plan routes today?"]
    return "\n".join([*lines, *(f"{name}: {words}" for name in names[1:])])


def holders(desk):
    return sorted({it["deal"] for it in desk.events("activity")})


@pytest.mark.parametrize(
    ("other", "guest", "found"),
    [
        ({}, DANA, ["acme"]),
        ({}, BO, ["acme"]),
        ({}, "Dana Okoye <dana@gmail.com>", ["acme"]),
        ({}, "Dana Okoye <dana@globex.example>", []),
        ({"contacts": contacts("Al Fox <al@gmail.com>")}, "Cy Oh <cy@gmail.com>", []),
        ({"company": {"domain": "https://www.acme.example/about"}}, DANA, ["acme"]),
        ({"company": {"domain": "https://www.acme.example/about"}}, BO, []),
        ({"contacts": contacts(DANA)}, DANA, []),
        ({"contacts": contacts(DANA), "crm_stage": "Closed Lost"}, DANA, ["acme"]),
        ({"contacts": contacts(DANA), "deleted": True}, DANA, ["acme"]),
        ({"contacts": contacts(BO), "crm_stage": "Closed Won"}, BO, []),
        ({"contacts": contacts(ZED), "crm_stage": "Closed Won"}, ZED, ["other"]),
    ],
)
def test_a_meeting_finds_its_deal_only_when_one_fits(desk, other, guest, found):
    desk.send(crm(-50, deal="other", **other)).ingest("a.ics", calendar(entry("a", 1, ANA, guest)))
    assert (holders(desk), len(desk.inbox())) == (found, 0 if found else 1)


def test_a_link_outweighs_the_guests(desk):
    link = "DESCRIPTION:https://app.hubspot.com/contacts/1/record/0-3/901"
    desk.ingest("a.ics", calendar(entry("a", 1, ANA, DANA, more=[link])))
    assert not holders(desk)
    desk.send(crm(0, deal="901")).ingest("a.ics")
    assert (holders(desk), desk.inbox()) == (["901"], [])


def test_a_call_finds_its_deal_by_a_whole_name_and_its_seller_by_the_deals_owner(desk):
    desk.ingest("a.txt", call("Ana Ruiz", "Dana Okoye"))
    assert [(it["deal"], it["sellers"]) for it in desk.events("activity")] == [("acme", ["Ana Ruiz"])]
    desk.ingest("b.txt", call("Ana Ruiz", "Dana"))
    assert len(desk.inbox()) == 1


def test_a_colleague_is_a_seller_by_their_domain(desk):
    desk.ingest("a.txt", call(ANA, "Kim Sato <kim@eu.seller.example>", BO))
    assert [(it["people"], it["sellers"]) for it in desk.events("activity")] == [(["Bo Li"], ["Ana Ruiz", "Kim Sato"])]


def test_what_waits_is_suggested_a_deal_and_placing_it_places_the_rest(desk):
    desk.send(crm(-50, deal="g", name="Globex fleet"))
    desk.ingest("a.txt", call(ANA, ZED))
    desk.ingest("a.ics", calendar(entry("a", 1, ANA, ZED, more=["RRULE:FREQ=WEEKLY;COUNT=2"])))
    assert desk.ingest("a.txt").accepted == desk.ingest("a.ics").accepted == 0
    meeting, recorded = desk.inbox()
    assert meeting["suggestions"] == [{"deal": "g", "name": "Globex fleet", "why": "named like their domain"}]
    with pytest.raises(NotFound):
        desk.place(recorded["id"], "mistyped")
    desk.place(recorded["id"], "g")
    assert desk.activity("g") == [("2026-03-01T00:00", "meeting"), *at(1, "booking"), *at(8, "booking")]
    assert not desk.inbox() and not desk.job().inbox.shown
    assert desk.ingest("a.txt").accepted == 0


def test_what_waits_is_placed_when_the_crm_brings_its_deal(desk):
    desk.ingest("a.txt", call(ANA, ZED))
    desk.ingest("deals.jsonl", json.dumps(event("deal", deal="g", contacts=contacts(ZED))))
    assert (holders(desk), desk.inbox()) == (["g"], [])


def test_what_is_dropped_or_called_off_leaves_the_inbox(desk):
    desk.ingest("a.ics", calendar(entry("a", 1, ANA, ZED), entry("b", 2, ANA, ZED)))
    desk.place(desk.inbox()[0]["id"], None)
    desk.ingest("b.ics", calendar(entry("a", 1, ANA, ZED, more=["SEQUENCE:1"]), method="CANCEL"))
    desk.ingest("a.ics")
    assert not desk.inbox() and not desk.job().inbox.shown


def test_forgetting_reaches_what_waits(desk):
    desk.ingest("a.txt", call(ANA, ZED, words="Our zeppelins are late."))
    desk.ingest("a.ics", calendar(entry("a", 1, ANA, ZED)))
    forget(desk.store, [tombstone_for(desk.store, ["Zed Arno", "zed@globex.example"])], to_us(day(0)))
    assert re.findall(r"(?i).{20}\b(?:zed|arno|zeppelins)\b", json.dumps(desk.events())) == []
    assert len(desk.inbox()) == 2


def test_another_recorders_transcript_of_one_meeting_counts_once(desk):
    words = [f"word{n}" for n in range(300)]
    misheard = [word if n % 12 else "uh" for n, word in enumerate(words)]
    for name, said in (("zoom.txt", words), ("grain.txt", misheard), ("later.txt", words[::-1])):
        desk.ingest(name, call(ANA, DANA, words=" ".join(said)))
    assert [it["name"] for it in desk.events("document")] == ["zoom.txt", "later.txt"]
    desk.ingest("grain.txt", replace=True)
    assert len(desk.activity()) == 2 and desk.events("document")[-1]["revision"] == 1


def test_a_drafted_manifest_fills_what_is_certain_and_loads_once_it_is_completed(desk):
    (desk.folder / "q1").mkdir()
    (desk.folder / "q1" / "a.txt").write_text(call(ANA, DANA))
    (desk.folder / "=acme.txt").write_text(call("Kit", "Lou", header="Title: Acme follow-up"))
    (desk.folder / "notes.txt").write_text("Buy milk.")
    table, _, left_out = draft(desk.folder, desk.job())
    assert [list(row.values()) for row in csv.DictReader(table.splitlines())] == [
        ["'=acme.txt", "", "", "", "Kit; Lou", "acme (Acme rollout)"],
        ["q1/a.txt", "2026-03-01", "acme", "Ana Ruiz", "Ana Ruiz; Dana Okoye", ""],
    ]
    assert len(left_out) == 1
    for cells, cause in (
        (",,", "gives the call's date"),
        ("1/2/2026,acme,Kit", "day first"),
        ("2026-02-01,acne,Kit", "no deal"),
    ):
        with pytest.raises(InvalidInput, match=rf"manifest.csv:2: .*{cause}"):
            desk.ingest("manifest.csv", table.replace("txt,,,,", f"txt,{cells},"))
    desk.ingest("manifest.csv", "Old calls\n" + table.replace("txt,,,,", "txt,1 Feb 2026,acme,Kit,").replace(",", "\t"))
    assert [(it["at"][:10], it["sellers"]) for it in desk.events("activity")] == [
        ("2026-02-01", ["Kit"]),
        ("2026-03-01", ["Ana Ruiz"]),
    ]
    assert desk.ingest("manifest.csv").accepted == 0


def test_an_adviser_does_not_draw_another_companys_meeting_to_their_deal(desk):
    adviser = "Al Fox <al@advisers.example>"
    desk.send(crm(-50, deal="g", company={"domain": "globex.example"}))
    desk.ingest("a.ics", calendar(entry("a", 1, ANA, DANA, adviser)))
    desk.ingest("b.ics", calendar(entry("b", 2, ANA, ZED, adviser)))
    assert (desk.activity(), [it["deal"] for it in desk.inbox()[0]["suggestions"]]) == (at(1, "booking"), ["acme", "g"])


def test_a_colleague_who_was_taken_for_a_buyer_does_not_draw_other_calls(desk):
    desk.ingest("a.txt", call("Ana Ruiz", "Kim Sato", "Bo Li"), deal="acme")
    desk.ingest("b.txt", call("Ana Ruiz", "Kim Sato", "Zed Arno"))
    desk.ingest("c.txt", call("Ana Ruiz", "Bo Li"))
    assert ([it["name"] for it in desk.events("document")], len(desk.inbox())) == (["a.txt", "c.txt"], 1)


def test_a_series_that_was_placed_by_hand_stays_there_whatever_it_links_to(desk):
    def weekly(count):
        more = ["DESCRIPTION:Pulse deal: gone", f"RRULE:FREQ=WEEKLY;COUNT={count}", f"SEQUENCE:{count}"]
        return calendar(entry("a", 1, ANA, ZED, more=more))

    desk.ingest("a.ics", weekly(1))
    desk.send(crm(0, deal="old", deleted=True))
    with pytest.raises(NotFound, match="deleted"):
        desk.place(desk.inbox()[0]["id"], "old")
    desk.place(desk.inbox()[0]["id"], "acme")
    desk.ingest("a.ics", weekly(2))
    assert desk.activity() == [*at(1, "booking"), *at(8, "booking")]


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 2, 0)])
def test_of_several_editions_in_one_load_the_latest_waits(desk, order):
    for n in order:
        (desk.folder / f"{n}.ics").write_text(calendar(entry("a", n + 1, ANA, ZED, more=[f"SEQUENCE:{n}"])))
    desk.run(lambda job: read_files([desk.folder / f"{n}.ics" for n in order], job))
    assert [it["at"] for it in desk.inbox()] == [iso(to_us(day(3)))]


def test_what_waits_stays_one_item_after_someone_on_it_is_forgotten(desk):
    people = (ANA, ZED, "Yan Wu <yan@globex.example>")
    desk.ingest(
        "a.txt",
        call(*people, words="Our vans are always late and we lose customers.").replace(
            "How do you plan routes today?", "What hurts?"
        ),
    )
    desk.ingest("a.ics", calendar(entry("a", -1, *people)))
    forget(desk.store, [tombstone_for(desk.store, ["Zed Arno", "zed@globex.example"])], to_us(day(0)))
    desk.restart()
    desk.ingest("deals.jsonl", json.dumps(event("deal", deal="h", contacts=contacts("Al Fox <al@h.example>"))))
    assert len(desk.inbox()) == 2
    desk.ingest("deals.jsonl", json.dumps(event("deal", deal="g", company={"domain": "globex.example"})))
    assert [it["people"] for it in desk.events("activity")] == [["Yan Wu"]] * 3
    assert {it["speaker"] for it in desk.events("evidence")} == {"Yan Wu"}
    assert (desk.ingest("a.txt").accepted, desk.job().inbox.shown) == (0, set())


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", call(ANA, ZED)),
        ("a.txt", call(ANA, ZED, DANA)),
        ("a.ics", calendar(entry("a", 1, ANA, ZED))),
        ("a.ics", calendar(entry("a", 1, ANA, ZED, DANA))),
        ("a.jsonl", json.dumps(event("deal", contacts=contacts(DANA, ZED)))),
    ],
)
def test_a_name_and_an_address_that_stand_together_lead_to_each_other(desk, name, text):
    desk.ingest(name, text)
    found = [other_spellings(desk.store, Tombstones([tombstone([it], "s")])) for it in contacts(ZED)[0].values()]
    assert found == [(["zed@globex.example"], []), ([], ["Zed Arno"])]


def test_stored_terms_find_what_replay_does_with_the_index_or_without(desk):
    desk.send(*(crm(-9, deal=f"d{n}", contacts=contacts(f"Al Fox <al@c{n}.example>")) for n in range(100)))
    desk.host.finish()
    desk.send(crm(-8, deal="d1", contacts=contacts(ZED)), crm(-8, deal="d2", deleted=True))  # Their records are behind.
    directory = desk.job().directory
    expected = [{"d0"}, set(), set(), *({f"d{n}"} for n in range(3, 100))]
    for _ in range(2):
        assert [directory.with_address([f"al@c{n}.example"]) for n in range(100)] == expected
    assert (directory.with_domain(["globex.example"]), directory.owners()) == ({"d1"}, {"Ana Ruiz"})
