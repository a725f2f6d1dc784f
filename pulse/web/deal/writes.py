"""What each form on a deal does. Each returns what to tell the person, or raises why nothing was written."""

from collections.abc import Callable
from hashlib import sha256

from ledger.errors import Conflict, InvalidInput, NotFound, Problem
from ledger.events import canonical
from ledger.record.claims import is_present
from ledger.times import now_us
from pulse import answering, noting
from pulse.access.viewers import Forbidden
from pulse.access.writes import speaking_for
from pulse.web.deal.rights import rights_on
from pulse.web.filters import plain
from pulse.web.visits import Visit


class Submission:
    def __init__(self, visit: Visit) -> None:
        self.visit, self.reader = visit, visit.reader
        self.deal = self.reader.opened(self.needed("deal"), now_us(), with_deltas=False).deal
        self.id: str = self.deal["id"]
        self.rights = rights_on(self.deal, visit.viewer, self.reader.config.policy.team)

    def given(self, name: str) -> str | None:
        return self.visit.field(name) or None

    def needed(self, name: str, advice: str = "") -> str:
        if not (value := self.given(name)):
            raise InvalidInput([Problem(advice or f"The form came without its {name}. Load the page and try again.")])
        return value

    def write(self, done: str, build: Callable[[], noting.Raw]) -> list[str]:
        """`once` is new each time a page is drawn. So a form that is sent twice has one key, and counts once."""
        typed = {name: self.given(name) for name in self.visit.form if not name.startswith("_")}
        whole = typed | {"once": self.needed("once"), "_by": self.visit.viewer.author, "_does": done}
        key = f"form-{sha256(canonical(whole).encode()).hexdigest()[:20]}"
        written = noting.write(self.reader, self.visit.sender(), self.id, now_us(), build, key)
        told = [done if written.loaded.accepted else "Already recorded.", *noting.gate_news(written.added, plain)]
        if caveats := noting.caveats(written, self.reader):
            if caveats.needs_buyer:
                told.append(f"A gate or play needs “{plain(caveats.field)}” from the buyer, which this is not.")
            if caveats.caps:
                told.append("The forecast cap stays until the buyer or your manager says the same.")
        return told


def add(it: Submission) -> list[str]:
    if (buyer := it.given("buyer")) and not it.rights.is_impartial:
        raise Forbidden("Your own entry cannot count as the buyer's word. Upload the call in which they said it.")
    if bool(value := it.given("value")) == bool(it.given("absent")):
        raise InvalidInput([Problem("Either give a value, or tick that there is none.")])
    claim = noting.Claim(
        it.needed("field", "Choose what this is about."),
        value,
        it.given("quote"),
        it.given("subject"),
        it.given("persona"),
        confirms=bool(it.given("confirms")),
    )
    return it.write("Added.", lambda: noting.evidence(it.reader, it.id, claim, it.rights.voice._replace(buyer=buyer)))


def confirm(it: Submission) -> list[str]:
    """Says the same again in one's own name, which settles a contradiction."""

    def event() -> noting.Raw:
        said = noting.stated(it.reader, it.id, it.needed("key"))
        value, data = str(said.data["value"]) if is_present(said) else None, said.data
        claim = noting.Claim(data["field"], value, None, data.get("subject"), data.get("persona"), confirms=True)
        return noting.evidence(it.reader, it.id, claim, it.rights.voice)

    return it.write("Confirmed.", event)


def dispute(it: Submission) -> list[str]:
    asked = it.reader, it.id, it.needed("key"), it.given("reason"), it.rights.voice
    return it.write("Disputed, and taken out of the record.", lambda: noting.dispute(*asked))


def answer(it: Submission) -> list[str]:
    sender, by = it.visit.sender(derived_for=it.id), speaking_for(it.visit.viewer, None, it.reader)
    before = len(it.reader.entries(it.id))
    try:
        loaded = answering.answer(it.reader, sender, it.id, it.needed("question"), it.needed("choice"), by, now_us())
    except NotFound:
        raise Conflict([Problem("That question is no longer open, so nothing was recorded.")]) from None
    news = noting.gate_news(it.reader.entries(it.id)[before:], plain)
    return ["Answered." if loaded.accepted else "Already recorded.", *news]


def handoff(it: Submission) -> list[str]:
    gate, direction = it.needed("gate"), it.needed("direction")

    def event() -> noting.Raw:
        ask = it.deal["asks"].get(gate)
        if not ask or ask["asked_at"] != it.given("asked_at"):  # The deal was reopened, and this is another handoff.
            raise Conflict([Problem("That handoff is no longer open, so nothing was recorded.")])
        if given := noting.standing_answer(ask, overrules_contest=it.rights.is_manager and direction == "ack"):
            raise Conflict([Problem(given)])
        if gate not in it.rights.handoffs:
            raise Forbidden(f"This is for {ask['receiver'] or 'the owner'}, or their manager, to answer.")
        return noting.handoff_answer(gate, it.visit.viewer.name, direction, it.given("note"))

    return it.write("Taken." if direction == "ack" else "Contested. It has gone to the manager.", event)


def waive(it: Submission) -> list[str]:
    about = it.needed("gate"), it.needed("clause"), it.visit.viewer.name, it.needed("reason", "Give a reason.")
    return it.write("Waived.", lambda: noting.waiver(it.reader, it.id, *about))


def note(it: Submission) -> list[str]:
    event = {"type": "note", "by": it.visit.viewer.name, "note": it.needed("note", "Write the note first.")}
    return it.write("Your note is saved.", lambda: event)
