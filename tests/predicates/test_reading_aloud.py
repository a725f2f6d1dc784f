"""Predicates in words."""

import pytest

from predicates.language import OPERATORS
from predicates.reading_aloud import in_words

A, B = {"var": "a"}, {"var": ["b", 0]}


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ({"and": [{"attested": ["a", "buyer"]}, {"or": [A, {"absent": "b"}]}]},
         "A is attested by the buyer and (A or B is known to be absent)"),
        ({"or": [{">": [A, {"*": [B, 2]}]}, {"!": {"in": ["x", A]}}]},
         "A is above (B (or else 0) times 2) or not (“x” is in A)"),
        ({"if": [A, 1, {"-": [A]}]}, "if A then 1, otherwise (0 minus A)"),
    ],
)  # fmt: skip
def test_brackets_keep_the_meaning(rule, words):
    assert in_words(rule, str.upper) == words


def test_every_operator_has_words():
    assert all("A" in in_words({it: ["a", "a"]}, str.upper).upper() for it in OPERATORS)
