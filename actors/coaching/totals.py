"""All that a manager may see of coaching: totals in which no one rep can be made out, nor in their changes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, get_args

from actors.coaching.rep import Rep
from ledger.inputs import Technique
from ledger.times import parse_us
from predicates.rules import Rules


class Closed(NamedTuple):
    deal: str  # The survivor, if it was merged.
    at_us: int
    is_won: bool


class _Result(NamedTuple):
    at_us: int
    rep: str
    did: bool
    is_won: bool = False


def play_totals(reps: Mapping[str, list[Rep]], rules: Rules) -> list[dict[str, Any]]:
    """`reps` has the streams of each person."""
    results: dict[str, list[_Result]] = defaultdict(list)
    for name, call in _calls(reps):
        for play, score in call["plays"].items():
            if score["result"] != "unscored":
                results[play].append(_Result(parse_us(call["scored_at"]), name, score["result"] == "done"))
    return [
        {"play": play.shape.id, "name": play.shape.name, "scored": len(found), "done": sum(it.did for it in found)}
        for play in rules.plays
        if (found := _released(results[play.shape.id], rules))
    ]


def technique_outcomes(
    reps: Mapping[str, list[Rep]], closed: Mapping[str, Closed], rules: Rules
) -> list[dict[str, Any]]:
    """The one join of technique to outcome: of closed deals with a scored call, how many were won with and without."""
    used: dict[Closed, set[str]] = defaultdict(set)
    led_by: dict[Closed, str] = {}
    for name, call in _calls(reps):
        if deal := closed.get(call["deal"]):
            used[deal].update(technique for technique, times in call["techniques"].items() if times)
            led_by.setdefault(deal, name)
    rows = []
    for technique in get_args(Technique):
        found = _released((_Result(it.at_us, led_by[it], technique in used[it], it.is_won) for it in used), rules)
        sides = {side: [it for it in found if it.did == did] for side, did in (("with", True), ("without", False))}
        if all(len({it.rep for it in each}) >= rules.playbook.reps_in_a_total for each in sides.values()):
            counts = {side: {"deals": len(its), "won": sum(it.is_won for it in its)} for side, its in sides.items()}
            rows.append({"technique": technique, **counts})
    return rows


def _calls(reps: Mapping[str, list[Rep]]) -> Iterable[tuple[str, dict[str, Any]]]:
    return ((name, call.data) for name, streams in reps.items() for rep in streams for call in rep.calls)


def _released(results: Iterable[_Result], rules: Rules) -> list[_Result]:
    """A total moves by whole batches, or a look before a call and another after it would give that call's score.

    A batch has enough reps, of whom none has over two thirds of it, and its results are not all alike.
    """
    ordered, released = sorted(results, key=lambda it: it[:2]), 0
    reps, seen = Counter[str](), set()
    for number, result in enumerate(ordered, 1):
        reps[result.rep] += 1
        seen.add(result.did)
        if len(seen) > 1 and len(reps) >= rules.playbook.reps_in_a_total and 3 * max(reps.values()) <= 2 * reps.total():
            released, reps, seen = number, Counter(), set()
    return ordered[:released]
