"""Where the cues have the last word: one of doubt leaves a claim unsure, and an outright one makes it sure."""

from collections.abc import Sequence

from skills.extract.cues import DOUBTS, cues
from skills.extract.deadlines import is_borne_out
from skills.extract.features import Line
from skills.extract.sentences import plain_form

_BARELY_SURE = 0.01


def with_cues(logit: float, label: str, lines: Sequence[Line], index: int) -> float:
    if _is_doubted(label, lines, index):
        return min(logit, 0)
    return max(logit, _BARELY_SURE) if _is_outright(label, lines, index) else logit


def _is_doubted(label: str, lines: Sequence[Line], index: int) -> bool:
    line = lines[index]
    may_be_solved = label in ("pain", "impact") and not line.closes_turn
    is_taken_back = may_be_solved and cues("denial")["takes_back"].search(lines[index + 1].sentence.plain)
    is_a_wish = (
        label == "criteria"
        and "requires" not in line.votes
        and cues("denial")["only_a_wish"].search(line.sentence.plain)
    )
    return bool(is_taken_back or is_a_wish) or not line.votes.isdisjoint(DOUBTS.get(label, ()))


def _is_outright(label: str, lines: Sequence[Line], index: int) -> bool:
    line, said, asked = lines[index], cues("outright").get(label), cues("outright_after").get(label)
    return bool(
        (said and said.search(line.sentence.plain))
        or (asked and line.opens_turn and "negation" not in line.votes and asked.search(plain_form(line.before)))
        or (label == "date" and is_borne_out(lines, index))
    )
