"""Evidence from the buyers' turns and technique from the sellers', each with the words that show it."""

from dataclasses import dataclass
from datetime import date
from itertools import accumulate
from typing import Literal

from ledger.logs import log
from skills.extract.cues import VERSION
from skills.files.transcript import Transcript
from skills.files.turns import words_of

MODEL_VERSION = "sentences-1.1"  # The code and the weights. Change it with any change to them that alters a finding.
WITHOUT_ENCODER = MODEL_VERSION.rpartition(".")[0] + ".0"  # Lower, so that a reading with the encoder supersedes it.
PROMPT_VERSION = VERSION  # The cue files.

FIELDS = {
    "situation": "situation.keyMoments",
    "pain": "pain.risksSurfaced",
    "impact": "impact.projected.rationalImpact",
    "date": "criticalEvent.date",
    "no-deadline": "criticalEvent.exists",
    "consequence": "criticalEvent.consequence",
    "urgency": "criticalEvent.urgency",
    "criteria": "decision.criteria",
    "process": "decision.process",
    "competitor": "decision.competitors",
    "champion-change": "decision.championChange",
    "role": "decision.rolesPresent",
    "sponsor": "decision.sponsorship",
    "plan-agreed": "decision.mapConfirmed",
    "accepts": "commercial.proposalAccepted",
}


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
    model_version: str = MODEL_VERSION


def model_version() -> str:
    """That of the readings which this process can make."""
    from skills.extract.encoder import encoder

    return MODEL_VERSION if encoder() else WITHOUT_ENCODER


def extract(transcript: Transcript, sellers: frozenset[str], call_date: date) -> Extraction:
    """Findings come in the order they were said, and `transcript.text[start:end]` is always the quote."""
    # Imported here so that only a command which reads a call waits for NumPy.
    from skills.extract.claims import Claim, buyers_claims, sellers_moves, talks_price
    from skills.extract.encoder import encoder
    from skills.extract.features import lines_of
    from skills.extract.linear import load
    from skills.extract.scoring import is_about_a_sale, logits_of
    from skills.extract.sentences import quoted

    heads = load()
    lines = lines_of(((turn.speaker, turn.text) for turn in transcript.turns), sellers, call_date, heads["stops"])
    # A support caller has problems and a candidate leaves a job, and neither says anything about a deal.
    if not is_about_a_sale(lines, heads):
        log.warning("this does not read as a sales call, so it gives no findings")
        return Extraction((), (), frozenset(), model_version())
    logits = logits_of(lines, encoder(), heads)
    words_before = [0, *accumulate(len(words_of(line.sentence.text)) for line in lines)]

    def said(claim: Claim) -> tuple[str, str, int, int]:
        line = lines[claim.line]
        start, end = quoted(transcript.text, transcript.turns[line.turn], line.sentence, claim.words)
        return transcript.text[start:end], line.speaker, start, end

    evidence = tuple(
        Finding(
            FIELDS[claim.label],
            "absent" if claim.value is None else "present",
            claim.value,
            *said(claim),
            words_before[claim.line],
            unsure=claim.unsure,
        )
        for claim in buyers_claims(lines, logits, call_date, transcript.header, heads)
    )
    adherence = tuple(Technique(move.label, *said(move)) for move in sellers_moves(lines, logits))
    topics = frozenset(["pricing"] if talks_price(lines, logits) else [])
    return Extraction(evidence, adherence, topics, model_version())
