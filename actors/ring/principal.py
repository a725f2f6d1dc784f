"""Whose word counts as the principal's."""

from actors.agents import Asked
from actors.config import Config
from ledger.errors import NotAllowed
from ledger.record.persons import person_id

OPERATOR = "operator"  # Whoever can run commands in the workspace. They could edit the ledger's file too.


def is_principal(config: Config, author: str) -> bool:
    """An agent never is, and nor is the API's shared token."""
    ring = config.settings.ring
    if not ring or author in ("api", *config.briefs):
        return False
    return author == OPERATOR or person_id(author) in map(person_id, (ring.principal.name, *ring.principal.addresses))


def require_principal(config: Config, asked: Asked, to: str) -> None:
    if not is_principal(config, asked.author):
        raise NotAllowed(f"Only the principal can {to}, signed in or by command. This came from {asked.author}.")
