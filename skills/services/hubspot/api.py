"""The calls that Pulse makes to HubSpot, each within its cap."""

import time
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from skills.services.http import Refused, Service
from skills.services.hubspot.values import MERGED, Record, merged_ids
from skills.services.source import ServiceError

VERSION = "2026-09"
OBJECTS = f"/crm/objects/{VERSION}"
PROPERTIES = f"/crm/properties/{VERSION}/deals"
ID = "hs_object_id"
SEARCH_PAGE = 200
SEARCHES_A_SECOND = 4  # Of the five that all of an account's integrations share.
_PRIMARY_COMPANY = 5
_NOT_FOUND = "OBJECT_NOT_FOUND"

Item = TypeVar("Item")
Filter = tuple[str, str, object]  # A property, an operator and a value.


class Found(NamedTuple):
    records: list[Record]
    total: int


class Api:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._searched_s: deque[float] = deque(maxlen=SEARCHES_A_SECOND)

    def call(self, method: str, path: str, body: object = None, **params: Any) -> dict[str, Any]:
        if not isinstance(answer := self._service.json(method, path, body, **params), dict):
            raise _unlike_hubspot(path)
        return answer

    def pages(self, path: str, after: str | None = None, **params: Any) -> Iterator[tuple[list[Record], str | None]]:
        """Each with where the next begins."""
        while True:
            answer = self.call("GET", path, **params, **({"after": after} if after else {}))
            yield _results(answer, path), (after := _next(answer, after))
            if not after:
                return

    def listed(self, path: str, **params: Any) -> list[Record]:
        return [record for records, _ in self.pages(path, **params) for record in records]

    def search(
        self, kind: str, groups: Iterable[Iterable[Filter]], properties: Sequence[str] = (ID,), last: bool = False
    ) -> Found:
        """The first page, by id, of what passes every filter of some group; or only the last such record."""
        if len(self._searched_s) == self._searched_s.maxlen:
            time.sleep(max(0, self._searched_s[0] + 1 - time.monotonic()))
        self._searched_s.append(time.monotonic())
        body = {
            "filterGroups": [
                {"filters": [{"propertyName": name, "operator": test, "value": str(it)} for name, test, it in group]}
                for group in groups
            ],
            "sorts": [{"propertyName": ID, "direction": "DESCENDING" if last else "ASCENDING"}],
            "properties": properties,
            "limit": 1 if last else SEARCH_PAGE,
        }
        answer = self.call("POST", path := f"{OBJECTS}/{kind}/search", body)
        return Found(_results(answer, path), answer.get("total", 0))

    def read(
        self, kind: str, ids: Iterable[str], properties: Iterable[str], history: Sequence[str] = ()
    ) -> dict[str, Record]:
        """Left out are those that HubSpot says do not exist. An id that was merged away may give its survivor."""
        found: dict[str, Record] = {}
        path, asked = f"{OBJECTS}/{kind}/batch/read", {"properties": sorted({*properties, MERGED})}
        for some in chunks(sorted(set(ids)), 50 if history else 100):
            body = {"inputs": [{"id": it} for it in some], "propertiesWithHistory": history, **asked}
            answer = self.call("POST", path, body)
            records = {record["id"]: record for record in _results(answer, path)}
            absent = (
                it for error in answer.get("errors", ()) if error.get("category") == _NOT_FOUND for it in _ids(error)
            )
            if dropped := set(some).difference(records, absent, *map(merged_ids, records.values())):
                raise ServiceError(f"HubSpot left {min(dropped)} out of a read of {kind}. The next poll asks again.")
            found |= records
        return found

    def links(self, kind: str, other: str, ids: Iterable[str]) -> dict[str, list[str]]:
        """For each record, the others that it is associated with, by id but with a primary company first."""
        path = f"/crm/associations/{VERSION}/{kind}/{other}/batch/read"
        ranked: dict[str, set[tuple[bool, int]]] = defaultdict(set)
        for some in chunks(sorted(set(ids)), 1_000):
            wanted: dict[str, str | None] = dict.fromkeys(some)
            while wanted:
                inputs = [{"id": id, "after": after} if after else {"id": id} for id, after in wanted.items()]
                answer = self.call("POST", path, {"inputs": inputs})
                # Having no association is reported as an error too.
                if any(error.get("category") != _NOT_FOUND for error in answer.get("errors", ())):
                    raise ServiceError(f"HubSpot gave only some {other} of {kind}. The next poll asks again.")
                results = {str(it["from"]["id"]): it for it in _results(answer, path)}
                for id, result in results.items():
                    ranked[id].update((not _is_primary(it), int(it["toObjectId"])) for it in result["to"])
                wanted = {id: after for id, it in results.items() if (after := _next(it, wanted.get(id)))}
        return {id: [str(it) for _, it in sorted(found)] for id, found in ranked.items()}


def is_denied(error: Refused) -> bool:
    """Whether the token lacks a scope."""
    return error.status == 403


def chunks(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while some := list(islice(remaining, size)):
        yield some


def _results(answer: dict[str, Any], path: str) -> list[Record]:
    if not isinstance(results := answer.get("results"), list):
        raise _unlike_hubspot(path)
    return results


def _next(answer: dict[str, Any], previous: str | None) -> str | None:
    after: str | None = ((answer.get("paging") or {}).get("next") or {}).get("after")
    if after and after == previous:
        raise ServiceError("HubSpot gave the same page twice. The next poll asks again.")
    return after


def _ids(error: dict[str, Any]) -> list[str]:
    return [str(it) for it in (error.get("context") or {}).get("ids", ())]


def _is_primary(link: dict[str, Any]) -> bool:
    kinds = link.get("associationTypes", ())
    return any((it.get("category"), it.get("typeId")) == ("HUBSPOT_DEFINED", _PRIMARY_COMPANY) for it in kinds)


def _unlike_hubspot(path: str) -> ServiceError:
    return ServiceError(f"The answer to {path} is not HubSpot's. Check the connection's `url`.")
