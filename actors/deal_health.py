"""The deal-health agent: after each event, which gates pass and which no longer hold."""

from dataclasses import dataclass, field
from typing import Any

from ledger.events import DEAL_STREAM, RESERVED, STREAM_OF, Entry, Event, make_event, to_entry
from ledger.record.facts import Facts
from ledger.record.history import CRM, HANDOFFS, History
from ledger.times import iso, parse_us
from predicates.rules import Gate, Rules, failing

ROLE = "deal-health"
TYPES = frozenset(kind for kind, stream in STREAM_OF.items() if stream == DEAL_STREAM)


@dataclass
class Deal:
    id: str
    history: History
    entries: list[Entry]
    # Whether each passed gate held after the last event. Empty until the first decision after a replay.
    held: dict[str, bool] = field(default_factory=dict)
    # What the next decision has to look at again; None is everything.
    watched: frozenset[str] | None = None


class DealHealth:
    reads = TYPES

    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    def replay(self, scope: str, entries: list[Entry]) -> Deal:
        """Reads the handoffs that were made, and decides none of them again."""
        return Deal(scope, History(self.rules.basis, entries), entries)

    def apply(self, deal: Deal, event: Event) -> list[Event]:
        """Takes the event in, and returns what follows from it, already taken in too."""
        entry = to_entry(event)
        history = deal.history
        if deal.watched is None and not deal.held:
            before = self._facts(deal)
            deal.held = {gate.id: _holds(gate, before) for gate in self.rules.gates if gate.id in history[HANDOFFS]}
        changed = _evolve(deal, entry)
        if deal.watched is not None and deal.watched.isdisjoint(changed):
            return []
        facts = self._facts(deal)
        following = []
        watched: frozenset[str] | None = frozenset({CRM})
        gates = self.rules.gates_of(facts)
        for gate in gates:
            watched = None if watched is None else watched | gate.tracks
            if gate.id in history[HANDOFFS]:
                decided = None if gate.tracks.isdisjoint(changed) else _regression(gate, deal, facts, entry)
            elif not (decided := _handoff(gate, self.rules, deal, facts, entry)):
                watched = None if gate.clocked else watched
                break
            if decided:
                _evolve(deal, to_entry(decided))
                deal.held[gate.id] = _holds(gate, facts)
                following.append(decided)
        deal.watched = watched
        return following

    def _facts(self, deal: Deal) -> Facts:
        """As at the deal's latest event, so that a decision does not depend on when it is made."""
        return Facts(deal.history, self.rules.basis, deal.history.first_us, deal.history.last_us)


def _evolve(deal: Deal, entry: Entry) -> list[str]:
    deal.entries.append(entry)
    return deal.history.add(entry)


def _lapsed(gate: Gate, facts: Facts) -> list[str]:
    """Clauses that read the clock are left out: the passage of time regresses nothing."""
    return [clause.name for clause in gate.clauses if not clause.when.clocked and gate.blocks(clause, facts)]


def _holds(gate: Gate, facts: Facts) -> bool:
    return not _lapsed(gate, facts)


def _regression(gate: Gate, deal: Deal, facts: Facts, cause: Entry) -> Event | None:
    lapsed = _lapsed(gate, facts)
    held, deal.held[gate.id] = deal.held[gate.id], not lapsed
    if not (held and lapsed):
        return None
    at_us = max(cause.at_us, parse_us(deal.history[HANDOFFS][gate.id]["at"]))
    data = {"deal": deal.id, "gate_id": gate.id, "failing": lapsed, "cause": cause.key}
    return make_event("gate_regression", f"{RESERVED}regression:{gate.id}:{len(deal.entries)}", at_us, data)


def _is_inherited(gate: Gate, rules: Rules, facts: Facts) -> bool:
    if not (inherits := facts.crm["inherits"]):
        return False
    order = [it.id for it in rules.gates]
    return order.index(gate.id) <= order.index(inherits)


def _passes(gate: Gate, rules: Rules, facts: Facts) -> bool:
    """A lost deal is handed to nobody. What it inherits was passed before it was lost."""
    if _is_inherited(gate, rules, facts):
        return True
    return not any(gate.blocks(clause, facts) for clause in gate.clauses) and facts.outcome() != "lost"


def _handoff(gate: Gate, rules: Rules, deal: Deal, facts: Facts, cause: Entry) -> Event | None:
    if not _passes(gate, rules, facts):
        return None
    gaps = failing(gate.clauses, facts)
    inherited = bool(gaps) and _is_inherited(gate, rules, facts)
    data: dict[str, Any] = {
        "deal": deal.id,
        "from_team": gate.from_team,
        "to_team": gate.to_team,
        "gate_id": gate.id,
        "gate_version": gate.version,
        "record_hash": facts.record_hash(),
        "ts": iso(cause.at_us),
        "cause": cause.key,
        "inherited": inherited,
        "attestation": "none" if gaps or rules.basis.conformance == 1 else "evidence",
        "gaps": [clause.name for clause in gaps],
    }
    if rules.basis.conformance == 1:
        data["conformance_warning"] = "Level 1 workspace: a populated field counted as attested."
    return make_event("handoff", f"{RESERVED}handoff:{gate.id}:1", _date(gate, rules, deal, cause), data)


def _date(gate: Gate, rules: Rules, deal: Deal, cause: Entry) -> int:
    """Evidence can arrive late. A handoff is dated no earlier than its gate held, so `--as-of` never shows it early."""
    history = deal.history
    floor_us = max([cause.at_us, *(parse_us(earlier["at"]) for earlier in history[HANDOFFS].values())])
    read_us = [track.entries[-1].at_us for name in gate.tracks if (track := history.tracks.get(name)) and track.entries]
    for at_us in sorted({floor_us, *read_us}):
        if floor_us <= at_us < history.last_us:
            then = History(rules.basis, (entry for entry in deal.entries if entry.at_us <= at_us))
            if _passes(gate, rules, Facts(then, rules.basis, then.first_us, at_us)):
                return at_us
    return history.last_us
