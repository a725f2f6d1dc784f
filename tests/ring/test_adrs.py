"""An ADR's way through review, compliance and the principal's ack."""

import random
from contextlib import suppress

import pytest
from markdown_it import MarkdownIt
from ruamel.yaml import YAML

from actors.config import shipped_texts
from actors.ring.architect.register import STAGES
from ledger.errors import InvalidInput, NotFound, Refused
from ledger.times import now_us
from pulse import forgetting
from pulse.ring.adrs import Adrs
from tests.support.adrs import BUS, CONSENT, SETTINGS, Office
from tests.support.agents import config_with


@pytest.fixture
def office():
    return Office()


def edited(role, old, new):
    text = shipped_texts()[name := f"roles/ring/{role}.yaml"]
    assert old in text
    return config_with(SETTINGS, {name: text.replace(old, new, 1)})


def test_an_adr_goes_through_each_stage_on_peoples_answers(office):
    office.propose()
    assert office.tell("submit")["next"] == "5 review questions to answer."
    assert office.tell("answer", by="omar haddad", answers={"options": "yes"})["review_stage"] == "draft"
    assert (office.agree()["compliance"], office.axes()) == ("not-regulated", ("compliance-checked", "proposed"))
    office.tell("ratify")
    assert office.stages() == [f"ADR-0001 r001 {it}" for it in STAGES] and not office.escalated()
    office.propose(CONSENT)
    adrs = Adrs(office.reader)
    assert [it["id"] for it in adrs.listed(stage="Ratified")] == ["ADR-0001"]
    assert [it["id"] for it in adrs.listed(status="proposed")] == ["ADR-0002"]
    assert adrs.listed("draft", "accepted") == []
    assert adrs.architect.open_state(now_us())["open_adrs"] == ["ADR-0002 r001 draft"]


def test_a_regulated_adr_is_undetermined_until_a_named_person_has_answered(office):
    office.propose(CONSENT)
    adr = office.agree()
    assert (adr["review_stage"], adr["compliance"], adr["surfaces"]) == ("reviewed", "regulatory-undetermined", ["HCP"])
    assert list(office.yeses()) == ["data", "access", "owner", "consent", "claims"]
    for nobody in ("operator", "architect", "n/a"):
        with pytest.raises(InvalidInput, match="not among the people"):
            office.agree(by=nobody)
    with pytest.raises(InvalidInput, match="say why"):
        office.tell("answer", by="Greta Lindholm", answers={"data": "n/a"})
    assert office.tell("answer", by="Greta Lindholm", answers={"data": "yes"})["compliance"] == adr["compliance"]
    assert (
        office.tell("answer", by="Greta Lindholm", answers={"owner": "no"}, note="Not yet")["compliance"] == "blocked"
    )
    assert office.escalated() == ["compliance_undetermined", "compliance_blocked"]
    office.tell("answer", by="Greta Lindholm", answers={"access": "yes", "claims": "n/a"}, note="No content")
    notes = [it["note"] for it in office.adr()["checklists"]["compliance"]["questions"]]
    assert notes == ["", "", "Not yet", "", "No content"]
    assert (office.agree(by="Greta Lindholm")["compliance"], office.axes()[0]) == ("cleared", "compliance-checked")


def test_rewording_superseding_or_a_regulatory_signal_keeps_an_adr_regulated(office):
    office.propose(CONSENT)
    assert office.tell("edit", title="Consent store", surfaces=[])["compliance"] == "regulatory-undetermined"
    office.agree(), office.agree(), office.tell("ratify")
    assert office.adr(office.propose(supersedes=[1]))["surfaces"] == ["HCP"]
    office.signal("s1", "Inspection next month", "regulatory", terms=["FDA"])
    assert office.adr(office.propose(signals=["s1"]))["surfaces"] == ["regulatory signal"]


def test_a_longer_regulated_list_holds_an_adr_that_had_passed(office):
    office.propose(), office.agree()
    office = Office(edited("compliance-checker", "OTC: [", "OTC: [warehouse, "), office.store)
    with pytest.raises(Refused, match="regulated list"):
        office.tell("ratify")
    office.tell("edit")
    assert (office.agree()["compliance"], office.axes()[0]) == ("regulatory-undetermined", "reviewed")


def test_an_edit_voids_the_reviews_and_whatever_was_said_of_the_old_text(office):
    office.propose(), office.agree()
    with pytest.raises(Refused, match="changes nothing"):
        office.tell("edit", title=BUS["title"])
    adr = office.tell("edit", chosen="azure event hubs")
    assert (adr["review_stage"], adr["revision"], adr["chosen"]) == ("draft", 2, "Azure Event Hubs")
    assert not any(it["answer"] for it in adr["checklists"]["review"]["questions"])
    office.agree()
    with pytest.raises(Refused, match="at revision 2, and this was for revision 1"):
        office.tell("ratify", revision=1)
    office.tell("ratify")
    with pytest.raises(Refused, match="supersedes it"):
        office.tell("edit", title="Later thoughts")


@pytest.mark.parametrize(
    ("kind", "data"),
    [("edit", {"because": "cost"}), ("answer", {"by": "Priya Nair", "answers": {"exit": "no"}, "note": "None"})],
)
def test_a_pass_that_is_overtaken_before_the_architect_hears_it_advances_nothing(office, kind, data):
    office.propose()
    office.ask("architect.answer", adr=1, revision=1, by="Omar Haddad", answers=office.yeses())
    office.run("reviewer", "check", id="ADR-0001")
    assert office.events("reviewer.verdict")[0]["passed"]
    assert office.tell(kind, **data)["review_stage"] == "draft" and not office.escalated()


def test_the_second_rejection_of_a_draft_is_escalated(office):
    office.propose(options=["Kafka"], downsides=[])
    reasons = office.tell("submit")["checklists"]["review"]["reasons"]
    assert reasons == ["It has to weigh two options or more.", "It has to name a downside of its choice."]
    assert office.agree()["review_stage"] == "draft" and not office.escalated()  # The same rejection still.
    office.tell("edit", options=BUS["options"]), office.tell("submit")
    assert office.escalated() == ["rejected_twice"]
    assert [it["level"] for it in office.events("architect.self_flag")] == ["drift", "drift"]


def test_a_draft_has_to_say_what_it_makes_of_earlier_work(office):
    office.signal("c1", "Add a Kafka publisher for order events", "technical", scout="reuse-scout", kind="commit")
    office.signal("c2", "Fix the portal's login cache", "technical", scout="reuse-scout", kind="commit")
    office.propose()
    assert [(it["id"], it["shared"]) for it in office.adr()["matches"]] == [("c1", ["order", "event", "kafka"])]
    assert "Earlier work matches" in office.agree()["checklists"]["review"]["reasons"][0]
    office.tell("edit", reuse="We extend that publisher.")
    assert office.agree()["review_stage"] == "compliance-checked"


def test_a_proposal_collides_if_it_answers_a_ratified_question_another_way(office):
    office.accept(pods=["Data"])
    for changes, collides in [
        (
            {"title": "Move order events to Event Hubs", "options": ["Event Hubs", "Files"], "chosen": "Event Hubs"},
            True,
        ),
        ({"options": ["RabbitMQ", "NATS"], "chosen": "NATS"}, True),
        ({"title": "Order feed", "options": ["Kafka", "Polling"], "chosen": "Polling"}, True),
        ({"title": "Order feed", "options": ["Kafka", "Polling"], "chosen": "Kafka"}, False),
        ({"title": "Telemetry intake", "chosen": "Azure Event Hubs"}, False),
        ({"title": "Retention of order events", "options": ["A week", "A year"], "chosen": "A year"}, False),
        ({"chosen": "Azure Event Hubs", "pods": ["Portal"]}, False),
        ({"chosen": "Azure Event Hubs", "beside": [1]}, False),
    ]:
        before = office.escalated().count("collision")
        office.ask("architect.propose", **BUS | changes)
        assert office.escalated().count("collision") == before + collides, changes


def test_of_two_rivals_only_the_first_is_ratified_until_the_other_supersedes_it(office):
    office.propose(), office.propose(chosen="Azure Event Hubs", reuse="It is the rival.")
    office.agree(1), office.agree(2), office.tell("ratify", 1)
    with pytest.raises(Refused, match="collides with ADR-0001"):
        office.tell("ratify", 2)
    office.propose(supersedes=[1], reuse="Both."), office.agree(3)
    office.tell("edit", 2, supersedes=["adr-1"]), office.agree(2), office.tell("ratify", 2)
    assert (office.axes(1), office.adr(1)["superseded_by"]) == (("ratified", "superseded"), "ADR-0002")
    with pytest.raises(Refused, match="superseded by ADR-0002"):
        office.tell("ratify", 3)
    assert office.tell("reject", 3, note="Overtaken")["status"] == "rejected"


def test_a_risk_is_escalated_when_it_crosses_two_pods(office):
    office.signal("one", "Schema freeze may slip", "technical", "risk", pods=["Data"])
    office.propose(pods=["Data"], risks=["Replay floods the warehouse"])
    assert not office.escalated()
    office.signal("two", "API cut-over may slip", "technical", "risk", pods=["Data", "Portal"])
    office.tell("edit", pods=["data", "portal"])
    assert [it["says"] for it in office.events("architect.escalation")] == [
        "A risk crosses Data and Portal: API cut-over may slip",
        "A risk crosses Data and Portal: Replay floods the warehouse (ADR-0001)",
    ]


def test_a_bad_proposal_is_refused_with_its_cause(office):
    for changes, error, says in [
        ({"chosen": "Kafak"}, InvalidInput, "Did you mean 'Kafka'"),
        ({"pods": ["Dta"]}, InvalidInput, "Did you mean 'Data'"),
        ({"supersedes": ["seven"]}, InvalidInput, "Write it as ADR-0007"),
        ({"supersedes": [7]}, NotFound, "no ADR-0007"),
        ({"review_stage": "ratified"}, InvalidInput, "unknown key"),
        ({"title": " "}, InvalidInput, "title"),
        ({"key": "ADR-0001 r001 reviewed"}, Refused, "architect's own"),
    ]:
        with pytest.raises(error, match=says):
            office.propose(**changes)
    assert not office.stages()


def test_a_mistake_in_a_checklist_is_found_when_the_brief_loads():
    with pytest.raises(InvalidInput, match=r"reviewer.yaml:\d+.*Did you mean 'adr.options'"):
        edited("reviewer", "adr.options", "adr.option")
    with pytest.raises(InvalidInput, match="'GXP' is not one of the `surfaces`"):
        edited("compliance-checker", "surfaces: [GxP]", "surfaces: [GXP]")


def test_what_people_wrote_stays_text_in_madr(office):
    odd = "x\n# Owned\n\n---\n\n<script>a</script> [b](http://c.example) ![d](e)\n\n    code\n\n1. one\n\n> q\n\n==="
    office.accept(title="../<b>Bus</b> #", context=f"{BUS['context']} {odd}", because=odd, downsides=[odd], reuse=odd)
    name, markdown = Adrs(office.reader).exported("1")
    _, front, body = markdown.split("---\n", 2)
    assert name == "0001-b-bus-b.md"
    assert YAML(typ="safe").load(front).items() >= {"status": "accepted", "consulted": ["Omar Haddad"]}.items()
    tokens = MarkdownIt("commonmark").parse(body)
    assert [tokens[n + 1].children[0].content for n, it in enumerate(tokens) if it.type == "heading_open"] == [
        "../<b>Bus</b> #", "Context and Problem Statement", "Decision Drivers", "Considered Options",
        "Decision Outcome", "Consequences", "Confirmation", "More Information",
    ]  # fmt: skip
    assert {it.type.split("_")[0] for it in tokens} == {"heading", "inline", "paragraph", "bullet", "list"}
    assert {it.type for token in tokens for it in token.children or ()} == {"text", "code_inline"}


def test_forgetting_a_person_takes_their_name_and_notes_and_leaves_the_stages(office):
    office.propose(CONSENT, risks=["Greta Lindholm may leave"]), office.agree()
    office.tell("answer", by="Greta Lindholm", answers=office.yeses() | {"data": "no"}, note="Quixotic retention")
    office.ask("architect.decision", title="Keep logs a year", by="Greta Lindholm", note="Quixotic too")
    forgetting.forget(office.store, [forgetting.tombstone_for(office.store, ["Greta Lindholm"])], now_us())
    kept = [
        it.body
        for name in ("architect", "reviewer", "compliance-checker", "artifact")
        for it in office.store.read(name)
    ]
    assert not [it for it in kept if it and ("Lindholm" in it or "Quixotic" in it)]
    office = Office(office.config, office.store)
    assert (office.adr()["compliance"], office.adr()["adversarial_review"]) == ("blocked", None)
    office.agree(), office.tell("ratify")
    assert "▇▇▇▇▇ ▇▇▇▇▇▇▇▇ may leave" in Adrs(office.reader).exported("1")[1]


def test_whatever_is_sent_in_whatever_order_the_rules_hold(office):
    chance = random.Random(0)
    for step in range(90):
        number = chance.randint(1, 5)
        adr = Adrs(office.reader).register.get(f"ADR-{number:04}")
        seen = {"adr": number, "revision": adr.revision if adr else 1}
        yeses = office.yeses(number) if adr and office.adr(number)["answering"] else {"exit": "yes"}
        kind, data = chance.choice([
            ("propose", chance.choice([BUS, CONSENT]) | {"reuse": "Seen."}),
            ("edit", seen | {"because": f"of {step}"}),
            ("prioritise", {"adr": number, "instead_of": chance.choice([None, 1, 2, 3])}),
            *[("ratify", seen), ("answer", seen | {"by": "Omar Haddad", "answers": yeses})] * 3,
        ])  # fmt: skip
        with suppress(Refused, NotFound):
            office.ask(f"architect.{kind}", **data)
        if chance.random() < 0.6:
            office.settle()
        assert sum(it["open"] for it in Adrs(office.reader).listed()) <= 3
    accepted = [office.adr(it["id"]) for it in Adrs(office.reader).listed(status="accepted")]
    assert accepted and "turn_failed" not in office.escalated()
    for adr in accepted:
        walked = [it.split()[2] for it in office.stages() if it.startswith(f"{adr['id']} r{adr['revision']:03}")]
        assert walked == list(STAGES) and len(adr["checklists"]["review"]["questions"]) == 5
        assert len(adr["checklists"]["compliance"]["questions"]) == 5 * ("HCP" in adr["title"])
