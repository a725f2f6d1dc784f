import hmac
import json
from base64 import b64encode

import pytest
from pydantic import ValidationError

from ledger.errors import InvalidInput
from skills.services.hubspot.source import HubSpot
from skills.services.settings import HubSpotSettings
from skills.services.source import Forged, Hook

NOW_US, URL, STAMP = 1_800_000_000_000_000, "https://example.com/hook", "1800000000000"
SIGNATURE, TIMESTAMP = "x-hubspot-signature-v3", "x-hubspot-request-timestamp"
VECTOR = Hook(URL, {SIGNATURE: "AO+DTjLa2Gt+3VuGvMWAV7vuLSIUT08GAYBe3VkFE7c=", TIMESTAMP: STAMP}, b'[{"eventId":1}]')


def settings(**more):
    return HubSpotSettings(kind="hubspot", url="http://127.0.0.1:9", **more)


@pytest.fixture
def source(monkeypatch):
    monkeypatch.setenv("APP_SECRET", "test-secret")
    return HubSpot(settings(secret_from="APP_SECRET"))


def signed(events, url=URL):
    body = json.dumps(events).encode()
    signature = b64encode(hmac.digest(b"test-secret", f"POST{url}".encode() + body + STAMP.encode(), "sha256"))
    return Hook(url, {SIGNATURE: signature.decode(), TIMESTAMP: STAMP}, body)


def test_the_known_signature_is_taken_for_five_minutes(source):
    assert source.cues(VECTOR, NOW_US) == source.cues(VECTOR, NOW_US + 300_000_000) == set()
    for now_us in (NOW_US + 300_001_000, NOW_US - 300_001_000):
        with pytest.raises(Forged, match="five minutes"):
            source.cues(VECTOR, now_us)


@pytest.mark.parametrize(
    "change",
    [
        {"body": b'[{"eventId":2}]'},
        {"url": f"{URL}?x=1"},
        {"headers": {}},
        {"headers": {**VECTOR.headers, TIMESTAMP: "1800000000001"}},
        {"headers": {**VECTOR.headers, TIMESTAMP: "soon"}},
        {"headers": {**VECTOR.headers, SIGNATURE: "é"}},
    ],
)
def test_a_bad_signature_is_refused(source, change):
    with pytest.raises(Forged, match="missing or wrong"):
        source.cues(VECTOR._replace(**change), NOW_US)


@pytest.mark.parametrize("variable", [None, "NOT_SET"])
def test_with_no_secret_every_webhook_is_refused(variable):
    with pytest.raises(Forged, match="takes no webhooks"):
        HubSpot(settings(secret_from=variable)).cues(VECTOR, NOW_US)


def test_only_the_escapes_that_hubspot_decodes_are_decoded(source):
    hook = signed([], f"{URL}?to=a@b:c%20d")._replace(url=f"{URL}?to=a%40b%3Ac%20d")
    assert source.cues(hook, NOW_US) == set()


def test_a_webhook_gives_only_ids(source):
    events = [
        {"subscriptionType": "deal.propertyChange", "objectId": 901, "propertyValue": "closedwon"},
        {"eventType": "deal.merge", "primaryObjectId": 1, "mergedObjectIds": [2], "newObjectId": 3},
        {"subscriptionType": "object.deletion", "objectTypeId": "0-3", "objectId": 4},
        {"subscriptionType": "deal.associationChange", "fromObjectId": 5, "toObjectId": 55},
        {"subscriptionType": "contact.propertyChange", "objectId": 56},
        {"subscriptionType": "ticket.creation", "objectId": 6},
        {"subscriptionType": "deal.creation", "objectId": "../7"},
    ]
    assert source.cues(signed(events), NOW_US) == {"901", "1", "2", "3", "4", "5", "contacts:56"}
    with pytest.raises(InvalidInput, match="JSON array"):
        source.cues(signed({"objectId": 1}), NOW_US)


@pytest.mark.parametrize(
    ("properties", "advice"),
    [
        ({"go_live": "criticalEvent.dat"}, "Did you mean 'criticalEvent.date'"),
        ({"pulse_summary": "impact.hypothesis"}, "Pulse writes"),
        ({"Go live": "criticalEvent.date"}, "internal name"),
    ],
)
def test_a_bad_map_of_properties_is_refused(properties, advice):
    with pytest.raises(ValidationError, match=advice):
        settings(properties=properties)
