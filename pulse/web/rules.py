"""The briefs, the caps matrix and the predicates in force, to read only."""

from functools import partial
from typing import Literal

from fastapi import Response

from predicates.reading_aloud import in_words
from predicates.shapes import DeskFile, GatesFile, ParamsFile
from pulse.access.viewers import DEAL_READERS, allow
from pulse.web.deal.words import sentence
from pulse.web.filters import plain
from pulse.web.visits import Visiting, page_routes
from roles.matrix import blocks

routes = page_routes()
# A variable that starts with one of these says too little by its last part alone.
_KINDS = {
    "param": "the setting “{}”",
    "play": "play {}",
    "passed": "{} is passed",
    "count": "the number of “{}”",
    "attributed": "each of “{}” has a speaker",
    "covered_days": "days of {} covered",
}


@routes.get("/rules")
@allow(*DEAL_READERS)
def show(visit: Visiting, view: Literal["gates", "plays", "risks", "briefs", "caps"] = "gates") -> Response:
    config = visit.reader.config
    files = {name: it for name, it in config.rule_files().items() if name.endswith(".json")}
    return visit.render(
        f"rules/{view}.html",
        view=view,
        rules=config.rules,
        briefs=config.briefs,
        files=files,
        gates=files["predicates/gates.json"].load(GatesFile).gates if view == "gates" else (),
        desk=files["predicates/desk.json"].load(DeskFile).checks if view == "gates" else (),
        params=files["predicates/params.json"].load(ParamsFile) if view == "risks" else None,
        blocks=blocks(config.briefs.values()) if view == "caps" else (),
        words=partial(in_words, name_of=_variable),
        sentence=sentence,
    )


def _variable(name: str) -> str:
    kind, _, rest = name.partition(".")
    if kind in _KINDS:
        return _KINDS[kind].format(rest if kind in ("play", "passed", "covered_days") else plain(rest))
    is_score = rest.endswith(("Index", "QualityScore", "confidence"))
    return f"“{plain(kind)} {plain(rest).lower()}”" if is_score else f"“{plain(name)}”"
