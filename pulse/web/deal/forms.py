"""The routes that write to a deal."""

import threading
from collections.abc import Callable
from dataclasses import replace

from fastapi import Response

from ledger.errors import InvalidInput
from pulse.access.viewers import DEAL_READERS, MANAGERS, Role, allow
from pulse.web.deal import uploads, writes
from pulse.web.deal.words import for_the_form, sentence
from pulse.web.visits import DealRoute, Visiting, page_routes

routes = page_routes(DealRoute)
# A double click has to see what the first click wrote.
_TURNS = [threading.Lock() for _ in range(64)]


def _add_form(does: Callable[[writes.Submission], list[str]], roles: tuple[Role, ...] = DEAL_READERS) -> None:
    @routes.post(f"/deal/{does.__name__}")
    @allow(*roles)
    def submit(visit: Visiting) -> Response:
        try:
            with _TURNS[hash(visit.field("deal")) % len(_TURNS)]:
                return visit.done("\n".join(does(writes.Submission(visit))))
        except InvalidInput as refusal:
            worded = [
                replace(it, message=(for_the_form if it.file else sentence)(it.message)) for it in refusal.problems
            ]
            raise type(refusal)(worded) from None


for _does in (writes.add, writes.confirm, writes.dispute, writes.answer, writes.handoff, writes.note, uploads.upload):
    _add_form(_does)
_add_form(writes.waive, MANAGERS)
