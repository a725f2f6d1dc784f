"""All that a manager may see of coaching: totals in which no one rep can be made out."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, get_args

from actors.coaching.rep import Rep
from ledger.inputs import Technique
from predicates.rules import Rules


def play_totals(reps: Iterable[Rep], rules: Rules) -> list[dict[str, Any]]:
    results: dict[str, list[tuple[str, bool]]] = defaultdict(list)
    for rep in reps:
        for play, score in (pair for call in rep.calls for pair in call.data["plays"].items()):
            if score["result"] != "unscored":
                results[play].append((rep.name, score["result"] == "done"))
    return [
        {"play": play.shape.id, "name": play.shape.name, "scored": len(found), "done": sum(done for _, done in found)}
        for play in rules.plays
        if _hides_everyone(found := results[play.shape.id], rules)
    ]


def technique_outcomes(reps: Iterable[Rep], outcomes: Mapping[str, str | None], rules: Rules) -> list[dict[str, Any]]:
    """The one join of technique to outcome: of closed deals with a scored call, how many were won with and without."""
    used: dict[str, set[str]] = defaultdict(set)
    led_by: dict[str, str] = {}
    for rep in reps:
        for call in (it.data for it in rep.calls if outcomes.get(it.data["deal"])):
            used[call["deal"]].update(call["techniques"])
            led_by.setdefault(call["deal"], rep.name)
    rows = []
    for technique in get_args(Technique):
        sides = {
            side: [(led_by[deal], outcomes[deal] == "won") for deal, its in used.items() if (technique in its) == has]
            for side, has in (("with", True), ("without", False))
        }
        if all(_hides_everyone(it, rules) for it in sides.values()):
            counts = {side: {"deals": len(it), "won": sum(won for _, won in it)} for side, it in sides.items()}
            rows.append({"technique": technique, **counts})
    return rows


def _hides_everyone(results: list[tuple[str, bool]], rules: Rules) -> bool:
    return len({rep for rep, _ in results}) >= rules.playbook.reps_in_a_total
