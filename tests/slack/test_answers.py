"""Taps and replies, through Bolt to the ledger and back to the fake Slack."""

import time

import pytest
from slack_bolt import BoltRequest

from actors.announce import SLACK_HEARD
from ledger import outbox
from ledger.errors import InvalidInput, Unavailable
from ledger.store import Store
from ledger.times import now_us
from pulse import answering
from pulse.slack import listening
from pulse.slack.checks import checks
from pulse.slack.previews import managers_messages
from tests.support.commands import wait_until
from tests.support.deals import Bench, crm, event, said, through, today
from tests.support.post_room import ANA, BO, MO, PostRoom, handoff_section, signed_deal, with_slack
from tests.support.slack import LOSE_ANSWER


class Room(PostRoom):
    is_down = False

    def __init__(self, slack, folder):
        super().__init__(slack, Store(f"sqlite:///{folder}/ledger.db"))
        self.send(*signed_deal())
        self.listen()

    def listen(self):
        room = self

        class Shards:
            def send(self, batch):
                if room.is_down:
                    raise Unavailable("No writer.")
                return room.host.send(batch)

        self.listener = listening.Listener(self.reader, Shards())
        self.app = self.listener.app(self.config.settings.slack)

    def dispatch(self, payload):
        assert self.app.dispatch(BoltRequest(body=payload, mode="socket_mode")).status == 200

    def hear(self, *payloads):
        """Returns what Pulse says back."""
        for payload in payloads:
            self.dispatch(payload)
        wait_until(lambda: not outbox.next_due(self.store, SLACK_HEARD, now_us()))
        return self.deliver()

    def reply(self, message, text):
        (response,) = self.hear(self.slack.typed(message, text))
        assert (response.to, response.thread) == (message.to, message.ts)
        return response.words

    def acks(self):
        return [(it["by"], it["direction"]) for it in self.events("human_ack")]

    def notes(self, deal="acme"):
        return [(it["by"], it["note"]) for it in self.now(deal)["notes"]]


@pytest.fixture
def room(slack, tmp_path):
    yield (opened := Room(slack, tmp_path))
    opened.listener.close()


def question(subject, action="answer"):
    buttons = [{"label": it, "action": action, "subject": subject, "choice": it} for it in ("yes", "no")]
    return {"heading": "Is it so?", "lines": [], "deal": "acme", "buttons": buttons}


def test_of_several_taps_the_first_counts_and_other_buttons_stay(room, slack):
    room.send(*signed_deal("bolt", "Bolt"))
    (asked,) = room.write_to("Pat", handoff_section(), handoff_section("bolt"))
    ack, contest, other = slack.click(asked, "Ack"), slack.click(asked, "Contest"), slack.click(asked, "Ack", nth=1)
    assert room.hear(ack, ack, slack.click(asked, "Ack"), contest) == []
    assert (room.acks(), len(asked.buttons), asked.updates) == ([("Pat", "ack")], 2, 1)
    room.hear(other)
    assert (asked.words.count("Taken by Pat."), asked.buttons) == (2, [])


def test_a_contest_reaches_the_manager_who_takes_it_over(room, slack):
    (asked,), (again,) = room.write_to("Pat", handoff_section()), room.write_to("Pat", handoff_section())
    (escalated,) = [*room.hear(slack.click(asked, "Contest")), *room.deliver()]
    assert (escalated.to, "Contested by Pat" in asked.words) == (MO, True)
    assert "Saved as a note on Acme" in room.reply(escalated, "I will call <them> & see")
    room.hear(slack.click(escalated, "Take it over"), slack.click(again, "Contest"))
    assert (room.acks(), room.notes()) == ([("Pat", "contest"), ("Mo", "ack")], [("Mo", "I will call <them> & see")])
    assert "Already taken by Mo." in again.words
    assert [(it["state"], it["letter"]["person"]) for it in managers_messages(room.reader, 9)] == [("sent", "Mo")]


def test_only_the_person_asked_or_their_manager_can_tap(room, slack):
    (asked,), (offer,) = room.write_to("Pat", handoff_section()), room.write_to("Ana", question("gap", "offer"))
    (misdirected,), _ = room.write_to("Bo", handoff_section()), room.write_to("Mo")
    refused = room.hear(slack.click(asked, "Ack", by=BO), slack.click(offer, "yes", by=MO))
    assert [(it.to, it.words[:25]) for it in refused] == [(it, "That was not asked of you") for it in (BO, MO)]
    borrowed = slack.click(misdirected, "Ack")
    assert "'Bo' was not asked" in room.hear(borrowed)[0].words
    for value in (slack.click(asked, "Ack")["actions"][0]["value"], "acme:G3", borrowed["actions"][0]["value"] + "9"):
        borrowed["actions"][0]["value"] = value
        assert "cannot tell which" in room.hear(borrowed)[0].words
    assert (room.acks(), len(asked.buttons)) == ([], 2)
    room.hear(slack.click(asked, "Ack", by=MO))
    assert room.acks() == [("Mo", "ack")]


def test_commands_and_events_are_held_to_the_same_people(room):
    room.send(finding := said("pain.risksSurfaced", "idle vans", today(), unsure=True))
    with pytest.raises(InvalidInput, match=r"It is for Pat or Mo or Max\."):
        room.send(event("human_ack", today(), gate_id="G3", by="Ana", direction="ack"))
    with pytest.raises(InvalidInput, match="'Bo' was not asked"):
        answering.answer(room.reader, room.host, "acme", finding["key"], "yes", "Bo", now_us())
    assert answering.answer(room.reader, room.host, "acme", finding["key"], "yes", "mo@x.example", now_us()).accepted
    anyone = event("human_ack", today(), gate_id="G1", by="Zed", direction="ack")
    assert Bench().send(*signed_deal()).send(anyone).receipt.accepted


def test_a_finding_is_confirmed_once(room, slack):
    room.send(finding := said("pain.risksSurfaced", "idle vans", today(), unsure=True))
    (check,) = room.write_to("Ana", question(finding["key"]), question("no-such-question"))
    room.hear(slack.click(check, "yes"), slack.click(check, "no"), slack.click(check, "yes", nth=1))
    assert [(it["choice"], it["confirmed_by"]) for it in room.events("evidence") if "choice" in it] == [("yes", "Ana")]
    assert "Ana answered: yes\nIs it so?\nThis is no longer open" in check.words


def test_an_owner_whom_only_the_crm_knows_can_answer(room, slack):
    slack.members["cy@x.example"] = "U9"
    room.send(event("crm_people", deal=None, people=[{"name": "Cy Dunn", "email": "cy@x.example"}]))
    room.send(crm(today(), owner="Cy Dunn"), finding := said("pain.risksSurfaced", "idle", today(), unsure=True))
    (check,) = room.write_to("cy@x.example", question(finding["key"]))
    assert (room.hear(slack.click(check, "yes")), "Cy Dunn answered: yes" in check.words) == ([], True)


def test_the_buttons_of_an_earlier_cycle_answer_nothing(slack, tmp_path, clock):
    room = Room(slack, tmp_path)
    (asked,) = room.write_to("Pat", handoff_section())
    clock(5)
    room.send(crm(1, outcome="lost")).send(crm(2, outcome="open")).send(*signed_deal(on=3))
    assert room.now()["asks"]["G3"]["asked_at"].startswith("2026-03-07")
    room.hear(slack.click(asked, "Ack"))
    room.listener.close()
    assert (room.acks(), "no longer open" in asked.words) == ([], True)


def test_a_tap_outlasts_a_shard_that_is_down_and_a_restart(room, slack, monkeypatch):
    monkeypatch.setattr(listening, "TAP_WAIT_S", 0.1)
    slack.troubles["chat.postMessage"] = [LOSE_ANSWER]
    (asked,), room.is_down, began_s = room.write_to("Pat", handoff_section()), True, time.monotonic()
    room.dispatch(slack.click(asked, "Ack"))
    assert (time.monotonic() - began_s < 3, room.acks()) == (True, [])
    room.listener.close()
    room.is_down = False
    room.listen()
    room.hear()
    assert (room.acks(), "Taken by Pat." in asked.words) == ([("Pat", "ack")], True)
    outbox.review(room.store, [it.key for it in outbox.rows(room.store, ["unknown"])], "pending", now_us())
    assert room.deliver() == room.waiting() == []  # The tap showed that it had arrived.


def test_replies_to_a_private_letter(room, slack, capsys):
    facts = [said("pain.risksSurfaced", "idle vans", today(), deal=it) for it in ("acme", "bolt")]
    room.send(*signed_deal("bolt", "Bolt Ltd"), *facts)
    cites = [{"key": it["key"], "field": it["field"], "quote": it["value"]} for it in facts]
    cards = [{"heading": "", "lines": [], "deal": it["deal"], "cites": [cites[n]]} for n, it in enumerate(facts)]
    (digest,), before = room.write_to("Ana", *cards), room.events()
    assert "no manager sees it" in room.reply(digest, "I am secretly job hunting")
    assert "Say which" in room.reply(digest, "the idle vans bit is wrong")
    assert "Which deal?" in room.reply(digest, "deal note: call Monday")
    assert (
        room.hear(slack.typed(digest, "2 is wrong", bot_id="B1"), slack.typed(digest, "", subtype="message_changed"))
        == []
    )
    assert "cannot tell which" in room.hear(slack.typed(digest, "2 is wrong", thread_ts="1.2"))[0].words
    assert "cannot tell which" in room.hear(slack.typed(digest, "2 is wrong", by=BO))[0].words
    assert room.events() == before

    dispute = slack.typed(digest, "Secretly bored. 2 is wrong, they are busy")
    assert [it.words.split(". ")[0] for it in room.hear(dispute, dispute | {"event_id": "Ev0"})] == [
        "Disputed: [2] pain.risksSurfaced"
    ]
    assert "Already disputed" in room.reply(digest, "2 is wrong")
    assert [it["retracts"] for it in room.now("bolt")["disputes"]] == [facts[1]["key"]]
    assert "on Bolt Ltd" in room.reply(digest, "deal note on bolt ltd: call Monday")
    assert "on Acme" in room.reply(digest, "[1] came from the CFO")
    assert (room.notes("bolt"), room.notes()) == ([("Ana", "call Monday")], [("Ana", "[1] came from the CFO")])
    assert "ecretly" not in f"{room.events()}{outbox.rows(room.store, (*outbox.OPEN, 'sent'))}{capsys.readouterr()}"
    assert room.send(event("merge", today(), deal="bolt", into="acme")).notes()[0] == ("Ana", "call Monday")


def test_the_rep_accepts_an_offer_of_help_and_only_then_the_manager_hears(clock, room, slack):
    known = [said("situation.strategicRelevance", on=-2, deal="bolt"), said("impact.hypothesis", "x", -2, deal="bolt")]
    clock(-1)
    room.send(crm(-3, deal="bolt", owner="Ana"), *through("G1", -2, deal="bolt"), *known)
    clock(0)
    call = {"duration_s": 1_800, "buyers": ["dana"], "techniques": {"ask.decision": 1}, "document": "call"}
    room.send(event("adherence", deal="bolt", rep=ANA, **call))
    for on in (0, 28):
        clock(on)
        room.host.catch_up()
        room.host.finish()
        room.deliver()
    offer = slack.wait_for(ANA, "your manager's help", seconds=0)
    assert not any("help" in it.words for it in slack.to(MO))
    room.hear(slack.click(offer, "yes", nth=-1), slack.click(offer, "no", nth=-1))
    room.host.finish()
    assert "answered: yes" in offer.words
    room.deliver()
    assert sum("asks for your help" in it.words for it in slack.to(MO)) == 1


def test_what_came_before_sending_was_on_stays_a_preview(slack):
    room = PostRoom(slack, send=False).send(*signed_deal())
    room.send(event("human_ack", today(), gate_id="G3", by="Pat", direction="contest"))
    (preview,) = managers_messages(room.reconfigure(with_slack(slack)).reader, 9)
    assert (preview["state"], preview["letter"]["title"]) == ("preview", "Acme: G3 is contested")


def test_the_doctor_names_what_would_stop_slack(slack, monkeypatch):
    room = PostRoom(slack, mode="socket")

    def failing():
        return {it.subject: it.note for it in checks(room.reader, room.config.settings.slack) if not it.ok}

    assert failing() == {}
    del slack.members[BO]
    monkeypatch.setenv("SLACK_APP_TOKEN", "xapp-other")
    assert list(failing()) == ["socket", "Bo"]
    monkeypatch.delenv("SLACK_BOT_TOKEN")
    assert failing()["token"] == "SLACK_BOT_TOKEN is not set"
    assert slack.messages == []
