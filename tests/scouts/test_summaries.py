"""Nothing of a body, no sum, no address and no stranger's name reaches a signal."""

from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ledger.times import parse_us
from skills.ring.items import Item, Party
from skills.ring.settings import RingSettings
from skills.ring.summary import Summariser
from tests.support.scouts import RING

MONDAY_US = parse_us("2027-01-04T09:00:00Z")
SUMMARISER = Summariser(RingSettings.model_validate(RING), ZoneInfo("Europe/Paris"))


def signal(title="", body="", **more):
    return SUMMARISER.signal(
        Item("mail", "file", ["m"], ["t"], MONDAY_US, title, body, **more), "signal-scout", MONDAY_US
    )


@pytest.mark.parametrize(
    ("subject", "kept"),
    [
        ("RE: Q3 roadmap, phase 2 (draft)", "RE: Q3 roadmap, phase 2 (draft)"),
        ("Don't ship Acme's lakehouse migration yet", "Don't ship Acme's lakehouse migration yet"),
        ("Dana Whitfield and Dana Okafor", "Dana Whitfield and …"),
        ("Renewal at $1.2M or EUR 40 000", "Renewal at … or …"),
        ("Budget of two hundred thousand dollars agreed", "Budget of … agreed"),
        ("Phase 25 EUR a seat", "Phase … a seat"),
        ("Ask sales.team@open.example or help [at] desk.example", "Ask … or …"),
        ("Deliver to 12 Station Road today", "Deliver to … today"),
        ("Call +44 20 7946 0958 about https://portal.example/reset?token=open", "Call … about …"),
        ("Mark Brown will mark the bill", "… will mark the bill"),
        ("Update from john kowalski", "Update from …"),
        ("Dana Whitfield is off sick", "Mail"),
        ("Patient follow-up: adverse event", "Mail: adverse event"),
        ("山田太郎様 契約", "Mail"),
        ("Re:", "Mail"),
    ],
)
def test_a_title_keeps_only_known_words(subject, kept):
    assert signal(subject).title == kept


def test_a_stranger_whose_name_is_a_word_is_left_out_too():
    assert signal("Notes from Sunday Best", sender=Party("Sunday Best", "s@else.example")).title == "Notes from …"


def test_a_name_beside_another_address_is_not_that_person():
    found = signal("Hello", sender=Party("Dana Whitfield", "dana@else.example"))
    assert (found.sender, found.weight) == (None, 1)
    assert signal("Hello", sender=Party("Whitfield, Dana")).sender == "Dana Whitfield"


def test_quoted_history_asks_for_nothing_but_can_be_regulatory():
    assert signal("Re: Scope", "Done.\n\nOn Monday Dana wrote:\n> Please check 21\nCFR.").tags == ("regulatory",)
    assert signal("Scope", "Ema is here").tags == ()


@pytest.mark.parametrize(
    ("body", "due"),
    [
        ("Answer by Friday please", "2027-01-08T16:00:00Z"),
        ("It is due 15 January.", "2027-01-15T16:00:00Z"),
        ("by EOD tomorrow", "2027-01-05T16:00:00Z"),
        ("by end of day", "2027-01-04T16:00:00Z"),
        ("Written by Jo on 15 January", None),
        ("born before 2001-03-04", None),
    ],
)
def test_a_deadline_is_the_close_of_that_day_for_the_principal(body, due):
    assert signal("Plan", body).due == due


def test_a_risk_can_name_its_owner():
    assert [signal("Risk", f"Owner: {it}.").owner for it in ("Noor", "Ivo Marsh", "Noor Khan")] == [
        "Noor Haddad", "Ivo Marsh", None,
    ]  # fmt: skip


NAMES = st.sampled_from(["Kowalski", "Okafor", "Nguyen", "María", "Tanaka", "Søren", "Priyanka", "Иванов", "John"])
SPELT = st.sampled_from([str, str.upper, str.lower])
SUMS = st.builds(
    str.format,
    st.sampled_from(["${:,}", "€{}k", "{} GBP", "USD{}", "£{}.50m", "{:_} kr", "#{}", "v{}", "phase {} EUR", "Q{}"]),
    st.integers(10, 10**9),
).filter(lambda it: it not in [f"Q{n}" for n in range(5)])
PRIVATE = st.one_of(
    SUMS.map(lambda it: (it, None)),
    st.builds(lambda name, spelt: (spelt(name), name), NAMES, SPELT),
    st.sampled_from(["zebra", "walnut"]).flatmap(
        lambda it: st.sampled_from(
            [f"{it}@mail.example", f"<a.{it}@b.io>", f"https://a.example/{it}", f"9 {it} Street"]
        ).map(lambda text: (text, it))
    ),
)
PLAIN = st.sampled_from(["plan", "Re:", "Acme", "GxP", "for", "risk", "please", "Dana Whitfield", "owner:", "by"])


@settings(max_examples=300)
@given(st.lists(PRIVATE, min_size=1, max_size=3), st.lists(PLAIN, max_size=6), st.sampled_from(" /,-(\t"), st.randoms())
def test_no_body_sum_address_or_stranger_reaches_a_signal(private, plain, joint, random):
    parts = [*(text for text, _ in private), *plain]
    random.shuffle(parts)
    text, stranger = f"{joint} ".join(parts), Party(private[0][0], "walnut@else.example")
    found = signal(text, f"{text} giraffe HIPAA", sender=stranger, to=[stranger], owner=stranger, state=text)
    said = found.model_dump_json(exclude={"id", "thread", "at", "weight", "due"}).replace("1 not named", "").casefold()
    assert "regulatory" in found.tags
    assert not set(said) & set("0123456789@$€£")
    assert not [word for word in ("giraffe", "walnut", *(it for _, it in private if it)) if word.casefold() in said]


@given(st.text(), st.text())
def test_any_text_gives_a_signal(title, body):
    assert signal(title, body, sender=Party(title, body), state=title).title
