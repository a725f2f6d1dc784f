"""Evidence from the buyers' turns and technique from the sellers', each with the words that show it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from skills.extract.competitors import names_in_call
from skills.extract.cues import VERSION, Pattern, cues
from skills.extract.deadlines import DateClaim, date_claims, standing
from skills.extract.evidence import claims_in
from skills.extract.sentences import Sentence, guards_of, plain_form, sentences_of
from skills.extract.techniques import moves_in
from skills.files.transcript import Transcript, Turn
from skills.files.turns import words_of

MODEL_VERSION = "rules-2"  # The code. Change it with any change here that alters a finding.
PROMPT_VERSION = VERSION  # The cue files.

# A seller's "right, go on" leaves their question standing.
MAX_BACKCHANNEL_WORDS = 3
# A question is answered within this many buyers' turns; later ones have moved on.
ANSWER_TURNS = 2
MIN_OTHER_CALL_CUES = 2
# Any more is a calendar being read out, and the record matches each of a call's dates against the others.
MAX_DATES_IN_CALL = 100


@dataclass(frozen=True)
class Finding:
    field: str
    status: Literal["present", "absent"]
    value: str | bool | None
    quote: str
    speaker: str
    start: int
    end: int
    word: int  # How many words were spoken before its sentence: unlike `start`, the same in any format.
    subject: str | None = None
    unsure: bool = False


@dataclass(frozen=True)
class Technique:
    technique: str
    quote: str
    speaker: str
    start: int
    end: int


@dataclass(frozen=True)
class Extraction:
    evidence: tuple[Finding, ...]
    adherence: tuple[Technique, ...]
    topics: frozenset[str]


@dataclass(frozen=True)
class _Said:
    turn: Turn
    sentences: list[Sentence]
    by_seller: bool
    moves: dict[str, Sentence]


def extract(transcript: Transcript, sellers: frozenset[str], call_date: date) -> Extraction:
    """Findings come in the order they were said, and `transcript.text[start:end]` is always the quote."""
    call = [_said(turn, turn.speaker in sellers) for turn in transcript.turns]
    if _is_another_kind_of_call(call):
        return Extraction((), (), frozenset())
    evidence = _without_repeats(sorted(_evidence(transcript, call, call_date), key=lambda finding: finding.start))
    adherence = tuple(technique for said in call for technique in _techniques(transcript.text, said))
    return Extraction(evidence, adherence, frozenset(["pricing"] if any(map(_talks_price, call)) else []))


def _said(turn: Turn, by_seller: bool) -> _Said:
    sentences = sentences_of(turn.text)
    return _Said(turn, sentences, by_seller, moves_in(sentences) if by_seller else {})


def _is_another_kind_of_call(call: Sequence[_Said]) -> bool:
    """A support caller has problems and a candidate leaves a job, and neither says anything about a deal."""
    spoken = "\n".join(sentence.plain for said in call for sentence in said.sentences)
    heard = {kind: sum(bool(cue.search(spoken)) for cue in listed) for kind, listed in cues().calls.items()}
    sales = heard.pop("sales") + len({move for said in call for move in said.moves if move.startswith("ask.decision")})
    return any(count >= MIN_OTHER_CALL_CUES and count > sales for count in heard.values())


def _talks_price(said: _Said) -> bool:
    patterns = [cues().turns[name] for name in (("pricing", "seller_price") if said.by_seller else ("pricing",))]
    return any(pattern.search(sentence.plain) for sentence in said.sentences for pattern in patterns)


def _techniques(text: str, said: _Said) -> Iterator[Technique]:
    first: dict[str, Sentence] = {}
    for move, sentence in said.moves.items():
        first.setdefault(move.partition("/")[0], sentence)
    for technique, sentence in first.items():
        rules = [rule for group in (cues().questions, cues().techniques) for rule in group.get(technique, ())]
        start, end = _quoted(text, said.turn, sentence, [rule.say for rule in rules if rule.say])
        yield Technique(technique, text[start:end], said.turn.speaker, start, end)


def _evidence(transcript: Transcript, call: Sequence[_Said], call_date: date) -> Iterator[Finding]:
    text = transcript.text
    names = names_in_call(
        (sentence for said in call for sentence in said.sentences),
        (sentence for said in call if said.by_seller for sentence in said.sentences),
        transcript.speakers,
        transcript.header,
    )
    words = _words_before(call)
    dates: list[DateClaim] = []
    for index, asked, answers_first in _buyers_turns(call):
        turn, sentences = call[index].turn, call[index].sentences
        guards = guards_of(sentences)
        in_turn = list(date_claims(index, sentences, guards, asked, call_date))
        dates += in_turn
        if any(claim.stance != "withdraws" for claim in in_turn):
            asked |= {"deadline"}
        for field, sentence, value in claims_in(sentences, guards, asked, answers_first, names):
            start, end = _quoted(text, turn, sentence, [rule.say for rule in field.rules if rule.say], str(value))
            word = words[index, sentence.start]
            yield Finding(field.field, field.status, value, text[start:end], turn.speaker, start, end, word)
    for claim in standing(dates)[:MAX_DATES_IN_CALL]:
        turn, day = call[claim.turn].turn, claim.mention.day.isoformat()
        start, end = _quoted(
            text, turn, claim.sentence, [], claim.sentence.plain[claim.mention.start : claim.mention.end]
        )
        word = words[claim.turn, claim.sentence.start]
        yield Finding("criticalEvent.date", "present", day, text[start:end], turn.speaker, start, end, word)


def _words_before(call: Sequence[_Said]) -> dict[tuple[int, int], int]:
    """By the number of the turn, and the start of the sentence in it."""
    before, count = {}, 0
    for index, said in enumerate(call):
        for sentence in said.sentences:
            before[index, sentence.start] = count
            count += len(words_of(sentence.text))
    return before


def _buyers_turns(call: Sequence[_Said]) -> Iterator[tuple[int, frozenset[str], bool]]:
    """Each buyer's turn, with the seller's questions that it answers and whether it is the first to."""
    asked: frozenset[str] = frozenset()
    answers = 0
    for index, said in enumerate(call):
        if not said.by_seller:
            answers += 1
            yield index, asked if answers <= ANSWER_TURNS else frozenset(), answers == 1
        elif said.moves or "?" in said.turn.text or len(said.turn.text.split()) > MAX_BACKCHANNEL_WORDS:
            asked, answers = frozenset(said.moves), 0


def _without_repeats(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    """A role counts once a speaker, and "no deadline" once a call, unless the same call gives one."""
    dated = any(finding.field == "criticalEvent.date" for finding in findings)
    kept: dict[object, Finding] = {}
    for finding in findings:
        if finding.status == "absent":
            if not dated:
                kept.setdefault(finding.field, finding)
        elif finding.field == "decision.rolesPresent":
            kept.setdefault((finding.speaker, finding.value), finding)
        else:
            kept[finding] = finding
    return tuple(kept.values())


def _quoted(text: str, turn: Turn, sentence: Sentence, patterns: Sequence[Pattern], words: str = "") -> tuple[int, int]:
    """The whole sentence; or, where cue times cut it up, the part with the words, else the cue, else most text."""
    spans = turn.spans(sentence.start, sentence.end)
    if len(spans) == 1:
        return spans[0]
    wanted = plain_form(words)

    def weight(span: tuple[int, int]) -> tuple[bool, bool, int]:
        plain = plain_form(text[span[0] : span[1]])
        return bool(wanted) and wanted in plain, any(pattern.search(plain) for pattern in patterns), len(plain)

    return max(spans, key=weight)
