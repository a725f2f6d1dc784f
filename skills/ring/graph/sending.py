"""Sends mail as the principal. Graph has no idempotency key, so a try makes a draft whose id can be looked up."""

from collections.abc import Callable, Sequence

from ledger.errors import PulseError
from ledger.signals import opaque_id
from skills.deliver.outcome import Outcome
from skills.ring.graph.api import graph, path
from skills.ring.pace import UNHURRIED, Pace
from skills.ring.source_settings import GraphSettings


def send_mail(
    settings: GraphSettings,
    key: str,
    to: Sequence[str],
    subject: str,
    text: str,
    remember: Callable[[str], object],
    pace: Pace = UNHURRIED,
) -> Outcome:
    """One try. `remember` is given the message's id and has to commit it: nothing is sent until it returns.

    After `not_sent` it is safe to call again. After `uncertain`, or a crash once `remember` has returned, it is not:
    ask `was_sent`. Each try makes its own draft, so one that was edited in Outlook meanwhile is never what goes out.
    """
    message = {
        "subject": " ".join(subject.split()),
        "body": {"contentType": "Text", "content": text},
        "toRecipients": [{"emailAddress": {"address": address}} for address in to],
        "internetMessageHeaders": [{"name": "x-pulse-effect", "value": opaque_id(key)}],
    }
    with graph(settings, pace) as service:
        outcome, answer = service.attempt("POST", path("users", settings.user, "messages"), json=message)
        if answer is None:  # At worst a draft is left behind.
            return outcome._replace(result="not_sent") if outcome.result == "uncertain" else outcome
        try:
            draft = str(service.parsed(answer)["id"])
        except (PulseError, LookupError, TypeError):
            return Outcome("not_sent", "Microsoft Graph gave the draft no id. Check `url`.")
        remember(draft)
        return service.attempt("POST", path("users", settings.user, "messages", draft, "send"))[0]


def was_sent(settings: GraphSettings, message_id: str, pace: Pace = UNHURRIED) -> bool:
    """False proves nothing, since the sent copy shows up late. Ask again later, or leave it to a person."""
    with graph(settings, pace) as service:
        try:
            found = service.json("GET", path("users", settings.user, "messages", message_id), **{"$select": "isDraft"})
        except PulseError:
            return False
    return isinstance(found, dict) and found.get("isDraft") is False
