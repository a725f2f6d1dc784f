from contextlib import closing

import pytest
import sqlalchemy as sa
from hypothesis import given
from hypothesis import strategies as st

from actors.redaction import redact
from ledger.events import canonical
from ledger.store import Store
from ledger.tables import events, metadata
from ledger.tombstones import Tombstones, tombstone
from tests.support.commands import Pulse, Served
from tests.support.deals import crm, event, jsonl, meeting, said, through, today
from tests.support.webhook import webhook_setting

CALL = """WEBVTT

00:00:01.000 --> 00:00:05.000
<v Ana Ruiz>Thanks for joining. Who else is in the running?

00:00:05.000 --> 00:00:09.000
<v Dána Whitfield>We are also evaluating Zanzibarsoft.

00:00:09.000 --> 00:00:12.000
<v Dána Whitfield>My aubergine allotment keeps me busy.

00:00:12.000 --> 00:00:16.000
<v Lee Park>We need to be live by March 31, as DANA WHITFIELD told the board.
"""
EXPORT = """Record ID,Deal Name,Deal Stage,Amount,Deal owner,Contact
acme,Rollout for Dana Whitfield,Qualified To Buy,9,Ana Ruiz,dw@buyer.example
"""
THEIRS = ("whitfield", "zanzibarsoft", "aubergine", "dw@buyer", "kumquat", "quince", "medlar")
FORGET = ("forget", "Dana Whitfield", "--also", "dw@buyer.example")


def load(pulse):
    on = today() - 1
    notes = [
        said("pain.risksSurfaced", "kumquat shortages", speaker="DW@buyer.example", key="n1"),
        meeting(1, "Whitfield, Dana", "Lee Park", key="n2"),
        event("document", document="memo", text="Memo\nDana Whitfield dislikes quince.", key="n3"),
        event("waiver", gate_id="G2", clause="criteria_attested", by="Dana Whitfield", reason="medlar", key="n4"),
        crm(on, deal="bolt", owner="Dana Whitfield", key="n5"),
        *(raw | {"key": f"g{n}"} for n, raw in enumerate(through("G1", on, deal="bolt", speaker="Dana Smith"))),
    ]
    return [
        pulse.json("ingest", pulse.write("deals.csv", EXPORT))["accepted"],
        pulse.json("ingest", pulse.write("notes.jsonl", jsonl(notes)))["accepted"],
        pulse.json(
            "ingest", pulse.write("call.vtt", CALL), "--deal", "acme", "--at", "2026-03-02", "--rep", "Ana Ruiz"
        )["accepted"],
    ]


def traces(pulse, url):
    """In every row of every table, and in every byte of the workspace."""
    with closing(Store(url)) as store, store.engine.connect() as connection:
        rows = repr([tuple(row) for table in metadata.tables.values() for row in connection.execute(table.select())])
    everything = b"".join([rows.encode(), *(it.read_bytes() for it in pulse.home.rglob("*") if it.is_file())]).lower()
    return [word for word in THEIRS if word.encode() in everything]


@pytest.fixture
def loaded(tmp_path, url):
    pulse = Pulse(tmp_path, url if url.startswith("postgresql") else None)
    pulse.ok("init")
    pulse.edit("pulse.yaml", *webhook_setting())
    load(pulse)
    return pulse, url if url.startswith("postgresql") else f"sqlite:///{pulse.home}/ledger.db"


def test_nothing_of_theirs_is_left_or_comes_back(loaded):
    pulse, url = loaded
    pulse.ok("backup", "before")
    assert pulse.json(*FORGET, "--dry-run")["speakers"] == ["DW@buyer.example", "Dána Whitfield"]
    assert traces(pulse, url) == list(THEIRS) and pulse.json("deal", "acme")["risks"] == ["competitor"]

    pulse.ok(*FORGET)

    assert traces(pulse, url) == []
    assert load(pulse) == [0, 0, 0]
    pulse.ok("ingest", "call.vtt", "--deal", "acme", "--at", "2026-03-03", "--rep", "Ana Ruiz", "--replace")
    pulse.ok("ingest", "call.vtt", "--deal", "another", "--at", "2026-03-02", "--rep", "Ana Ruiz")
    pulse.alter_code("skills/extract/extractor.py", 'MODEL_VERSION = "', 'MODEL_VERSION = "z')
    assert pulse.json("rederive")["calls"] == 2
    assert traces(pulse, url) == [] and pulse.json("verify")["ok"]
    for name in ("acme", "another"):
        deal = pulse.json("deal", name, "--as-of", "2026-03-04")
        assert (deal["risks"], deal["record"]["decision"]["threadCount"]) == ([], 1)
        (words,) = deal["fields"]["criticalEvent.date"]["facts"][0]["said"]
        assert pulse.ok("document", name, words["document"])[words["start"] : words["end"]] == words["quote"]
    assert pulse.json("deal", "bolt")["fields"]["situation.icpFit"]["facts"][0]["said"][0]["speaker"] == "Dana Smith"

    pulse.ok("restore", "before", "--replace")
    assert traces(pulse, url) == [] and pulse.json("verify")["ok"]


def test_a_redacted_row_cannot_be_changed_unseen(loaded):
    pulse, url = loaded
    pulse.ok(*FORGET)
    with closing(Store(url)) as store, store.engine.begin() as connection:
        connection.execute(
            events.update().where(events.c.key == "n4").values(body=sa.func.replace(events.c.body, "G2", "G3"))
        )
    assert "(key 'n4' of 'acme') has been altered" in pulse.run("verify").stdout


def test_a_typo_or_a_name_still_in_the_settings_is_refused(pulse):
    load(pulse)
    assert "Nothing in the ledger names" in pulse.refused("forget", "Dana Whitfeld")
    pulse.edit("pulse.yaml", "\npeople: []", "\npeople: [{name: Ana Ruiz}]")
    pulse.ok("reload")
    assert "pulse.yaml has this name" in pulse.refused("forget", "ana ruiz")
    pulse.edit("pulse.yaml", "[{name: Ana Ruiz}]", "[]")
    pulse.ok("reload")
    pulse.ok("forget", "ana ruiz")
    assert pulse.json("deal", "acme")["owner"] == "▇▇▇ ▇▇▇▇"
    assert not any("[{name: Ana" in it["files"]["pulse.yaml"] for it in pulse.events("--type", "configured"))


def test_serving_writers_forget_too(loaded):
    pulse, url = loaded
    with Served(pulse) as served:
        assert served.http.post("/v1/events", content=jsonl([crm(today(), deal="bolt", amount=5)])).is_success
        pulse.ok(*FORGET)
        news = [
            said("pain.risksSurfaced", "kumquat", speaker="Dana Whitfield (Acme)"),
            crm(today(), deal="bolt", owner="Bo"),
        ]
        assert served.http.post("/v1/events", content=jsonl(news)).json() == {"accepted": 1, "duplicates": 1}
        assert pulse.events("--type", "owner_changed")[0]["from"] == "▇▇▇▇ ▇▇▇▇▇▇▇▇▇"
    assert traces(pulse, url) == [] and pulse.json("verify")["ok"]


@given(
    st.text(max_size=20),
    st.sampled_from(' \n\t"\\_-'),
    st.sampled_from(["Bob Núñez", "BOB  NUNEZ", "Nu\u0301n\u0303ez, bob", "王小明"]),
)
def test_a_name_is_masked_wherever_it_stands_and_masking_twice_changes_nothing(around, joint, name):
    gone, quote = Tombstones([tombstone(["Bob Núñez", "王小明"], "salt")]), f"{around}{joint}{name}{joint}{around}"
    once = redact(canonical({"type": "evidence", "quote": quote}), gone)
    assert "▇▇▇" in once and name not in once and redact(once, gone) == once
