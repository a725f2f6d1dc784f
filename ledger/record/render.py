"""The record, and the account of each field, as users see them."""

from typing import Any

from ledger.events import Entry
from ledger.record.claims import Claims
from ledger.record.facts import Facts
from ledger.record.history import History
from ledger.record.schema import FIELDS, RISK_INDEX, SPICED
from ledger.record.variables import quantified
from ledger.times import iso

_PROVENANCE = (
    "source", "speaker", "side", "persona", "quote", "document", "start", "end", "model_version", "prompt_version",
    "finding", "confirmed_by", "seeded_from",
)  # fmt: skip


def record(facts: Facts) -> dict[str, Any]:
    threads = facts.thread_count()
    flat = {
        **{name: facts.value(name) for name in FIELDS},
        **{index: facts.index(index) for index in SPICED.values()},
        **{f"{namespace}.confidence": facts.confidence(namespace) for namespace in SPICED},
        "impact.projected.quantified": quantified(facts),
        "decision.rolesMissing": facts.roles_missing(),
        "decision.threadCount": threads,
        "decision.singleThreadedRisk": threads == 1,
    }
    if flat["renewalRisk.signals"] is not None:
        risk = flat[RISK_INDEX] = facts.index(RISK_INDEX)
        reached = [(it.from_index, it.play) for it in facts.basis.params.renewal_plays if risk >= it.from_index]
        flat["renewalRisk.recommendedPlay"] = max(reached)[1] if reached else None
    nested: dict[str, Any] = {}
    for name, value in flat.items():
        if value is not None:
            *path, leaf = name.split(".")
            holder = nested
            for step in path:
                holder = holder.setdefault(step, {})
            holder[leaf] = value
    return nested


def fields(facts: Facts, history: History) -> dict[str, dict[str, Any]]:
    found: dict[str, dict[str, Any]] = {name: _field(name, facts, history) | {"unconfirmed": []} for name in FIELDS}
    for finding in facts.unconfirmed():
        entry = history.evidence[finding["key"]]
        found[finding["field"]]["unconfirmed"].append(provenance(entry) | {"value": finding.get("value")})
    return found


def disputes(history: History) -> list[dict[str, Any]]:
    """Retracted evidence stays visible here."""
    return [
        {
            **provenance(dispute),
            "retracts": key,
            "field": target.data["field"] if target else None,
            "value": target.data.get("value") if target else None,
        }
        for dispute, key in sorted((it, key) for key, found in history.disputes.items() for it in found)
        for target in [history.evidence.get(key)]
    ]


def provenance(entry: Entry) -> dict[str, Any]:
    return {"key": entry.key, "at": iso(entry.at_us)} | {it: entry.data[it] for it in _PROVENANCE if it in entry.data}


def _field(name: str, facts: Facts, history: History) -> dict[str, Any]:
    values = facts.values(name)
    status = "unknown" if values is None else "verified_present" if values else "verified_absent"
    if not facts.known(name):
        unattested = [{"value": value, "conviction": 0, "said": []} for value in values or ()]
        return {
            "status": status,
            "attestation": "none",
            "conviction": 0,
            "evidence": [],
            "facts": unattested,
            "contradictions": [],
        }
    claims: Claims = history.fold(name)
    support = claims.support() or [claims.denials]
    return {
        "status": status,
        "attestation": "evidence",
        "conviction": max(map(len, support)),
        "evidence": [entry.key for entry in sorted(entry for fact in support for entry in fact)],
        "facts": [
            {"value": value, "conviction": len(fact), "said": [provenance(entry) for entry in fact]}
            for value, fact in zip(values or [None], support, strict=True)
        ],
        "contradictions": [{"was": was.key, "now": now.key} for was, now in claims.contradictions],
    }
