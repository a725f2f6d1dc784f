"""What `pulse doctor` tests of Slack. It posts nothing."""

from collections.abc import Callable, Iterator
from functools import partial

from actors.letters import address_of
from ledger.errors import PulseError
from pulse.reading import Reader
from skills.services.source import Check
from skills.slack.api import Api, needed
from skills.slack.settings import EVENTS_PATH, SlackSettings


def checks(reader: Reader, slack: SlackSettings) -> Iterator[Check]:
    api, settings = Api(slack), reader.config.settings
    yield (token := _tried("token", api.team, "workspace {}"))
    if slack.mode == "socket":
        yield _tried("socket", api.socket_url)
    else:
        yield _tried("signing secret", partial(needed, slack.signing_secret_from))
        url = settings.public_url and settings.public_url.rstrip("/") + EVENTS_PATH
        yield Check("public_url", bool(url), url or "Slack has to reach Pulse. Set public_url, or use mode: socket")
    has_manager = any(it.role == "manager" for it in settings.people)
    yield Check("manager", has_manager, "" if has_manager else "nobody under `people` has role: manager")

    def find(name: str) -> str:
        return api.user_with(address_of(reader.store, reader.config, name))

    for person in settings.people if token.ok else ():
        yield _tried(person.name, partial(find, person.name))
    yield Check("sending", True, "on" if slack.send else "off: `pulse messages` previews, and send: true starts it")


def _tried(subject: str, call: Callable[[], str], note: str = "") -> Check:
    try:
        return Check(subject, True, note.format(call()))
    except PulseError as error:
        return Check(subject, False, str(error))
