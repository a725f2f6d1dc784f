"""What the words of a reply mean."""

import pytest

from skills.slack.replies import decode, meaning

FACTS = {
    1: "criticalEvent.date we are audited on March 31",
    2: "impact.value idle vans cost us 40k a month",
    3: "pain.problem the vans sit idle",
}


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        *((it, (2,)) for it in ("2 is wrong", "#2 is WRONG!", "[2] isn’t right", "No. 2 is incorrect", "wrong: 2")),
        *(
            (it, (2,))
            for it in ("2 wrong", "2: wrong", "2 - wrong", "*2* is not true", "dispute 2", "I think 2's wrong")
        ),
        ("2 is wrong, it was 12k", (2,)),
        ("1 is right, 2 is wrong", (2,)),
        ("Thanks. Fact 2 is wrong because they said 3 depots", (2,)),
        ("1, 2 and 3 are all wrong", (1, 2, 3)),
        ("1 is wrong. 3 is wrong too", (1, 3)),
        ("1 is wrong and 3 is wrong", (1, 3)),
        ("The audit date is wrong", (1,)),
        ("the 40k is not correct", (2,)),
        ("She never said March 31", (1,)),
    ],
)
def test_a_fact_that_is_clearly_picked_is_disputed(text, numbers):
    meant = meaning(text, FACTS)
    assert (meant.kind, meant.numbers) == ("dispute", numbers)


@pytest.mark.parametrize(
    "text",
    [
        "that's wrong", "wrong", "the vans bit is wrong", "7 is wrong", "is 2 wrong?", "2 might be wrong", "2",
        "1 or 2 is wrong", "2 is not wrong", "2 isn't wrong", "nothing is wrong", "I don't think 2 is wrong",
        "if 2 is wrong, tell me", "my talk share is wrong", "12,000 is wrong", "1.2 is wrong", "I don't dispute 2",
        "all but 2 are wrong", "everything but the audit date is wrong", "I never said 2 is wrong",
        "2 is wrong. That other one is wrong too", "actually the audit is in May", "2 calls were wrong",
        "Out of 3, 2 are wrong", "I said 2 is wrong", "I thought 2 was wrong, but it's right", "I never said 40k",
        "2 is wrong. No wait, it's right",
    ],
)  # fmt: skip
def test_anything_less_is_asked_about(text):
    assert meaning(text, FACTS).kind == "unclear"


@pytest.mark.parametrize("text", ["Thanks!", "2 drills is too many", "Note: I was ill", "I will call about the audit"])
def test_the_rest_is_about_no_fact(text):
    assert meaning(text, FACTS).kind == "other"


def test_only_the_sentences_about_a_fact_are_kept():
    assert meaning("I hate these drills. 2 is wrong, it was 12k.", FACTS).words == "2 is wrong, it was 12k."
    assert meaning("I am tired. [1] came from the CFO", FACTS)[:3] == ("remark", "[1] came from the CFO", (1,))
    assert meaning("Deal note on Acme: 2 is wrong", FACTS) == ("note", "2 is wrong", (), "Acme")
    assert meaning("that is wrong", {}).kind == "other"


def test_words_that_may_be_about_the_coaching_pick_no_fact():
    assert meaning("impact is wrong", FACTS).kind == "dispute"
    assert meaning("impact is wrong", FACTS, ["Questions: pain 1, impact 0."]).kind == "unclear"


def test_markup_is_read_as_the_person_saw_it():
    typed = "<!here> 12k &amp;amp; &lt;b&gt; <https://x.example|the deck> <mailto:a@x.example|a@x.example>"
    assert decode(typed) == "@here 12k &amp; <b> the deck (https://x.example) a@x.example"
