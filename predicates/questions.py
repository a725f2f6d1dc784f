"""What one tap could settle on a deal: findings that wait for a person, and what no source can show."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from ledger.events import Entry
from ledger.record.facts import Facts
from ledger.record.schema import FIELDS
from ledger.times import iso
from predicates.choices import choices_from
from predicates.rules import Question, Rules
from predicates.shapes import TODAY

_CONFIRMED_WITH = ("at", "field", "value", "status", "subject", "persona", "speaker", "side", "quote")


@dataclass(frozen=True)
class Tap:
    id: str  # A question's id, or a finding's key.
    field: str
    ask: str
    choices: Mapping[str, Any]
    finding: Mapping[str, Any] | None = None
    is_resting: bool = False  # It was answered no, and nothing has happened since. It can still be answered.

    def shown(self) -> dict[str, Any]:
        said = {name: self.finding.get(name) for name in ("value", "quote", "speaker")} if self.finding else {}
        return {"id": self.id, "field": self.field, "ask": self.ask, "choices": list(self.choices), **said}


def may_ask(rules: Rules, facts: Facts) -> bool:
    """Quick, since the facts need not have been assessed."""
    return (
        not facts.is_gone() and facts.outcome() != "lost" and bool(facts.unconfirmed() or rules.asked_when.run(facts))
    )


def taps(rules: Rules, facts: Facts) -> list[Tap]:
    """The facts have been assessed."""
    if not may_ask(rules, facts):
        return []
    found = [Tap(it["key"], it["field"], _ask(it, rules), {"yes": True, "no": False}, it) for it in facts.unconfirmed()]
    heard = {tap.field for tap in found if not FIELDS[tap.field].holds_many}
    if rules.asked_when.run(facts):
        for question in rules.questions:
            if question.shape.field not in heard and question.when.run(facts):
                found += _open(question, rules, facts)
    return found


def answer_event(tap: Tap, choice: str, by: str | None, facts: Facts, entries: Mapping[str, Entry]) -> dict[str, Any]:
    """Two answers that race have one key, so only one is stored."""
    earlier = sum(entry.data.get("answers") == tap.id for entry in entries.values())
    key = f"tap:{sha256(tap.id.encode()).hexdigest()[:10]}:{earlier}"
    event = {"type": "evidence", "key": key, "source": "tap", "answers": tap.id, "choice": choice}
    own, value = {"at": iso(facts.now_us), "speaker": by, "side": "seller"}, tap.choices[choice]
    if not tap.finding:
        value = facts.today().isoformat() if value == TODAY else value
        settles = FIELDS[tap.field].kind == "fact" or None  # Changing one's own no to a yes contradicts nobody.
        said = {"status": "absent"} if value is False else {"value": value}
        return event | own | said | {"field": tap.field, "confirms": settles}
    if not value:
        return event | own | {"retracts": tap.id}
    # It stays the buyer's word, as of when they said it. A call's next reading leaves it; a cancelled meeting does not.
    data = entries[tap.id].data
    kept = (*_CONFIRMED_WITH, *(() if "model_version" in data else ("document", "revision")))
    return event | {name: data[name] for name in kept if name in data} | {"finding": tap.id, "confirmed_by": by}


def _open(question: Question, rules: Rules, facts: Facts) -> Iterator[Tap]:
    shape, known = question.shape, facts.known(question.shape.field)
    stated = (facts.values(shape.field) or []) if known else []
    offered = choices_from(shape.choices_from, rules.prices, facts) | shape.choices
    choices = {label: value for label, value in offered.items() if not stated or value not in (False, *stated)}
    if choices and (not stated or FIELDS[shape.field].holds_many):
        is_denied = bool(known) and not stated
        has_news = bool(known and (facts.contact["last_buyer_us"] or 0) > known["at_us"])
        yield Tap(shape.id, shape.field, shape.ask, choices, is_resting=is_denied and not (shape.again and has_news))


def _ask(finding: Mapping[str, Any], rules: Rules) -> str:
    """With the value, where the quote does not say it."""
    value, ask = finding.get("value", False), rules.confirm.get(finding["field"], f"Is this {finding['field']}?")
    return ask if value is True or value == finding.get("quote") else f"{ask} ({value or 'there is none'})"
