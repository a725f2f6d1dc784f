"""A checked predicate in words, for people who do not read JsonLogic."""

from collections.abc import Callable
from typing import Any

_BETWEEN = {
    "and": "and", "or": "or", "==": "is", "===": "is", "!=": "is not", "!==": "is not", "<": "is below",
    "<=": "is at most", ">": "is above", ">=": "is at least", "in": "is in", "+": "plus", "-": "minus", "*": "times",
    "/": "divided by", "%": "modulo",
}  # fmt: skip
_SIMPLE = ("var", "attested", "absent", "!", "min", "max")


def in_words(rule: Any, name_of: Callable[[str], str]) -> str:
    if isinstance(rule, list):
        return f"[{', '.join(in_words(it, name_of) for it in rule)}]"
    if not isinstance(rule, dict):
        return (
            ("true" if rule else "false")
            if isinstance(rule, bool)
            else f"“{rule}”"
            if isinstance(rule, str)
            else str(rule)
        )
    ((operator, given),) = rule.items()
    operands = given if isinstance(given, list) else [given]
    if operator == "var":
        return name_of(operands[0]) + "".join(f" (or else {in_words(it, name_of)})" for it in operands[1:])
    if operator == "attested":
        return f"{name_of(operands[0])} is attested" + " by the buyer" * (len(operands) > 1)
    if operator == "absent":
        return f"{name_of(operands[0])} is known to be absent"
    if operator in ("!", "!!"):
        return f"not ({in_words(operands[0], name_of)})" if operator == "!" else in_words(operands[0], name_of)
    parts = [_operand(it, operator, name_of) for it in operands]
    if operator in ("if", "?:"):
        branches = [f"if {test} then {result}" for test, result in zip(parts[0::2], parts[1::2], strict=False)]
        return ", otherwise ".join([*branches, *parts[-1:] * (len(parts) % 2)])
    if operator in ("min", "max"):
        return f"the {'least' if operator == 'min' else 'greatest'} of ({', '.join(parts)})"
    if len(parts) == 1 and operator in ("-", "/"):
        parts.insert(0, "0" if operator == "-" else "1")
    return f" {_BETWEEN[operator]} ".join(parts)


def _operand(rule: Any, within: str, name_of: Callable[[str], str]) -> str:
    """In brackets, unless it can be read only one way."""
    words = in_words(rule, name_of)
    if not isinstance(rule, dict) or (operator := next(iter(rule))) in _SIMPLE:
        return words
    is_plain = within in ("and", "or") and _BETWEEN.get(operator, "").startswith("is")
    return words if is_plain else f"({words})"
