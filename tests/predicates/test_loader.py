import pytest

from ledger.errors import InvalidInput
from predicates.producers import fields_without_producer
from tests.support.deals import edited, shipped, with_json

GATES, PLAYS, FLAGS, PARAMS = (f"predicates/{name}.json" for name in ("gates", "plays", "flags", "params"))


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        (
            GATES,
            "situation.icpFit",
            "situation.icpFitt",
            "'situation.icpFitt' is not a field that evidence can set. Did you mean 'situation.icpFit'?",
        ),
        (GATES, '{"var": "param.situation_floor"}', '"20"', "clause situation_captured: `>` mixes a number with text"),
        (GATES, '"missing": "Book', '"mising": "Book', "unknown key 'mising'. Did you mean 'missing'?"),
        (GATES, '"name": "icp_fit"', '"name": "meeting_booked"', "'meeting_booked' is used twice"),
        (GATES, '"id": "G3",', '"id": "G3"', "not valid JSON"),
        (
            GATES,
            '{"attested": "situation.icpFit"}',
            '{"var": "flag.dark_gap"}',
            "no variable 'flag.dark_gap' that can be read here",
        ),
        (PLAYS, '"var": "play.5"', '"var": "play.9"', "play 6: there is no variable 'play.9' that can be read here"),
        (FLAGS, '"severity": "low"', '"severity": "lo"', "Did you mean 'low'?"),
        (FLAGS, '"snooze_days": 14', '"snooze_days": 1e300', "less than or equal to 3650"),
        (FLAGS, "param.ghosted_days", "param.ghost_days", "Did you mean 'param.ghosted_days'?"),
        (PARAMS, '"situation.icpFit"', '"pain.risksSurfaced"', "is not in this index's own namespace"),
        ("stages.yaml", "inherits: G3", "inherits: G33", "'G33' is not a gate. Did you mean 'G3'?"),
        ("stages.yaml", "stage: TEAM", "stage: Team", "Did you mean 'TEAM'?"),
        ("pulse.yaml", "time_zone: UTC", "time_zone: Europe/Londn", "Did you mean 'Europe/London'?"),
    ],
)
def test_a_typo_gives_the_file_the_line_and_the_likely_fix(file, old, new, words):
    config = edited(file, old, new)
    with pytest.raises(InvalidInput) as caught:
        _ = config.rules
    (problem,) = caught.value.problems
    assert (problem.file, words in str(problem)) == (file, True), str(problem)
    assert new in config.texts[file].splitlines()[problem.line - 1]


def test_an_empty_list_says_how_many_it_needs():
    empty = '"gates": [{"id": "G0", "version": 1, "from_team": "A", "to_team": "B", "clauses": []},'
    with pytest.raises(InvalidInput, match=r"clauses: this needs at least 1 in the list, and has 0\.$"):
        _ = edited(GATES, '"gates": [', empty).rules


def test_a_repeated_key_is_refused_rather_than_dropping_a_condition():
    with pytest.raises(InvalidInput, match="'attested' appears twice"):
        _ = edited(GATES, '{"attested": "situation.icpFit"}', '{"attested": "pain", "attested": "impact"}').rules


def test_five_gates_and_fourteen_plays_ship():
    rules = shipped().rules
    assert [gate.id for gate in rules.gates] == ["G1", "G2", "G3", "G4", "G5"]
    assert [play.shape.id for play in rules.plays] == [*map(str, range(1, 13)), "E1", "E2"]


def test_a_field_that_nothing_fills_is_reported_with_its_readers():
    assert fields_without_producer(shipped().rules) == {}
    waiting = fields_without_producer(with_json(shipped(), "questions", lambda it: it["questions"].clear()).rules)
    assert waiting["situation.strategicRelevance"] == ["play 1", "play E2"]
    assert "decision.criteria" not in waiting
