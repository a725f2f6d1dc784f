"""An agent's writer. It holds nothing between commits, so each decision is made on what the ledger has."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

import orjson
from pydantic import BaseModel, ValidationError

from actors.agents.agent import Agent, Asked, Fact
from actors.announce import Announcer
from actors.batches import Batch, Receipt, keys_by_scope, receipt_of
from actors.memory import Scope
from actors.writer import Commit, Writer
from ledger.editable import Editable
from ledger.errors import InvalidInput, Problem, PulseError, Refused, did_you_mean
from ledger.events import RESERVED, Arrival, Entry, Event, canonical, to_entry
from ledger.intake import explain
from ledger.times import iso
from roles.brief import RUNTIME_TYPES

JOBS_SCOPE = f"{RESERVED}jobs"
ENVELOPE = ("type", "key", "at", "source")


class Job(Editable):
    """Asks for a skill to be run now."""

    skill: str
    input: dict[str, Any] = {}


class SelfFlag(Editable):
    level: Literal["drift", "hint", "explicit"]


def event_of(fact: Fact, scope: str, source: str, now_us: int) -> Event:
    at_us = fact.at_us or now_us
    body = {**fact.data, "type": fact.type, "key": fact.key, "at": iso(at_us), "source": source}
    return Event(at_us, scope, fact.key, fact.type, canonical(body))


class _Deciding:
    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self.reads = self.vetted = frozenset[str]()

    def replay(self, scope: str, entries: list[Entry]) -> list[Entry]:
        return entries

    def vet(self, past: list[Entry], event: Event) -> None:
        return None

    def apply(self, past: list[Entry], event: Event, arrival: Arrival) -> list[Event]:
        agent, entry = self._agent, to_entry(event)
        facts: Iterable[Fact] = ()
        if event.type in agent.inputs:
            asked = Asked(event.type, event.key, entry.data, event.at_us, arrival.author, arrival.now_us)
            facts = agent.decide(asked, [it for it in past if it.data])
        taken = {event.key, *(it.key for it in past)}
        new = {it.key: it for it in facts if it.key not in taken}
        decided = [event_of(it, event.scope, agent.role, arrival.now_us) for it in new.values()]
        past += [entry, *map(to_entry, decided)]
        return decided

    def forward(self, past: list[Entry], keys: Iterable[str]) -> list[Event]:
        return []


class Pen(Writer[list[Entry]]):
    def __init__(self, agent: Agent, announcer: Announcer) -> None:
        super().__init__(agent.handle, _Deciding(agent), announcer, 0, math.inf)
        self._agent = agent
        self._inputs: dict[str, type[BaseModel]] = {
            **agent.inputs,
            f"{agent.role}.job": Job,
            f"{agent.role}.self_flag": SelfFlag,
        }

    def take(self, batch: Batch) -> Receipt | PulseError:
        """From outside, so only inputs. The agent says which scope each belongs to, whatever its sender says."""
        try:
            placed = [self._checked(it) for it in batch.events]
        except PulseError as refusal:
            return refusal
        first_wins = batch.first_wins or all(it.type in self._agent.first_wins for it in placed)
        (result,) = self.submit([batch._replace(events=placed, first_wins=first_wins)])
        if isinstance(result, PulseError):
            return result
        taken = set(result.conflicts)
        pairs = zip(batch.events, placed, strict=True)
        return result._replace(conflicts=[(sent.scope, sent.key) for sent, it in pairs if (it.scope, it.key) in taken])

    def write(self, facts: Sequence[Fact], own: Sequence[Event], now_us: int) -> None:
        """The agent's facts and the runtime's own events, in one commit."""
        agent = self._agent
        for kind in (it.type for it in facts if it.type in agent.decided_only):
            raise Refused(f"{kind} follows only from an input. A turn cannot write it.")
        events = [event_of(it, self._scope_of(it.type, it.key, it.data), agent.role, now_us) for it in facts]
        receipt_of(self.submit([Batch([*events, *own], agent.role, first_wins=True)]))

    def _wrote(self, commit: Commit) -> None:
        """It stores no records, so nothing is left to write behind."""

    def _checked(self, event: Event) -> Event:
        if event.type not in self._inputs:
            hint = did_you_mean(event.type, self._inputs) or f" It takes: {', '.join(self._inputs)}."
            raise InvalidInput([Problem(f"{event.type!r} cannot be sent to {self._agent.role}.{hint}", field="type")])
        sent: Mapping[str, Any] = orjson.loads(event.body)
        model = self._inputs[event.type]
        try:
            valid = model.model_validate(
                {k: v for k, v in sent.items() if k not in ENVELOPE or k in model.model_fields}
            )
        except ValidationError as invalid:
            place = f"event {event.key!r}"
            found = (Problem(explain(it), place, field=".".join(map(str, it["loc"]))) for it in invalid.errors())
            raise InvalidInput(list(found)) from None
        data = valid.model_dump(mode="json") | {name: sent[name] for name in ENVELOPE}
        if isinstance(valid, Job) and valid.skill not in (skills := self._agent.skills):
            raise InvalidInput([Problem(f"{self._agent.role} can run: {', '.join(skills)}.", field="skill")])
        return event._replace(scope=self._scope_of(event.type, event.key, data), body=canonical(data))

    def _scope_of(self, kind: str, key: str, data: Mapping[str, Any]) -> str:
        if (name := kind.partition(".")[2]) in RUNTIME_TYPES:
            return JOBS_SCOPE if name == "job" else key
        return self._agent.scope_of(kind, key, data)

    def _recall(self, batches: Sequence[Batch], names: set[str], commit: Commit) -> None:
        """The runtime's scopes grow without end and decide nothing, so only the keys at hand are looked up."""
        keys = {name: its for name, its in keys_by_scope(batches).items() if name.startswith(RESERVED)}
        self.scopes.forget(names)
        self.scopes.update({name: Scope([]) for name in names})
        for stored in self.handle.own(names - keys.keys(), keys):
            self.scopes[stored.scope].state.append(to_entry(stored))
            self.scopes[stored.scope].note(stored.key, stored.body, stored.redacted)

    def _decide(self, batch: Batch, commit: Commit) -> Receipt:
        """An agent refuses as it decides, so a dry run decides too. `submit` is given one batch at a time."""
        return super()._decide(batch._replace(dry_run=False), commit)

    def _apply(self, scope: Scope[list[Entry]], event: Event, arrival: Arrival, commit: Commit) -> list[Event]:
        """The sender is waiting, and is told of a failure, so nothing has to be set aside."""
        try:
            return self._behaviour.apply(scope.state, event, arrival)
        except PulseError:
            raise
        except Exception as error:
            raise PulseError(
                f"{self._agent.role} failed on event {event.key!r}, and wrote nothing: {error!r}"
            ) from None
