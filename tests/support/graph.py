"""Microsoft Graph on loopback, with the traps that its documentation and its users describe."""

import json
from collections import defaultdict

from tests.support.json_service import EntraService, refusal

USER = "u-noor"


def mailbox(who):
    name, _, address = who.rstrip(">").rpartition("<")
    return {"emailAddress": {"name": name.strip() or address, "address": address}}


class Graph(EntraService):
    """`sent` is what left. With `is_slow`, a sent message still looks like a draft. Clearing `links` expires them."""

    def __init__(self):
        super().__init__()
        self.settings = self.app | {"url": f"{self.url}/v1.0", "user": USER}
        self.drafts, self.sent, self.is_slow = {}, [], False
        self.folders, self.channels, self.events, self.chats, self.transcripts = (
            defaultdict(list), defaultdict(list), {}, [], [],
        )  # fmt: skip
        self.contents, self.links, self.filter_cap, self.loops = {}, {}, 5_000, False

    def mail(self, name, at, subject, body="", sender="x@else.example", to=(), folder="inbox", user=USER, **more):
        message = {"id": f"AAk{name}=", "internetMessageId": f"<{name}@mail.example>", "conversationId": f"c-{name}"}
        message |= {"subject": subject, "receivedDateTime": at, "from": mailbox(sender), "isDraft": False}
        message |= {"toRecipients": [*map(mailbox, to)], "body": {"contentType": "html", "content": body}}
        self.folders[user, folder].append(message | more)

    def meeting(self, name, subject, start, end, people=(), **more):
        times = {
            key: {"dateTime": f"{at[:19]}.0000000", "timeZone": "UTC"} for key, at in (("start", start), ("end", end))
        }
        event = {"id": name, "subject": subject, "type": "singleInstance", "isCancelled": False, **times}
        self.events[name] = event | {"attendees": [*map(mailbox, people)]} | more

    def post(self, name, at, text, sender, channel=None, replies_to=None):
        message = {"id": name, "replyToId": replies_to, "messageType": "message", "deletedDateTime": None}
        message |= {"createdDateTime": at, "lastModifiedDateTime": at, "chatId": None if channel else "19:a@thread.v2"}
        message |= {"from": {"user": {"id": f"id-{sender}", "displayName": sender}}}
        (self.channels[channel] if channel else self.chats).append(
            message | {"body": {"contentType": "text", "content": text}}
        )

    def transcribe(self, name, at, lines):
        """With no lines, its meeting has expired."""
        self.transcripts.append({"id": name, "meetingId": f"m-{name}", "createdDateTime": at})
        cues = (f"0:0:{n}.0 --> 0:0:{n}.250\n<v {who}>{words}</v>" for n, (who, words) in enumerate(lines))
        self.contents[name] = "\n\n".join(["WEBVTT", *cues]) if lines else None

    def serve(self, request):
        if 'IdType="ImmutableId"' not in request.headers.get("Prefer", ""):
            return refusal(400, "MutableIdsWouldBreakThisTest")
        query = request.query
        if token := query.get("$skiptoken") or query.get("$deltatoken"):
            if len(query) > 1:
                return refusal(400, "BadRequest")
            return self.links[token]() if token in self.links else refusal(410, "SyncStateNotFound")
        since = query.get("$filter", "").rpartition(" ")[2]
        match request.method, request.parts[1:]:
            case "POST", ["users", _, "messages"]:
                self.drafts[name := f"AAd/{len(self.drafts)}="] = json.loads(request.data) | {"isDraft": True}
                return 201, self.drafts[name] | {"id": name}
            case "POST", ["users", _, "messages", name, "send"] if name in self.drafts:
                self.sent.append(self.drafts[name])
                self.drafts[name]["isDraft"] = False
                return 202, ""
            case "GET", ["users", _, "messages", name] if name in self.drafts:
                return 200, {"id": name, "isDraft": self.is_slow or self.drafts[name]["isDraft"]}
            case "GET", ["users", user, "mailFolders", folder, "messages", "delta"]:
                log = self.folders[user, folder]
                found = [it for it in log if it.get("receivedDateTime", since) >= since]
                return self._round(request, found[: self.filter_cap if since else None], log)
            case "GET", ["users", _, "chats", "getAllMessages", "delta"]:
                return self._round(request, [it for it in self.chats if it["lastModifiedDateTime"] > since], self.chats)
            case "GET", ["users", _, "onlineMeetings", call, "delta"] if f"meetingOrganizerUserId='{USER}'" in call:
                return self._round(request, list(self.transcripts), self.transcripts)
            case "GET", ["users", _, "onlineMeetings", _, "transcripts", name, "content"] if self.contents[name]:
                return 200, self.contents[name]
            case "GET", ["users", _, "calendarView", "delta"] if "$select" not in query:
                span = query["startDateTime"][:19], query["endDateTime"][:19]
                found = [it for it in self.events.values() if span[0] <= it["start"]["dateTime"] <= span[1]]
                return self._round(request, found, [])
            case "GET", ["teams", _, "channels", channel, "messages"] if "$filter" not in query:
                posts = self.channels[channel]
                return self._page(request, [self._thread(request, it, posts) for it in posts if not it["replyToId"]])
        return refusal(404, "ErrorItemNotFound")

    def _thread(self, request, root, posts):
        replies = [it for it in posts if it["replyToId"] == root["id"]]
        rest = {"replies@odata.nextLink": self._link(request, "skip", lambda: self._page(request, replies[1:]))}
        return root | {"replies": replies[:1]} | (rest if replies[1:] else {})

    def _round(self, request, found, log):
        """A round starts with a removal, and the next one replays the last item."""
        seen = max(0, len(log) - 1)
        last = {"@odata.deltaLink": self._link(request, "delta", lambda: self._round(request, log[seen:], log))}
        return self._page(request, [{"id": "gone", "@removed": {"reason": "deleted"}}, *found], last)

    def _page(self, request, found, last=None):
        rest = found if self.loops else found[self.page :]
        more = rest and {"@odata.nextLink": self._link(request, "skip", lambda: self._page(request, rest, last))}
        return 200, {"value": found[: self.page]} | (more or last or {})

    def _link(self, request, kind, answer):
        self.links[token := f"{len(self.asked)}-{len(self.links)}"] = answer
        return f"{self.url}/v1.0/{request.parts[-2]}('x')/{request.parts[-1]}?${kind}token={token}"
