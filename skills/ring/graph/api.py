"""What every call to Graph shares."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from skills.ring.entra import EntraToken
from skills.ring.items import text_of
from skills.ring.pace import Pace
from skills.ring.source_settings import GraphSettings
from skills.services.http import Service

PAGE = 50


def graph(settings: GraphSettings, pace: Pace) -> Service:
    # Without the first, a message's id changes when it moves to another folder, as a draft does when it is sent.
    headers = {"Prefer": f'IdType="ImmutableId", odata.maxpagesize={PAGE}'}
    token = EntraToken(settings, settings.url, pace)
    return Service("Microsoft Graph", settings.url, headers, sleep=pace.sleep, auth=token, admit=pace.admit)


def path(*parts: str) -> str:
    """With no leading slash, so errors leave it out: it may hold an address."""
    return "/".join(quote(part, safe="") for part in parts)


def body_of(row: Mapping[str, Any]) -> str:
    body = row.get("body") or {}
    content = body.get("content") or ""
    return text_of(content) if str(body.get("contentType")).lower() == "html" else content
