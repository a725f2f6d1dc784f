"""What a button does. Each returns the words that take the buttons' place, or raises why nothing was done."""

from typing import Any, NamedTuple

from actors.coaching.roster import Roster
from ledger.errors import NotFound
from ledger.record.history import COURSE, CRM
from ledger.times import parse_us
from pulse import answering, noting
from pulse.coaching import answer_offer
from pulse.reading import Reader
from pulse.writing import Sender
from skills.deliver.letter import Button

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
        noting.write(self.reader, self.destination, deal, self.now_us, lambda: {"source": SOURCE, **event}, key)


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
    (deal, snapshot), gate = act.reader.snapshot(deal), button["subject"]
    ask = snapshot["parts"][COURSE]["asks"].get(gate)
    if not ask or parse_us(ask["asked_at"]) > letter_us:  # The deal was reopened, and this is another handoff.
        return CLOSED
    if given := noting.standing_answer(ask, overrules_contest):
        return given
    act.write(deal, noting.handoff_answer(gate, act.person, button["action"]))
    if button["action"] == "ack":
        return f"Taken by {act.person}."
    return f"Contested by {act.person}. To put the reason on the deal, reply here, starting with “deal note:”"
