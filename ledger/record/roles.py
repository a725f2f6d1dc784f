"""One spelling for each buying role, so that a plural or a synonym is not a second role."""

import re
from difflib import get_close_matches

ROLES = ("user", "champion", "decider")
_SYNONYMS = {"end user": "user", "decision maker": "decider", "decisionmaker": "decider"}
_PLURAL = re.compile(r"(?:(?<=[eo]r)|(?<=champion))s$")


def role_name(text: str) -> str:
    """Roles other than the three that Pulse reads, such as legal, are kept."""
    words = " ".join(text.lower().replace("_", " ").split())
    singular = _PLURAL.sub("", words.rstrip(".")) or words
    return _SYNONYMS.get(singular.replace("-", " "), singular)


def misspelt_role(role: str) -> str | None:
    """The role that this is very nearly."""
    if role in ROLES or not role.isalpha():
        return None
    near = get_close_matches(role[:100], ROLES, n=1, cutoff=0.75)
    return near[0] if near else None
