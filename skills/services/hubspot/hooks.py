"""A webhook is only a cue to read something again. Nothing in it is stored."""

import hmac
import re
from base64 import b64encode
from urllib.parse import unquote

import orjson

from ledger.errors import InvalidInput, Problem
from skills.services.hubspot.values import is_id
from skills.services.source import Forged, Hook

MAX_AGE_MS = 5 * 60_000
_DECODED = re.compile(r"%(3A|2F|3F|40|21|24|27|28|29|2A|2C|3B)", re.I)
_KINDS = {
    "deal": "",
    "0-3": "",
    "contact": "contacts:",
    "0-1": "contacts:",
    "company": "companies:",
    "0-2": "companies:",
}
_IDS = ("objectId", "primaryObjectId", "newObjectId", "fromObjectId")


def verify(hook: Hook, secret: str, now_us: int) -> None:
    """Only version 3 is taken, since the others can be replayed."""
    stamp, given = (hook.headers.get(f"x-hubspot-{it}", "") for it in ("request-timestamp", "signature-v3"))
    url = _DECODED.sub(lambda found: unquote(found[0]), hook.url)
    signed = hmac.digest(secret.encode(), f"POST{url}".encode() + hook.body + stamp.encode(), "sha256")
    if not is_id(stamp) or not hmac.compare_digest(b64encode(signed), given.encode()):
        raise Forged("The signature is missing or wrong. Check the client secret, and `public_url` in pulse.yaml.")
    if abs(now_us // 1_000 - int(stamp)) > MAX_AGE_MS:
        raise Forged("The signature was not made within five minutes of now.")


def named(body: bytes) -> set[str]:
    """Deals by their id, and other records as `contacts:55`."""
    try:
        events = orjson.loads(body)
    except orjson.JSONDecodeError:
        events = None
    if not isinstance(events, list) or not all(isinstance(it, dict) for it in events):
        raise InvalidInput([Problem("a HubSpot webhook is a JSON array of events.")])
    found = set()
    for event in events:
        kind = str(event.get("subscriptionType") or event.get("eventType")).partition(".")[0]
        if kind == "object":
            kind = str(event.get("objectTypeId") or event.get("fromObjectTypeId"))
        merged = event.get("mergedObjectIds")
        ids = map(str, [*map(event.get, _IDS), *(merged if isinstance(merged, list) else ())])
        found |= {_KINDS[kind] + id for id in ids if kind in _KINDS and is_id(id)}
    return found
