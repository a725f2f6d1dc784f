import itertools
import json
from collections import Counter

import pytest

from ledger.record.variables import Variable
from predicates.language import OPERATORS, RuleError, compile_rule
from tests.support.deals import shipped

TYPES = {bool: "boolean", int: "number", float: "number", str: "text"}
ABC = {name: Variable("boolean", lambda data, name=name: data[name]) for name in "abc"}


@pytest.mark.parametrize(("a", "b"), list(itertools.product([False, None, True], repeat=2)))
def test_logic_has_three_values(a, b):
    rank = [False, None, True]
    operands, data = [{"var": "a"}, {"var": "b"}], {"a": a, "b": b}
    assert compile_rule({"and": operands}, ABC).run(data) is min(a, b, key=rank.index)
    assert compile_rule({"or": operands}, ABC).run(data) is max(a, b, key=rank.index)
    assert compile_rule({"!": operands[0]}, ABC).run(data) is rank[2 - rank.index(a)]
    assert compile_rule({"!=": operands}, ABC).run(data) is (None if None in (a, b) else a != b)
    assert compile_rule({"if": [*operands, False]}, ABC).run(data) is {True: b, False: False, None: None}[a]


def test_dividing_by_zero_is_unknown():
    assert compile_rule({">": [{"/": [1, 0]}, 0]}, {}).run(None) is None


def nested(depth):
    return {"!": nested(depth - 1)} if depth else True


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ({"var": "situation.icpfit"}, "Did you mean 'situation.icpFit'?"),
        ({"attested": "decision.critera"}, "Did you mean 'decision.criteria'?"),
        ({"atested": "pain"}, "Did you mean 'attested'?"),
        ({">": [{"var": "deal.amount"}, "5000"]}, "mixes a number with text. Take the quotes off."),
        ({"==": [{"var": "deal.outcome"}, "Won"]}, "Did you mean 'won'?"),
        ({"in": [{"var": "deal.stage"}, ["TEAM", "PROPOSAL"]]}, "Did you mean 'PROPOSE'?"),
        ({">": [{"var": "deal.stage"}, "TEAM"]}, "by the alphabet"),
        ({"<": [{"var": "deal.close_date"}, "1/2/2027"]}, "write it as 2027-03-31"),
        ({"var": "decision.criteria"}, "must be a boolean, and this is a list of text"),
        ({"==": [{"var": "deal.name"}, None]}, "`attested`"),
        ({"and": []}, "at least 1 operand"),
        ({"in": [1, {"var": "decision.criteria"}]}, "cannot look for a number"),
        ({"attested": "pain", "absent": "pain"}, "Join several with `and`"),
        ({"attested": ["pain", "seller"]}, 'a field and "buyer"'),
        (nested(40), "may nest 32 deep"),
    ],
)
def test_a_bad_rule_fails_at_load_with_the_likely_fix(rule, words):
    with pytest.raises(RuleError) as caught:
        compile_rule(rule, shipped().rules.variables)
    assert words in str(caught.value)


def variables_of(data, prefix=""):
    found = {}
    for name, value in data.items() if isinstance(data, dict) else ():
        kinds = {TYPES.get(type(item)) for item in value} if isinstance(value, list) else None
        if isinstance(value, dict):
            found |= variables_of(value, f"{prefix}{name}.")
        elif kind := TYPES.get(type(value)) or (kinds in ({"text"}, {"number"}) and f"list of {kinds.pop()}"):
            found[prefix + name] = Variable(kind, lambda _, value=value: value)
    return found


def operators_in(rule):
    if isinstance(rule, dict):
        return set(rule).union(*map(operators_in, rule.values()))
    return set().union(*map(operators_in, rule)) if isinstance(rule, list) else set()


def test_results_agree_with_the_published_jsonlogic_cases(samples, capsys):
    """A case counts if it compiles: it then uses only our operators, on operands of the right type."""
    folder, counts, ran = samples / "jsonlogic", Counter(), set()
    for suite in json.loads((folder / "index.json").read_text()):
        for case in json.loads((folder / suite).read_text()):
            if not isinstance(case, dict):
                continue
            used = operators_in(case["rule"])
            try:
                result = compile_rule(case["rule"], variables_of(case.get("data")), want=None).run(None)
            except RuleError:
                counts[
                    "refused at load for types or operand count" if used <= set(OPERATORS) else "other operators"
                ] += 1
                continue
            expected = case.get("result")  # Where JsonLogic raises an error, Pulse's answer is unknown.
            assert result == expected, (suite, case)
            assert isinstance(result, bool) == isinstance(expected, bool), (suite, case)
            counts["agree" if "result" in case else "agree on having no answer"] += 1
            ran |= used
    with capsys.disabled():
        print(f"\nJsonLogic cases: {dict(counts)}")
    assert ran == set(OPERATORS) - {"attested", "absent"}
    assert counts["agree"] >= 300
