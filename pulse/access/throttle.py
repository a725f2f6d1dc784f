"""A limit on failed sign-ins from one address."""

from collections import deque

from ledger.errors import Unavailable

FAILURES = 10
WINDOW_US = 60_000_000
_REMEMBERED = 10_000


class TooManyTries(Unavailable):
    """Even a good key has to wait, or the limit would not slow a guesser."""


class Throttle:
    def __init__(self) -> None:
        self._failures: deque[tuple[int, str, int]] = deque(maxlen=_REMEMBERED)

    def check(self, address: str, now_us: int) -> None:
        while self._failures and self._failures[0][0] <= now_us - WINDOW_US:
            self._failures.popleft()
        # Each wrong key counts once, so a script that still has a revoked token locks nobody out.
        if len({key for _, by, key in self._failures if by == address}) >= FAILURES:
            raise TooManyTries("Too many sign-ins from this address have failed. Wait a minute, then try again.")

    def note_failure(self, address: str, key: str, now_us: int) -> None:
        self._failures.append((now_us, address, hash(key)))
