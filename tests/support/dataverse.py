"""Dataverse on loopback: tables with change tracking."""

from collections import defaultdict

from tests.support.json_service import EntraService, refusal

KEYS = {"opportunities": "opportunityid", "new_requests": "new_requestid"}


class Dataverse(EntraService):
    """Raising `era` expires the delta links. A round's link covers only what changes after its last page."""

    def __init__(self):
        super().__init__()
        self.settings = self.app | {"url": self.url, "territory": ["OWNER-1"]}
        self.tables, self.version, self.era, self.tracks, self._rounds = defaultdict(dict), 0, 1, True, []

    def save(self, name, at, /, table="opportunities", **columns):
        self.version += 1
        row = {KEYS[table]: name, "statecode": 0, "_ownerid_value": "owner-1", "estimatedvalue": 987654.0}
        row |= self.tables[table].get(name, (0, {}))[1] | columns
        self.tables[table][name] = self.version, row | {"modifiedon": at, "@odata.etag": f'W/"{self.version}"'}

    def delete(self, name):
        self.version += 1
        self.tables["opportunities"][name] = self.version, {"id": name, "reason": "deleted"}

    def serve(self, request):
        query, table = request.query, request.parts[-1]
        is_tracked = "odata.track-changes" in request.headers.get("Prefer", "")
        if request.headers.get("OData-Version") != "4.0" or (is_tracked and "$filter" in query):
            return refusal(400, "0x80060888")
        era, after = map(int, query.get("$deltatoken", f"{self.era}!0").split("!"))
        if era != self.era:
            return refusal(400, "0x80044352")
        if "$skiptoken" in query:
            rows = self._rounds[int(query["$skiptoken"])]
        else:
            since = query.get("$filter", "").rpartition(" ")[2]
            kept = {*query["$select"].split(","), KEYS[table], "@odata.etag", "id", "reason"}
            rows = [
                {name: value for name, value in row.items() if name in kept}
                for version, row in sorted(self.tables[table].values(), key=lambda it: it[0])
                if version > after and ("$deltatoken" in query or row.get("modifiedon", "") > since)
            ]
        link = f"{self.url}/api/data/v9.2/{table}?$select={query['$select']}"
        if rows[self.page :]:
            self._rounds.append(rows[self.page :])
            return 200, {"value": rows[: self.page], "@odata.nextLink": f"{link}&$skiptoken={len(self._rounds) - 1}"}
        delta = {"@odata.deltaLink": f"{link}&$deltatoken={self.era}%21{self.version}"}
        return 200, {"value": rows} | (delta if is_tracked and self.tracks else {})
