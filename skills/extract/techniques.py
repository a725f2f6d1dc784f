"""What a seller did in a turn."""

from collections.abc import Sequence

from skills.extract.cues import cues
from skills.extract.sentences import Sentence


def moves_in(sentences: Sequence[Sentence]) -> dict[str, Sentence]:
    """The first sentence of each move. `ask.decision/criteria` is a kind of the technique `ask.decision`."""
    moves: dict[str, Sentence] = {}
    for index, sentence in enumerate(sentences):
        if move := _move(sentence.plain, sentences[index - 1].plain if index else ""):
            moves.setdefault(move, sentence)
    if "agenda" in moves:
        # An agenda promises a recap and next steps; it is neither.
        return {"agenda": moves["agenda"]}
    return moves


def _move(plain: str, previous: str) -> str | None:
    for name, rules in cues().techniques.items():
        if any(rule.holds(plain) for rule in rules):
            return name
    if not cues().asking.search(plain) or cues().not_asking.search(plain):
        return None
    # "Others struggle with returns. Is that true for you?" takes its subject from the sentence before.
    subjects = [plain, previous] if cues().turns["bare_question"].search(plain) else [plain]
    for subject in subjects:
        for name, rules in cues().questions.items():
            if any(rule.asks(subject) for rule in rules):
                return name
    return None
