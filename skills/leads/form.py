"""A web form, or a partner's system, that posts one lead at a time."""

from collections.abc import Iterator
from urllib.parse import parse_qsl

import orjson

from ledger.errors import InvalidInput, Problem
from skills.leads.lead import lead_of
from skills.services.http import check_token, required
from skills.services.settings import LeadSettings
from skills.services.source import Check, Hook, Known, Page

_MAX_FIELDS = 500


class LeadForm:
    def __init__(self, settings: LeadSettings) -> None:
        self._settings = settings

    def receive(self, hook: Hook, known: Known, now_us: int) -> Page:
        check_token(hook, self._settings.token_from)
        try:
            if hook.body.lstrip().startswith(b"{"):
                fields = {name: str(it) for name, it in orjson.loads(hook.body).items() if isinstance(it, str | int)}
            else:
                fields = dict(parse_qsl(hook.body.decode(), max_num_fields=_MAX_FIELDS))
        except ValueError:
            fields = {}
        if not fields or hook.headers.get("content-type", "").startswith("multipart/"):
            raise InvalidInput([Problem("send one lead, as a JSON object or a URL-encoded form, in UTF-8.")])
        return Page(leads=[lead_of(fields, self._settings.channel)], is_strict=True)

    def check(self, known: Known) -> Iterator[Check]:
        required(self._settings.token_from)
        yield Check("token", True, f"set. Post leads to /v1/hooks/{self._settings.name}?token=...")
