"""How long a verdict on a deal keeps. The rules are run once, on numbers that know how they change with time."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from operator import eq, ge, gt, le, lt
from typing import Any
from zoneinfo import ZoneInfo

from ledger.record.facts import Facts
from ledger.times import DAY_US, HOUR_US, midnight_us

NEVER_US = 2**62
# For arithmetic whose course cannot be foreseen, such as one age divided by another.
RECHECK_US = HOUR_US // 4
_ROUNDING_US = 1_000


@dataclass
class ShelfLife:
    now_us: int
    zone: ZoneInfo
    until_us: int = NEVER_US  # Nothing that was read can come out differently before this...
    rests_on_world: bool = False  # ...unless this is set and the world changes.

    def ends_by(self, at_us: float) -> None:
        self.until_us = min(self.until_us, max(self.now_us + 1, int(min(at_us, NEVER_US))))

    def midnight_us(self) -> int:
        return midnight_us(self.now_us, self.zone, 1)


class Drift:
    """A number that changes by `smooth` over each day, and by `stepped` at each midnight."""

    __slots__ = ("life", "smooth", "stepped", "value")

    def __init__(self, life: ShelfLife, value: float, smooth: float, stepped: float) -> None:
        self.life, self.value, self.smooth, self.stepped = life, value, smooth, stepped

    def __add__(self, other: Any) -> "Drift":
        if isinstance(other, Drift):
            return Drift(self.life, self.value + other.value, self.smooth + other.smooth, self.stepped + other.stepped)
        return Drift(self.life, self.value + other, self.smooth, self.stepped)

    def __mul__(self, other: Any) -> "Drift":
        by = float(other)
        return Drift(self.life, self.value * by, self.smooth * by, self.stepped * by)

    def __truediv__(self, other: Any) -> "Drift":
        by = float(other)
        return Drift(self.life, self.value / by, self.smooth / by, self.stepped / by)

    def __rtruediv__(self, other: float) -> float:
        return other / float(self)

    def __neg__(self) -> "Drift":
        return self * -1

    def __sub__(self, other: Any) -> "Drift":
        return self.__add__(-other)

    def __rsub__(self, other: float) -> "Drift":
        return -self + other

    __radd__, __rmul__ = __add__, __mul__

    def __float__(self) -> float:
        """From here on it cannot be followed."""
        if self.stepped:
            self.life.ends_by(self.life.midnight_us())
        if self.smooth:
            self.life.ends_by(self.life.now_us + RECHECK_US)
        return float(self.value)

    def __eq__(self, other: Any) -> bool:
        return other is not None and self._compared(eq, other)

    def __lt__(self, other: Any) -> bool:
        return self._compared(lt, other)

    def __le__(self, other: Any) -> bool:
        return self._compared(le, other)

    def __gt__(self, other: Any) -> bool:
        return self._compared(gt, other)

    def __ge__(self, other: Any) -> bool:
        return self._compared(ge, other)

    def _compared(self, holds: Callable[[float, float], bool], other: Any) -> bool:
        gap, life = self - other, self.life
        if gap.smooth and gap.value * gap.smooth <= 0:
            life.ends_by(life.now_us - gap.value / gap.smooth * DAY_US - _ROUNDING_US)
        if gap.stepped and gap.smooth:
            life.ends_by(life.midnight_us())
        elif gap.stepped and gap.value * gap.stepped <= 0:
            life.ends_by(midnight_us(life.now_us, life.zone, int(min(max(1, -gap.value / gap.stepped), 3_650))))
        return holds(self.value, other.value if isinstance(other, Drift) else other)


class Watched(Facts):
    """Every way in which Facts reads the clock or the world is noted in `life`."""

    __slots__ = ("life",)

    def __init__(self, facts: Facts) -> None:
        super().__init__(facts.parts, facts.basis, facts.first_us, facts.now_us, facts.world)
        self.life = ShelfLife(facts.now_us, facts.basis.zone)

    def days_since(self, at_us: int | None) -> Any:
        return self._drifting(super().days_since(at_us), 1, 0)

    def covered_days(self, kind: str) -> Any:
        self.life.rests_on_world = True
        return self._drifting(super().covered_days(kind), 1, 0)

    def days_until(self, day: str | None) -> Any:
        return self._drifting(None if day is None else (date.fromisoformat(day) - super().today()).days, 0, -1)

    def today(self) -> date:
        self.life.ends_by(self.life.midnight_us())
        return super().today()

    def stage_days(self) -> float:
        self.life.rests_on_world = True
        return super().stage_days()

    def next_meeting_us(self) -> int | None:
        if (at_us := super().next_meeting_us()) is not None:
            self.life.ends_by(at_us + 1)
        return at_us

    def thread_count(self) -> int:
        for at_us in self.contact["people_us"]:
            if (lapses_us := at_us + self.basis.params.thread_window_days * DAY_US) >= self.now_us:
                self.life.ends_by(lapses_us)
        return super().thread_count()

    def confidence(self, namespace: str) -> float:
        if (confidence := super().confidence(namespace)) and (heard_us := self.heard_us(namespace)) is not None:
            self.life.ends_by(self.now_us + DAY_US - (self.now_us - heard_us) % DAY_US)
        return confidence

    def _drifting(self, value: float | None, smooth: float, stepped: float) -> Drift | None:
        return None if value is None else Drift(self.life, value, smooth, stepped)
