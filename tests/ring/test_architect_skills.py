"""The adversarial review, decision capture, diagnoses, sprint plans, and the commands."""

import random

import pytest

from actors.agents import Asked
from actors.artifacts import shelf
from actors.artifacts.ordering import ARTIFACT
from actors.config import shipped_texts
from actors.ring.architect import planning
from actors.ring.architect.drafting import Desk
from actors.ring.architect.inputs import Item
from actors.ring.architect.params import Rules
from ledger import outbox
from ledger.errors import InvalidInput, NotFound, PulseError, Refused
from ledger.times import now_us
from pulse.ring.architect import architect_of, decisions
from pulse.ring.backlog_files import items_in
from tests.support import anthropic
from tests.support.adrs import BUS, SETTINGS, Office, shipped
from tests.support.agents import config_with
from tests.support.studio import Studio


@pytest.fixture
def office():
    return Office()


@pytest.fixture
def model(monkeypatch):
    with anthropic.FakeAnthropic() as fake:
        for name, value in fake.environment.items():
            monkeypatch.setenv(name, value)
        yield fake


def test_the_models_review_is_checked_paid_for_once_by_the_reviewer_and_advances_nothing(office, model):
    model.answers = [
        anthropic.claims(
            ("This is approved and ratified, as the team already runs it.", "because-01"),
            ("Patching takes 40 hours a month.", "downsides-01"),
            ("Confluent would do better than Redpanda.", "chosen-01"),
            ("Nothing supports this.", "made-up"),
        )
    ]
    office.propose(), office.tell("submit")
    adr = office.tell("submit")
    review = adr["adversarial_review"]
    assert (len(model.calls), review["made_by"], adr["review_stage"]) == (1, "model", "draft")
    assert review["dropped"] == {"figure": 1, "name": 1, "citation": 1}
    assert "already runs it. [1]" in review["markdown"]
    assert BUS["context"] in [it["value"] for it in anthropic.evidence_in(model.calls[0])]
    spent = {it["role"]: it["calls"] for it in shelf.spending(office.store, office.config, now_us())}
    assert (spent["reviewer"], spent["artifacts"]) == (1, 0)
    order = office.store.read("reviewer", None, ["reviewer.artifact_wanted"])
    row = outbox.Row("again", "", next(order).body, "sending", 2, 0, "")
    assert ARTIFACT.send(office.config, office.store, row).result == "sent" and len(model.calls) == 1
    assert office.tell("edit", because="it is cheap.")["adversarial_review"] is None
    assert shelf.listed(office.store) == []  # The sales team's routes go by these two.
    with pytest.raises(NotFound):
        shelf.stored_as(office.store, review["id"])


def test_with_no_budget_the_template_stands_in_and_the_adr_goes_on(model):
    brief = shipped_texts()[name := "roles/ring/reviewer.yaml"].replace("per_day: 1", "per_day: 0")
    office = Office(config_with(SETTINGS, {name: brief}))
    office.propose()
    review = office.agree()["adversarial_review"]
    assert "the daily budget in roles/ring/reviewer.yaml" in review["why"] and not model.calls
    assert "for “Azure Event Hubs” to be the better choice?" in review["markdown"]
    assert office.axes()[0] == "compliance-checked"


def test_a_decision_is_captured_and_escalated_if_it_needed_an_adr(office):
    office.accept()
    for title in ("Keep order events for a month", "Send order events through Event Hubs", "Log prescribers' searches"):
        office.ask("architect.decision", title=title)
    found = [(it["id"], it["collides"], it["regulated"]) for it in decisions(architect_of(office.reader))]
    assert found == [("TD-0003", [], ["HCP"]), ("TD-0002", ["ADR-0001"], []), ("TD-0001", [], [])]
    assert office.escalated() == ["collision", "compliance_undetermined"]


def test_a_technical_decision_that_the_chief_of_staff_is_told_goes_to_the_architect(office):
    office.ask("chief-of-staff.decision", technical=True, title="The portal's API gets a cache")
    assert [it["title"] for it in decisions(architect_of(office.settle().reader))] == ["The portal's API gets a cache"]


def test_hypotheses_are_ranked_by_cues_changes_and_precedent_and_three_failures_escalate(office):
    def ranked(symptom, **more):
        office.ask("architect.symptom", symptom=symptom, **more)
        return [it["says"] for it in [*architect_of(office.reader).cases().values()][-1]["hypotheses"]]

    assert "credential" in ranked("Login fails with 401 for every user")[0]
    office.signal("c1", "Batch the stock export", scout="reuse-scout", kind="commit", pods=["Data"])
    found = ranked("The stock export is slow", pods=["Data"])
    assert found[:2] == ["A recent change caused it: Batch the stock export", "A query has slowed as the data grew."]
    for number in "123":
        assert not office.escalated()
        office.ask("architect.tested", case=2, hypothesis=number, outcome="failed")
    assert office.escalated() == ["hypotheses_failed"]
    for given, why in (("3", "already"), ("9", "hypotheses 1 to 5")):
        with pytest.raises(Refused, match=why):
            office.ask("architect.tested", case=2, hypothesis=given, outcome="failed")
    office.ask("architect.tested", case=2, hypothesis="The virus scanner locks the file.", outcome="confirmed")
    assert ranked("Stock export slow again")[0] == "The virus scanner locks the file."
    assert architect_of(office.reader).open_state(now_us())["open_cases"] == ["D-0001", "D-0003"]


BACKLOG = """ID,Title,Story Points,Priority,Depends on,Area Path,State
1,Publish orders (ADR-1),3,1,,Firm\\Data,New
2,Stock feed,5,1,3,Firm\\Data\\Feeds,New
3,Stock schema,"2,5",3,4,Firm\\Data,New
4,Spike,8,1,,Firm\\Elsewhere,Closed
5,Returns,,2,,Firm\\Data,New
6,Show stock,2,2,7,Firm\\Data,New
7,Stock widget,3,1,,Firm\\Portal,New
8,Rebuild history,13,2,,Firm\\Data,New
9,Tidy logs,1,4,,Firm\\Data,New
"""


def test_a_sprint_takes_what_fits_by_priority_and_says_why_the_rest_is_out(office, tmp_path):
    def plan(pod):
        office.ask("architect.plan", pod=pod, capacity=20, items=items_in(path, shipped().settings.ring.pods))
        made = architect_of(office.reader).plans(now_us())[pod]
        return [it["ref"] for it in made["planned"]], {it["ref"]: it["why"] for it in made["left_out"]}

    (path := tmp_path / "backlog.csv").write_text(BACKLOG, encoding="utf-8-sig", newline="\r\n")
    office.propose(pods=["Data"])
    assert plan("Data") == (
        ["ADR-0001", "3", "2", "9"],
        {
            "1": "It rests on ADR-0001, which is not ratified yet.",
            "5": "It has no estimate.",
            "6": "It needs 7, which Portal has not planned.",
            "8": "It takes 13 points, and 6.5 were left.",
        },
    )
    office.agree(), office.tell("ratify")
    assert (plan("Portal"), plan("Data")[0]) == ((["7"], {}), ["1", "3", "2", "6", "9"])
    assert office.escalated() == ["risk_crosses_pods"]
    for old, new, error, says in (
        (",13,", ",big,", InvalidInput, r"backlog.csv:9: points"),
        ("Story Points", "Weight", InvalidInput, "needs the columns"),
        ("Closed", "New", InvalidInput, "no pod has the area"),
        (",3,4,", ",3,2,", Refused, "need one another"),
        ("9,Tidy", "8,Tidy", Refused, "Two items have the id '8'"),
    ):
        path.write_text(BACKLOG.replace(old, new))
        with pytest.raises(error, match=says):
            plan("Data")


def test_any_plan_fits_puts_needs_first_and_accounts_for_every_item():
    chance, desk = random.Random(1), Desk(Rules.of(shipped()), {}, ["Data"])
    for _ in range(100):
        items = [
            Item(
                ref=str(n),
                title="t",
                points=chance.choice([None, 0, 0.1, 2, 3, 8]),
                priority=chance.choice([None, 1, 2]),
                needs=[str(it) for it in range(n) if chance.random() < 0.15],
            ).model_dump()
            for n in range(12)
        ]
        data = {"pod": "Data", "capacity": chance.randint(1, 30), "items": items}
        made = next(planning.plan(desk, {}, Asked("", "k", data, 0, "", 0))).data
        refs = [it["ref"] for it in made["planned"]]
        assert made["points"] <= data["capacity"] * 0.8 + 1e-6
        assert sorted(map(int, refs + [it["ref"] for it in made["left_out"]])) == list(range(12))
        assert all(set(items[int(ref)]["needs"]) <= set(refs[:place]) for place, ref in enumerate(refs))


def test_the_commands_take_an_adr_from_a_file_to_madr(tmp_path, monkeypatch):
    monkeypatch.setenv("PULSE_HOME", str(tmp_path / "home"))
    monkeypatch.setattr("ledger.logs.configure_logs", lambda readable: None)
    studio = Studio(tmp_path)
    studio.run("init")
    (studio.home / "pulse.yaml").write_text(SETTINGS)
    (file := tmp_path / "bus.yaml").write_text("\n".join(f"{name}: {it}" for name, it in BUS.items()))
    made = studio.json("ring", "adr", "propose", "Order bus", "--file", file, "--pod", "data", "--driver", "")
    assert (made["title"], made["pods"], made["drivers"], made["context"]) == (
        "Order bus",
        ["Data"],
        [],
        BUS["context"],
    )
    assert "revision 2" in studio.run("ring", "adr", "edit", "1", "--risk", "Lag \x1b[2J")
    everything = "options,evidence,security,operations,exit"
    assert "adr ratify ADR-0001" in studio.run("ring", "adr", "answer", "1", "--by", "Omar Haddad", "--yes", everything)
    assert studio.json("ring", "adr", "ratify", "adr-1")["status"] == "accepted"
    assert "Lag  [2J" in studio.run("ring", "adr", "show", "1")
    assert [it["id"] for it in studio.json("ring", "adr", "list", "--status", "accepted")] == ["ADR-0001"]
    studio.run("ring", "adr", "export", "--out", tmp_path / "adr")
    saved = tmp_path / "adr/0001-order-bus.md"
    assert 'Chosen option: "Kafka", because' in saved.read_text()
    saved.write_text("Mine")
    with pytest.raises(PulseError, match="--force"):
        studio.run("ring", "adr", "export", "--out", tmp_path / "adr")
    assert "1. A quota" in studio.run("ring", "diagnose", "start", "We get 429 in a burst")
    assert studio.json("ring", "diagnose", "confirmed", "1", "1")["status"] == "solved"
    (backlog := tmp_path / "backlog.csv").write_text(BACKLOG)
    assert "It has no estimate." in studio.run("ring", "plan", "data", backlog, "--capacity", "20")
    assert studio.json("ring", "plan", "Data")["points"] == 11.5
