from datetime import date

import pytest

from skills.extract.extractor import Extraction, Finding, extract
from skills.files.transcript import read_transcript

CALL_DATE = date(2026, 10, 6)
NO_QUESTION = "Thanks for joining us here."


def heard(*turns: str) -> Extraction:
    """Turns alternate, the seller's first."""
    text = "\n".join(f"{('Ines Moreau', 'Tomas Berg')[index % 2]}: {turn}" for index, turn in enumerate(turns))
    return extract(read_transcript(text, "call.txt"), frozenset({"Ines Moreau"}), CALL_DATE)


def sure(*turns: str) -> list[Finding]:
    return [finding for finding in heard(*turns).evidence if not finding.unsure]


def values(field: str, *turns: str) -> list[str | bool | None]:
    return [finding.value for finding in sure(*turns) if finding.field == field]


@pytest.mark.parametrize(
    ("field", "said"),
    [
        ("situation.keyMoments", "We operate fourteen clinics in three states."),
        ("situation.keyMoments", "We're a family-owned furniture manufacturer."),
        ("situation.keyMoments", "Right now everything is tracked in spreadsheets."),
        ("pain.risksSurfaced", "The biggest problem is that the rota is always out of date."),
        ("pain.risksSurfaced", "Referrals keep falling through the cracks."),
        ("pain.risksSurfaced", "We have no visibility into what the crews are doing."),
        ("pain.risksSurfaced", "Scheduling is a total nightmare."),
        ("impact.projected.rationalImpact", "No-shows cost us about ninety thousand dollars a year."),
        ("impact.projected.rationalImpact", "Each supervisor spends six hours a week on the rota."),
        ("impact.projected.rationalImpact", "We lose about twelve percent of bookings that way."),
        ("impact.projected.rationalImpact", "We paid £18k in fines last spring."),
        ("decision.criteria", "It has to integrate with our payroll."),
        ("decision.criteria", "Offline mode is a must-have."),
        ("decision.criteria", "We need something that the drivers can use with gloves on."),
        ("decision.process", "Our CFO has to sign off, and then it goes to the board."),
        ("decision.process", "Procurement will want three quotes."),
        ("criticalEvent.urgency", "This is our top priority."),
        ("criticalEvent.urgency", "We can't afford to wait."),
        ("criticalEvent.consequence", "If we miss that we lose our licence."),
    ],
)
def test_what_a_buyer_plainly_states_is_evidence_and_the_same_words_from_a_seller_are_not(
    field: str, said: str
) -> None:
    assert values(field, NO_QUESTION, said) == [said]
    assert heard(said, "Okay.").evidence == ()


@pytest.mark.parametrize(
    "said",
    [
        "Scheduling is not a nightmare.",
        "We aren't struggling with that.",
        "Scheduling used to be a nightmare.",
        "The biggest problem is the rota, or it was. We fixed that in the spring.",
        "If the server died we would lose fifty thousand dollars.",
        "What if it goes down and costs us $40,000?",
        "Imagine we had forty locations.",
        "Does it have to integrate with our payroll?",
        "A friend of mine runs a hotel. They lost $90,000 that way.",
        "At my last company scheduling was a nightmare.",
        "You said it saves $200,000 a year.",
        "Your quote came in at $60,000.",
        "Our budget is $50,000 and we can't spend more.",
        "Offline mode is not a deal breaker.",
        "It doesn't have to integrate with our payroll.",
        "Traffic was a nightmare, sorry.",
        "This is not our top priority.",
        "I'm leaving for vacation on Friday.",
        "I'm not leaving the company.",
        "I'm leaving that up to the team.",
        "I'm not the decision maker.",
        "We are not evaluating Zentrix.",
        "We were considering Zentrix, but we ruled them out.",
        "We would never build it ourselves.",
        "It's not that there is no deadline.",
    ],
)
def test_what_is_denied_imagined_asked_solved_or_someone_elses_is_not_evidence(said: str) -> None:
    assert sure(NO_QUESTION, said) == []


def test_a_wish_is_no_criterion_and_a_requirement_beside_one_is() -> None:
    asked = "What will you choose on?"
    assert values("decision.criteria", asked, "It might be nice if it supported some custom fields.") == []
    assert values("decision.criteria", asked, "Reports would be nice, but offline mode is a must-have.")


def test_a_bare_figure_is_impact_only_as_the_answer_to_a_question_about_cost() -> None:
    answer = "Around eight thousand a month."
    assert values("impact.projected.rationalImpact", "What does that cost you?", answer) == [answer]
    assert values("impact.projected.rationalImpact", "How many orders do you ship?", answer) == []


@pytest.mark.parametrize("answer", ["No, not really. Returns are slow in summer only.", "I don't know, to be fair."])
def test_a_pain_that_the_seller_suggests_and_the_buyer_does_not_take_up_is_not_evidence(answer: str) -> None:
    assert heard("Are returns a problem for you?", answer).evidence == ()


@pytest.mark.parametrize(
    ("said", "day"),
    [
        ("Our audit is on March 31.", "2027-03-31"),
        ("The lease ends on the thirtieth of November.", "2026-11-30"),
        ("We have to be live by February.", "2027-02-28"),
        ("The new rule takes effect January first, twenty twenty-eight.", "2028-01-01"),
        ("The licence expires at the end of Q2.", "2027-06-30"),
        ("It must be in place by the end of the year.", "2026-12-31"),
        ("Our contract runs out at the end of next month.", "2026-11-30"),
        ("The warranty expires in six weeks.", "2026-11-17"),
        ("We have to hand the regulator a full report by January 20.", "2027-01-20"),
        ("The board meeting is December 2. If we miss that there is no money for a year.", "2026-12-02"),
        ("They came to us and said support ends June 30.", "2027-06-30"),
        ("The inspection is in May.", "2027-05-31"),
        ("The deadline is 2027-02-15.", "2027-02-15"),
        ("We have an inspection coming. That's on Dec. 9.", "2026-12-09"),
        ("It's not January any more, it is now April thirtieth.", "2027-04-30"),
        ("The audit was pushed from January 15 to March 2.", "2027-03-02"),
        ("The deadline was January 15. Now it's March 2.", "2027-03-02"),
        ("The deadline is March 2, not January 15.", "2027-03-02"),
        ("The audit is on March 2. Sorry, I mean March 12.", "2027-03-12"),
        ("I'm on vacation in November, but the audit is December 4.", "2026-12-04"),
    ],
)
def test_a_deadline_is_resolved_against_the_day_of_the_call(said: str, day: str) -> None:
    assert values("criticalEvent.date", NO_QUESTION, said) == [day]


@pytest.mark.parametrize(
    "said",
    [
        "Let's meet on November 12.",
        "I have to send you the form by November 12.",
        "We could meet on November 12. Otherwise December 1.",
        "The demo has moved to November 12.",
        "I'm on vacation until November 12.",
        "Your quote expires on December 31.",
        "Our audit was in March.",
        "The contract renewed last June.",
        "Ideally we would like to go live in March.",
        "Is the deadline March 31?",
        "If the audit were in March we would be in trouble.",
        "The audit may be a long one.",
        "The audit is on February 30.",
        "The deadline is 03/04/2027.",
        "It has to be live by the end of our fiscal Q2.",
        "The audit is not in March.",
        "We don't have to be live by March.",
        "A friend of mine has an audit on March 31.",
    ],
)
def test_meetings_holidays_wishes_and_past_or_unclear_dates_are_not_deadlines(said: str) -> None:
    assert values("criticalEvent.date", "Is there a deadline?", said) == []


def test_one_deadline_counts_once_a_call_however_loosely_it_is_repeated() -> None:
    turns = ("Go on.", "We must be live by March.", "Why?", "The audit is March 12.", "I see.", "Yes, due March 12th.")
    assert values("criticalEvent.date", *turns) == ["2027-03-12"]


def test_a_deadline_taken_back_later_in_the_call_gives_way_to_the_new_one() -> None:
    turns = ("Go on.", "The audit is March 12.", "Sure?", "Wait, the audit is not March 12, it is now June 3.")
    assert values("criticalEvent.date", *turns) == ["2027-06-03"]


def test_two_events_keep_their_own_dates() -> None:
    said = "The audit is March 12, and the lease ends June 30."
    assert values("criticalEvent.date", NO_QUESTION, said) == ["2027-03-12", "2027-06-30"]


@pytest.mark.parametrize("said", ["There is no deadline.", "No, we're in no rush.", "We don't have a hard deadline."])
def test_no_deadline_is_a_verified_absence(said: str) -> None:
    found = [(one.field, one.status, one.value) for one in heard(NO_QUESTION, said).evidence]
    assert found == [("criticalEvent.exists", "absent", None)]


@pytest.mark.parametrize(
    ("said", "names"),
    [
        ("We're also looking at Zentrix and Blue Harbor.", ["Zentrix", "Blue Harbor"]),
        ("Zentrix quoted us last week.", ["Zentrix"]),
        ("We got a quote from Zentrix but they're out, so it's between you and Okapi.", ["Okapi"]),
        ("Our engineers think they could build it in-house.", ["in-house build"]),
        ("We're talking to two other vendors.", ["We're talking to two other vendors."]),
        ("We're evaluating Rotaly and Zentrix.", ["Zentrix"]),
    ],
)
def test_a_live_alternative_is_named_and_the_sellers_own_company_is_not_one(said: str, names: list[str]) -> None:
    assert values("decision.competitors", "This is Ines from Rotaly.", said) == names


def test_a_name_alone_is_a_competitor_only_when_the_seller_asked_who_else() -> None:
    assert values("decision.competitors", "Who else are you looking at?", "Mainly Zentrix.") == ["Zentrix"]
    assert values("decision.competitors", "Where are you based?", "Mainly Lisbon.") == []


@pytest.mark.parametrize(
    "said", ["I'm leaving the company next month.", "My last day is Friday.", "I've accepted another job."]
)
def test_a_contact_who_is_leaving_is_a_champion_change(said: str) -> None:
    assert values("decision.championChange", NO_QUESTION, said) == [True]


@pytest.mark.parametrize(
    ("said", "role"),
    [
        ("I have the final say.", "decider"),
        ("I'm the one pushing for this internally.", "champion"),
        ("I'd be the one using it.", "user"),
    ],
)
def test_a_role_is_present_when_its_holder_says_so(said: str, role: str) -> None:
    assert values("decision.rolesPresent", NO_QUESTION, said, "Good.", said) == [role]


def test_someone_elses_role_is_a_step_in_deciding_and_not_a_role_present() -> None:
    assert [one.field for one in sure(NO_QUESTION, "She is the decision maker.")] == ["decision.process"]


@pytest.mark.parametrize(
    ("field", "asked", "said"),
    [
        ("decision.sponsorship", "Who is behind it?", "Our chief executive is sponsoring the project herself."),
        ("decision.mapConfirmed", "Does that plan work?", "Yes, we agree to the plan, with those dates and owners."),
    ],
)
def test_what_would_pass_a_gate_by_itself_is_only_offered(field: str, asked: str, said: str) -> None:
    assert [(one.value, one.unsure) for one in heard(asked, said).evidence if one.field == field] == [(True, True)]


def test_a_buyers_yes_never_sets_a_commercial_field() -> None:
    found = heard("Here is the proposal. The price is $40,000 a year.", "We accept the proposal and I've signed it.")
    assert [(one.field, one.value, one.unsure) for one in found.evidence] == [
        ("commercial.proposalAccepted", True, True)
    ]
    assert found.topics == {"pricing"}


def test_what_a_problem_costs_is_not_talk_of_price() -> None:
    assert heard("What does that cost you?", "It costs us $9,000 a month.").topics == frozenset()


@pytest.mark.parametrize(
    ("said", "technique"),
    [
        ("How many sites do you run?", "ask.situation"),
        ("Tell me about your current process.", "ask.situation"),
        ("What's the most frustrating part?", "ask.pain"),
        ("How many hours does the team lose to that?", "ask.impact"),
        ("When do you need this in place?", "ask.criticalEvent"),
        ("Who else needs to be involved?", "ask.decision"),
        ("What are your must-haves?", "ask.decision"),
        ("The plan for today is your goals, a short tour and then next steps.", "agenda"),
        ("So what I'm hearing is that the rota eats your Mondays.", "summarize"),
        ("I'll send an invite for Thursday.", "nextStep"),
    ],
)
def test_a_sellers_move_is_technique_and_a_buyers_is_not(said: str, technique: str) -> None:
    assert [(one.technique, one.quote) for one in heard(said, said).adherence] == [(technique, said)]


@pytest.mark.parametrize("said", ["How are you today?", "Can you see my screen?", "That problem costs a fortune."])
def test_small_talk_and_statements_are_not_questions(said: str) -> None:
    assert heard(said, "Yes.").adherence == ()


@pytest.mark.parametrize(
    "turns",
    [
        (
            "Thanks for calling product support. Do you have a ticket number?",
            "No. The export is broken and it's driving me crazy.",
            "What does the error message say? Try again after you clear your cache.",
            "That worked.",
        ),
        (
            "I've read your resume. Tell me about your team.",
            "I manage twelve engineers. I'm leaving the company next month.",
            "What are your salary expectations for this role?",
            "Remote work is a must-have.",
        ),
    ],
    ids=["support", "recruiting"],
)
def test_a_call_that_is_not_about_a_sale_yields_nothing(turns: tuple[str, ...]) -> None:
    assert heard(*turns) == Extraction((), (), frozenset())


def test_speech_with_no_full_stops_still_gives_values_of_bounded_length() -> None:
    found = values("pain.risksSurfaced", NO_QUESTION, "and then " * 500 + "scheduling is a nightmare " + "so " * 500)
    assert [len(str(value)) <= 1000 and "nightmare" in str(value) for value in found] == [True]
