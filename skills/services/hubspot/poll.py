"""One poll. The cursor that goes with a page vouches only for what that page, and those before it, have stored."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

from ledger.inputs import SourceKind
from ledger.logs import log
from ledger.times import DAY_US, iso
from skills.services.http import Refused
from skills.services.hubspot.account import Account, read_account
from skills.services.hubspot.activities import ASKED_OF, WHEN
from skills.services.hubspot.api import SEARCH_PAGE, Api, chunks, is_denied
from skills.services.hubspot.deal_events import is_deleted
from skills.services.hubspot.refresh import Refresher
from skills.services.hubspot.scan import DEALS, OTHERS, OVERLAP_MS, State, binned, scan
from skills.services.hubspot.values import KEY, digest, is_id, moment_us
from skills.services.settings import HubSpotSettings
from skills.services.source import Cursor, Known, Page, ServiceError

# A team that has logged none for this long keeps them elsewhere, so their absence here shows nothing.
IN_USE_DAYS = 30
COVERS: dict[str, SourceKind] = {"emails": "mail", "meetings": "calendar"}

Pages = Iterator[tuple[list[str], State]]


def is_in_use(api: Api, kind: str, now_us: int) -> bool:
    return bool(api.search(kind, [[(WHEN, "GTE", (now_us - IN_USE_DAYS * DAY_US) // 1_000)]], last=True).records)


class Poll:
    def __init__(self, api: Api, settings: HubSpotSettings, cursor: Cursor, known: Known, now_us: int) -> None:
        self._api, self._settings, self._known = api, settings, known
        self._now_us, self._now_ms = now_us, now_us // 1_000
        self._is_first = "swept_ms" not in cursor
        self._is_daily = self._now_ms - cursor.get("swept_ms", 0) >= DAY_US // 1_000
        self.cursor: dict[str, Any] = dict(cursor)

    def pages(self, cues: Collection[str]) -> Iterator[Page]:
        account = self._account()
        yield from self._people(account)
        scans = self._open_scans()
        readable = sorted({OTHERS[name].kind for name in scans})
        self._plan(account, readable)
        refresher = Refresher(self._api, self._settings, account, self._known, readable, self._is_first, self._now_us)
        waiting: set[str] = set()
        for deals in self._touched(cues, scans, readable):
            waiting.update(deals)
            if len(waiting) >= SEARCH_PAGE:
                yield from self._refresh(refresher, waiting, {})
                yield Page(cursor=dict(self.cursor))
                waiting = set()
        yield from self._refresh(refresher, waiting, {})
        yield from self._deletions(refresher)
        self._finish(readable)
        yield Page(cursor=dict(self.cursor))

    def _account(self) -> Account:
        account, before = read_account(self._api, self._known.zone), self.cursor.get("details")
        if not account.details:
            log.warning("the token may not read the account's time zone and currency", see="pulse doctor")
            return replace(account, details=before)
        details = {name: account.details.get(name) for name in ("portalId", "timeZone", "companyCurrency")}
        if before and before["portalId"] != details["portalId"]:  # With a sandbox's token, every deal looks deleted.
            raise ServiceError(
                f"{self._settings.token_from} is for HubSpot account {details['portalId']}, and this connection has "
                f"read account {before['portalId']}. Put that account's token back, or use another workspace."
            )
        self.cursor["details"] = details
        return account

    def _people(self, account: Account) -> Iterator[Page]:
        people, (last_us, last) = list(account.people.values()), self.cursor.get("people", (0, ""))
        if account.owners is not None and (mark := digest(people)) != last:
            # Not dated by the clock, so that after a crash it is the same event again.
            at_us = max([last_us + 1, *(moment_us(it.get("updatedAt")) or 0 for it in account.owners)])
            self.cursor["people"] = [at_us, mark]
            about = {"key": f"{KEY}:people:{at_us}:{mark}", "at": iso(at_us), "source": self._settings.name}
            yield Page([{"type": "crm_people", "people": people, **about}], dict(self.cursor), self._is_first)

    def _open_scans(self) -> dict[str, Pages]:
        """The first page of each shows whether the token may read that kind."""
        scans: dict[str, Pages] = {}
        for name, stream in OTHERS.items():
            state = self.cursor.pop(name, {"since_ms": self._now_ms - OVERLAP_MS})
            if stream.kind in ASKED_OF and stream.kind not in self._settings.activity:
                continue
            pages = scan(self._api, stream, state, self._now_ms)
            try:
                scans[name], self.cursor[name] = chain([next(pages)], pages), state
            except Refused as error:
                if not is_denied(error):
                    raise
        return scans

    def _plan(self, account: Account, readable: list[str]) -> None:
        """Every deal is read again when its values may have come to mean something else."""
        meanings = account.meanings() | {"settings": [list(self._settings.properties.items())]}
        before = self.cursor.get("meanings", {})
        is_same = all(digest(meanings[name][:count]) == mark for name, (count, mark) in before.items())
        if not (before and is_same and set(readable) <= set(self.cursor["readable"])):
            self.cursor["deals"] = {"since_ms": 0}
        elif self._is_daily and not self._is_first and self.cursor.get("sweeping_ms") is None:
            # An association can change with no modified time moving, and search can be later than the overlap.
            since_ms = min(self.cursor["deals"]["since_ms"], self.cursor["swept_ms"] - OVERLAP_MS)
            self.cursor |= {"deals": {"since_ms": since_ms, "and_open": True}, "sweeping_ms": self._now_ms}
        self.cursor["meanings"] = {name: [len(items), digest(items)] for name, items in meanings.items()}
        self.cursor["readable"] = readable

    def _touched(self, cues: Collection[str], scans: Mapping[str, Pages], readable: list[str]) -> Iterator[list[str]]:
        """Ids of deals. The cursor is moved past each list before it is yielded."""
        yield [it for it in cues if is_id(it)]
        for kind in readable:
            yield self._deals_of(kind, [id for it in cues if is_id(id := it.removeprefix(f"{kind}:")) and id != it])
        reads_all = self.cursor["deals"] == {"since_ms": 0}
        for name, pages in scans.items():
            for ids, state in pages:
                deals = [] if reads_all else self._deals_of(OTHERS[name].kind, ids)
                self.cursor[name] = state
                yield deals
        for ids, state in scan(self._api, DEALS, self.cursor["deals"], self._now_ms):
            self.cursor["deals"] = state
            yield ids

    def _deals_of(self, kind: str, ids: list[str]) -> list[str]:
        return [deal for deals in self._api.links(kind, "deals", ids).values() for deal in deals]

    def _deletions(self, refresher: Refresher) -> Iterator[Page]:
        for records, state in binned(self._api, self.cursor.get("bin", {})):
            deleted_us = {it["id"]: moment_us(it.get("archivedAt")) or self._now_us for it in records}
            stored = self._known.entries(deleted_us, ("deal", "merge"))
            news = [id for id, its in stored.items() if not is_deleted(its) and all(it.type == "deal" for it in its)]
            yield from self._refresh(refresher, news, deleted_us)
            if state:
                self.cursor["bin"] = state
        if self._is_daily and not self._is_first:  # A deal that is deleted for good is not in the bin.
            for ids in chunks((it["id"] for it in self._known.deals() if not it["outcome"] and is_id(it["id"])), 100):
                yield from self._refresh(refresher, set(ids) - self._api.read("deals", ids, ()).keys(), {})

    def _finish(self, readable: list[str]) -> None:
        in_use = [] if self._is_daily else self.cursor["in_use"]
        self.cursor["in_use"] = [
            kind for kind in COVERS if kind in readable and (kind in in_use or is_in_use(self._api, kind, self._now_us))
        ]
        if self._is_daily:
            self.cursor["swept_ms"] = self.cursor.pop("sweeping_ms", self._now_ms)

    def _refresh(self, refresher: Refresher, ids: Collection[str], binned: Mapping[str, int]) -> Iterator[Page]:
        for some in chunks(sorted(ids), SEARCH_PAGE):
            yield from (Page(events, None, self._is_first) for events in refresher.refresh(some, binned) if events)
