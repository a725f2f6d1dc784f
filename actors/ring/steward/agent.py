"""The steward's skills, and what it accepts into the rotation log."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import timedelta
from typing import Any

from actors.agents import Agent, Asked, Fact, Refused, Turn
from actors.config import Config
from actors.keeper import ROLE as SUPERVISOR
from actors.people import OPERATOR
from actors.ring.principal import is_principal, require_principal
from actors.ring.steward import log, readings, signs
from actors.ring.steward.inputs import INPUTS
from ledger.errors import NotAllowed, NotFound, did_you_mean
from ledger.events import Entry
from ledger.times import DAY_US, from_us
from roles.handle import Handle

MADE, READ = "chief-of-staff.brief_made", "chief-of-staff.brief_read"


class Steward(Agent):
    Params = signs.Params
    inputs = INPUTS
    skills = {"audit": "audit", "review_trends": "audit", "correct": "correction"}
    while_frozen = (log.STEP, log.SNAPSHOT)  # Its own rotation is in its log too.
    variables = {
        "peers.degraded": "number",
        "phase.boundary": "boolean",
        "rotation.failed": "boolean",
        "cost.off_baseline": "number",
        "briefs.read_rate": "number",
    }

    def __init__(self, config: Config, handle: Handle) -> None:
        super().__init__(config, handle)
        self.follows = [log.STEP, *(f"{it}.self_flag" for it in self.brief.rotates)]

    def scope_of(self, kind: str, key: str, data: Mapping[str, Any]) -> str:
        return log.SCOPE

    def class_of(self, heard: Entry) -> str:
        if heard.type != log.STEP:
            return "audit"
        return "snapshot" if heard.data["step"] == "snapshot" else "rotation"

    def open_state(self, now_us: int) -> Mapping[str, Sequence[str]]:
        return {"rotations": [it.id for it in self.kept().under_way()]}

    def kept(self) -> log.Log:
        return log.folded(self.read(*log.TYPES, scopes=[log.SCOPE]))

    def audit(self, turn: Turn) -> None:
        kept, degraded = self.kept(), []
        for role in self.brief.rotates:
            colour, why = signs.classify(role, readings.signs_of(self.handle, role, kept), self.params)
            turn.counts[colour] = turn.counts.get(colour, 0) + 1
            if colour != "green":
                degraded.append((role, why))
            if colour == "red" and not kept.under_way(role):
                turn.write(self._opening(role, why, kept))
        # A count of turns rises in every healthy peer, so by itself it is no sign of degrading.
        degraded = [it for it in degraded if it[1] != ["turns"]]
        says = f"{' and '.join(role for role, _ in degraded)} are degrading together."
        episode = " ".join(f"{role} {kept.ended_us(role, 'archived', 'failed')}" for role, _ in degraded)
        turn.write(*self.escalations({"peers.degraded": len(degraded)}, episode, says))

    def review_trends(self, turn: Turn) -> None:
        """A trend that lasts is told once a week."""
        params, zone = self.params, self.config.zone_of(self.role)
        today = from_us(turn.now_us).astimezone(zone).date()
        first, week = today - timedelta(params.baseline_days + params.cost_days + 1), f"{today:%G-%V}"
        daily = readings.daily_usd(readings.costs(self.handle, self.config.ring_roles, first, zone), today)
        if (off := signs.off_baseline(daily, params)) is not None:
            says = f"The ring's cost has been {off:.0%} or more off its baseline for {params.cost_days} days."
            turn.write(*self.escalations({"cost.off_baseline": off}, week, says))
        since_us = turn.now_us - params.read_days * DAY_US
        made, read = (self.since(kind, since_us - params.read_days * DAY_US) for kind in (MADE, READ))
        rate = signs.read_rate({it.data["id"]: it.at_us for it in made}, [it.data["id"] for it in read], since_us)
        if rate is not None:
            says = f"{rate:.0%} of the briefs of the last {params.read_days} days were read."
            turn.write(*self.escalations({"briefs.read_rate": rate}, week, says))

    def correct(self, turn: Turn) -> None:
        """The principal says that a peer is well, and its counts start again."""
        if not is_principal(self.config, turn.author):
            raise NotAllowed("only the principal can clear a peer's signals.")
        turn.write(Fact(log.CORRECTION, turn.key, {"role": self._peer(str(turn.input.get("role")))}))

    def hear(self, turn: Turn, heard: Entry) -> None:
        if heard.type != log.STEP:
            return self.audit(turn)
        kept = self.kept()
        rotation, step = kept.rotations[heard.data["id"]], heard.data["step"]
        turn.counts[step] = 1
        if failure := heard.data["failure"]:
            says = f"The successor of {rotation.role} failed its smoke test: {failure}. The old one stays in charge."
            turn.write(*self.escalations({"rotation.failed": True}, rotation.id, says))
        elif step == "archive" and (ack := rotation.opened.data.get("phase_ack")):
            turn.write(self._next_in_phase(ack, rotation.opened.data["phase"], kept))
        return None

    def decide(self, asked: Asked, past: Sequence[Entry]) -> Iterable[Fact]:
        kept = log.folded(it for it in past if it.type in log.TYPES)
        if asked.type == log.REQUEST:
            return [self._requested(asked, kept)]
        if asked.type in (log.PHASE_PROPOSED, log.PHASE_ACKED):
            return list(self._phase(asked, kept))
        if not (rotation := kept.rotations.get(asked.data["id"])):
            raise NotFound(f"There is no rotation {asked.data['id']!r}. `pulse ring rotations` lists them.")
        self._vet(asked, rotation)
        return []

    def _vet(self, asked: Asked, rotation: log.Rotation) -> None:
        if asked.type == log.DISPOSAL:
            require_principal(self.config, asked, f"allow {asked.data['action']}")
            if rotation.state != "archived":
                raise Refused(f"{rotation.id} has archived nobody.")
            if asked.data["action"] == "synthesis" and not rotation.is_cold:
                raise Refused(f"{rotation.role} answered in {rotation.id}, so there is nothing to synthesise.")
        elif asked.type == log.SNAPSHOT and rotation.disposals:
            if asked.author != OPERATOR or rotation.disposals[-1].data["action"] != "synthesis":
                raise Refused("A snapshot is synthesised only by command, on the principal's ack.")
        elif asked.author != SUPERVISOR:
            raise NotAllowed("Only the supervisor carries out a rotation.")
        elif not rotation.allows(step := asked.data.get("step", "snapshot")):
            raise Refused(f"{rotation.id} is at {rotation.last}, and {step} cannot follow that.")

    def _requested(self, asked: Asked, kept: log.Log) -> Fact:
        require_principal(self.config, asked, "ask for a rotation")
        role = asked.data["role"]
        if kept.under_way(role):
            raise Refused(f"{role} is being rotated already.")
        if role != self.role:
            return self._opening(self._peer(role), ["request"], kept, ack=asked.data["ack"])
        if asked.author != OPERATOR or not asked.data["ack"]:
            raise NotAllowed("The operator rotates the steward, with the principal's words in --ack.")
        # Not its own decision, so no grant. The supervisor looks for the request behind it.
        return _opened(role, ["operator"], kept, ack=asked.data["ack"], request=asked.key)

    def _phase(self, asked: Asked, kept: log.Log) -> Iterator[Fact]:
        require_principal(self.config, asked, "move the engagement to another phase")
        phases, to = self.params.phases, asked.data["to"]
        now = kept.phase(phases)
        if now not in phases or phases[phases.index(now) + 1 :][:1] != [to]:
            raise Refused(f"The phase is {now}, and {to!r} is not the next. They go: {', '.join(phases)}.")
        if asked.type == log.PHASE_PROPOSED:
            says = f"Moving from {now} to {to} rotates every peer, and waits for your ack."
            yield from self.escalations({"phase.boundary": True}, to, says)
        elif not kept.last(log.PHASE_PROPOSED, to=to):
            raise Refused(f"Nobody has proposed {to}. Run `pulse ring phase {to}` first.")
        elif busy := kept.under_way():
            raise Refused(f"{busy[0].role} is being rotated. Ack again when that is over.")
        else:
            yield self._next_in_phase(asked.data["ack"], to, kept)

    def _next_in_phase(self, ack: str, to: str, kept: log.Log) -> Fact:
        """One peer after another, so that a failed smoke test stops the rest."""
        of_phase = [it for it in kept.rotations.values() if it.opened.data.get("phase") == to]
        done = {it.role for it in of_phase if it.state == "archived"}
        if role := next((it for it in self.brief.rotates if it not in done), None):
            return self._opening(role, ["phase"], kept, phase=to, phase_ack=ack)
        return Fact(log.PHASE_BEGUN, f"phase {to}", {"to": to})

    def _opening(self, role: str, why: list[str], kept: log.Log, **more: Any) -> Fact:
        self.handle.require("rotate", [role])
        return _opened(role, why, kept, **more)

    def _peer(self, role: str) -> str:
        if role not in (peers := self.config.peers):
            raise NotFound(f"{role[:100]!r} is not a peer.{did_you_mean(role, peers)} They are: {', '.join(peers)}.")
        return role


def _opened(role: str, why: list[str], kept: log.Log, **more: Any) -> Fact:
    its_id = f"{role}-{1 + sum(it.role == role for it in kept.rotations.values())}"
    return Fact(log.OPENED, f"opened {its_id}", {"id": its_id, "role": role, "why": why, **more})
