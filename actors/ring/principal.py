"""Whose word counts as the principal's."""

from actors.agents import Asked
from actors.config import Config
from actors.people import OPERATOR, pseudonym
from ledger.errors import NotAllowed


def is_principal(config: Config, author: str) -> bool:
    """Whoever runs the commands acts for them. An agent never does, and nor does the API's shared token."""
    if not (ring := config.settings.ring):
        return False
    listed = config.policy.team.find(ring.principal.name)
    return author in (OPERATOR, pseudonym(listed.name if listed else ring.principal.name))


def require_principal(config: Config, asked: Asked, to: str) -> None:
    if not is_principal(config, asked.author):
        raise NotAllowed(f"Only the principal can {to}, signed in or by command.")
