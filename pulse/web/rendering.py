"""Jinja, and what every template is given."""

import re
import secrets
from collections.abc import Container, Mapping
from datetime import tzinfo
from functools import cache, partial
from hashlib import sha256
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from fastapi import Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from actors.config import Config
from actors.ring.chief_of_staff.kinds import ROLE as CHIEF
from predicates.rules import Rules
from predicates.standing import BANDS
from pulse.access.keys import csrf_token
from pulse.web.filters import FILTERS

PLOTLY = "plotly.min.js"
# The path, its label, and whose home it is. Otherwise a role's home is the first that it may open.
LINKS = (
    ("/me", "My work", ("rep",)),
    ("/pipeline", "Pipeline", ("manager",)),
    ("/forecast", "Forecast", ("md",)),
    ("/escalations", "Escalations", ()),
    ("/ring", "Engagement", ("principal",)),
    ("/backtest", "Backtest", ()),
    ("/rules", "Rules", ()),
    ("/supervisor", "Supervisor", ("operator",)),
)


@cache
def static_files() -> dict[str, Path]:
    own = {path.name: path for path in Path(__file__).with_name("static").iterdir()}
    return own | {PLOTLY: Path(str(files("plotly") / "package_data" / PLOTLY))}


@cache
def static(name: str) -> str:
    """The address changes with the content, so browsers may keep it for good."""
    mark = version("plotly") if name == PLOTLY else sha256(static_files()[name].read_bytes()).hexdigest()[:10]
    return f"/static/{name}?v={mark}"


@cache
def _map_style_ids() -> list[str]:
    """plotly.js adds its maps' styles inline, which the policy would refuse, unless something has their id."""
    return re.findall(r'getElementById\("([0-9a-f]{64})"\)', static_files()[PLOTLY].read_text(encoding="utf-8"))


def tracks_deals(request: Request) -> bool:
    return bool(request.app.state.monitor.minder.reader.config.settings.tracks_deals)


def may(request: Request, path: str) -> bool:
    roles, is_of_deals = request.app.state.audiences.get(path, ((), False))
    return bool(request.user) and request.user.has_any(roles) and (tracks_deals(request) or not is_of_deals)


def here(request: Request) -> str:
    query = request.scope["query_string"].decode("latin-1")
    return quote(request.scope["path"]) + (f"?{query}" if query else "")


def is_refresh(request: Request) -> bool:
    return "x-live-refresh" in request.headers


def render(request: Request, template: str, status: int, context: Mapping[str, Any]) -> Response:
    session, rules = request.state.session, request.app.state.monitor.minder.reader.config.rules
    shared = {
        "viewer": request.user,
        "path": request.scope["path"],
        "query": request.query_params,
        "here": here(request),
        "team_after": {gate.id: gate.to_team for gate in rules.gates},
        "ceiling": partial(_ceiling, rules),
        "zone": _zone(request),
        "csrf": csrf_token(session) if session else "",
        "once": secrets.token_hex(8),  # By which a form that is sent twice is known.
        "flash": request.app.state.flashes.take(session) if session and not is_refresh(request) else None,
        "links": [(path, label) for path, label, _ in LINKS if may(request, path)],
        "may": partial(may, request),
        "with_query": partial(_with_query, request),
    }
    shared["ui"] = _environment().get_template("ui.html").make_module(shared)
    return HTMLResponse(_environment().get_template(template).render(shared | dict(context)), status)


def _ceiling(rules: Rules, caps: Container[str]) -> str | None:
    """The highest band that these caps allow. The deal's own may be lower."""
    return min((it.shape.band for it in rules.caps if it.shape.id in caps), key=BANDS.index, default=None)


def _zone(request: Request) -> tzinfo:
    """The ring's pages are on the principal's clock."""
    config: Config = request.app.state.monitor.minder.reader.config
    return config.zone_of(CHIEF) if request.scope["path"].split("/")[1] == "ring" else config.rules.basis.zone


def _with_query(request: Request, **changes: object) -> str:
    kept = [(name, value) for name, value in request.query_params.multi_items() if name not in changes]
    query = urlencode([*kept, *((name, value) for name, value in changes.items() if value not in (None, ""))])
    return quote(request.scope["path"]) + (f"?{query}" if query else "")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("pulse.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= FILTERS
    environment.globals |= {"static": static, "map_style_ids": _map_style_ids()}
    return environment
