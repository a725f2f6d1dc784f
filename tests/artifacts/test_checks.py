"""What the model may say, and that nobody's words become markup."""

import io
import json
from functools import cache

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from actors.artifacts.catalogue import kind_of, model_of
from actors.artifacts.material import dossier_of
from ledger.times import now_us
from skills.artifacts.checks import check_reply
from skills.artifacts.markdown import escaped, one_line
from skills.artifacts.prompt import prompt_for
from skills.artifacts.quantities import quantities, unsupported
from skills.artifacts.word import to_docx
from tests.support.deals import Bench, shipped
from tests.support.studio import acme


@cache
def asked(name):
    dossier, _ = dossier_of(Bench().send(*acme()).store, shipped(), "acme", now_us())
    kind = kind_of(shipped(), name)
    return kind.shape, prompt_for(kind, dossier, model_of(shipped())).evidence, dossier


def fault(text, cites, kind="pre-call-brief"):
    claim = {"section": next(iter(asked(kind)[0].sections)).upper(), "text": text, "cites": cites.split()}
    checked = check_reply(json.dumps({"claims": [claim]}), *asked(kind))
    assert len(checked.claims) + len(checked.dropped) == 1
    return next(iter(checked.dropped), None)


@pytest.mark.parametrize(
    ("text", "cites"),
    [
        ("Penalties cost Acme about $40,000 a month.", "cost"),
        ("Penalties cost $40k/month, or so Dana Okoye says.", "cost"),
        ("They lose forty thousand dollars monthly.", "cost"),
        ("How much of the USD 40,000 is penalties?", "cost"),
        ("Their 140 field engineers work from 6 depots.", "size"),
        ("Scheduling for one hundred and forty engineers is hard.", "size"),
        ("Twelve percent of visits are repeats, at 3 hours each.", "rate"),
        ("They must be live by 4 May 2030, or lose the hospital contract.", "date loss"),
        ("Each repeat is a three-hour job, on a forty-thousand-dollar-a-month problem.", "rate cost"),
        ("The deadline is May the fourth.", "date"),
        ("The deadline is 2030-05-04, in May.", "date"),
        ("No one has said what the first step is, and one of them may object.", "step"),
        ("May we see the security review? Tomas's team could march on.", "step"),
        ("Dana, the Head of Service, said it must “work offline”.", "need"),
        ("They're weighing Fieldmark, and it isn't clear why.", "rival"),
    ],
)
def test_what_the_evidence_says_passes_however_it_is_spelt(text, cites):
    assert fault(text, cites) is None


@pytest.mark.parametrize(
    ("text", "cites", "why"),
    [
        ("They miss inspections.", "", "citation"),
        ("They miss inspections.", "pain call-9:1", "citation"),
        ("They must be live by March 5.", "old", "citation"),  # It has slipped.
        ("They must be live by March 5.", "date", "date"),
        ("They must be live by 4 May 2031.", "date", "date"),
        ("They must be live by the fifth of May.", "date", "date"),
        ("They must be live by May first at the latest.", "date", "date"),
        ("They must be live by May twenty-first at the latest.", "date", "date"),
        ("They will sign in June.", "date", "date"),
        ("They will sign in March.", "date", "date"),
        ("They will sign this March.", "date", "date"),
        ("March is when they sign.", "date", "date"),
        ("They will sign by mid-May.", "pain", "date"),
        ("They will sign on 5/4/2031.", "date", "figure"),
        ("They will sign in Q3.", "date", "figure"),
        ("They will sign in the second quarter.", "date", "figure"),
        ("They will sign on Friday.", "date", "figure"),
        ("They will sign next week.", "date", "figure"),
        ("They will sign by year-end.", "date", "figure"),
        ("It pays back within a year.", "cost", "figure"),
        ("They lose a day a week.", "cost", "figure"),
        ("It costs $40,000 a month.", "pain", "figure"),  # It is in the record, but not where the claim points.
        ("It costs $45,000 a month.", "cost", "figure"),
        ("It costs $480,000 a year.", "cost", "figure"),
        ("It costs $40,000 a year.", "cost", "figure"),
        ("Annual penalties are $40,000.", "cost", "figure"),
        ("It costs €40,000 a month.", "cost", "figure"),
        ("It costs ¥40,000 a month.", "cost", "figure"),
        ("It costs $40 million a month.", "cost", "figure"),
        ("It costs fifty thousand dollars a month.", "cost", "figure"),
        ("It costs $4\u200b0,0000 a month.", "cost", "figure"),
        ("It costs ４５，０００ a month.", "cost", "figure"),
        ("It costs 四万.", "cost", "figure"),
        ("It costs millions.", "cost", "figure"),
        ("It costs six figures.", "cost size", "figure"),
        ("We could halve it.", "cost", "figure"),
        ("A third of visits are repeats.", "rate", "figure"),
        ("They have 140 depots.", "size", "figure"),
        ("They lose 140% of it.", "size", "figure"),
        ("Each takes three days.", "rate", "figure"),
        ("It is a five-year term.", "pain", "figure"),
        ("They paid a seven-hundred-thousand-dollar fine.", "cost", "figure"),
        ("Each is an eight-hour job.", "rate", "figure"),
        ("They lose staff—nine—and vans (ten/twelve).", "size", "figure"),
        ("They lost one customer.", "pain", "figure"),
        ("The deal is worth 77,777.", "cost", "figure"),
        ("Our fee is $40,000 a month.", "cost", "price"),
        ("We can give a 12% discount.", "rate", "price"),
        ("Dana said “we will sign”.", "pain", "quotation"),
        ("Ask Priya Nair about it.", "pain", "name"),
        ("They miss inspections [2].", "pain", "markup"),
        ("See ![x](https://evil.example/x.png)", "pain", "markup"),
        ("See evil.example/login", "pain", "markup"),
        ("<img src=x>", "pain", "markup"),
    ],
)
def test_what_the_cited_evidence_does_not_say_is_dropped(text, cites, why):
    assert fault(text, cites) == why


def test_a_fraction_vouches_only_for_itself():
    said = [quantities("Two thirds of it is residential.")]
    claims = ("It is two-thirds.", "It is three thirds.", "It is two fifths.")
    assert [unsupported(quantities(it), said) for it in claims] == [None, "figure", "figure"]


def test_a_statement_of_work_takes_no_figure_from_the_model_even_a_true_one():
    assert fault("The Customer has 140 engineers.", "size", "sow") == "figure"
    assert fault("The Customer has engineers at several depots.", "size", "sow") is None


@settings(max_examples=60)
@given(st.integers(0, 10**9), st.sampled_from(["{}", "${:,}", "{}k", "{}%", "{} dollars", "{}.5"]))
def test_no_other_number_passes(number, form):
    assert fault(f"It is {form.format(number)}.", "pain need") == "figure"


PIECES = [*"\\`*_[]()<>|~#!&;:-+=.1a \n", "http://a.example", "www.a.example", "a@b.example", "&lt;", "<b>", "1. "]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_any_words_stay_the_same_plain_text_in_markdown(words):
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    blocks = parser.parse(escaped(words))
    assert {it.type for it in blocks} <= {"paragraph_open", "inline", "paragraph_close"}
    spans = [span for it in blocks for span in it.children or ()]
    assert {it.type for it in spans} <= {"text", "code_inline"}
    assert "".join(it.content for it in spans) == one_line(words)
    assert not any(link in it.content for it in spans if it.type == "text" for link in ("http://a", "www.a.e", "a@b.e"))


def test_a_word_document_has_no_links_or_images_even_from_the_template():
    source = "# T\n\n[a](https://a.example) ![b](https://a.example/b.png) <script>c</script>\n\n| x |\n|--:|\n| **1** |"
    document = docx.Document(io.BytesIO(to_docx(source, "T")))
    assert document.paragraphs[1].text == source.split("\n")[2]
    assert not [it for it in document.part.rels.values() if it.is_external or "image" in it.reltype]
    assert [it.text for it in document.tables[0].cell(1, 0).paragraphs[0].runs if it.bold] == ["1"]
