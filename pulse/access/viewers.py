"""Who is asking, and how a route says whom it is for."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Literal, TypeVar

from actors.people import OPERATOR, Team
from ledger.errors import NotAllowed

Role = Literal["rep", "manager", "md", "operator", "principal"]
F = TypeVar("F", bound=Callable[..., object])
MANAGERS: tuple[Role, ...] = ("manager", "md")
DEAL_READERS: tuple[Role, ...] = ("rep", *MANAGERS, "operator")
EVERYONE: tuple[Role, ...] = (*DEAL_READERS, "principal")
# Whoever takes a deal over has a rep's access: they answer handoffs, and have letters of their own.
_ROLE_OF: dict[str, Role] = {"pm": "rep", "am": "rep", "deal_desk": "rep", **{role: role for role in EVERYONE}}


class Forbidden(NotAllowed):
    """This person may not do this."""


@dataclass(frozen=True)
class Viewer:
    name: str  # As pulse.yaml spells it.
    role: Role
    author: str  # What is stamped on their events.
    is_principal: bool = False  # The ring's, who may have another role too.

    def has_any(self, roles: Collection[Role]) -> bool:
        return self.role in roles or (self.is_principal and "principal" in roles)


API = Viewer("api", "operator", "api")
# The commands on the server's own machine, which alone may answer for a rep or for the principal.
COMMANDS = Viewer("commands", "operator", OPERATOR)
SIGNED_IN_OPERATOR = "signed-in operator"


def viewer_of(holder: str, team: Team) -> Viewer | None:
    """The role is read afresh each time, so an edit to pulse.yaml holds for those already signed in."""
    if holder == OPERATOR:
        return Viewer(OPERATOR, "operator", SIGNED_IN_OPERATOR)
    if not (person := team.behind(holder)):
        return None
    return Viewer(person.name, _ROLE_OF[person.role], holder, team.is_same(person.name, team.principal))


@dataclass(frozen=True)
class Audience:
    roles: tuple[Role, ...] = ()
    needs_login: bool = True
    any_host: bool = False


def allow(*roles: Role) -> Callable[[F], F]:
    """Goes under the route's own decorator. A route with none of these is refused to everyone."""
    return lambda endpoint: _marked(endpoint, Audience(roles))


def public(endpoint: F) -> F:
    return _marked(endpoint, Audience(needs_login=False))


def for_machines(endpoint: F) -> F:
    """It checks a vendor's signature itself, or tells nothing, so it answers to any name and reads no cookie."""
    return _marked(endpoint, Audience(needs_login=False, any_host=True))


def audience_of(endpoint: object) -> Audience:
    return getattr(endpoint, "audience", Audience())


def _marked(endpoint: F, audience: Audience) -> F:
    vars(endpoint)["audience"] = audience
    return endpoint
