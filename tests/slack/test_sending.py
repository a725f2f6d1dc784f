"""From an event to a message in the fake Slack."""

import html

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from actors.announce import shown
from actors.config import Config
from actors.forecast.digest import write_forecast
from ledger import outbox
from ledger.errors import InvalidInput
from ledger.times import now_us
from skills.deliver.letter import plain_lines
from skills.slack.blocks import lay_out
from tests.support.deals import crm, event, heartbeat, today
from tests.support.post_room import ANA, MAX, MO, PostRoom, handoff_section, signed_deal, with_slack
from tests.support.slack import LOSE_ANSWER, faults

MARKUP = "<!channel> *Acme* & <https://evil.example|Sons> :tada: &lt;"
WORDS = {"heading": "Gaps", "lines": ["You talk too much."]}
LONG = {"heading": "Long", "lines": [f"line {n} {'& ' * 200}" for n in range(12)]}


def contest(deal="acme"):
    return event("human_ack", today(), deal=deal, gate_id="G3", by="Pat", direction="contest", note=MARKUP)


def test_silence_goes_to_the_manager_and_then_the_md(slack, clock):
    room = PostRoom(slack).send(*signed_deal(name=MARKUP, on=0), heartbeat(0, "grain"))
    assert room.deliver() == []
    clock(9)
    room.observe()
    assert sorted((it.to, it.words.split("\n")[0], len(it.buttons)) for it in room.deliver()) == [
        (MAX, f"{MARKUP}: G3 is unanswered", 1),
        (MO, f"{MARKUP}: G3 is unanswered", 1),
        (MO, f"{MARKUP}: nobody has taken it", 1),
        (MO, "grain has gone quiet", 0),
        ("pat@x.example", "A deal to take", 2),  # Coaching had not run before, and the request still stands.
    ]
    room.observe()
    assert room.deliver() == room.waiting() == []


def test_switching_on_sends_nothing_from_before(slack):
    room = PostRoom(slack, send=False).send(*signed_deal(), *signed_deal("bolt", "Bolt")).send(contest())
    assert room.write_to("Ana", WORDS) == []
    assert room.reconfigure(with_slack(slack)).deliver() == slack.calls == []
    assert [it.words for it in room.send(contest("bolt")).deliver()] == [
        f"Bolt: G3 is contested\nPat contests the handoff at G3.\n“{MARKUP}”"
    ]


def test_the_weekly_digest_reaches_the_manager_once_and_a_deals_name_stays_text(slack, clock):
    about = {"owner": ANA, "amount": 900, "currency": "USD", "crm_stage": "Lead", "close_date": "2026-03-20"}
    room = PostRoom(slack).send(crm(-9, name=MARKUP, **about), crm(-1, close_date="2026-04-02"))
    write_forecast(room.host.keeper)
    (sent,) = room.deliver()
    assert (sent.to, sent.words.split("\n")[0]) == (MO, "Forecast for FY2026-Q1: Mo’s team")
    assert f"{MARKUP}, 900 USD, {ANA}: moved from 2026-03-20 to 2026-04-02 this week" in sent.words
    write_forecast(room.host.keeper)
    assert room.deliver() == room.waiting() == []


def test_a_sender_needs_the_skill(slack):
    texts = dict(with_slack(slack).texts)
    texts["roles/deal-health.yaml"] = texts["roles/deal-health.yaml"].replace("  - post_slack\n", "")
    with pytest.raises(InvalidInput, match="skill:post_slack"):
        Config(texts).checked()


texts = st.builds(
    lambda bits, times: "".join(bits) * times,
    st.lists(st.sampled_from([*"a &<>\n😀", MARKUP]), max_size=4),
    st.sampled_from([1, 40, 900]),
)
buttons = st.fixed_dictionaries({"label": texts, "action": st.just("answer"), "subject": st.sampled_from("ab")})
cites = st.fixed_dictionaries({"key": st.just("k"), "field": st.just("f"), "quote": texts})
sections = st.fixed_dictionaries(
    {"heading": texts, "lines": st.lists(texts, max_size=3)},
    optional={"buttons": st.lists(buttons, max_size=3), "cites": st.lists(cites, max_size=2)},
)


@settings(max_examples=40)
@given(texts, st.lists(sections, max_size=3), st.sampled_from([0, 60]))
def test_any_letter_fits_and_loses_no_word(title, some, more):
    many = {"heading": "h", "lines": [], "buttons": [{"label": "b", "action": "answer", "subject": "s"}] * more}
    some = [*some, many, *[WORDS] * more]
    parts = lay_out("key", {"person": "Ana", "title": title, "sections": some})
    assert [fault for part in parts for fault in faults(part)] == []
    shown = [it for part in parts for block in part["blocks"] for it in (block, *block.get("elements", ()))]
    read = "".join(
        "".join(
            html.unescape(it["text"]["text"]) for it in shown if it["type"] in ("section", "header", "button")
        ).split()
    )
    for section in some:
        said = [it.get("label", it.get("quote")) for name in ("buttons", "cites") for it in section.get(name, ())]
        assert all("".join(it.split()) in read for it in (title, section["heading"], *section["lines"], *said))
    assert sum(it["type"] == "button" for it in shown) == sum(len(it.get("buttons", ())) for it in some)


def test_a_long_letter_goes_on_from_where_the_rate_limit_stopped_it(slack, store):
    room, slack.troubles["chat.postMessage"] = PostRoom(slack, store), [None, 429]
    assert len(room.write_to("Ana", LONG)) == 1
    assert (room.deliver(20), room.waiting()) == ([], [("pending", "Slack's rate limit")])
    assert len(room.deliver(11)) == 1
    assert "\n".join(it.words for it in slack.messages).count("line ") == 12


@pytest.mark.parametrize(
    ("trouble", "state", "arrives"),
    [
        (LOSE_ANSWER, "unknown", 1),
        (500, "unknown", 0),
        ("internal_error", "unknown", 0),
        ("channel_not_found", "failed", 0),
        (503, "pending", 1),
        ("token_revoked", "pending", 1),
    ],
)
def test_only_a_try_that_had_no_effect_is_repeated(slack, trouble, state, arrives):
    room, slack.troubles["chat.postMessage"] = PostRoom(slack), [trouble]
    room.write_to("Ana", WORDS)
    assert [it for it, _ in room.waiting()] == [state]
    room.deliver(3_600)
    assert len(slack.messages) == arrives


def test_people_are_found_by_address_or_the_note_says_why_not(slack, capsys):
    room, slack.members["cy@x.example"] = PostRoom(slack), "U9"
    owners = [("Cy", "cy@x.example"), ("Di", "di@x.example"), ("Ed", "ed@x.example"), ("Ed", "ed2@x.example")]
    room.send(event("crm_people", deal=None, people=[{"name": name, "email": email} for name, email in owners]))
    arrived = [it.to for person in ("ana", "Cy", "Di", "Ed", "Flo") for it in room.write_to(person, WORDS)]
    assert arrived == [ANA, "cy@x.example"]
    assert [note.split(". ")[0] for _, note in room.waiting()] == [
        "nobody active in Slack has the address di@x.example",
        "the CRM has 2 addresses for Ed",
        "there is no address for Flo",
    ]
    rows = outbox.rows(room.store, outbox.OPEN)
    assert "talk" not in f"{[shown(it.destination, it.body) for it in rows]}{capsys.readouterr()}"
    room.send(event("crm_people", 1, deal=None, people=[{"name": "Flo", "email": "cy@x.example"}]))
    outbox.review(room.store, [rows[-1].key], "pending", now_us())
    assert (len(room.deliver()), slack.calls.count("users.lookupByEmail")) == (1, 3)


def test_a_letter_reads_in_a_terminal():
    section = handoff_section() | {"cites": [{"key": "e1", "field": "pain.problem", "quote": "vans idle"}]}
    assert plain_lines({"person": "Pat L", "title": "Acme", "banner": "No calls", "sections": [section]}) == [
        "Acme",
        "! No calls",
        "",
        "Take acme?",
        "  It is signed.",
        "  [1] pain.problem: “vans idle” [e1]",
        "  Ack: pulse ack acme G3 --by 'Pat L'",
        "  Contest: pulse ack acme G3 --by 'Pat L' --contest",
    ]
