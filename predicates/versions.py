"""A rule that changes its meaning has to raise its version, and a gate's earlier versions are kept."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from ledger.errors import InvalidInput, Problem
from predicates.file_names import GATES, PARAMS, RETIRED, RULE_FILES
from predicates.files import EditableFile

# These are only shown, so they can be reworded freely.
_WORDING = frozenset({"missing", "says", "clears", "waived_because", "ask", "confirm"})
Files = Mapping[str, EditableFile]


def retired_after(old: Files, new: Files) -> str | None:
    """The text of the retired gates once `new` is in force. Both are valid. Raises if a version was not raised."""
    known = {(gate["id"], gate["version"]): gate for gate in (*_retired(old), *_gates(old))}
    current = _gates(new)
    problems = [*_unraised_gates(known, current, new[GATES]), *_unraised_files(old, new)]
    if problems:
        raise InvalidInput(problems)
    for gate in current:
        known.pop((gate["id"], gate["version"]), None)
    return json.dumps({"gates": [known[it] for it in sorted(known)]}) if known else None


def _unraised_gates(known: Mapping[tuple[str, int], Any], gates: list[Any], file: EditableFile) -> Iterator[Problem]:
    for n, gate in enumerate(gates):
        name, version = gate["id"], gate["version"]
        highest = max((its for other, its in known if other == name), default=0)
        if version <= highest and _meaning(known.get((name, version))) != _meaning(gate):
            advice = f"the gate, or a parameter that it reads, has changed. Raise its `version` to {highest + 1}."
            yield file.problem(["gates", n, "version"], advice, f"gate {name}")


def _unraised_files(old: Files, new: Files) -> Iterator[Problem]:
    for name in RULE_FILES:
        if name != GATES and name.endswith(".json") and old[name].text != new[name].text:
            before, after = json.loads(old[name].text), json.loads(new[name].text)
            if int(after["version"]) <= int(before["version"]) and _meaning(before) != _meaning(after):
                advice = f"this file has changed. Raise its `version` to {int(before['version']) + 1}."
                yield new[name].problem(["version"], advice)


def _retired(files: Files) -> list[Any]:
    return json.loads(files[RETIRED].text)["gates"] if RETIRED in files else []


def _gates(files: Files) -> list[Any]:
    """With parameters written in, so that a pinned deal keeps those too."""
    params = {f"param.{name}": value for name, value in json.loads(files[PARAMS].text)["params"].items()}
    return [
        _inlined(gate, params) | {"version": int(gate["version"])} for gate in json.loads(files[GATES].text)["gates"]
    ]


def _inlined(rule: Any, params: Mapping[str, float]) -> Any:
    if isinstance(rule, list):
        return [_inlined(item, params) for item in rule]
    if not isinstance(rule, dict):
        return rule
    name = rule["var"][0] if isinstance(rule.get("var"), list) else rule.get("var")
    return params[name] if name and name in params else {key: _inlined(item, params) for key, item in rule.items()}


def _meaning(rule: Any) -> Any:
    if isinstance(rule, list):
        return list(map(_meaning, rule))
    return {key: _meaning(it) for key, it in rule.items() if key not in _WORDING} if isinstance(rule, dict) else rule
