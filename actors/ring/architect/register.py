"""The ADRs as the ledger has them. They share one scope, so a decision sees them all, even within one commit."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from actors.agents import Fact
from actors.ring.architect.params import ComplianceParams
from ledger.errors import NotFound
from ledger.events import Entry

Stage = Literal["draft", "reviewed", "compliance-checked", "ratified"]
Status = Literal["proposed", "accepted", "superseded", "rejected"]
STAGES: tuple[str, ...] = get_args(Stage)
STATUSES: tuple[str, ...] = get_args(Status)
SCOPE = "adrs"
TYPES = tuple(f"architect.{it}" for it in ("stage", "text", "placed", "status", "asked", "answered", "checked"))
CHECKLIST_AT = {"draft": "review", "reviewed": "compliance"}
UNDETERMINED, NOT_REGULATED = "regulatory-undetermined", "not-regulated"
MAX_ADRS, MAX_REVISIONS = 9_999, 999  # Keys are of fixed width, for the database's trigger to read.
_PROSE = ("title", "context", "because", "reuse")
_LISTS = ("drivers", "options", "upsides", "downsides", "risks")
BLANK: Mapping[str, Any] = {
    **dict.fromkeys((*_PROSE, "chosen"), ""),
    **{it: [] for it in (*_LISTS, "pods", "surfaces", "signals", "supersedes", "beside")},
}


@dataclass
class Adr:
    id: str
    revision: int = 0
    stage: str = "draft"
    status: str = "proposed"
    is_waiting: bool = False  # For the principal to give it a place.
    text: Mapping[str, Any] = field(default_factory=lambda: BLANK)
    regulated: list[str] = field(default_factory=list)  # As found at any revision.
    matches: list[dict[str, Any]] = field(default_factory=list)
    superseded_by: str | None = None
    # Of this revision, by checklist.
    answers: dict[str, dict[str, dict[str, Any]]] = field(default_factory=dict)
    verdicts: dict[str, dict[str, Any]] = field(default_factory=dict)
    rounds: int = 0  # How often a check has been asked for. A verdict counts only for the latest.
    is_being_checked: bool = False
    submissions: int = 0
    rejections: set[tuple[int, int]] = field(default_factory=set)  # A revision and a submission each.
    history: list[Entry] = field(default_factory=list)

    @property
    def is_open(self) -> bool:
        return self.status == "proposed" and not self.is_waiting

    def surfaces(self, params: ComplianceParams) -> list[str]:
        """An undecided one is held to today's list too."""
        found = params.surfaces_in(all_words(self.text)) if self.status == "proposed" else ()
        return sorted({*self.regulated, *found, *self.verdicts.get("compliance", {}).get("surfaces", ())})

    def compliance(self, params: ComplianceParams) -> str:
        surfaces, verdict = self.surfaces(params), self.verdicts.get("compliance")
        if not surfaces:
            return NOT_REGULATED
        return str(verdict["outcome"]) if verdict and {*surfaces} <= {*verdict["surfaces"]} else UNDETERMINED


Register = dict[str, Adr]


def all_words(text: Mapping[str, Any]) -> str:
    return "\n".join([*(text[it] for it in _PROSE), *(line for it in _LISTS for line in text[it])])


def key_of(adr: str, revision: int, word: str) -> str:
    return f"{adr} r{revision:03} {word}"


def stage_change(adr: str, revision: int, stage: str) -> Fact:
    """The key says it all, since a key cannot be erased. The trigger `events_staged` checks it."""
    return Fact("architect.stage", key_of(adr, revision, stage), {})


def register_of(entries: Iterable[Entry]) -> Register:
    register: Register = {}
    for entry in entries:
        if entry.type in TYPES:
            its_id = entry.key.partition(" ")[0]
            _evolve(register.setdefault(its_id, Adr(its_id)), entry)
    return {its_id: it for its_id, it in register.items() if it.revision}


def find(register: Register, its_id: str) -> Adr:
    if its_id not in register:
        known = f"The latest is {max(register)}." if register else "None has been proposed."
        raise NotFound(f"There is no {its_id}. {known}")
    return register[its_id]


def _evolve(adr: Adr, entry: Entry) -> None:
    data = entry.data
    adr.history.append(entry)
    match entry.type.partition(".")[2]:
        case "stage":
            _, revision, adr.stage = entry.key.split(" ")
            adr.revision = int(revision[1:])
            if adr.stage == "draft":
                adr.answers, adr.verdicts, adr.is_being_checked = {}, {}, False
            elif adr.stage == "ratified":
                adr.status = "accepted"
        case "text":
            adr.text, adr.regulated, adr.matches = data["text"], data["regulated"], data["matches"]
        case "placed":
            adr.is_waiting = data["state"] == "waiting"
        case "status":
            adr.status, adr.superseded_by = data["status"], data.get("into")
        case "asked":
            adr.rounds, adr.is_being_checked = adr.rounds + 1, True
            adr.submissions += data["submitted"]
        case "answered":
            are_all_yes = {*data["answers"].values()} == {"yes"}  # Otherwise the note explains those that are not.
            for question, it in data["answers"].items():
                note = data["note"] if are_all_yes or it != "yes" else ""
                said = {"asks": data["asks"][question], "answer": it, "by": data["by"], "note": note, "at": data["at"]}
                adr.answers.setdefault(data["kind"], {})[question] = said
        case "checked":
            adr.verdicts[data["kind"]], adr.is_being_checked = data, False
            if data["outcome"] == "rejected":
                adr.rejections.add((adr.revision, adr.submissions))
