"""Grain: recorded calls with people from outside, by polling. A webhook only says which to read at once."""

from collections.abc import Collection, Iterator
from functools import cached_property
from hashlib import sha256
from typing import Annotated, Any
from urllib.parse import quote

import orjson
from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from ledger.errors import InvalidInput, TooLarge
from ledger.logs import log
from ledger.times import DAY_US, iso, to_us
from skills.files.transcript import read_grain
from skills.services.http import Refused, Service, bearer, check_token
from skills.services.settings import GrainSettings
from skills.services.source import Check, Coverage, Cursor, Hook, Known, Page, ServiceError

VERSION = "2025-10-31"
# The only filter is on when a call started, and one can be processed or uploaded days after that.
OVERLAP_US = 7 * DAY_US
CALLS_A_PAGE = 10
_INCLUDE = {"participants": True, "hubspot": True}


class _Links(BaseModel):
    hubspot_deal_ids: list[str | int] | None = None


class _Recording(BaseModel):
    """What the poll itself reads of one."""

    id: Annotated[str, Field(min_length=1, max_length=200)]
    start_datetime: AwareDatetime
    participants: list[dict[str, Any]] | None = None
    hubspot: _Links | None = None


class Grain:
    def __init__(self, settings: GrainSettings) -> None:
        self._settings = settings
        self.coverage = Coverage(())

    @cached_property
    def _api(self) -> Service:
        return Service("Grain", self._settings.url, bearer(self._settings.token_from) | {"Public-Api-Version": VERSION})

    def poll(self, cursor: Cursor, cues: Collection[str], known: Known, now_us: int) -> Iterator[Page]:
        began_us = cursor.get("began_us", now_us - self._settings.history_days * DAY_US)
        after_us, read = cursor.get("after_us", began_us), dict(cursor.get("read", {}))
        listed = {it["id"]: it for it in (*self._recordings(after_us), *self._cued(cues)) if _is_sound(it)}
        due = sorted((it for it in listed.values() if read.get(it["id"], [0, ""])[1] != _links(it)), key=_start_us)
        for first in range(0, len(due), CALLS_A_PAGE):
            calls = []
            for recording in due[first : first + CALLS_A_PAGE]:
                if (text := self._transcript(recording)) is not None:
                    read[recording["id"]] = [_start_us(recording), _links(recording)]
                    calls += [text] if text else []
            # Calls are read oldest first, so the window can follow them, and the cursor stays small.
            after_us = max(after_us, min(_start_us(recording), now_us) - OVERLAP_US)
            read = {key: it for key, it in read.items() if it[0] >= after_us - DAY_US}
            yield Page(calls=calls, cursor={"began_us": began_us, "after_us": after_us, "read": read})
        after_us = max(after_us, (now_us - OVERLAP_US) // DAY_US * DAY_US)
        read = {key: it for key, it in read.items() if it[0] >= after_us - DAY_US}
        yield Page(cursor={"began_us": began_us, "after_us": after_us, "read": read})
        self.coverage = Coverage(["calls"], began_us)

    def check(self, known: Known) -> Iterator[Check]:
        self._api.json("POST", "/teams", {})
        yield Check("token", True, "accepted")
        has_any = any(self._recordings(0))
        yield Check("recordings", has_any, "readable" if has_any else "it sees no call with people from outside")

    def cues(self, hook: Hook, now_us: int) -> Collection[str]:
        """Grain signs nothing, so only the id is taken, and the call is read back with our own token."""
        check_token(hook, self._settings.hook_token_from)
        try:
            notice = orjson.loads(hook.body)
            return [str(notice["data"]["id"])] if notice["type"] in ("recording_added", "recording_updated") else []
        except (ValueError, LookupError, TypeError):  # Such as the probe, which has to be answered with 200.
            return []

    def _recordings(self, after_us: int) -> Iterator[dict[str, Any]]:
        asked = {"filter": {"after_datetime": iso(after_us), "participant_scope": "external"}, "include": _INCLUDE}
        followed: set[str] = set()
        while True:
            page = self._api.json("POST", "/recordings", asked)
            is_page = isinstance(page, dict) and isinstance(page.get("recordings"), list)
            if not is_page or str(page.get("cursor")) in followed:
                raise ServiceError("Grain did not answer with a new page of recordings. Check the connection's `url`.")
            yield from page["recordings"]
            if not page.get("cursor"):
                return
            followed.add(str(page["cursor"]))
            asked["cursor"] = page["cursor"]

    def _cued(self, cues: Collection[str]) -> Iterator[dict[str, Any]]:
        for cue in cues:
            recording = self._unless_missing("POST", f"/recordings/{_segment(cue)}", {"include": _INCLUDE})
            if (
                recording
                and _is_sound(recording)
                and any(it.get("scope") == "external" for it in recording.get("participants") or ())
            ):
                yield recording

    def _transcript(self, recording: dict[str, Any]) -> str | None:
        """None while it is being made, and empty if it cannot be read."""
        if not (segments := self._unless_missing("GET", f"/recordings/{_segment(recording['id'])}/transcript")):
            return None
        try:
            if not isinstance(segments, list):
                raise ServiceError("Grain did not answer with a transcript. Check the connection's `url`.")
            return read_grain(recording, segments, f"Grain recording {recording['id']}").text
        except (InvalidInput, TooLarge) as error:
            log.warning("skipped", why=str(error))
            return ""

    def _unless_missing(self, method: str, path: str, body: object = None) -> Any:
        try:
            return self._api.json(method, path, body)
        except Refused as refusal:
            if refusal.status != 404:
                raise
            return None


def _is_sound(recording: object) -> bool:
    try:
        return bool(_Recording.model_validate(recording))
    except ValidationError as invalid:
        where = ".".join(map(str, invalid.errors()[0]["loc"]))
        log.warning("skipped", why=f"Grain sent a recording that cannot be read: see its {where or 'form'}.")
        return False


def _start_us(recording: dict[str, Any]) -> int:
    return to_us(_Recording.model_validate(recording).start_datetime)


def _links(recording: dict[str, Any]) -> str:
    """A call is linked to its deal some time after it ends, and is then read again."""
    deals = (recording.get("hubspot") or {}).get("hubspot_deal_ids") or ()
    return sha256(repr(sorted(map(str, deals))).encode()).hexdigest()[:8]


def _segment(name: str) -> str:
    return quote(name, safe="").replace(".", "%2E")
