"""Holds one sweep to its time budget and its cost breakers, request by request."""

import time
from collections.abc import Callable

from actors.agents import Turn
from actors.ring.scouts.gate import OUT_OF_TIME, Limits, Spend, tripped
from skills.ring.pace import TIMEOUT_S


class Stopped(Exception):
    """Not a PulseError, so that no client takes it for a failure of its own. It holds the `skipped_reason`."""


class Meter:
    def __init__(self, turn: Turn, limits: Limits, before: Spend, clock_us: Callable[[], int]) -> None:
        self._turn, self._limits, self._before, self._clock_us = turn, limits, before, clock_us

    def admit(self) -> float:
        """Charges for one request, and gives the seconds that it may take."""
        turn, left_s = self._turn, self.left_s()
        if breaker := tripped(self._limits, self._before.plus(turn.cost_usd)):
            raise Stopped(breaker)
        turn.counts["requests"] += 1
        turn.cost_usd = turn.counts["requests"] * self._limits.usd_per_request
        return min(TIMEOUT_S, left_s)

    def sleep(self, seconds: float) -> None:
        if seconds >= self.left_s():
            raise Stopped(OUT_OF_TIME)
        time.sleep(seconds)

    def left_s(self) -> float:
        """Raises if there is none."""
        if (left_s := self._limits.budget_s - (self._clock_us() - self._turn.now_us) / 1e6) <= 0:
            raise Stopped(OUT_OF_TIME)
        return left_s
