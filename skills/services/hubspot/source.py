"""HubSpot as a live source."""

from collections.abc import Collection, Iterator
from functools import cached_property

import httpx

from ledger.secrets import secret
from ledger.times import now_us
from skills.services.http import Service, bearer
from skills.services.hubspot import hooks
from skills.services.hubspot.api import Api
from skills.services.hubspot.checks import checks
from skills.services.hubspot.poll import COVERS, Poll
from skills.services.hubspot.values import number
from skills.services.hubspot.write_back import write_back
from skills.services.settings import HubSpotSettings
from skills.services.source import Check, Coverage, Cursor, Forged, Hook, Known, Page


class HubSpot:
    def __init__(self, settings: HubSpotSettings) -> None:
        self._settings = settings
        self._in_use: list[str] = []

    @property
    def coverage(self) -> Coverage:
        """Never calls: a logged one does not show what was said."""
        return Coverage(["crm", *(COVERS[kind] for kind in self._in_use)])

    def poll(self, cursor: Cursor, cues: Collection[str], known: Known, now_us: int) -> Iterator[Page]:
        poll = Poll(self._api, self._settings, cursor, known, now_us)
        yield from poll.pages(cues)
        self._in_use = poll.cursor["in_use"]

    def report(self, cursor: Cursor, known: Known, now_us: int) -> Cursor:
        if not self._settings.write_back:
            return cursor
        return {**cursor, "written": write_back(self._api, known, cursor.get("written", {}), now_us)}

    def check(self, known: Known) -> Iterator[Check]:
        return checks(self._api, self._settings, known, now_us())

    def cues(self, hook: Hook, now_us: int) -> Collection[str]:
        if not (key := self._settings.secret_from and secret(self._settings.secret_from)):
            raise Forged("This connection takes no webhooks: `secret_from` does not name a variable that is set.")
        hooks.verify(hook, key, now_us)
        return hooks.named(hook.body)

    @cached_property
    def _api(self) -> Api:
        return Api(Service("HubSpot", self._settings.url, bearer(self._settings.token_from), _interval_s))


def _interval_s(headers: httpx.Headers) -> float:
    """A search names no interval. Its limit is by the second, and five such waits outlast the other."""
    return (number(headers.get("X-HubSpot-RateLimit-Interval-Milliseconds")) or 2_000) / 1_000
