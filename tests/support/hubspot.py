"""HubSpot's CRM API on loopback, with its caps and its traps."""

import json
import operator
import re
import threading
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from ledger.times import iso, now_us

TOKEN = "pat-token-of-the-fake"
KINDS = ("deals", "contacts", "companies", "emails", "calls", "meetings")
STAGES = {
    "appointmentscheduled": ("Appointment Scheduled", "0.2"),
    "qualifiedtobuy": ("Qualified To Buy", "0.4"),
    "presentationscheduled": ("Presentation Scheduled", "0.6"),
    "decisionmakerboughtin": ("Decision Maker Bought-In", "0.8"),
    "contractsent": ("Contract Sent", "0.9"),
    "closedwon": ("Closed Won", "1.0"),
    "closedlost": ("Closed Lost", "0.0"),
}
_BUILT_IN = {
    "deals": "dealname amount closedate pipeline dealstage createdate hubspot_owner_id hs_is_closed hs_is_closed_won "
    "closed_lost_reason deal_currency_code hs_manual_forecast_category hs_merged_object_ids",
    "contacts": "firstname lastname email jobtitle hs_merged_object_ids",
    "companies": "name domain industry country numberofemployees annualrevenue hs_merged_object_ids",
    "emails": "hs_timestamp hubspot_owner_id hs_email_direction hs_email_status hs_email_from_email "
    "hs_email_from_firstname hs_email_from_lastname hs_email_subject hs_email_text",
    "calls": "hs_timestamp hubspot_owner_id hs_call_status hs_call_disposition hs_call_body",
    "meetings": "hs_timestamp hubspot_owner_id hs_meeting_outcome hs_meeting_title hs_meeting_body",
}
_OPERATORS = {"EQ": "eq", "NEQ": "ne", "LT": "lt", "LTE": "le", "GT": "gt", "GTE": "ge"}


class Refusal(Exception):
    def __init__(self, status, category, headers=None):
        self.answer = status, {"status": "error", "message": "Refused.", "category": category}, headers or {}


def too_many(retry_after=None):
    interval = {"X-HubSpot-RateLimit-Interval-Milliseconds": "20", "X-HubSpot-RateLimit-Remaining": "0"}
    return Refusal(429, "RATE_LIMITS", interval if retry_after is None else {"Retry-After": str(retry_after)})


@dataclass
class Row:
    id: int
    values: dict = field(default_factory=dict)
    history: dict = field(default_factory=dict)
    archived_at: str | None = None


def _modified(kind):
    return "lastmodifieddate" if kind == "contacts" else "hs_lastmodifieddate"


def _stamp(at):
    return at or iso(now_us() // 1000 * 1000)


@cache
def _comparable(value):
    if value.isdigit():
        return int(value)
    return round(datetime.fromisoformat(value).timestamp() * 1000) if value.endswith("Z") else value


def _passes(values, test):
    value = values.get(test["propertyName"])
    if value is None:
        return test["operator"] == "NEQ"
    return getattr(operator, _OPERATORS[test["operator"]])(_comparable(value), _comparable(test["value"]))


def _cap(size, most):
    if size > most:
        raise Refusal(400, "VALIDATION_ERROR")


def _page(items, asked, most, shown=lambda it: it):
    start, limit = int(asked.get("after", 0)), int(asked.get("limit", 10))
    _cap(limit, most)
    more = {"paging": {"next": {"after": str(start + limit)}}} if start + limit < len(items) else {}
    return {"results": [shown(it) for it in items[start : start + limit]], **more}


class FakeHubSpot:
    """`before(number, path)` runs ahead of each request. It may raise a Refusal, or change the account."""

    def __init__(self, search_cap=10_000):
        self.search_cap, self.links_a_page = search_cap, 500
        self.account = {"portalId": 3, "timeZone": "America/New_York", "companyCurrency": "USD"}
        self.pipelines, self.owners, self.groups = {}, {}, {"dealinformation"}
        self.rows = {kind: {} for kind in KINDS}
        self.index = {kind: {} for kind in KINDS}  # What search sees.
        self.index_is_late, self._unindexed = False, []
        self.defined = {
            kind: dict.fromkeys([*names.split(), "hs_object_id", _modified(kind)], "dealinformation")
            for kind, names in _BUILT_IN.items()
        }
        self.links, self.primary, self.merged = defaultdict(dict), {}, {}
        self.denied = set()  # Kinds, "owners", "account" or "write": the scopes that the token lacks.
        self.failing = set()  # Ids that a batch read reports an error for.
        self.requests, self.asked_for, self.written = [], set(), []
        self.before = lambda number, path: None
        for stage, (label, probability) in STAGES.items():
            self.stage(stage, label, probability)

    def stage(self, id, label, probability="0.5", pipeline=("default", "Sales Pipeline")):
        stages = self.pipelines.setdefault(pipeline[0], {"id": pipeline[0], "label": pipeline[1], "stages": {}})
        metadata = {"isClosed": str(probability in ("0.0", "1.0")).lower(), "probability": probability}
        stages["stages"][id] = {"id": id, "label": label, "archived": False, "metadata": metadata}

    def owner(self, id, first, last, email=None, archived=False, type="PERSON"):
        about = {"firstName": first, "lastName": last, "archived": archived, "type": type}
        self.owners[id] = {"id": str(id), **about, **({"email": email} if email else {})}

    def put(self, kind, id, at=None, **values):
        at, row = _stamp(at), self.rows[kind].setdefault(id, Row(id))
        if kind == "deals" and not row.values:
            values = {"pipeline": "default", "dealstage": "appointmentscheduled", "createdate": at} | values
        for name, value in values.items():
            self.defined[kind].setdefault(name, "dealinformation")
            if row.values.get(name) != value:
                entry = {"value": value or "", "timestamp": at, "sourceType": "CRM_UI"}
                row.history[name] = [*row.history.get(name, ()), entry][-20:]
        row.values = {"createdAt": at} | row.values | values | {"hs_object_id": str(id), _modified(kind): at}
        if stage := self.pipelines.get(row.values.get("pipeline"), {}).get("stages", {}).get(values.get("dealstage")):
            row.values["hs_is_closed"] = stage["metadata"]["isClosed"]
            row.values["hs_is_closed_won"] = str(stage["metadata"]["probability"] == "1.0").lower()
        self._unindexed.append((kind, id, row.values))
        if not self.index_is_late:
            self.catch_up()

    def deal(self, id, at=None, **values):
        self.put("deals", id, at, **values)

    def catch_up(self):
        for kind, id, values in self._unindexed:
            self.index[kind][id] = values
        self._unindexed = []

    def link(self, kind, id, **others):
        """As in HubSpot, it changes no modified time."""
        for other, ids in others.items():
            for it in ids:
                self.links[kind, id, other][it] = self.links[other, it, kind][id] = True

    def delete(self, kind, id, for_good=False):
        self.rows[kind][id].archived_at = _stamp(None)
        self.index[kind].pop(id, None)
        if for_good:
            del self.rows[kind][id]

    def restore(self, kind, id):
        self.rows[kind][id].archived_at = None
        self.put(kind, id)

    def merge(self, primary, other, into, lingers=False):
        """`into` may be a third id. A deal that lingers is still found and read as if nothing had happened."""
        deals = self.rows["deals"]
        former = [it for id in (primary, other) for it in deals[id].values.get("hs_merged_object_ids", "").split(";")]
        deals[into] = Row(into, dict(deals[primary].values), dict(deals[primary].history))
        for old in (gone := [it for it in (primary, other) if it != into]):
            self.link("deals", into, **{kind: list(self.links["deals", old, kind]) for kind in KINDS})
            if not lingers:
                self.delete("deals", old, for_good=True)
                self.merged = {id: into if to == old else to for id, to in self.merged.items()} | {old: into}
        self.deal(into, hs_merged_object_ids=";".join(filter(None, [*former, *map(str, gone)])))

    def answer(self, method, target, token, body):
        url = urlsplit(target)
        self.requests.append(f"{method} {url.path}")
        try:
            self.before(len(self.requests), url.path)
            if token != f"Bearer {TOKEN}":
                raise Refusal(401, "INVALID_AUTHENTICATION")
            asked = json.loads(body) if body else dict(parse_qsl(url.query))
            for pattern, handler in self._ROUTES.items():
                if found := re.fullmatch(pattern, f"{method} {url.path}"):
                    answer = handler(self, asked, *found.groups())
                    return 207 if answer.get("errors") else 200, answer, {}
            raise Refusal(404, "NOT_FOUND")
        except Refusal as refusal:
            return refusal.answer

    def _need(self, *scopes):
        if self.denied.intersection(scopes):
            raise Refusal(403, "MISSING_SCOPES")

    def _live(self, kind, id):
        row = self.rows[kind].get(id)
        return row if row and not row.archived_at else None

    def _shown(self, kind, values, names):
        self.asked_for.update(names)
        known = {name: values.get(name) for name in (*names, _modified(kind)) if name in self.defined[kind]}
        times = {"createdAt": values["createdAt"], "updatedAt": values[_modified(kind)]}
        return {"id": values["hs_object_id"], "properties": known, **times}

    def _details(self, _):
        self._need("account")
        return self.account

    def _pipelines(self, _):
        self._need("deals")
        return {"results": [it | {"stages": list(it["stages"].values())} for it in self.pipelines.values()]}

    def _owners(self, asked):
        self._need("owners")
        is_archived = asked.get("archived") == "true"
        return _page([it for it in self.owners.values() if it["archived"] == is_archived], asked, 500)

    def _list(self, asked, kind):
        self._need(kind)
        is_archived = asked.get("archived") == "true"
        rows = [row for row in self.rows[kind].values() if bool(row.archived_at) == is_archived]
        return _page(rows, asked, 100, lambda row: self._shown(kind, row.values, ()) | {"archivedAt": row.archived_at})

    def _search(self, asked, kind):
        self._need(kind)
        groups = [it["filters"] for it in asked.get("filterGroups", ())] or [[]]
        _cap(int(asked.get("after", 0)) + asked.get("limit", 10), self.search_cap)
        for size, most in ((len(json.dumps(asked)), 3_000), (len(groups), 5), (len(asked.get("sorts", ())), 1)):
            _cap(size, most)
        if any(test["propertyName"] not in self.defined[kind] for tests in groups for test in tests):
            raise Refusal(400, "VALIDATION_ERROR")
        rows = self.index[kind].values()
        found = [it for it in rows if any(all(_passes(it, test) for test in tests) for tests in groups)]
        for sort in asked.get("sorts", ()):
            found.sort(key=lambda it: _comparable(it[sort["propertyName"]]), reverse=sort["direction"] == "DESCENDING")
        names = asked.get("properties", ())
        return {"total": len(found), **_page(found, asked, 200, lambda it: self._shown(kind, it, names))}

    def _read(self, asked, kind):
        self._need(kind)
        with_history = asked.get("propertiesWithHistory", ())
        _cap(len(asked["inputs"]), 50 if with_history else 100)
        results, errors = {}, defaultdict(list)
        for id in (int(it["id"]) for it in asked["inputs"]):
            row = self._live(kind, self.merged.get(id, id) if kind == "deals" else id)
            if not row or id in self.failing:
                errors["INTERNAL_ERROR" if row else "OBJECT_NOT_FOUND"].append(str(id))
                continue
            # The order of the values is not promised, so it is neither.
            past = {name: (it := row.history.get(name, []))[1::2] + it[::2] for name in with_history}
            results[row.id] = self._shown(kind, row.values, asked["properties"]) | {"propertiesWithHistory": past}
        errors = [{"status": "error", "category": it, "context": {"ids": ids}} for it, ids in errors.items()]
        return {"status": "COMPLETE", "results": list(results.values()), "errors": errors}

    def _associations(self, asked, kind, other):
        self._need(kind, other)
        _cap(len(asked["inputs"]), 1_000)
        results, errors = [], []
        for given in asked["inputs"]:
            id = int(given["id"])
            found = [it for it in self.links.get((kind, id, other), ()) if self._live(other, it)]
            if not found or not self._live(kind, id):
                none = {"category": "OBJECT_NOT_FOUND", "subCategory": "crm.associations.NO_ASSOCIATIONS_FOUND"}
                errors.append(none | {"context": {"fromObjectId": [given["id"]]}})
                continue
            page = _page(found, given | {"limit": self.links_a_page}, 500)
            to = [
                {"toObjectId": it, "associationTypes": [{"category": "HUBSPOT_DEFINED", "typeId": type_id}]}
                for it in page.pop("results")
                for type_id in [5 if other == "companies" and self.primary.get(id) == it else 341]
            ]
            results.append({"from": {"id": given["id"]}, "to": to, **page})
        return {"status": "COMPLETE", "results": results, "errors": errors}

    def _update(self, asked):
        self._need("write")
        _cap(len(asked["inputs"]), 100)
        if any(name not in self.defined["deals"] for it in asked["inputs"] for name in it["properties"]):
            raise Refusal(400, "VALIDATION_ERROR")
        for it in asked["inputs"]:
            self.written.append((it["id"], it["properties"]))
            self.deal(int(it["id"]), **{name: value or None for name, value in it["properties"].items()})
        return {"status": "COMPLETE", "results": [{"id": it["id"]} for it in asked["inputs"]]}

    def _properties(self, _):
        return {"results": [{"name": name, "groupName": group} for name, group in self.defined["deals"].items()]}

    def _create_property(self, asked):
        self._need("write")
        if asked["name"] in self.defined["deals"] or asked["groupName"] not in self.groups:
            raise Refusal(400, "VALIDATION_ERROR")
        self.defined["deals"][asked["name"]] = asked["groupName"]
        return {name: asked[name] for name in ("name", "label", "type", "fieldType", "groupName")}

    def _groups(self, _):
        return {"results": [{"name": name} for name in self.groups]}

    def _create_group(self, asked):
        self._need("write")
        if asked["name"] in self.groups:
            raise Refusal(409, "CONFLICT")
        self.groups.add(asked["name"])
        return asked

    _ROUTES = {
        r"GET /account-info/2026-09/details": _details,
        r"GET /crm/pipelines/2026-09/deals": _pipelines,
        r"GET /crm/owners/2026-09": _owners,
        r"GET /crm/objects/2026-09/(\w+)": _list,
        r"POST /crm/objects/2026-09/(\w+)/search": _search,
        r"POST /crm/objects/2026-09/(\w+)/batch/read": _read,
        r"POST /crm/objects/2026-09/deals/batch/update": _update,
        r"POST /crm/associations/2026-09/(\w+)/(\w+)/batch/read": _associations,
        r"GET /crm/properties/2026-09/deals": _properties,
        r"POST /crm/properties/2026-09/deals": _create_property,
        r"GET /crm/properties/2026-09/deals/groups": _groups,
        r"POST /crm/properties/2026-09/deals/groups": _create_group,
    }

    def __enter__(self):
        fake = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

            def do_GET(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                status, answer, headers = fake.answer(self.command, self.path, self.headers["Authorization"], body)
                text = json.dumps(answer).encode()
                self.send_response(status)
                for name, value in {"Content-Type": "application/json", "Content-Length": len(text), **headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(text)

            do_POST = do_GET

            def handle(self):
                with suppress(ConnectionError):  # Its client was killed.
                    super().handle()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
