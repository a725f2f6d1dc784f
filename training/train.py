"""Trains every head, prints how they do on calls that were held out, and writes the weights. Run `make train`."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from skills.extract.claims import TO_CONFIRM, UNSURE_BAND
from skills.extract.encoder import Encoder, Floats, encoder
from skills.extract.features import LABELS, embedded, surroundings, wording
from skills.extract.linear import WEIGHTS, Head, save
from skills.extract.scoring import is_about_a_sale, variant
from skills.extract.sentences import stops_in
from training.corpus import LabelledCall, read_calls, read_sentences, scattered, unpunctuated
from training.examples import Sample, by_sample, kind_examples, name_examples, sample, stop_examples
from training.fitting import Examples, examples, fit, fit_second, logits
from training.measuring import EVIDENCE, TECHNIQUE, Counts, counted, report, threshold

FOLDS = 4
# Scattered calls keep the second head from leaning wholly on the question, but real calls do have an order.
SCATTERED_WEIGHT = 0.3
# On held-out calls. A wrong finding can pass a gate, while a wrong offer costs only a tap.
PRECISION, PRECISION_TO_CONFIRM = 0.93, 0.7
# A missed full stop joins two findings, while a needless one may cut a finding in half.
STOP_ABOVE, NAME_ABOVE = -0.4, -0.7

Fit = Callable[[Examples], Head]


@dataclass(frozen=True)
class Corpus:
    samples: Sequence[Sample]
    first: dict[str, Examples]  # For each side. Each has a row for every line.
    rows: dict[str, Any]  # Those that each is fitted to.


@dataclass(frozen=True)
class Split:
    name: str
    folds: Any  # For each call.
    is_refused: Sequence[bool]  # For each sample, by a head that has not seen its fold.


def main() -> None:
    if not (model := encoder()):
        raise SystemExit("Training needs the sentence encoder.")
    calls = read_calls()
    print(f"{len(calls)} calls, of which {sum(call.is_sales for call in calls)} are sales calls")
    heads = {"stops": _shifted(fit(stop_examples(calls), penalty=2, min_calls=4), STOP_ABOVE)}
    samples = _samples(calls, heads["stops"])
    kinds = kind_examples(one for one in samples if one.form == "written")
    fit_kind = partial(fit, penalty=0.1, min_calls=3)
    heads["other"] = fit_kind(kinds)
    heads["names"] = _shifted(fit(name_examples(samples, heads["other"]), penalty=1, min_calls=2), NAME_ABOVE)

    def split(name: str, folds: Any) -> Split:
        without = {fold: {"other": fit_kind(kinds[folds[kinds.calls] != fold])} for fold in set(folds)}
        return Split(name, folds, [not is_about_a_sale(one.lines, without[folds[one.number]]) for one in samples])

    writers = {one.number: "e" if one.call.name == "sentences" else one.call.name[0] for one in samples}
    by_call = split("call", np.random.default_rng(0).permutation(len(writers)) % FOLDS)
    by_writer = split("writer", np.array([writers[number] for number in sorted(writers)]))
    for one in (None, model):
        heads |= _trained(_corpus(samples, one), variant(one), (by_call, by_writer), heads)
    save(heads)
    print(f"{WEIGHTS.name}: {WEIGHTS.stat().st_size:,} bytes")


def _samples(calls: Sequence[LabelledCall], stops: Head) -> list[Sample]:
    samples = []
    for number, call in enumerate(calls):
        samples.append(sample(number, call, "written", stops))
        if any(stops_in(turn.text) for turn in call.turns):
            samples.append(sample(number, unpunctuated(call), "unpunctuated", stops))
            samples += [sample(number, scattered(call), "scattered", stops)] if call.is_sales else []
    for number, deals in enumerate(read_sentences(deals=4), len(calls)):
        samples += [sample(number, call, "scattered", stops) for call in (*deals, unpunctuated(deals[0]))]
    return samples


def _corpus(samples: Sequence[Sample], model: Encoder | None) -> Corpus:
    lines, truths = [line for one in samples for line in one.lines], [it for one in samples for it in one.labels]
    numbers = [one.number for one in samples for _ in one.lines]
    # What a support caller says is a pain all the same, so the lack of a label there teaches nothing.
    is_sales = np.array([one.call.is_sales for one in samples for _ in one.lines])
    seen = examples([], list(map(wording, lines)), embedded(lines, model), [], numbers)
    is_scattered = [one.form == "scattered" and one.call.name != "sentences" for one in samples for _ in one.lines]
    seen = replace(seen, weights=np.where(is_scattered, SCATTERED_WEIGHT, 1))
    first, rows = {}, {}
    for side, labels in LABELS.items():
        wanted = np.array([[label in truth for label in labels] for truth in truths], np.float32)
        first[side] = replace(seen, labels=labels, truth=wanted)
        rows[side] = np.array([line.side == side for line in lines]) & is_sales
    return Corpus(samples, first, rows)


def _trained(corpus: Corpus, kind: str, splits: Sequence[Split], shared: dict[str, Head]) -> dict[str, Head]:
    """The first split sets the thresholds. Any other only measures."""
    first_fit = partial(fit, penalty=0.15 if kind == "encoder" else 0.05, min_calls=3, vector_scale=0.035)
    second_fit = partial(fit_second, penalty=2)
    heads = {f"{kind}.{side}": first_fit(corpus.first[side][corpus.rows[side]]) for side in LABELS}
    cuts: dict[str, Floats] = {}
    for split in splits:
        first = {side: _held_out(corpus.first[side], corpus.rows[side], split.folds, first_fit) for side in LABELS}
        # The second head learns from held-out logits, which are as fallible as those it will meet.
        seconds = _second_examples(corpus, first)
        second = {side: _held_out(seconds[side], corpus.rows[side], split.folds, second_fit) for side in LABELS}
        if not cuts:
            cuts = _thresholds(corpus.samples, _by_line(corpus, second))
            for side in LABELS:
                heads[f"{kind}.{side}.second"] = _shifted(second_fit(seconds[side][corpus.rows[side]]), cuts[side])
        moved = _by_line(corpus, {side: second[side] - cuts[side] for side in LABELS})
        _show(kind, split, corpus.samples, moved, shared)
    return heads


def _held_out(data: Examples, rows: Any, fold_of_call: Any, fitted: Fit) -> Floats:
    """For every row, the logits of a head that saw nothing of its fold."""
    folds, found = fold_of_call[data.calls], np.zeros_like(data.truth)
    for fold in np.unique(folds):
        found[folds == fold] = logits(fitted(data[rows & (folds != fold)]), data[folds == fold])
    return found


def _by_line(corpus: Corpus, by_side: dict[str, Floats]) -> list[Sequence[Floats]]:
    sides = (line.side for one in corpus.samples for line in one.lines)
    return by_sample([by_side[side][row] for row, side in enumerate(sides)], corpus.samples)


def _second_examples(corpus: Corpus, first: dict[str, Floats]) -> dict[str, Examples]:
    pairs = zip(corpus.samples, _by_line(corpus, first), strict=True)
    around = [
        (line.side, it)
        for one, rows in pairs
        for line, it in zip(one.lines, surroundings(one.lines, rows), strict=True)
    ]
    seconds = {}
    for side in LABELS:
        blank = np.zeros_like(next(vector for own, vector in around if own == side))
        seconds[side] = replace(
            corpus.first[side], vectors=np.array([it if own == side else blank for own, it in around])
        )
    return seconds


def _thresholds(samples: Sequence[Sample], found: Sequence[Sequence[Floats]]) -> dict[str, Floats]:
    evidence = threshold(samples, found, "buyer", EVIDENCE, PRECISION)
    to_confirm = threshold(samples, found, "buyer", TO_CONFIRM, PRECISION_TO_CONFIRM)
    technique = threshold(samples, found, "seller", TECHNIQUE, PRECISION)
    print(f"sure above: evidence {evidence:.2f}, technique {technique:.2f}; offered above {to_confirm:.2f}")
    buyer = [to_confirm + UNSURE_BAND if label in TO_CONFIRM else evidence for label in LABELS["buyer"]]
    return {"buyer": np.array(buyer, np.float32), "seller": np.full(len(LABELS["seller"]), technique, np.float32)}


def _shifted(head: Head, threshold: Floats | float) -> Head:
    return replace(head, bias=head.bias - threshold)


def _show(
    kind: str, split: Split, samples: Sequence[Sample], found: Sequence[Sequence[Floats]], heads: dict[str, Head]
) -> None:
    for form in ("written", "unpunctuated"):
        counts: Counts = Counter()
        for one, rows, is_refused in zip(samples, found, split.is_refused, strict=True):
            counts.update(counted(one, rows, is_refused, heads) if one.form == form else {})
        title = f"{kind}, held out by {split.name}, {form}"
        print(title, *report(counts, by_label=title == "encoder, held out by call, written"), sep="\n", flush=True)


if __name__ == "__main__":
    main()
