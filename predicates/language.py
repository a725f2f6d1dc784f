"""Checks a JsonLogic rule against typed variables and compiles it to a closure."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from ledger.errors import did_you_mean
from ledger.record.schema import FIELDS, GROUPS
from ledger.record.variables import Type, Variable, tracks_of
from predicates import operators
from predicates.operators import ARITHMETIC, COMPARISONS, Run

MAX_DEPTH = 32
MAX_TERMS = 5_000
OPERATORS = ("var", "attested", "absent", "and", "or", "!", "!!", "if", "?:", "in", *COMPARISONS, *ARITHMETIC)
Path = tuple[str | int, ...]


class RuleError(Exception):
    def __init__(self, path: Path, message: str) -> None:
        super().__init__(message)
        self.path = path


@dataclass(frozen=True)
class Predicate:
    run: Run
    type: Type
    names: frozenset[str]  # The variables and fields that it reads.
    tracks: frozenset[str]
    clocked: bool
    from_buyer: frozenset[str]  # The fields that it asks to have from the buyer's side.


class _Term(NamedTuple):
    run: Run
    type: Type
    path: Path
    literal: Any = None
    choices: tuple[str, ...] = ()


def compile_rule(rule: Any, variables: Mapping[str, Variable], want: Type | None = "boolean") -> Predicate:
    compiler = _Compiler(variables)
    term = compiler.term(rule, (), 0)
    if want:
        _expect(term, want, "a condition")
    names, tracks = frozenset(compiler.names), frozenset(compiler.tracks)
    return Predicate(term.run, term.type, names, tracks, compiler.clocked, frozenset(compiler.from_buyer))


class _Compiler:
    def __init__(self, variables: Mapping[str, Variable]) -> None:
        self.variables = variables
        self.names: set[str] = set()
        self.tracks: set[str] = set()
        self.from_buyer: set[str] = set()
        self.clocked = False
        self.terms = 0

    def term(self, rule: Any, path: Path, depth: int) -> _Term:
        self.terms += 1
        if depth > MAX_DEPTH or self.terms > MAX_TERMS:
            raise RuleError((), f"a rule may nest {MAX_DEPTH} deep and have {MAX_TERMS:,} terms. Split this one.")
        if isinstance(rule, list):
            return _list([self.term(item, (*path, n), depth + 1) for n, item in enumerate(rule)], path)
        if not isinstance(rule, dict):
            return _literal(rule, path)
        if len(rule) != 1:
            raise RuleError(path, f"an object holds one operator, and this has {len(rule)}. Join several with `and`.")
        ((name, given),) = rule.items()
        path = (*path, name)
        operands = given if isinstance(given, list) else [given]
        if name not in OPERATORS:
            hint = did_you_mean(str(name), OPERATORS) or f" Operators: {' '.join(OPERATORS)}"
            raise RuleError(path, f"unknown operator {name!r}.{hint}")
        if operands is not given and name in ("and", "or", "if", "?:"):
            raise RuleError(path, f"`{name}` takes a list of operands, in square brackets.")
        if name == "var":
            return self.variable(operands, path, depth)
        if name in ("attested", "absent"):
            return self.attestation(name, operands, path)
        return _apply(name, [self.term(item, (*path, n), depth + 1) for n, item in enumerate(operands)], path)

    def variable(self, operands: list[Any], path: Path, depth: int) -> _Term:
        if len(operands) not in (1, 2) or not isinstance(name := operands[0], str):
            raise RuleError(path, '`var` takes a name, or a name and a default: {"var": ["deal.amount", 0]}.')
        if name not in self.variables:
            hint = did_you_mean(name, self.variables) or " `pulse fields --all` lists the variables."
            raise RuleError(path, f"there is no variable {name!r} that can be read here.{hint}")
        variable = self.variables[name]
        self.names.add(name)
        self.tracks |= variable.tracks
        self.clocked |= variable.clocked
        term = _Term(variable.get, variable.type, path, choices=variable.choices)
        if len(operands) == 1:
            return term
        default = self.term(operands[1], (*path, 1), depth + 1)
        _alike([term, default], "var")
        return term._replace(run=operators.with_default(term.run, default.run))

    def attestation(self, operator: str, operands: list[Any], path: Path) -> _Term:
        name, *rest = operands or [None]
        if not isinstance(name, str) or rest not in ([[], ["buyer"]] if operator == "attested" else [[]]):
            also = ', or a field and "buyer"' if operator == "attested" else ""
            raise RuleError(path, f'`{operator}` takes a field, as in {{"{operator}": "decision.criteria"}}{also}.')
        known = {**{field: (field,) for field in FIELDS}, **(GROUPS if operator == "attested" else {})}
        if name not in known:
            raise RuleError(path, f"{name!r} is not a field that evidence can set.{did_you_mean(name, known)}")
        fields, by_buyer = known[name], bool(rest)
        self.names.add(name)
        self.tracks |= tracks_of(*fields)
        self.from_buyer.update(fields if by_buyer else ())
        if operator == "absent":
            return _Term(lambda facts: facts.absent(name), "boolean", path)
        if name in FIELDS:
            return _Term(lambda facts: facts.attested(name, by_buyer), "boolean", path)
        return _Term(lambda facts: any(facts.attested(field, by_buyer) for field in fields), "boolean", path)


def _apply(name: str, terms: list[_Term], path: Path) -> _Term:
    runs = [term.run for term in terms]
    if name in ARITHMETIC:
        compute, fewest = ARITHMETIC[name]
        _operands(name, terms, path, fewest, each="number")
        return _Term(operators.calculation(compute, runs), "number", path)
    if name in ("and", "or"):
        _operands(name, terms, path, 1, each="boolean")
        return _Term(operators.settled_by(name == "or", runs), "boolean", path)
    if name in ("!", "!!"):
        _operands(name, terms, path, 1, 1, each="boolean")
        return _Term(operators.negation(runs[0]) if name == "!" else runs[0], "boolean", path)
    if name in ("if", "?:"):
        _operands(name, terms, path, 2)
        for condition in terms[0:-1:2]:
            _expect(condition, "boolean", f"a condition of `{name}`")
        results = terms[1::2] + terms[-1:] * (len(terms) % 2)
        return _Term(operators.choice(runs), _alike(results, name), path)
    if name == "in":
        _operands(name, terms, path, 2, 2)
        _check_membership(*terms)
        return _Term(operators.relation(lambda item, among: item in among, runs), "boolean", path)
    _operands(name, terms, path, 2)
    if _alike(terms, name).startswith("list"):
        raise RuleError(path, f"`{name}` does not compare lists. Use `in`, or the list's `count.` variable.")
    if name[0] in "<>" and any(term.choices for term in terms):
        raise RuleError(path, f"`{name}` would order these names by the alphabet. Use `in` with a list of them.")
    return _Term(operators.relation(COMPARISONS[name], runs), "boolean", path)


def _literal(value: Any, path: Path) -> _Term:
    kinds: dict[type, Type] = {bool: "boolean", int: "number", float: "number", str: "text"}
    if type(value) not in kinds or (isinstance(value, float) and not math.isfinite(value)):
        raise RuleError(path, "a value is true, false, a number or text. Test for a missing field with `attested`.")
    return _Term(lambda _: value, kinds[type(value)], path, value)


def _list(items: list[_Term], path: Path) -> _Term:
    kind = _alike(items, "a list") if items else "text"
    if kind not in ("text", "number"):
        raise RuleError(path, "a list holds text or numbers.")
    listed: Type = "list of text" if kind == "text" else "list of number"
    return _Term(operators.listing([item.run for item in items]), listed, path, items)


def _operands(
    name: str, terms: list[_Term], path: Path, fewest: int, most: float = math.inf, each: Type | None = None
) -> None:
    if not fewest <= len(terms) <= most:
        wanted = f"{fewest}" if fewest == most else f"at least {fewest}"
        raise RuleError(path, f"`{name}` takes {wanted} operand{'s' * (fewest != 1)}, and has {len(terms)}.")
    for term in terms if each else ():
        _expect(term, each or "boolean", f"an operand of `{name}`")


def _expect(term: _Term, want: Type, role: str) -> None:
    if term.type != want:
        fix = " Compare it with something, or use `attested`." if want == "boolean" else ""
        raise RuleError(term.path, f"{role} must be a {want}, and this is {_a(term.type)}.{fix}")


def _alike(terms: list[_Term], name: str) -> Type:
    """The one type that the terms share. Quoted text may stand for a date, or for one of a variable's choices."""
    lead = next((term for term in terms if term.literal is None), terms[0])
    for term in terms:
        if isinstance(term.literal, str) and lead.type == "date":
            _check_date(term)
        elif term.type != lead.type:
            fix = (
                " Take the quotes off." if isinstance(term.literal, str) and lead.type in ("number", "boolean") else ""
            )
            raise RuleError(term.path, f"`{name}` mixes {_a(lead.type)} with {_a(term.type)}.{fix}")
        elif lead.choices and isinstance(term.literal, str) and term.literal not in lead.choices:
            hint = did_you_mean(term.literal, lead.choices)
            raise RuleError(term.path, f"{term.literal!r} is not one of {', '.join(lead.choices)}.{hint}")
    return lead.type


def _check_membership(item: _Term, among: _Term) -> None:
    if isinstance(among.literal, list):
        _alike([item, *among.literal], "in")
    elif among.type != f"list of {item.type}" and (item.type, among.type) != ("text", "text"):
        raise RuleError(among.path, f"`in` cannot look for {_a(item.type)} in {_a(among.type)}.")


def _check_date(term: _Term) -> None:
    try:
        if date.fromisoformat(term.literal).isoformat() == term.literal:
            return
    except ValueError:
        pass
    raise RuleError(term.path, f"{term.literal!r} is compared with a date, so write it as 2027-03-31.")


def _a(kind: Type) -> str:
    return kind if kind == "text" else f"a {kind}"
