"""The last quarter of an hour of throughput, latency, queue depth and lag. It is kept in memory, by the web process."""

from collections import deque
from collections.abc import Mapping
from statistics import median
from typing import Any, NamedTuple

SAMPLE_S = 2
KEPT_S = 15 * 60


class Sample(NamedTuple):
    """Of the time since the one before. None is "not known", which a chart shows as a gap."""

    at_us: int
    events_per_s: float | None
    median_commit_s: float | None
    slowest_commit_s: float | None
    deepest_queue: int
    lag: int | None  # Of the follower that is furthest behind.


class History:
    def __init__(self) -> None:
        self.samples: deque[Sample] = deque(maxlen=KEPT_S // SAMPLE_S)
        self._commits_s: list[float] = []
        self._deepest = 0
        self._counted: tuple[int, int] | None = None  # When the ledger's events were last counted, and how many.

    def committed(self, seconds: float, depth: int) -> None:
        """A queue only shrinks when a commit ends, so these depths include every peak."""
        self._commits_s.append(seconds)
        self._deepest = max(self._deepest, depth)

    def sample(self, now_us: int, events: int | None, depth: int, lag: int | None) -> None:
        rate = None
        if events is not None:
            # A restore shortens the ledger, and a clock can be set back.
            if self._counted and events >= self._counted[1] and now_us > self._counted[0]:
                rate = (events - self._counted[1]) * 1e6 / (now_us - self._counted[0])
            self._counted = (now_us, events)
        commits_s, deepest = self._commits_s, max(self._deepest, depth)
        self._commits_s, self._deepest = [], 0
        typical_s = median(commits_s) if commits_s else None
        self.samples.append(Sample(now_us, rate, typical_s, max(commits_s, default=None), deepest, lag))


class Followers:
    """How far each has read. One that is dead or hung says nothing, and its lag has to go on growing."""

    def __init__(self) -> None:
        self._read: dict[tuple[str, int], Mapping[str, int]] = {}

    def hear(self, supervisor: Mapping[str, Any]) -> None:
        said = {(it["role"], it["slot"]): it["followed"] for it in supervisor["actors"] if "followed" in it}
        heard = {place: followed or self._read.get(place, {}) for place, followed in said.items()}
        # When every lane has its writer, any other has been taken away.
        self._read = heard if supervisor["ready"] else self._read | heard

    def lags(self, lengths: Mapping[str, int]) -> list[dict[str, Any]]:
        """For each role and the stream that it follows, of its shard that is furthest behind."""
        lags: dict[tuple[str, str], int] = {}
        for (role, _), followed in self._read.items():
            for stream in followed.keys() & lengths.keys():
                lags[role, stream] = max(lags.get((role, stream), 0), lengths[stream] - followed[stream])
        return [{"role": role, "stream": stream, "events": lag} for (role, stream), lag in sorted(lags.items())]
