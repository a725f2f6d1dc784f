"""Makes an artifact at most once, in whichever process is asked.

Nobody holds the artifact stream's lease. Each step reads the stream and commits only if it still ends where it did,
so two callers can neither make the same call nor spend the same dollar, and a call that is out blocks nobody.
"""

import time
import uuid
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, stop_after_delay, wait_random_exponential

from actors.artifacts.accounts import capped_until_us, charges, horizon_us, overdraft, spend_of
from actors.artifacts.catalogue import kind_about, model_of
from actors.artifacts.edition import Edition, without_model
from actors.artifacts.material import dossier_of
from actors.artifacts.shelf import ROLE, SKILL, shown
from actors.callers import may_be_running, this_caller
from actors.config import Config
from actors.redaction import redact
from ledger.errors import PulseError, Unavailable
from ledger.events import ARTIFACT_STREAM, Event, make_event, to_entry
from ledger.secrets import secret
from ledger.store import Store
from ledger.times import iso
from roles.brief import RECORDS
from roles.handle import Handle
from skills.artifacts.kinds import DEAL
from skills.artifacts.matter import Matter, Subject
from skills.artifacts.model import KEY_VARIABLE, Answer, ask, worst_case_usd
from skills.artifacts.prompt import digest_of, prompt_for

TRIES = 3
LONGEST_PAUSE_S = 10
_COMMIT_S = 30  # How long an answer waits for a ledger that is down.
_POLL_S = 0.1
_CUT_OFF = "Pulse was stopped during the model's call, which was charged to the budget and not repeated"
_FORGOTTEN = "Someone in this artifact was forgotten while it was being made, so it was not kept. Ask again."
_ACCOUNT = ("artifact", "model_call", "model_usage")
T = TypeVar("T")


class Order(NamedTuple):
    about: str | Matter  # A deal's id, or an agent's material.
    kind: str
    author: str
    role: str = ROLE  # Whose budget pays.
    upgrade: bool = False  # Ask the model, though a template version is stored.
    can_wait: bool = False  # For a service that is busy.


class Later(PulseError):
    """The service is busy. Nothing was billed, and no artifact stored."""

    def __init__(self, cause: str, wait_s: float) -> None:
        super().__init__(cause, wait_s)
        self.cause, self.wait_s = cause, wait_s


class _Past(NamedTuple):
    """What the ledger holds about one prompt."""

    editions: list[dict[str, Any]]
    calls: list[dict[str, Any]]
    usages: dict[str, dict[str, Any]]  # By call.


class Drafter:
    """For one order."""

    def __init__(self, store: Store, config: Config, clock_us: Callable[[], int], order: Order) -> None:
        self._store, self._config, self._clock_us, self._order = store, config, clock_us, order
        handle = shared_handle(store, config, clock_us)
        handle.require("skill", [SKILL])
        handle.require("read", [RECORDS])
        handle.require("write", _ACCOUNT)
        self._epoch, self._ticket = handle.epoch, uuid.uuid4().hex
        self._settings, self._key = model_of(config), secret(KEY_VARIABLE)
        dossier: Subject
        if isinstance(order.about, Matter):
            kind, dossier = kind_about(config, order.kind, order.about.role), order.about
            record_hash = digest_of([list(it) for it in dossier.facts])
            self._epoch = -1  # It was gathered earlier, perhaps before an erasure.
        else:
            kind = kind_about(config, order.kind, DEAL)
            dossier, record_hash = dossier_of(store, config, order.about, clock_us())
        self._place = dossier.place
        self._edition = Edition.of(kind, dossier, record_hash, prompt_for(kind, dossier, self._settings))
        self._prompt = self._edition.prompt
        self._worst_usd = worst_case_usd(self._prompt.request, self._settings)

    def make(self) -> dict[str, Any]:
        """The stored artifact, with `new` if it was not there before."""
        while not (begun := self._in_turn(self._begin)):
            self._order = self._order._replace(upgrade=False)  # The call that is out is the one that was wanted.
            time.sleep(_POLL_S)
        if isinstance(begun, dict):
            return begun
        answer = self._ask()
        wording = None if answer.outcome == "busy" and self._order.can_wait else self._edition.wording(answer)
        if made := self._in_turn(partial(self._settle, begun, answer, wording)):
            return made
        raise Later(answer.text, answer.wait_s) if wording is None else Unavailable(_FORGOTTEN)

    def _in_turn(self, step: Callable[[Handle, _Past], T]) -> T:
        """Again from its reading, if someone else wrote first or the commit's outcome is unknown."""

        def attempt() -> T:
            turn = shared_handle(self._store, self._config, self._clock_us)
            return step(turn, _past(turn, self._place, self._prompt.digest))

        waits, stop = wait_random_exponential(0.01, 1), stop_after_delay(_COMMIT_S)
        return Retrying(retry=retry_if_exception_type(Unavailable), wait=waits, stop=stop, reraise=True)(attempt)

    def _begin(self, turn: Handle, past: _Past) -> dict[str, Any] | str:
        """The artifact, or the key of a call that is now this caller's to make, or nothing while another's is out."""
        same = next((it for it in reversed(past.editions) if it["inputs"] == self._edition.inputs), None)
        wording = next((it for it in reversed(past.editions) if it["claims"]), None)
        last, upgrade = past.calls[-1] if past.calls else None, self._order.upgrade
        usage = last and past.usages.get(last["key"])
        if last and last["key"] == f"call:{self._ticket}":  # The last commit did land.
            return str(last["key"])
        if last and not (usage or wording) and may_be_running(last, self._clock_us()):
            return ""
        if not (wording or upgrade):
            was_paid_for = usage and usage["cost_usd"] and past.editions
            was_cut_off = last and not usage
            wording = same or (without_model(_CUT_OFF) if was_cut_off else past.editions[-1] if was_paid_for else None)
        if not wording and (why := self._obstacle(turn)):
            wording = without_model(why)
        if not wording:
            return self._announce(turn)
        if same and same["why"] == wording["why"]:
            return shown(same) | {"new": False}
        if not (made := self._keep(turn, wording)):
            raise PulseError(_FORGOTTEN)
        return made

    def _obstacle(self, turn: Handle) -> str | None:
        if not self._edition.kind.shape.sections:
            return "its template asks the model for nothing"
        if not self._prompt.evidence:
            return "there is no evidence yet for the model to write from"
        if not self._key:
            return f"{KEY_VARIABLE} is not set"
        role, now_us = self._order.role, self._clock_us()
        budget = self._config.briefs[role].budget
        charged = charges(*(turn.since(kind, horizon_us([budget], now_us)) for kind in ("model_call", "model_usage")))
        if not self._order.upgrade and (until_us := capped_until_us(charged, now_us)):
            return f"the Anthropic account is at its monthly spend cap until {iso(until_us)[:10]}"
        spend = spend_of(charged, role, budget, self._config.rules.basis.zone, now_us)
        file = next(it for it in self._config.texts if it.startswith("roles/") and it.endswith(f"/{role}.yaml"))
        return overdraft(spend, file, budget, self._worst_usd)

    def _announce(self, turn: Handle) -> str:
        order, now_us = self._order, self._clock_us()
        longest_s = self._settings.timeout_s + TRIES * LONGEST_PAUSE_S + _COMMIT_S
        call = {
            **self._place,
            "kind": order.kind,
            "role": order.role,
            "asked": self._prompt.digest,
            "model": self._settings.model,
            "reserved_usd": self._worst_usd,
            "caller": this_caller(),
            "expires": iso(now_us + int(longest_s * 1e6)),
        }
        key = f"call:{self._ticket}"
        turn.append([(make_event("model_call", key, now_us, call), order.author, False)])
        return key

    def _ask(self) -> Answer:
        """Only a try that was turned away unbilled is repeated."""
        retrying = Retrying(
            retry=lambda state: (it := _answer_of(state)).outcome == "busy" and it.wait_s <= LONGEST_PAUSE_S,
            wait=lambda state: max(_answer_of(state).wait_s, 0.25 * state.attempt_number**2),
            stop=stop_after_attempt(TRIES),
            retry_error_callback=_answer_of,
        )
        return retrying(ask, self._prompt.request, self._settings, self._key)

    def _settle(
        self, call: str, answer: Answer, wording: Mapping[str, Any] | None, turn: Handle, past: _Past
    ) -> dict[str, Any] | None:
        if call in past.usages:  # The last commit did land.
            return next((shown(it) | {"new": True} for it in past.editions if it["id"] == self._ticket[:12]), None)
        billed = {name: getattr(answer, name) for name in ("outcome", "input_tokens", "output_tokens", "cost_usd")}
        usage = {**self._place, "call": call, **billed}
        return self._keep(turn, wording, answer, [make_event("model_usage", f"{call}:usage", self._clock_us(), usage)])

    def _keep(
        self,
        turn: Handle,
        wording: Mapping[str, Any] | None,
        answer: Answer | None = None,
        events: Sequence[Event] = (),
    ) -> dict[str, Any] | None:
        made, its_id = None, self._ticket[:12]
        if wording:
            stored = self._edition.stored(its_id, self._order.role, wording, answer)
            event = make_event("artifact", its_id, self._clock_us(), stored)
            # Only an erasure or a restore raises this stream's epoch.
            if turn.epoch == self._epoch or redact(event.body, turn.tombstones()):
                events, made = [*events, event], shown(to_entry(event).data) | {"new": True}
        turn.append([(it, self._order.author, False) for it in events])
        return made


def shared_handle(store: Store, config: Config, clock_us: Callable[[], int]) -> Handle:
    return Handle(config.briefs[ROLE], store, ARTIFACT_STREAM, [0], clock_us, shared=True)


def _past(turn: Handle, place: Mapping[str, Any], asked: str) -> _Past:
    entries = [to_entry(it) for it in turn.read(_ACCOUNT, [place["deal"] or place["source"]])]
    editions, calls = (
        [it.data for it in entries if it.type == kind and it.data["asked"] == asked]
        for kind in ("artifact", "model_call")
    )
    usages = {it.data["call"]: it.data for it in entries if it.type == "model_usage"}
    return _Past(editions, calls, usages)


def _answer_of(state: Any) -> Answer:
    answer: Answer = state.outcome.result()
    return answer
