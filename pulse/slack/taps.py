"""What a button does. Each returns the words that take the buttons' place, or raises why nothing was done."""

from typing import Any, NamedTuple

from actors.coaching.roster import Roster
from ledger.errors import NotFound
from ledger.record.history import COURSE, CRM
from ledger.times import iso, parse_us
from pulse import answering
from pulse.coaching import answer_offer
from pulse.loading import load
from pulse.reading import Reader
from pulse.writing import Sender
from skills.deliver.letter import Button
from skills.files.event_lines import Reading

SOURCE = "slack"
CLOSED = "This is no longer open, so nothing was recorded."


class Act(NamedTuple):
    """One thing that one person did in Slack."""

    reader: Reader
    destination: Sender
    person: str
    key: str  # The same however often Slack delivers it.
    now_us: int

    def write(self, deal: str, event: dict[str, Any], number: int = 0) -> None:
        """Once, even if a crash has it handled again."""
        key = f"{SOURCE}:{self.key}:{number}"
        if all(it.key != key for it in self.reader.entries(deal)):
            reading, raw = Reading(), {"deal": deal, "key": key, "at": iso(self.now_us), "source": SOURCE, **event}
            reading.admit([(None, raw)], "", self.reader.config.rules, self.now_us)
            load(reading, self.destination)


def press(act: Act, button: Button, deal: str, letter_us: int, overrules_contest: bool) -> str:
    subject, choice = button["subject"], button.get("choice", "yes")
    try:
        act = _as_the_deal_knows_them(act, deal) if deal else act
        if button["action"] == "offer":
            answer_offer(act.reader, act.destination, act.person, subject, choice, act.now_us)
        elif button["action"] == "answer":
            answering.answer(act.reader, act.destination, deal, subject, choice, act.person, act.now_us)
        else:
            return _answer_handoff(act, button, deal, letter_us, overrules_contest)
    except NotFound:
        return CLOSED
    return f"{act.person} answered: {button['label']}"


def _as_the_deal_knows_them(act: Act, deal: str) -> Act:
    """An owner who is not in `pulse.yaml` may have their name on the deal and their address on the letter."""
    parts, spelling = act.reader.snapshot(deal)[1]["parts"], Roster.of(act.reader.store, act.reader.config).spelling
    names = [parts[CRM]["attributes"].get("owner"), *(it["receiver"] for it in parts[COURSE]["asks"].values())]
    same = (it for it in names if it and spelling(it) == spelling(act.person))
    return act if act.reader.config.policy.team.find(act.person) else act._replace(person=next(same, act.person))


def _answer_handoff(act: Act, button: Button, deal: str, letter_us: int, overrules_contest: bool) -> str:
    """Buttons stay live for weeks, so the first answer stands, whoever gave it and wherever."""
    (deal, snapshot), gate = act.reader.snapshot(deal), button["subject"]
    ask = snapshot["parts"][COURSE]["asks"].get(gate)
    if not ask or parse_us(ask["asked_at"]) > letter_us:  # The deal was reopened, and this is another handoff.
        return CLOSED
    if ask["answer"] and not (overrules_contest and ask["answer"] == "contest"):
        return f"Already {'taken' if ask['answer'] == 'ack' else 'contested'} by {ask['answered_by']}."
    act.write(deal, {"type": "human_ack", "gate_id": gate, "by": act.person, "direction": button["action"]})
    if button["action"] == "ack":
        return f"Taken by {act.person}."
    return f"Contested by {act.person}. To put the reason on the deal, reply here, starting with “deal note:”"
