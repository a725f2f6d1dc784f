"""The principal's pages from the architect: the ADRs, and one ADR with its checklists."""

import secrets
from typing import Any

from fastapi import Response

from actors.ring.architect.params import ROLE
from actors.ring.architect.register import STAGES, STATUSES
from ledger.errors import InvalidInput, NotFound, Problem
from ledger.times import now_us
from pulse.access.viewers import allow
from pulse.asking import agent_named, ask
from pulse.ring import architect
from pulse.ring.adrs import Adrs
from pulse.web.papers import as_html
from pulse.web.visits import Visit, Visiting, page_routes

routes = page_routes()
_PROSE = ("title", "context", "chosen", "because", "reuse")
_LINES = ("drivers", "options", "upsides", "downsides", "risks")
_TICKED = ("pods", "surfaces", "supersedes", "beside", "signals")
_DONE = {
    "submit": "It is submitted.",
    "answer": "The answers are recorded.",
    "ratify": "It is ratified.",
    "reject": "It is rejected.",
    "prioritise": "It is open.",
    "edit": "It is changed, and back at draft.",
}


@routes.get("/ring/adrs")
@allow("principal")
def listed(visit: Visiting, stage: str = "", status: str = "") -> Response:
    adrs = Adrs(visit.reader)
    agent = adrs.architect
    beside = {
        "decisions": architect.decisions(agent),
        "cases": [it for it in agent.cases().values() if it["status"] == "open"],
        "plans": list(agent.plans(now_us()).values()),
    }
    return _page(visit, adrs, "adrs", shown=adrs.listed(stage, status), statuses=STATUSES, **beside)


@routes.post("/ring/adrs")
@allow("principal")
def propose(visit: Visiting) -> Response:
    key = _tell(visit, "propose", _text(visit))
    adr = Adrs(visit.reader).caused_by(key)
    return visit.done(f"{adr['id']} is proposed.", f"/ring/adrs/{adr['id']}")


@routes.get("/ring/adrs/{id}")
@allow("principal")
def one(visit: Visiting, id: str, format: str = "") -> Response:
    adrs = Adrs(visit.reader)
    if format == "md":
        name, markdown = adrs.exported(id)
        saving = {"Content-Disposition": f'attachment; filename="{name}"'}
        return Response(markdown, headers=saving, media_type="text/markdown")
    adr = adrs.one(id)
    review = adr["adversarial_review"]
    return _page(visit, adrs, "adr", adr=adr, review=review and as_html(review["markdown"]))


@routes.post("/ring/adrs/{id}")
@allow("principal")
def act(visit: Visiting, id: str) -> Response:
    if (action := visit.field("action")) not in _DONE:
        raise NotFound(f"An ADR has no such action. There are: {', '.join(_DONE)}.")
    said: dict[str, Any] = {it: visit.field(it) for it in ("revision", "by", "note", "instead_of") if visit.field(it)}
    if action == "answer":
        said["answers"] = {it[2:]: visit.field(it) for it in visit.form if it.startswith("q-")}
        if not said["answers"]:
            raise InvalidInput([Problem("answer one question at least.")])
    said |= _text(visit) if action == "edit" else {}
    _tell(visit, action, said | {"adr": id})
    return visit.done(_DONE[action])


def _tell(visit: Visit, action: str, said: dict[str, Any]) -> str:
    agent_named(visit.reader, ROLE)
    key = f"{action}-{visit.field('key') or secrets.token_hex(16)}"
    ask(visit.sender(), f"architect.{action}", said, key, visit.viewer.author)
    return key


def _text(visit: Visit) -> dict[str, Any]:
    """A ticked box is named for its list and its value, as `pods:Data`."""
    return {
        **{it: visit.field(it) for it in _PROSE},
        **{it: [line for line in visit.field(it).split("\n") if line.strip()] for it in _LINES},
        **{it: [name.partition(":")[2] for name in visit.form if name.startswith(f"{it}:")] for it in _TICKED},
    }


def _page(visit: Visit, adrs: Adrs, template: str, /, **context: Any) -> Response:
    """A form's `key` makes sending it twice count once."""
    shared = {
        "key": secrets.token_hex(16),
        "stages": STAGES,
        "routed": architect.routed(adrs.architect, adrs.rules.own.recent_days),
        "everything": adrs.listed(),
        "max_open": adrs.rules.own.max_open,
        "people": adrs.architect.people(),
        "pods": adrs.architect.pods(),
        "surfaces": list(adrs.rules.compliance.surfaces),
    }
    return visit.render(f"ring/{template}.html", **shared, **context)
