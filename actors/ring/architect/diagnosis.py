"""Ranked hypotheses for a symptom: what was the cause before, what has just changed, and the usual suspects."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from actors.agents import Asked, Fact, Refused
from actors.ring.architect.concerns import Concern, Drift, Outcome, spelt
from actors.ring.architect.drafting import PODS, Desk
from actors.ring.architect.likeness import overlap, terms
from ledger.errors import NotFound
from ledger.events import Entry
from ledger.times import DAY_US, iso
from skills.ring.vocabulary import Phrases, words_in

SCOPE = "cases"
TYPES = ("architect.diagnosed", "architect.result")
Case = dict[str, Any]
# A usual suspect scores its weight, and twice that for each cue. These put evidence from this engagement above one cue.
_FOR_A_CUE, _FOR_A_PRECEDENT, _FOR_A_CHANGE = 2, 8, 3


class _Scored(NamedTuple):
    score: float
    says: str
    test: str
    why: str
    words_of: str | None = None


def cases_of(entries: Iterable[Entry]) -> dict[str, Case]:
    cases: dict[str, Case] = {}
    for data in (it.data for it in entries if it.type in TYPES):
        if "symptom" in data:
            ranked = [it | {"outcome": None, "note": ""} for it in data["hypotheses"]]
            said = {name: data[name] for name in ("id", "at", "cause", "symptom", "pods")}
            cases[data["id"]] = said | {"status": "open", "hypotheses": ranked}
        elif case := cases.get(data["id"]):
            if data["number"] > len(case["hypotheses"]):
                own = {"number": data["number"], "says": data["says"], "test": "", "why": "Added by a person."}
                case["hypotheses"].append(own)
            case["hypotheses"][data["number"] - 1] |= {"outcome": data["outcome"], "note": data["note"]}
            case["status"] = "solved" if data["outcome"] == "confirmed" else "open"
    return cases


def find_case(cases: Mapping[str, Case], its_id: str) -> Case:
    if its_id not in cases:
        raise NotFound(f"There is no case {its_id}. `pulse ring diagnose list` shows them.")
    return cases[its_id]


def diagnose(desk: Desk, cases: Mapping[str, Case], asked: Asked) -> Outcome:
    its_id, symptom = f"D-{len(cases) + 1:04}", asked.data["symptom"]
    pods = spelt(asked.data["pods"], desk.pods, "pods", PODS)
    scored = (*_precedents(symptom, cases), *_changes(desk, symptom, pods, asked.now_us), *_suspects(desk, symptom))
    best: dict[str, _Scored] = {}
    for it in sorted(scored, key=lambda it: -it.score):
        best.setdefault(it.says, it)
    ranked = [
        {"number": number, "says": it.says, "test": it.test, "why": it.why, "words_of": it.words_of}
        for number, it in enumerate([*best.values()][: desk.rules.own.hypotheses], 1)
    ]
    said = {"id": its_id, "cause": asked.key, "symptom": symptom, "pods": pods, "hypotheses": ranked}
    yield Fact("architect.diagnosed", f"{its_id} diagnosed", said)


def record_test(cases: Mapping[str, Case], asked: Asked) -> Outcome:
    case, given, outcome = find_case(cases, asked.data["case"]), asked.data["hypothesis"], asked.data["outcome"]
    its_id, ranked = case["id"], case["hypotheses"]
    if case["status"] == "solved":
        raise Refused(f"{its_id} is solved. If the symptom is back, start a new case.")
    is_new = not given.isdecimal()
    if not (is_new or 1 <= int(given) <= len(ranked)):
        raise Refused(f"{its_id} has hypotheses 1 to {len(ranked)}. Give one of those, or a new one in words.")
    number = len(ranked) + 1 if is_new else int(given)
    if not is_new and ranked[number - 1]["outcome"] == outcome:
        raise Refused(f"Hypothesis {number} of {its_id} is on record as {outcome} already.")
    said = {"id": its_id, "number": number, "says": given if is_new else "", "note": asked.data["note"]}
    yield Fact("architect.result", f"{its_id} {number} {outcome}", said | {"outcome": outcome})
    if outcome == "failed":
        failed = 1 + sum(it["outcome"] == "failed" for it in ranked)
        yield Concern(
            {"case.failed": failed}, its_id, f"{failed} hypotheses have failed for {its_id}: {case['symptom'][:300]}"
        )
        if all(it["outcome"] or it["number"] == number for it in ranked):
            yield Drift(f"{its_id} exhausted")


def _precedents(symptom: str, cases: Mapping[str, Case]) -> Iterator[_Scored]:
    for case in reversed([*cases.values()]):
        score, shared = overlap(symptom, case["symptom"])
        for it in (it for it in case["hypotheses"] if score and it["outcome"] == "confirmed"):
            why = f"It was the cause of {case['id']}, which shares: {', '.join(shared)}."
            test = it["test"] or f"Repeat what confirmed {case['id']}."
            yield _Scored(_FOR_A_PRECEDENT * score + 1, it["says"], test, why, it.get("words_of"))


def _changes(desk: Desk, symptom: str, pods: Sequence[str], now_us: int) -> Iterator[_Scored]:
    window_us, ours = desk.rules.own.recent_days * DAY_US, terms(symptom)
    for it in desk.earlier():
        age_us, is_ours = max(0, now_us - it.at_us), bool({*pods} & {*it.pods})
        is_a_change = it.kind == "decision" or it.state in ("accepted", "reuse", "technical")
        shared = [word for stem, word in ours.items() if stem in terms(it.words)]
        if is_a_change and age_us < window_us and len(shared) + is_ours >= 2:
            name = it.title if it.kind == "signal" else f"{it.id}, {it.title}"
            why = f"It dates from {iso(it.at_us)[:10]}{' in the same pod' * is_ours}, and shares: {', '.join(shared)}."
            score = _FOR_A_CHANGE + len(shared) + is_ours - age_us / window_us
            test = "Compare the onset with it, and undo it on a copy."
            yield _Scored(score, f"A recent change caused it: {name}", test, why, it.words_of)


def _suspects(desk: Desk, symptom: str) -> Iterator[_Scored]:
    words = words_in(symptom)
    for it in desk.rules.own.suspects:
        cues = Phrases(it.cues, exact_capitals=False).found_in(words)
        why = f"The symptom mentions: {', '.join(cues)}." if cues else "A common cause. Nothing here points to it."
        yield _Scored(it.weight * (1 + _FOR_A_CUE * len(cues)), it.says, it.test, why)
