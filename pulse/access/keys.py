"""Granting links and tokens, and turning them into sessions."""

import re
import secrets
from hashlib import sha256
from typing import NamedTuple

from actors.people import OPERATOR, Team, pseudonym
from ledger import credentials
from ledger.credentials import Credential, Kind
from ledger.errors import NotFound, did_you_mean
from ledger.store import Store
from ledger.times import DAY_US, iso
from pulse.access.viewers import Viewer, viewer_of

SIGN_IN = "/signin"
DAYS: dict[Kind, float] = {"link": 7, "token": 365, "session": 30}
# The prefix lets a secret scanner know one, and lets one be found in a pasted link.
SECRET = re.compile(r"pulse_[0-9a-f]{64}")
_ID = re.compile(r"[0-9a-f]{8}")


class Granted(NamedTuple):
    secret: str
    credential: Credential

    def link(self, base_url: str) -> str:
        """A browser sends no fragment, so the secret reaches no log, Referer or chat app's preview."""
        return f"{base_url.rstrip('/')}{SIGN_IN}#{self.secret}"


def holder_named(name: str, team: Team) -> str:
    if person := team.find(name):
        return pseudonym(person.name)
    if name.strip().casefold() == OPERATOR:
        return OPERATOR
    hint = did_you_mean(name, [OPERATOR, *(it.name for it in team.people)]) or " Add them there, or name `operator`."
    raise NotFound(f"{name[:200]!r} is not one of the `people` in pulse.yaml.{hint}")


def grant(store: Store, team: Team, name: str, kind: Kind, now_us: int, days: float | None = None) -> Granted:
    """A link signs in once. A token does so any number of times, and is a Bearer for the API."""
    expires_us = now_us + int((days or DAYS[kind]) * DAY_US)
    granted = _new(secrets.token_hex(4), kind, holder_named(name, team), now_us, expires_us)
    credentials.add(store, granted.credential)
    return granted


def sign_in(store: Store, team: Team, typed: str, now_us: int) -> Granted | None:
    """The new session, for a text that holds a live link or token."""
    found = SECRET.search(typed)
    given = credentials.find(store, _digest(found[0]), now_us) if found else None
    if not given or given.kind == "session" or not viewer_of(given.holder, team):
        return None
    expires_us = now_us + int(DAYS["session"] * DAY_US)
    if given.kind == "token":
        expires_us = min(expires_us, given.expires_us)
    session = _new(given.id, "session", given.holder, now_us, expires_us)
    return session if credentials.exchange(store, given, session.credential) else None


def sign_out(store: Store, session: str) -> None:
    credentials.remove(store, digest=_digest(session))


def identify(store: Store, team: Team, secret: str, kind: Kind, now_us: int) -> Viewer | None:
    found = credentials.find(store, _digest(secret), now_us) if SECRET.fullmatch(secret) else None
    return viewer_of(found.holder, team) if found and found.kind == kind else None


def revoke(store: Store, team: Team, name_or_id: str) -> int:
    """One grant with its sessions, or all that a person has. Returns how many of those there were."""
    if removed := credentials.remove(store, id=name_or_id) if _ID.fullmatch(name_or_id) else 0:
        return removed
    if _ID.fullmatch(name_or_id) and not team.find(name_or_id):
        raise NotFound(f"No link, token or session has the id {name_or_id}. `pulse access list` shows them.")
    return credentials.remove(store, holder=holder_named(name_or_id, team))


def described(credential: Credential, team: Team) -> dict[str, str]:
    """Empty if its holder has left."""
    if not (viewer := viewer_of(credential.holder, team)):
        return {}
    times = {"issued": iso(credential.issued_us), "expires": iso(credential.expires_us)}
    return {"id": credential.id, "person": viewer.name, "role": viewer.role, "kind": credential.kind, **times}


def listed(store: Store, team: Team, now_us: int) -> list[dict[str, str]]:
    found = (described(it, team) for it in credentials.live(store, now_us))
    return sorted(filter(None, found), key=lambda it: it["person"].casefold())


def csrf_token(session: str) -> str:
    return _digest(f"csrf:{session}")


def _new(id: str, kind: Kind, holder: str, now_us: int, expires_us: int) -> Granted:
    secret = f"pulse_{secrets.token_hex(32)}"
    return Granted(secret, Credential(_digest(secret), id, kind, holder, now_us, expires_us))


def _digest(secret: str) -> str:
    """A secret is 256 random bits, so a slow hash would add nothing."""
    return sha256(secret.encode()).hexdigest()
