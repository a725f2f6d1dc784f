"""The split by time. It goes by dates alone, and never looks at which deals were won."""

from bisect import bisect, bisect_left
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import accumulate
from math import ceil
from typing import NamedTuple

from ledger.times import DAY_US
from pulse.backtest.records import Life

_WEEK_US = 7 * DAY_US
_A_MONDAY_US = 4 * DAY_US  # 5 January 1970.
_CLOSES_COVERED = 0.9
_MOST_MONDAYS = 26


class Periods(NamedTuple):
    """Each Monday is followed for the same time. Otherwise the last ones would hold only the quick outcomes."""

    follow_us: int
    earlier: Sequence[int]
    later: Sequence[int]

    def moments_of(self, life: Life) -> list[int]:
        both = [*self.earlier, *self.later]
        return [both[it] for it in _counted(life, both, self.follow_us)]


def split(lives: Collection[Life]) -> Periods | None:
    """None if the history is too short to follow an earlier Monday to its end, and then a later one."""
    if not lives:
        return None
    lengths = sorted(it.known_us - it.opened_us for it in lives)
    weeks = ceil(lengths[ceil(_CLOSES_COVERED * len(lengths)) - 1] / _WEEK_US)
    follow_us = weeks * _WEEK_US
    # An export often starts at some close date. Before that, it holds only the deals that lasted until then.
    first_us, last_us = min(it.closed_us for it in lives), max(it.known_us for it in lives)
    mondays = range(first_us + (_A_MONDAY_US - first_us) % _WEEK_US, last_us - follow_us + 1, _WEEK_US)
    counts = Counter(it for life in lives for it in _counted(life, mondays, follow_us))
    before = [0, *accumulate(counts[it] for it in range(len(mondays)))]

    def balance(cut: int) -> int:
        """Best where the earlier period has twice the records of the later."""
        return min(before[cut - weeks], 2 * (before[-1] - before[cut]))

    if (cut := max(range(weeks + 1, len(mondays)), key=balance, default=None)) is None or not balance(cut):
        return None
    earlier, later = range(cut - weeks), range(cut, len(mondays))
    return Periods(follow_us, *(_thinned([mondays[n] for n in it if counts[n]]) for it in (earlier, later)))


def _counted(life: Life, moments: Sequence[int], follow_us: int) -> range:
    """Where the deal was open, and had its outcome within the time followed."""
    start = max(bisect(moments, life.opened_us), bisect_left(moments, life.known_us - follow_us))
    return range(start, bisect_left(moments, life.closed_us))


def _thinned(mondays: list[int]) -> list[int]:
    return mondays[:: ceil(len(mondays) / _MOST_MONDAYS)]
