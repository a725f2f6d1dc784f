"""A deal, one statement in its transcript, and every value of one field."""

from datetime import date
from typing import Annotated, Any, Literal

from fastapi import Query, Response

from actors.artifacts import shelf
from actors.artifacts.catalogue import kinds_about
from ledger.errors import NotFound
from ledger.intake import check_field
from ledger.record import render
from ledger.record.claims import from_buyer, from_rep
from ledger.times import day_of, now_us, parse_us
from pulse.access.viewers import DEAL_READERS, allow
from pulse.moments import parse_moment
from pulse.reading import Opened
from pulse.web.deal import course, record, timeline, transcript
from pulse.web.deal.rights import Rights, rights_on
from pulse.web.deal.words import sentence, value_of
from pulse.web.visits import DealRoute, Visit, Visiting, page_routes
from skills.artifacts.kinds import DEAL

routes = page_routes(DealRoute)
PageNumber = Annotated[int, Query(ge=1, le=10**6)]
Persona = Literal["", "user", "champion", "decider"]
_LISTED = 50


@routes.get("/deals/{id:path}")
@allow(*DEAL_READERS)
def whole(
    visit: Visiting,
    id: str,
    view: Literal["overview", "timeline", "documents"] = "overview",
    as_of: str = "",
    persona: Persona = "",
    page: PageNumber = 1,
) -> Response:
    config = visit.reader.config
    opened = _opened(visit, id, as_of, "" if view == "documents" else persona, with_deltas=view == "timeline")
    deal, shown = opened.deal, dict[str, Any]()
    if view == "overview":
        shown = {
            "namespaces": record.namespaces(deal),
            "stages": course.play_map(deal, config.rules),
            "gates": course.gates(deal, config.rules),
            "objections": course.objections(opened.entries),
            "choices": record.choices(),
            "disputes": record.disputes(opened.history),
        }
    elif view == "timeline":
        moments, has_older = timeline.moments(opened, page, persona)
        shown = {"moments": moments, "has_older": has_older, "chart": _chart(deal, visit)}
    else:
        calls = sorted(transcript.documents(opened.entries).values(), reverse=True)
        made = shelf.listed(visit.reader.store, [deal["id"], *deal["aliases"]])[::-1]
        made = [it for it in made if not as_of or parse_us(it["at"]) <= parse_us(deal["as_of"])]
        start, end = (page - 1) * _LISTED, page * _LISTED
        shown = {
            "calls": calls[start:end],
            "artifacts": made[start:end],
            "kinds": {it.name: it.shape.title for it in kinds_about(config, DEAL)},
        }
        shown["has_older"] = max(len(calls), len(made)) > end
    return _render(visit, view, opened, as_of, view=view, persona=persona, page=page, **shown)


@routes.get("/deal/quote")
@allow(*DEAL_READERS)
def quote(visit: Visiting, deal: str, key: str) -> Response:
    opened = _opened(visit, deal)
    if not (entry := opened.history.evidence.get(key)):
        raise NotFound("This deal has no such evidence. It may have been erased.")
    # A confirmed finding is a copy without offsets, so its words are found through the finding.
    heard = opened.history.evidence.get(entry.data.get("finding", ""), entry).data
    source = transcript.source_of(heard, opened.entries)
    span = source and transcript.span_of(heard, source.data["text"])
    field = entry.data["field"]
    others: list[dict[str, Any]] = next(
        (it["said"] for it in opened.deal["fields"][field]["facts"] if key in _keys(it["said"])), []
    )
    return _render(
        visit,
        "quote",
        opened,
        said=render.provenance(entry),
        field=field,
        value=value_of(field, entry.data.get("value")),
        whose="buyer" if from_buyer(entry) else "rep" if from_rep(entry) else entry.data["source"],
        is_live=opened.history.is_live(entry),
        disputes=record.disputes(opened.history, key),
        question=next((it for it in opened.deal["questions"] if it["id"] == key), None),
        others=[it for it in others if it["key"] != key][::-1][:_LISTED],
        source=source,
        passage=source and transcript.passage(source.data["text"], span),
    )


@routes.get("/deal/transcript")
@allow(*DEAL_READERS)
def call(visit: Visiting, deal: str, document: str, start: Annotated[int, Query(ge=0)] = 0) -> Response:
    opened = _opened(visit, deal)
    if not (source := transcript.documents(opened.entries).get(document)):
        raise NotFound("This deal has no such transcript. It may have been erased.")
    found = [it for it in sorted(opened.history.evidence.values()) if it.data.get("document") == document]
    passage = transcript.passage(source.data["text"], None, start)
    findings = [it for it in found if opened.history.is_live(it)]
    return _render(visit, "transcript", opened, source=source, passage=passage, findings=findings)


@routes.get("/deal/field")
@allow(*DEAL_READERS)
def values(
    visit: Visiting, deal: str, field: str, as_of: str = "", persona: Persona = "", page: PageNumber = 1
) -> Response:
    check_field(field)
    opened, size = _opened(visit, deal, as_of, persona), record.VALUES_A_PAGE
    shown = record.field_of(field, opened.deal["fields"][field], (page - 1) * size, size)
    return _render(visit, "field", opened, as_of, field=shown, page=page)


def _opened(visit: Visit, deal: str, as_of: str = "", persona: str = "", with_deltas: bool = False) -> Opened:
    zone = visit.reader.config.rules.basis.zone
    as_of_us = min(now_us(), parse_moment(as_of, zone, "date", end_of_day=True)) if as_of else None
    return visit.reader.opened(deal, now_us(), as_of_us, persona or None, with_deltas)


def _render(visit: Visit, template: str, opened: Opened, as_of: str = "", **shown: Any) -> Response:
    """The past is only looked at."""
    config = visit.reader.config
    rights = rights_on(opened.deal, visit.viewer, config.policy.team)
    return visit.render(
        f"deal/{template}.html",
        deal=opened.deal,
        as_of=as_of,
        today=day_of(now_us(), config.rules.basis.zone),
        first_day=day_of(min(it.at_us for it in opened.entries), config.rules.basis.zone),
        rights=Rights(rights.voice, False, False, []) if as_of else rights,
        sentence=sentence,
        value_of=value_of,
        **shown,
    )


def _chart(deal: dict[str, Any], visit: Visit) -> dict[str, Any] | None:
    def day(at: str) -> date:
        return day_of(parse_us(at), visit.reader.config.rules.basis.zone)

    dashes = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
    lines = [
        {"name": name, "x": list(its), "y": list(its.values()), "mode": "lines+markers"}
        | {"line": {"shape": "hv", "dash": dash}}
        for (name, its), dash in zip(timeline.scores(deal, day).items(), dashes, strict=False)
    ]
    layout = {"yaxis": {"range": [-3, 103]}, "xaxis": {"tickformat": "%-d %b", "nticks": 6}, "hovermode": "x unified"}
    return (
        {"data": lines, "layout": layout | {"showlegend": True, "legend": {"yref": "container", "yanchor": "top"}}}
        if lines
        else None
    )


def _keys(said: list[dict[str, Any]]) -> list[str]:
    return [it["key"] for it in said]
