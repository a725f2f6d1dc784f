"""What an agent's author writes: a subclass of Agent."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple

from pydantic import BaseModel

from actors.batches import Receipt
from ledger.editable import Editable
from ledger.events import Entry
from ledger.outbox import Row
from ledger.record.variables import Type, Variable
from ledger.store import Store
from predicates.language import Predicate, compile_rule
from roles.handle import Handle
from skills.deliver.outcome import Outcome

if TYPE_CHECKING:
    from actors.config import Config

Input = Editable  # Unknown keys are refused, with the likely spelling.


class Fact(NamedTuple):
    """An event to be. Under a key that its scope already has it is left out, so doing a thing twice is harmless."""

    type: str  # In full, as `greeter.greeting`.
    key: str  # It outlives erasure, so it holds nobody's name or words.
    data: Mapping[str, Any]
    at_us: int | None = None  # Now, unless given.


class Asked(NamedTuple):
    """An input, checked against its model."""

    type: str
    key: str
    data: dict[str, Any]
    at_us: int
    author: str  # As authenticated: `operator`, `api`, a signed-in person's name, or an agent's role.
    now_us: int


class Effect(NamedTuple):
    """Something done outside, through the outbox. `send` runs in the supervisor, never in the agent."""

    skill: str
    send: Callable[["Config", Store, Row], Outcome]
    idempotent: bool  # If not, a try of unknown outcome is left `unknown` for a person.
    per_minute: float = 60


@dataclass
class Turn:
    """One run of a skill. What it writes is committed with the run's closing, all or nothing."""

    key: str  # The same if the runtime has to run it again.
    now_us: int
    input: Mapping[str, Any]
    author: str
    commit: Callable[[], None]  # Makes what has been written so far durable, for a long run.
    submit: Callable[[Sequence[Fact]], Receipt]  # To other agents' writers. Only a short-lived agent may wait on one.
    spawn: Callable[[str, str, Mapping[str, Any]], None]  # A short-lived role, its skill and the input.
    facts: list[Fact] = field(default_factory=list)
    # These go on the run, which the steward reads, so they hold no content.
    cost_usd: float = 0
    counts: dict[str, int] = field(default_factory=dict)
    skipped_reason: str | None = None

    def write(self, *facts: Fact) -> None:
        self.facts += facts


class Agent:
    """It keeps nothing between turns: the ledger is its memory, so any process can take its place."""

    Params: ClassVar[type[Editable]] = Editable  # Of the brief's `params`.
    inputs: ClassVar[Mapping[str, type[BaseModel]]] = {}  # What others may send it, by type.
    first_wins: ClassVar[Collection[str]] = ()  # Inputs that count as duplicates by their key alone.
    while_frozen: ClassVar[Collection[str]] = ()  # Inputs that it takes even during its rotation.
    decided_only: ClassVar[Collection[str]] = ()  # Types that `decide` may write, and no turn.
    skills: ClassVar[Mapping[str, str]] = {}  # Methods that take a Turn, each with the class of its runs.
    follows: Sequence[str] = ()  # Other roles' types, for `hear`.
    effects: ClassVar[Mapping[str, Effect]] = {}  # By the type of the event that causes each.
    variables: ClassVar[Mapping[str, Type]] = {}  # What the brief's `escalates` may read.
    # Of a short-lived agent: how long a run holds the lease, and whether one asked for meanwhile waits or is dropped.
    lease_s: float = 600
    when_busy: ClassVar[Literal["wait", "drop"]] = "wait"

    def __init__(self, config: "Config", handle: Handle) -> None:
        self.config, self.handle, self.role = config, handle, handle.role
        self.brief = config.briefs[self.role]
        self.params: Any = self.Params.model_validate(self.brief.params)

    def scope_of(self, kind: str, key: str, data: Mapping[str, Any]) -> str:
        """Events of one scope are one another's `past`, and their keys are unique. It holds nobody's name."""
        return key

    def decide(self, asked: Asked, past: Sequence[Entry]) -> Iterable[Fact]:
        """What follows from an input, in the same commit and scope. Raise Refused, and nothing is written."""
        return ()

    def hear(self, turn: Turn, heard: Entry) -> None:
        """Called once for each event of a type in `follows`, in its stream's order."""

    def cares_for(self, heard: Entry) -> bool:
        """If not, the event is passed over and costs no run."""
        return True

    def class_of(self, heard: Entry) -> str:
        """Of the run in which it hears this."""
        return "turn"

    def open_state(self, now_us: int) -> Mapping[str, Sequence[str]]:
        """The ids of its unfinished work, by kind. A successor has to find the same."""
        return {}

    def read(self, *types: str, scopes: Iterable[str] | None = None) -> list[Entry]:
        """Of one role, in ledger order within each scope. Erased events are left out."""
        return self.handle.books.read(*types, scopes=scopes)

    def since(self, kind: str, at_us: int) -> list[Entry]:
        """In ledger order."""
        return self.handle.books.since(kind, at_us)

    def escalations(self, values: Mapping[str, Any], about: str, says: str, **data: Any) -> list[Fact]:
        """One for each of the brief's `escalates` that these values make true. `about` makes it once only."""
        return [
            Fact(
                f"{self.role}.escalation",
                f"escalation {it.name} {about}",
                {**data, "name": it.name, "to": it.to, "says": says},
            )
            for it in self.brief.escalates
            if self._predicates[it.name].names & values.keys() and self._predicates[it.name].run(values) is True
        ]

    def flag(self, level: Literal["drift", "hint", "explicit"], about: str) -> Fact:
        """For the steward: an output was repeated or rejected, it may need rotating, or it does."""
        return Fact(f"{self.role}.self_flag", f"flag {level} {about}", {"level": level})

    @classmethod
    def compiled(cls, rule: Any) -> Predicate:
        return compile_rule(rule, {name: Variable(kind, _getter(name)) for name, kind in cls.variables.items()})

    @cached_property
    def _predicates(self) -> dict[str, Predicate]:
        return {it.name: self.compiled(it.when) for it in self.brief.escalates}


def _getter(name: str) -> Callable[[Mapping[str, Any]], Any]:
    return lambda values: values.get(name)
