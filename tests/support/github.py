"""GitHub on loopback: one organisation's repositories, commits and pull requests."""

from hashlib import sha1
from urllib.parse import urlencode

from tests.support.json_service import SECRET, JsonService


class GitHub(JsonService):
    """`gone` holds commits that a comparison can no longer start from."""

    def __init__(self):
        super().__init__()
        self.settings = {"url": self.url, "organisation": "seller"}
        self.repositories, self.commits, self.pulls, self.gone = {}, {}, {}, set()

    def repository(self, name):
        row = {"id": 2**33 + len(self.repositories), "name": name, "full_name": f"seller/{name}", "pushed_at": None}
        self.commits.setdefault(name, [])
        self.pulls.setdefault(name, {})
        return self.repositories.setdefault(name, row)

    def push(self, name, at, message, made=None, login=None):
        self.repository(name)["pushed_at"] = at
        who = {"name": "A Stranger", "email": "stranger@else.example", "date": made or at}
        commit = {"message": message, "author": who, "committer": who}
        sha = sha1(f"{name}{message}".encode()).hexdigest()
        self.commits[name].append({"sha": sha, "commit": commit, "author": login and {"login": login}})

    def pull(self, name, number, at, title, **more):
        self.repository(name)
        row = {"number": number, "state": "open", "title": title, "body": None, "user": None, "merged_at": None}
        self.pulls[name][number] = row | {"updated_at": at} | more

    def answer(self, request):
        query = request.query
        if request.headers.get("Authorization") != f"Bearer {SECRET}" or not request.headers.get("User-Agent"):
            return 401, {"message": "Bad credentials"}
        match request.parts:
            case ["orgs", "seller", "repos"]:
                return self._page(request, list(self.repositories.values()))
            case ["repos", "seller", name, "commits"] if not self.commits[name]:
                return 409, {"message": "Git Repository is empty."}
            case ["repos", "seller", name, "commits"]:
                found = self._until(name, query.get("sha"))[::-1]
                return self._page(
                    request, [it for it in found if it["commit"]["committer"]["date"] >= query.get("since", "")]
                )
            case ["repos", "seller", name, "compare", span] if span.split("...")[0] not in self.gone:
                before, after = (self._until(name, it) for it in span.split("..."))
                status, commits, headers = self._page(request, after[len(before) :])
                return status, {"commits": commits, "files": [{"patch": "+secret diff"}]}, headers
            case ["repos", "seller", name, "pulls"]:
                found = [it for it in self.pulls[name].values() if query.get("state", "open") in ("all", it["state"])]
                found.sort(key=lambda it: it["updated_at"], reverse=query.get("direction") == "desc")
                return self._page(request, found)
        return 404, {"message": "Not Found"}

    def _until(self, name, sha):
        shas = [it["sha"] for it in self.commits[name]]
        return self.commits[name][: shas.index(sha) + 1 if sha else None]

    def _page(self, request, found):
        size, page = min(self.page, int(request.query.get("per_page", 30))), int(request.query.get("page", 1))
        following = f'<{self.url}{request.path}?{urlencode(request.query | {"page": page + 1})}>; rel="next"'
        return 200, found[(page - 1) * size : page * size], {"Link": following} if found[page * size :] else {}
