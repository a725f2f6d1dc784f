"""OData's delta rounds, as Graph and Dataverse both give them."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ledger.signals import opaque_id
from skills.services.http import Refused, Service
from skills.services.source import ServiceError

# Graph's and Dataverse's words for a token that they no longer know.
_EXPIRED = ("syncstatenotfound", "syncstateinvalid", "resyncrequired", "0x80044352", "expiredversionstamp")
_REPEATS = 3


class Page(NamedTuple):
    rows: list[dict[str, Any]]
    link: str | None  # To go on from. On the last page it is the next round's.
    is_last: bool
    is_fresh: bool  # The first page of a round that starts from nothing.


def pages(service: Service, link: str | None, first: str, params: Mapping[str, Any], **request: Any) -> Iterator[Page]:
    """From `link`, or from the start if there is none or it has expired. A round starts again once at most."""
    may_restart, digests = True, dict[str, int]()
    while True:
        try:
            answer = service.ask(
                "GET", service.own(link) if link else first, params=None if link else params, **request
            )
        except Refused as refused:
            if not (link and may_restart and (refused.status == 410 or any(it in refused.said for it in _EXPIRED))):
                raise
            link, may_restart, digests = None, False, {}
            continue
        found = service.parsed(answer)
        rows, following = found["value"], found.get("@odata.nextLink")
        digest = opaque_id(rows)
        digests[digest] = digests.get(digest, 0) + 1
        if rows and digests[digest] > _REPEATS:
            raise ServiceError("The service gave one page again and again. The next sweep tries afresh.")
        yield Page(rows, following or found.get("@odata.deltaLink"), not following, link is None)
        if not (link := following):
            return
