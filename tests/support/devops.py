"""Azure DevOps on loopback: the revisions feed, making a work item, and finding one by its tag."""

import json
import re
from base64 import b64encode

from tests.support.json_service import SECRET, JsonService


class DevOps(JsonService):
    """`made` holds the fields of each item made through the API. Raising `era` expires the feed's tokens."""

    def __init__(self):
        super().__init__()
        self.settings = {"url": f"{self.url}/seller", "project": "Acme One"}
        self.revisions, self.made, self.era, self.pause_s = [], {}, 1, None

    def revise(self, item, at, title, **fields):
        fields = {"State": "Active", "AreaPath": "Acme One\\Data", "WorkItemType": "Task", "Title": title} | fields
        fields |= {"ChangedDate": at, "RevisedDate": "9999-01-01T00:00:00Z"}
        rev = 1 + sum(it["id"] == item for it in self.revisions)
        self.revisions.append({"id": item, "rev": rev, "fields": {f"System.{k}": v for k, v in fields.items()}})

    def answer(self, request):
        if request.headers.get("Authorization") != f"Basic {b64encode(f':{SECRET}'.encode()).decode()}":
            return 203, "<html>Sign in</html>"
        if request.query.get("api-version") != "7.1":
            return 400, {"message": "No api-version was supplied."}
        match request.method, request.parts[request.parts.index("wit") + 1 :]:
            case "GET", ["reporting", "workitemrevisions" | "workItemRevisions"]:
                return self._batch(request.query)
            case "POST", ["wiql"]:
                tag = re.fullmatch(r".* \[System.Tags\] CONTAINS '([\w-]+)'", json.loads(request.data)["query"])[1]
                return 200, {"workItems": [{"id": n} for n, it in self.made.items() if it.get("System.Tags") == tag]}
            case "POST", ["workitems", "$Task"] if request.headers["Content-Type"] == "application/json-patch+json":
                fields = {it["path"].removeprefix("/fields/"): it["value"] for it in json.loads(request.data)}
                if not 0 < len(fields.get("System.Title", "")) <= 255:
                    return 400, {"typeKey": "RuleValidationException"}
                self.made[item := 1_000 + len(self.made)] = fields
                return 200, {"id": item, "rev": 1, "fields": fields}
        return 404, {"typeKey": "WorkItemUnauthorizedAccessException"}

    def _batch(self, query):
        if "continuationToken" in query:
            era, first = map(int, query["continuationToken"].split(";"))
            if era != self.era or "startDateTime" in query:
                return 400, {"message": "The continuation token is not valid."}
        else:
            first = sum(it["fields"]["System.ChangedDate"] <= query.get("startDateTime", "") for it in self.revisions)
        end = min(first + self.page, len(self.revisions))
        left_out = () if query.get("$expand") == "fields" else ("System.Description", "System.History")
        values = [
            it | {"fields": {name: value for name, value in it["fields"].items() if name not in left_out}}
            for it in self.revisions[first:end]
        ]
        # As in the vendor's example, the link keeps none of the first call's options.
        link = f"{self.url}/seller/_apis/wit/reporting/workItemRevisions?continuationToken={self.era};{end}"
        batch = {"values": values, "nextLink": f"{link}&api-version=7.1", "isLastBatch": end == len(self.revisions)}
        return 200, batch, {"Retry-After": self.pause_s} if self.pause_s else {}
