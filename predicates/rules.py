"""Gates, plays, flags and caps, compiled and ready to be asked about a deal."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from ledger.record.course import Course
from ledger.record.facts import Facts
from ledger.record.history import CRM, WAIVERS
from ledger.record.params import Basis
from ledger.record.prices import PriceList
from ledger.record.variables import Variable
from ledger.record.world import Source
from predicates.icp import IdealCustomer
from predicates.language import Predicate
from predicates.playbook import Playbook
from predicates.shapes import (
    CapShape,
    FlagShape,
    MeetingsFile,
    MoveShape,
    PeopleFile,
    PlayShape,
    QuestionShape,
    SeedShape,
)


@dataclass(frozen=True)
class Clause:
    name: str
    when: Predicate
    missing: str


def failing(clauses: Iterable[Clause], facts: Facts) -> list[Clause]:
    """Unknown fails too: only a clause that is known to hold lets work through."""
    return [clause for clause in clauses if clause.when.run(facts) is not True]


@dataclass(frozen=True)
class Gate:
    id: str
    version: int
    from_team: str
    to_team: str
    clauses: tuple[Clause, ...]
    waived_when: Predicate
    waived_because: str

    @cached_property
    def tracks(self) -> frozenset[str]:
        return self.waived_when.tracks.union({CRM, WAIVERS}, *(clause.when.tracks for clause in self.clauses))

    @cached_property
    def clocked(self) -> bool:
        return self.waived_when.clocked or any(clause.when.clocked for clause in self.clauses)

    def waiver(self, clause: Clause, facts: Facts) -> str | None:
        """Why this clause does not count on this deal, if it does not."""
        if by_hand := (facts.parts[WAIVERS] or {}).get(f"{self.id} {clause.name}"):
            return f"by {by_hand}"
        return f"because {self.waived_because}" if self.waived_when.run(facts) else None

    def blocks(self, clause: Clause, facts: Facts) -> bool:
        return clause.when.run(facts) is not True and not self.waiver(clause, facts)

    def lapsed(self, facts: Facts) -> list[str]:
        """Clauses that read the clock are left out: the passage of time regresses nothing."""
        return [clause.name for clause in self.clauses if not clause.when.clocked and self.blocks(clause, facts)]


@dataclass(frozen=True)
class Play:
    shape: PlayShape
    due: Predicate
    exits: tuple[Clause, ...]

    @cached_property
    def exit_tracks(self) -> frozenset[str]:
        return frozenset().union(*(clause.when.tracks for clause in self.exits))

    @cached_property
    def exit_clocked(self) -> bool:
        return any(clause.when.clocked for clause in self.exits)

    def has_exit(self, facts: Facts) -> bool:
        return all(clause.when.run(facts) is True for clause in self.exits)


@dataclass(frozen=True)
class Flag:
    shape: FlagShape
    when: Predicate
    clears_when: Predicate


@dataclass(frozen=True)
class Cap:
    shape: CapShape
    when: Predicate


@dataclass(frozen=True)
class Question:
    shape: QuestionShape
    when: Predicate


@dataclass(frozen=True)
class Rules:
    basis: Basis
    gates: tuple[Gate, ...]
    plays: tuple[Play, ...]
    flags: tuple[Flag, ...]
    caps: tuple[Cap, ...]
    retired: Mapping[tuple[str, int], Gate]  # Earlier versions, which deals may be pinned to.
    people: PeopleFile
    moves: tuple[tuple[MoveShape, Predicate], ...]  # Those that are switched on and wait on a condition.
    asked_when: Predicate
    confirm: Mapping[str, str]
    questions: tuple[Question, ...]
    meetings: MeetingsFile
    icp: IdealCustomer
    playbook: Playbook
    prices: PriceList
    desk: tuple[Clause, ...]
    metrics: frozenset[str]  # Those that some rule reads.
    seeds: tuple[SeedShape, ...]
    stale_when: Predicate
    contradictions_from: int
    stage_bands: Mapping[str, str]
    versions: Mapping[str, int]
    variables: Mapping[str, Variable]
    digest: str  # Stored records are good only for the rules that made them.

    def needs_buyer(self, field: str) -> bool:
        """Whether some gate or play counts this field only from the buyer's side."""
        clauses = [
            *(it for gate in self.gates for it in gate.clauses),
            *(it for play in self.plays for it in play.exits),
        ]
        return any(field in clause.when.from_buyer for clause in clauses)

    def drills(self) -> list[dict[str, str]]:
        names, plays = {it.shape.id: it.shape.name for it in self.plays}, self.playbook.plays
        return [{"play": names[play], **it.model_dump()} for play, its in plays.items() for it in its.drills]

    def is_stale(self, source: Source, now_us: int) -> bool:
        return self.stale_when.run((source, now_us)) is True

    def gates_of(self, facts: Facts) -> tuple[Gate, ...]:
        """In the versions that the deal is pinned to. A gate that was added since is not among them."""
        gates, pins = self.gates, facts.course["pins"]
        if pins and pins != self.pins:
            pinned = [(gate, pins[gate.id]) for gate in gates if gate.id in pins]
            gates = tuple(
                gate if gate.version == version else self.retired[gate.id, version] for gate, version in pinned
            )
        without = self.basis.stages.profile(facts.crm["attributes"]).without_gates
        return tuple(gate for gate in gates if gate.id not in without) if without else gates

    def drifted(self, course: Course) -> list[Gate]:
        """The gates ahead of a deal that have a version which it is not pinned to."""
        pins = course["pins"]
        return [it for it in self.gates if pins and it.id not in course["handoffs"] and pins.get(it.id) != it.version]

    def next_gate(self, facts: Facts) -> Gate | None:
        return next((gate for gate in self.gates_of(facts) if gate.id not in facts.course["handoffs"]), None)

    def gate_due(self, facts: Facts) -> Gate | None:
        """One that holds with no handoff, as time or a change of rules can bring about."""
        return gate if (gate := self.next_gate(facts)) and self.passes(gate, facts) else None

    def is_inherited(self, gate: Gate, facts: Facts) -> bool:
        if not (inherits := facts.crm["inherits"]):
            return False
        order = list(self.pins)
        return order.index(gate.id) <= order.index(inherits)

    def passes(self, gate: Gate, facts: Facts) -> bool:
        """A lost deal is handed to nobody. What it inherits was passed before it was lost."""
        if facts.crm["attributes"].get("deleted"):
            return False
        if self.is_inherited(gate, facts):
            return True
        return not any(gate.blocks(clause, facts) for clause in gate.clauses) and facts.outcome() != "lost"

    @cached_property
    def pins(self) -> dict[str, int]:
        """What a deal that passes its first gate now is pinned to."""
        return {gate.id: gate.version for gate in self.gates}
