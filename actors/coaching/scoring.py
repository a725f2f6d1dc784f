"""The fairness gate, and the score. A play that was not due, or not available, has no score: that is not a zero."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal, NotRequired, TypedDict

from actors.coaching.deals import Around
from ledger.record.history import History
from ledger.record.persons import one_each
from predicates.playbook import CoachedPlay
from predicates.rules import Play, Rules, failing


class Score(TypedDict):
    result: Literal["done", "missed", "unscored"]
    why: NotRequired[str]  # That it is unscored.
    clauses: NotRequired[list[str]]  # Those that were missed.


def score_call(rules: Rules, call: Mapping[str, Any], around: Around, roles: set[str]) -> dict[str, Score]:
    """`roles` are those of the buyers on the call."""
    return {
        play.shape.id: _score(play, coached, call, around, roles)
        for play in rules.plays
        if (coached := rules.playbook.plays.get(play.shape.id))
    }


def roles_on(call: Mapping[str, Any], history: History) -> set[str]:
    said = [it.data for it in _live_roles(history) if "speaker" in it.data and "value" in it.data]
    person = one_each([*call.get("buyers", ()), *(it["speaker"] for it in said)])
    present = {person[name] for name in call.get("buyers", ())}
    return {it["value"] for it in said if person[it["speaker"]] in present}


def _live_roles(history: History) -> Iterator[Any]:
    track = history.tracks.get("decision.rolesPresent")
    return filter(history.is_live, track.entries if track else ())


def _score(play: Play, coached: CoachedPlay, call: Mapping[str, Any], around: Around, roles: set[str]) -> Score:
    lacking = [clause.name for clause in failing(play.exits, around.heard) if clause.name in coached.clauses]
    if around.before.verdicts["plays"][play.shape.id] != "due":
        return {"result": "unscored", "why": "not due"}
    if why := _unavailable(coached, call, roles) or (not lacking and "nothing of it was left to ask"):
        return {"result": "unscored", "why": why}
    used = {*call["techniques"], *call.get("by_colleagues", ())}
    # Nobody is marked down for not asking what the buyer has just said.
    still = {clause.name for clause in failing(play.exits, around.after)}
    missed = [name for name in lacking if name in still and used.isdisjoint(coached.clauses[name])]
    return {"result": "missed", "clauses": missed} if missed else {"result": "done"}


def _unavailable(coached: CoachedPlay, call: Mapping[str, Any], roles: set[str]) -> str | None:
    if call["duration_s"] < coached.minutes * 60:
        return f"the call was under {coached.minutes:g} minutes"
    if len(call.get("buyers", ())) < coached.buyers:
        return "no buyer spoke" if coached.buyers == 1 else f"fewer than {coached.buyers} buyers spoke"
    return f"no {coached.role} was on the call" if coached.role and coached.role not in roles else None
