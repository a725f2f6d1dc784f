"""What people and the supervisor send to the steward."""

from typing import Literal

from actors.agents import Input
from actors.ring.steward import log
from ledger.inputs import Label, Name


class Request(Input):
    role: Name
    ack: Label | None = None  # The principal's words.


class StepDone(Input):
    id: Name
    step: log.Step
    pid: int | None = None
    cold: bool = False
    failure: Label | None = None


class Snapshot(Input):
    """An event apart from its step, so that it can be deleted and leave the log whole."""

    id: Name
    open: dict[str, list[str]] | None


class Phase(Input):
    to: Name


class PhaseAck(Phase):
    ack: Label


class Disposal(Input):
    id: Name
    action: Literal["synthesis", "deletion"]
    ack: Label


INPUTS: dict[str, type[Input]] = {
    log.REQUEST: Request,
    log.STEP: StepDone,
    log.SNAPSHOT: Snapshot,
    log.PHASE_PROPOSED: Phase,
    log.PHASE_ACKED: PhaseAck,
    log.DISPOSAL: Disposal,
}
