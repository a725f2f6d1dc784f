"""Precision and recall, where a finding is right if its turn has that label."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from skills.extract.claims import TO_CONFIRM, buyers_claims, sellers_moves
from skills.extract.competitors import IN_HOUSE
from skills.extract.encoder import Floats
from skills.extract.features import LABELS
from skills.extract.linear import Head
from training.examples import Sample

EVIDENCE = LABELS["buyer"][: LABELS["buyer"].index("consequence")]
TECHNIQUE = LABELS["seller"][: LABELS["seller"].index("pricing")]
OTHERS = ("consequence", "urgency", "role", *TO_CONFIRM)

Counts = Counter[tuple[str, str]]


def threshold(
    samples: Iterable[Sample], logits: Iterable[Sequence[Floats]], side: str, labels: Sequence[str], precision: float
) -> float:
    """The lowest logit at which the labels, taken together, reach that precision."""
    best: dict[tuple[str, int, str], float] = {}
    right = set()
    for one, rows in zip(samples, logits, strict=True):
        for line, truth, row in zip(one.lines, one.labels, rows, strict=True):
            for label in labels if line.side == side and one.call.is_sales and one.form == "written" else ():
                key = one.call.name, line.turn, label
                best[key] = max(best.get(key, -np.inf), float(row[LABELS[side].index(label)]))
                right |= {key} if label in truth else set()
    ranked = sorted(best, key=lambda key: -best[key])
    reached = np.cumsum([key in right for key in ranked]) >= precision * np.arange(1, len(ranked) + 1)
    return best[ranked[np.flatnonzero(reached).max(initial=0)]]


def counted(one: Sample, logits: Sequence[Floats], is_refused: bool, heads: Mapping[str, Head]) -> Counts:
    """Through the same steps as a real reading."""
    claims = [] if is_refused else buyers_claims(one.lines, logits, one.call.day, "", heads)
    claims += [] if is_refused else sellers_moves(one.lines, logits)
    wanted: dict[tuple[int, str], set[str]] = {}
    for number, turn in enumerate(one.call.turns):
        for mark in turn.marks:
            wanted.setdefault((number, mark.label), set()).add(mark.value.lower().replace("in-house", IN_HOUSE))
    sure = [((one.lines[it.line].turn, it.label), it.value) for it in claims if not it.unsure or it.label in TO_CONFIRM]
    found = {key for key, _ in sure}
    counts: Counts = Counter(
        (key[1], "extra" if key not in wanted else "hit" if key in found else "missed") for key in {*wanted, *found}
    )
    counts.update((key[1], f"value {str(value).lower() in wanted[key]}") for key, value in sure if key in wanted)
    counts.update(("unsure", str((one.lines[it.line].turn, it.label) in wanted)) for it in claims if it.unsure)
    counts["sales" if one.call.is_sales else "other", str(is_refused)] += 1
    return counts


def report(counts: Counts, by_label: bool) -> Iterator[str]:
    groups = [(label, [label]) for label in (*EVIDENCE, *TECHNIQUE, *OTHERS) if by_label]
    for name, labels in (*groups, ("EVIDENCE", EVIDENCE), ("TECHNIQUE", TECHNIQUE)):
        hit, extra, missed = (sum(counts[label, verdict] for label in labels) for verdict in ("hit", "extra", "missed"))
        precision, recall = hit / max(hit + extra, 1), hit / max(hit + missed, 1)
        yield f"  {name:18} precision {precision:.2f}  recall {recall:.2f}  of {hit + missed}"

    def share(name: str, prefix: str = "") -> str:
        return f"{counts[name, prefix + 'True']}/{counts[name, prefix + 'True'] + counts[name, prefix + 'False']}"

    yield f"  right: dates {share('date', 'value ')}, names {share('competitor', 'value ')}, unsure {share('unsure')}"
    yield f"  turned away: sales calls {share('sales')}, other calls {share('other')}"
