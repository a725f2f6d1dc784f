"""Runs the heads over a call: one for each sentence alone, then one that weighs it against its surroundings."""

from collections.abc import Mapping, Sequence

from skills.extract.encoder import Encoder, Floats
from skills.extract.features import Line, call_wording, embedded, kinds_heard, surroundings, wording
from skills.extract.linear import Head

MIN_OTHER_CUES = 2  # A short or odd call is not turned away on its vocabulary alone.
LINES_AT_ONCE = 2_000  # Bounds the memory that their vectors take, and changes no result.


def variant(model: Encoder | None) -> str:
    return "encoder" if model else "words"


def is_about_a_sale(lines: Sequence[Line], heads: Mapping[str, Head]) -> bool:
    """Every speaker's words count alike, so it does not matter who is named as the seller."""
    against = sum(count for kind, count in kinds_heard(lines).items() if kind != "sale")
    return against < MIN_OTHER_CUES or bool(heads["other"].logit(call_wording(lines))[0] <= 0)


def logits_of(lines: Sequence[Line], model: Encoder | None, heads: Mapping[str, Head]) -> list[Floats]:
    """For each line, by the labels of its side. Training has moved them so that above 0 is sure."""
    kind = variant(model)
    first = [
        heads[f"{kind}.{line.side}"].logit(wording(line), vector)
        for part in (lines[start : start + LINES_AT_ONCE] for start in range(0, len(lines), LINES_AT_ONCE))
        for line, vector in zip(part, embedded(part, model), strict=True)
    ]
    return [
        heads[f"{kind}.{line.side}.second"].logit({}, around)
        for line, around in zip(lines, surroundings(lines, first), strict=True)
    ]
