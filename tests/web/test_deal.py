"""What a deal's forms and uploads write, and for whom."""

import re
import time
from concurrent.futures import ThreadPoolExecutor
from html import unescape
from random import Random

import pytest
import sqlalchemy as sa

from ledger.logs import configure_logs
from pulse.web.deal import transcript
from tests.support.browser import ANA, BEN, MO, PAT, flash
from tests.support.deals import crm, day, event, jsonl, said, today
from tests.support.story import CALL, DATE, at_work, handed_over


def post(client, does, deal="acme", once="1", **fields):
    return flash(client.submit(f"/deal/{does}", back="/rules?view=plays", deal=deal, once=once, **fields))


def test_a_reps_word_is_never_the_buyers_and_lifts_a_cap_only_with_the_managers(site):
    ana, mo = at_work(site).client(ANA), site.client(MO)
    urgent = {"field": "criticalEvent.urgency", "value": "Cannot wait"}
    assert post(ana, "add", **urgent, buyer="Dana")[0] == "bad"
    assert "from the buyer" in post(ana, "add", **urgent, side="buyer", source="manager")[1]
    (entry,) = site.now()["fields"]["criticalEvent.urgency"]["facts"][0]["said"]
    assert (entry["source"], entry["side"], entry["speaker"]) == ("rep", "seller", ANA)
    assert post(mo, "add", **urgent, buyer="Dana") == ("good", "Added.")
    for does in ("confirm", "dispute"):
        assert "cap stays" in post(ana, does, key="later")[1]
        assert site.now()["forecast"]["caps"] == ["ce_slip"]
    own = site.now()["fields"][DATE]["evidence"][-1]
    post(ana, "dispute", key=own)
    assert site.now()["forecast"]["caps"] == ["ce_slip"]
    post(mo, "dispute", key="later")
    assert site.now()["forecast"]["caps"] == []


def test_nobody_writes_on_a_deal_that_is_not_theirs_and_no_manager_waives_on_their_own(site):
    at_work(site).send(crm(today() - 1, deal="mine", owner=MO))
    before, ben = site.events(), site.client(BEN)
    for does, fields in {
        "add": {"field": "decision.criteria", "value": "Price"},
        "confirm": {"key": "later"},
        "dispute": {"key": "later"},
        "answer": {"question": "relevance", "choice": "yes"},
        "upload": {"files": {"file": ("call.txt", CALL)}},
        "artifact": {"kind": "sow"},
    }.items():
        assert "This deal is Ana Ruiz's" in post(ben, does, **fields)[1], does
    assert "owns this deal" in post(site.client(MO), "waive", "mine", gate="G1", clause="icp_fit", reason="So")[1]
    assert site.events() == before
    assert 'action="/deal/' not in ben.get("/deals/acme").text


def test_a_form_that_is_sent_twice_counts_once_and_a_fresh_one_counts_again(site):
    ana, mo, pat = handed_over(at_work(site), "north", 0).client(ANA), site.client(MO), site.client(PAT)
    asked_at = site.now("north")["asks"]["G3"]["asked_at"]
    for client, does, fields in (
        (ana, "add", {"field": "decision.criteria", "value": "Price"}),
        (ana, "confirm", {"key": "first"}),
        (ana, "dispute", {"key": "later"}),
        (ana, "note", {"note": "Hm"}),
        (ana, "answer", {"question": "relevance", "choice": "yes"}),
        (mo, "waive", {"gate": "G1", "clause": "icp_fit", "reason": "Strategic"}),
        (pat, "handoff", {"deal": "north", "gate": "G3", "direction": "contest", "asked_at": asked_at}),
    ):
        before = sum(it["author"] != "deal-health" for it in site.events())
        sending = {"_csrf": client.csrf, "deal": "acme", "once": "1", **fields}
        with ThreadPoolExecutor(2) as pool:
            twice = [pool.submit(client.post, f"/deal/{does}", data=sending, follow_redirects=False) for _ in range(2)]
        assert [it.result().status_code for it in twice] == [303, 303], does
        assert post(client, does, **fields) == ("good", "Already recorded.")
        assert sum(it["author"] != "deal-health" for it in site.events()) == before + 1, does
    assert post(ana, "note", once="2", note="Hm")[1] == "Your note is saved."
    late = post(pat, "handoff", "north", "2", gate="G3", direction="ack", asked_at=asked_at)
    assert late == ("bad", f"Already contested by {PAT}.")


def test_a_refusal_names_no_field_id_and_no_option(site):
    ana = at_work(site).client(ANA)
    assert post(ana, "add", field="decision.criteria", value="yes")[1] == (
        "“Decision criteria” needs the thing itself, not 'yes'. Or say that there is none."
    )
    assert "Write it as 2027-03-31" in post(ana, "add", field=DATE, value="soon")[1]
    assert "Either give a value" in post(ana, "add", field=DATE)[1]


def test_the_timeline_says_what_a_crm_update_changed_and_what_a_persona_said(site):
    again = {"name": "Hartwell Lifts", "owner": ANA, "amount": 180_000, "close_date": "2199-04-30"}
    role = said("decision.rolesPresent", "decider", today() - 2)
    mo = at_work(site).send(crm(today() - 1, **again), role).client(MO)
    lines = re.findall(r'<span class="lines">([^<]*)', mo.get("/deals/acme?view=timeline").text)
    assert lines[:2] == ["Close date: 31 Mar 2199 → 30 Apr 2199", "Name: Hartwell Lifts"]
    theirs = mo.get("/deals/acme?view=timeline&persona=decider").text
    assert ["1 Jun 2199" in theirs, "1 Apr 2199" in theirs, "CRM update" in theirs] == [True, False, False]
    assert f'min="{day(today() - 60):%Y-%m-%d}"' in theirs


def test_a_reps_list_leads_to_all_of_their_deals_and_no_others(site):
    site.send(*(crm(today(), deal=f"d{n}", owner=ANA if n else BEN) for n in range(22)))
    (address,) = re.findall(r'href="([^"]*)">See them all', (ana := site.client(ANA)).get("/me").text)
    assert "<h2>21 deals</h2>" in ana.get(address).text


def test_an_upload_is_read_as_ingest_reads_it_and_its_name_is_only_a_label(site, tmp_path, monkeypatch):
    configure_logs(readable=True)
    ana, operator = at_work(site).client(ANA), site.client("operator")
    (tmp_path / "private.txt").write_text(CALL)
    files, before = set(tmp_path.rglob("*")), site.events()

    def upload(client, name, content, **fields):
        return post(client, "upload", files={"file": (name, content)}, **fields)

    export = "Record ID,Deal Name,Deal Stage\nacme,Renamed,Closed Won\n"
    forged = jsonl([said("commercial.proposalAccepted", on=today() - 1)])
    offer = jsonl([event("offer_answer", deal=None, rep=ANA, gap="2:x", choice="yes")])
    for client, name, content, fields, words in (
        (ana, "e.txt", " ", {}, "e.txt: the file is empty."),
        (ana, "x.txt", "Just words", {}, "Pulse cannot tell what this is"),
        (ana, "c.txt", CALL.partition("\n\n")[2], {}, "gives the call's date. Fill in “Date of the call”."),
        (ana, "c.txt", CALL, {"replace": "yes"}, "Only a manager"),
        (ana, "e.jsonl", forged, {}, "only an operator"),
        (ana, "deals.csv", export, {}, "only an operator"),
        (operator, "o.jsonl", offer, {}, "Pulse writes 'offer_answer' events itself"),
        (operator, f"{tmp_path}/m.csv", f"file,deal\n{tmp_path}/private.txt,acme\n", {}, "names other files"),
    ):
        tone, message = upload(client, name, content, **fields)
        assert tone == "bad" and words in message, message
    assert site.events() == before
    tone, message = upload(ana, f"../../{tmp_path}/x/call.txt", CALL.replace("Thanks", "Voilà").encode("cp1252"))
    assert tone == "good" and "0 already known" in message and "read as Windows-1252" in message
    assert [it["name"] for it in site.events("document") if it["deal"] == "acme"] == ["call.txt"]
    assert "Accepted 0 events" in upload(ana, "again.txt", CALL.replace("Thanks", "Voilà"))[1]
    assert upload(operator, "deals.csv", export)[0] == "good" and site.now()["name"] == "Renamed"
    assert {it for it in set(tmp_path.rglob("*")) - files if "ledger.db" not in it.name} == set()
    monkeypatch.setattr("pulse.ingest.files.MAX_FILE_BYTES", 2**20)
    assert upload(ana, "big.txt", "x" * (2**20 + 1))[1] == "big.txt: the limit for one file is 1 MB. Split it."


def test_a_long_deal_is_shown_a_page_at_a_time_and_every_value_can_be_reached(site):
    facts = [said("pain.risksSurfaced", f"Trouble {n}", today() - 25 + n / 100) for n in range(2_000)]
    ana = site.send(crm(today() - 30, owner=ANA), *facts).client(ANA)
    for path, shown in {
        "/deals/acme": range(1_999, 1_994, -1),
        "/deals/acme?view=timeline&page=2": range(1_959, 1_919, -1),
        "/deal/field?deal=acme&field=pain.risksSurfaced&page=20": range(99, -1, -1),
    }.items():
        started_s, page = time.process_time(), ana.get(path).text
        assert list(map(int, re.findall(r"Trouble (\d+)", page))) == list(shown)
        assert time.process_time() - started_s < 3


def test_an_unknown_deal_reads_only_its_neighbours(site, monkeypatch):
    monkeypatch.setattr("pulse.reading._NEIGHBOURS", 3)
    ana, plans = site.send(*(crm(deal=f"deal-{n:03}", name=f"Firm {n}") for n in range(50))).client(ANA), []

    @sa.event.listens_for(site.store.engine, "before_cursor_execute")
    def explain(_, cursor, statement, parameters, *__):
        if "FROM events" in statement and "deal" in parameters:
            plans.extend(it[-1] for it in cursor.execute(f"EXPLAIN QUERY PLAN {statement}", parameters))

    answer = ana.get("/deals/deal-02o")
    assert answer.status_code == 404 and "Did you mean 'deal-0" in unescape(answer.text)
    assert "which is 'deal-007'" in unescape(ana.get("/deals/firm 7").text)
    assert plans and all("scope" in it for it in plans), plans
    assert [ana.get(f"/deals/{it}").status_code for it in ("%00", "", "pulse:x", "x" * 5_000)] == [404] * 4


@pytest.mark.parametrize("seed", range(3))
def test_a_passage_holds_its_quote_whatever_the_offsets_say(seed, monkeypatch):
    monkeypatch.setattr(transcript, "CHARS_A_PAGE", 100)
    chance, text = Random(seed), " ".join(f"wörd{n}." for n in range(200))
    for _ in range(200):
        start = text.index(quote := f"wörd{chance.randrange(200)}.")
        off = chance.choice((0, 0, 3, 10**6))
        span = transcript.span_of({"quote": quote, "start": start + off, "end": start + off + len(quote)}, text)
        before, marked, after, *_ = transcript.passage(text, span)
        assert marked == quote and before + marked + after in text and len(before + marked + after) <= 100
