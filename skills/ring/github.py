"""An organisation's commits and pull requests. Diffs that come with an answer are never looked at."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

import httpx

from ledger.times import iso, parse_us
from skills.ring.items import Batch, Item, Party
from skills.ring.pace import Pace
from skills.ring.source_settings import GitHubSettings
from skills.services.http import Answer, Refused, Service, bearer
from skills.services.source import Cursor

_HEADERS = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28", "User-Agent": "pulse"}
_OVERLAP_US = 60_000_000
Row = dict[str, Any]


def github(settings: GitHubSettings, pace: Pace) -> Service:
    headers = _HEADERS | bearer(settings.token_from)
    return Service("GitHub", settings.url, headers, _wait_s, pace.sleep, is_throttled=_is_throttled, admit=pace.admit)


def repositories(service: Service, organisation: str) -> list[Row]:
    """A fork's commits are someone else's work."""
    listed = _pages(service, f"/orgs/{quote(organisation, safe='')}/repos", {"sort": "full_name"})
    return [it for page in listed for it in page if not it.get("fork") and not it.get("archived")]


@dataclass(frozen=True)
class Repository:
    service: Service
    row: Row
    back_us: int
    now_us: int

    def read(self, cursor: Cursor) -> Iterator[Batch]:
        since_us = self.now_us - self.back_us
        state: dict[str, Any] = {"head": None, "pushed": None, "commits_us": since_us, "pulls_us": since_us, **cursor}
        if (pushed := self.row.get("pushed_at")) != state["pushed"]:
            head = self._head()
            for commits in self._commits(state["head"], head, state["commits_us"]) if head else ():
                yield Batch(commits)
            state = state | {"head": head, "pushed": pushed, "commits_us": since_us}
            yield Batch(cursor=state)
        newest_us = None
        for pulls in self._pulls(state["pulls_us"] - _OVERLAP_US):
            # What is edited during the scan moves to the first page, which has been read. So that page sets the mark.
            newest_us = newest_us or max((it.at_us for it in pulls), default=None)
            yield Batch(pulls)
        yield Batch(cursor=state | {"pulls_us": max(state["pulls_us"], newest_us or 0)})

    def _head(self) -> str | None:
        try:
            return str(self.service.json("GET", self._path("commits"), per_page=1)[0]["sha"])
        except Refused as refused:
            if refused.status != 409:  # The repository is empty.
                raise
            return None

    def _commits(self, base: str | None, head: str, since_us: int) -> Iterator[list[Item]]:
        """By the last head and not by time, since a commit made on Monday may be pushed on Friday."""
        if base == head:
            return
        if base:
            try:
                for page in _pages(self.service, self._path(f"compare/{base}...{head}"), {}):
                    yield [self._commit(it, parse_us(self.row["pushed_at"])) for it in page["commits"]]
                return
            except Refused as refused:
                if refused.status not in (404, 422):  # History was rewritten, and the old head is gone.
                    raise
        for page in _pages(self.service, self._path("commits"), {"sha": head, "since": iso(since_us // 10**6 * 10**6)}):
            yield [self._commit(it, 0) for it in page]

    def _pulls(self, since_us: int) -> Iterator[list[Item]]:
        for page in _pages(self.service, self._path("pulls"), {"state": "all", "sort": "updated", "direction": "desc"}):
            yield (recent := [self._pull(it) for it in page if parse_us(it["updated_at"]) >= since_us])
            if len(recent) < len(page):
                return

    def _commit(self, row: Row, pushed_us: int) -> Item:
        commit, name = row["commit"], [self.row["id"], row["sha"]]
        author, (title, _, body) = commit.get("author") or {}, commit["message"].partition("\n")
        return Item(
            "commit",
            "github",
            name,
            name,
            pushed_us or parse_us(commit["committer"]["date"]),
            title,
            body,
            Party(author.get("name") or "", author.get("email") or "", _login(row.get("author"))),
            repository=self.row["name"],
            remark=f"In {self.row['name']}",
            ref=row["sha"],
            link=row.get("html_url"),
        )

    def _pull(self, row: Row) -> Item:
        """Two edits in one second share a time, so the content is part of the id."""
        state = "merged" if row.get("merged_at") else "draft" if row.get("draft") else row["state"]
        name, body, login = [self.row["id"], row["number"]], row.get("body") or "", _login(row.get("user"))
        return Item(
            "pull_request",
            "github",
            [*name, row["updated_at"], state, row["title"], body],
            name,
            parse_us(row["updated_at"]),
            row["title"],
            body,
            Party(login, login=login),
            [Party(login=_login(it)) for it in row.get("requested_reviewers") or ()],
            repository=self.row["name"],
            is_bulk=login.endswith("[bot]"),
            state=state,
            label=f"Pull request {int(row['number'])}",
            remark=f"In {self.row['name']}",
            ref=f"{self.row['name']}#{int(row['number'])}",
            link=row.get("html_url"),
        )

    def _path(self, rest: str) -> str:
        return f"/repos/{quote(self.row['full_name'])}/{rest}"


def _pages(service: Service, path: str, params: Mapping[str, Any]) -> Iterator[Any]:
    answer = service.ask("GET", path, params={**params, "per_page": 100})
    while True:
        yield service.parsed(answer)
        links = httpx.Response(200, headers={"Link": answer.headers.get("Link", "")}).links
        if "next" not in links:
            return
        answer = service.ask("GET", service.own(links["next"]["url"]))


def _login(user: Row | None) -> str:
    return (user or {}).get("login") or ""


def _is_throttled(answer: Answer) -> bool:
    is_spent = answer.headers.get("x-ratelimit-remaining") == "0" or b"secondary rate limit" in answer.data.lower()
    return answer.status == 429 or (answer.status == 403 and is_spent)


def _wait_s(headers: httpx.Headers) -> float:
    reset = headers.get("x-ratelimit-reset", "")
    is_primary = headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal()
    return max(0, int(reset) - time.time()) + 1 if is_primary else 60
