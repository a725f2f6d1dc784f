"""The people of Larkspur's largest engagement, at Alder Health."""

from pathlib import Path
from typing import Any

PRINCIPAL, ZONE, CUSTOMER = "Noor Haddad", "America/New_York", "Alder Health"
SPONSOR, QUALITY, FIELD, FINANCE, QUIET = "Helen Okoro", "Greta Lindholm", "Sam Whitlock", "Ravi Menon", "Omar Reyes"
DATA, PORTAL, ANALYST = "Ivo Novak", "Tess Moreau", "Kit Adeyemi"
_WEIGHTS = {SPONSOR: 5, QUALITY: 4, QUIET: 4, FINANCE: 3, FIELD: 3}
PODS = {DATA: "Data", PORTAL: "Portal", ANALYST: "Data"}
HEARD = [it for it in _WEIGHTS if it != QUIET]


def address(name: str) -> str:
    return f"{name.split()[0].lower()}@{'alder' if name in _WEIGHTS else 'larkspur'}.example"


def ring_settings(inbox: Path) -> dict[str, Any]:
    def person(name: str, **more: object) -> dict[str, Any]:
        return {"name": name, "addresses": [address(name)], **more}

    return {
        "principal": person(PRINCIPAL, time_zone=ZONE),
        "stakeholders": [person(name, weight=weight, customer=CUSTOMER) for name, weight in _WEIGHTS.items()],
        "team": [person(name, pod=pod) for name, pod in PODS.items()],
        "pods": [{"name": it} for it in dict.fromkeys(PODS.values())],
        "customers": [{"name": CUSTOMER, "domains": ["alder.example"]}],
        "scouts": {"enabled": True, "signal-scout": True},
        "sources": {"files": [str(inbox)]},
    }
