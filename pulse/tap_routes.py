"""The HTTP side of questions and the inbox."""

import asyncio
from collections.abc import Callable

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ConfigDict

from ledger.inputs import Label
from ledger.times import now_us
from pulse import answering
from pulse.access.viewers import DEAL_READERS, Forbidden, Viewer, allow
from pulse.access.writes import Checked, check_on, speaking_for
from pulse.ingest.job import Job, Options
from pulse.json_answers import json_answer
from pulse.loading import Loaded
from pulse.reloading import Minder, ThroughRouter
from pulse.writing import Sender


class Answer(BaseModel):
    model_config = ConfigDict(extra="forbid")
    deal: Label
    question: Label
    choice: Label
    by: Label | None = None


class Placing(BaseModel):
    model_config = ConfigDict(extra="forbid")
    id: Label
    deal: Label | None  # null for none.
    reps: list[Label] = []
    by: Label | None = None


def tap_routes(minder: Minder) -> APIRouter:
    routes, reader = APIRouter(prefix="/v1"), minder.reader
    one_at_a_time = asyncio.Lock()  # A double tap has to see the first one's answer.

    async def written(viewer: Viewer, deal: str | None, write: Callable[[Sender], Loaded]) -> dict[str, int]:
        sender = Checked(ThroughRouter(minder, viewer.author), viewer, reader, derived=True)
        if deal:
            await asyncio.to_thread(check_on, viewer, reader, deal)
        elif viewer.role == "rep":
            raise Forbidden("Only a manager or the operator can say that something belongs to no deal.")
        async with one_at_a_time:
            loaded = await asyncio.to_thread(write, sender)
        return {"accepted": loaded.accepted, "duplicates": loaded.duplicates}

    @routes.get("/questions", summary="What one tap would settle, as `pulse questions --json`")
    @allow(*DEAL_READERS)
    def questions(deal: str | None = None, owner: str | None = None) -> Response:
        return json_answer(sorted(answering.open_questions(reader, deal, owner, now_us()), key=lambda it: it["deal"]))

    @routes.post("/answers", summary="Answer a question, as `pulse answer`")
    @allow(*DEAL_READERS)
    async def answer(it: Answer, request: Request) -> dict[str, int]:
        by = speaking_for(request.user, it.by, reader)
        return await written(
            request.user,
            it.deal,
            lambda to: answering.answer(reader, to, it.deal, it.question, it.choice, by, now_us()),
        )

    @routes.get("/inbox", summary="What has not found its deal, as `pulse inbox --json`")
    @allow(*DEAL_READERS)
    def inbox() -> Response:
        from pulse.ingest.placing import listed

        return json_answer(listed(Job(reader, Options(), now_us())))

    @routes.post("/inbox", summary="Put something from the inbox on its deal, as `pulse place`")
    @allow(*DEAL_READERS)
    async def place(it: Placing, request: Request) -> dict[str, int]:
        from pulse.ingest.placing import place

        job = Job(reader, Options(it.deal, reps=tuple(it.reps)), now_us())
        by = speaking_for(request.user, it.by, reader)
        return await written(request.user, it.deal, lambda to: place(it.id, job, to, by))

    return routes
