"""What each operator does, in three-valued logic: None is unknown, and spreads unless the answer is settled anyway."""

import math
import operator
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import pairwise
from typing import Any

Run = Callable[[Any], Any]

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq, "===": operator.eq, "!=": operator.ne, "!==": operator.ne,
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip

# The function, and the fewest operands that it takes.
ARITHMETIC: dict[str, tuple[Callable[[list[Any]], Any], int]] = {
    "+": (sum, 0),
    "*": (math.prod, 0),
    "-": (lambda numbers: reduce(operator.sub, numbers) if len(numbers) > 1 else -numbers[0], 1),
    "/": (lambda numbers: reduce(operator.truediv, numbers) if len(numbers) > 1 else 1 / numbers[0], 1),
    "%": (lambda numbers: reduce(math.fmod, numbers), 2),
    "min": (min, 1),
    "max": (max, 1),
}


def settled_by(decisive: bool, operands: Sequence[Run]) -> Run:
    """`and` is settled by a false operand and `or` by a true one, even if others are unknown."""

    def run(facts: Any) -> bool | None:
        result: bool | None = not decisive
        for operand in operands:
            value = operand(facts)
            if value is None:
                result = None
            elif value == decisive:
                return decisive
        return result

    return run


def negation(operand: Run) -> Run:
    return lambda facts: None if (value := operand(facts)) is None else not value


def relation(holds: Callable[[Any, Any], bool], operands: Sequence[Run]) -> Run:
    if len(operands) > 2:
        return settled_by(False, [relation(holds, pair) for pair in pairwise(operands)])
    left, right = operands

    def run(facts: Any) -> bool | None:
        first, second = left(facts), right(facts)
        return None if first is None or second is None else holds(first, second)

    return run


def calculation(compute: Callable[[list[Any]], Any], operands: Sequence[Run]) -> Run:
    def run(facts: Any) -> Any:
        numbers = [operand(facts) for operand in operands]
        try:
            return None if None in numbers else compute(numbers)
        except (ArithmeticError, ValueError):  # Dividing by zero has no answer.
            return None

    return run


def choice(operands: Sequence[Run]) -> Run:
    branches = list(zip(operands[0::2], operands[1::2], strict=False))
    otherwise = operands[-1] if len(operands) % 2 else None

    def run(facts: Any) -> Any:
        for condition, result in branches:
            met = condition(facts)
            if met is not False:
                return None if met is None else result(facts)
        return otherwise(facts) if otherwise else None

    return run


def with_default(variable: Run, default: Run) -> Run:
    return lambda facts: default(facts) if (value := variable(facts)) is None else value


def listing(items: Sequence[Run]) -> Run:
    return lambda facts: None if None in (values := [item(facts) for item in items]) else values
