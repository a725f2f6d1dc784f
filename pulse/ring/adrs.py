"""ADRs as commands and pages show them."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from actors.artifacts import shelf
from actors.ring.architect.checkers import ADVERSARIAL_REVIEW, artifact_id
from actors.ring.architect.concerns import spelt
from actors.ring.architect.inputs import numbered
from actors.ring.architect.likeness import collisions
from actors.ring.architect.params import REVIEWER
from actors.ring.architect.register import CHECKLIST_AT, STAGES, STATUSES, UNDETERMINED, Adr, find
from actors.ring.architect.stages import questions
from ledger.errors import NotFound
from ledger.events import Entry
from ledger.times import iso
from pulse.reading import Reader
from pulse.ring.architect import architect_of
from pulse.ring.madr import file_name, madr

_REACHED = {"reviewed": "Passed review.", "compliance-checked": "Passed the compliance check."}
_HELD = {"rejected": "The reviewer rejected it.", "blocked": "Compliance blocked it."}


def id_of(given: str, prefix: str = "ADR") -> str:
    try:
        return numbered(prefix, given)
    except ValueError as error:
        raise NotFound(str(error)) from None


class Adrs:
    """The register, read once."""

    def __init__(self, reader: Reader) -> None:
        self._store, self.architect = reader.store, architect_of(reader)
        self.rules, self.register = self.architect.rules, self.architect.adrs()

    def listed(self, stage: str | None = None, status: str | None = None) -> list[dict[str, Any]]:
        """Newest first."""
        stages = spelt([stage], STAGES, "stage", "the stages") if stage else STAGES
        statuses = spelt([status], STATUSES, "status", "the statuses") if status else STATUSES
        found = reversed(self.register.values())
        return [self._row(it) for it in found if it.stage in stages and it.status in statuses]

    def one(self, given: str) -> dict[str, Any]:
        adr = find(self.register, id_of(given))
        colliding = collisions(adr.text, self.register, self.rules.own) if adr.status == "proposed" else []
        return self._row(adr) | {
            **{name: it for name, it in adr.text.items() if name != "surfaces"},
            "declared_surfaces": adr.text["surfaces"],
            "matches": adr.matches,
            "collisions": [{"id": it.id, "title": it.text["title"], "chosen": it.text["chosen"]} for it in colliding],
            "checklists": {it: self._checklist(adr, it) for it in CHECKLIST_AT.values()},
            "answering": CHECKLIST_AT.get(adr.stage) if adr.is_open else None,
            "adversarial_review": shelf.about(self._store, REVIEWER, artifact_id(adr), ADVERSARIAL_REVIEW),
            "history": [{"at": iso(it.at_us), "says": says} for it in adr.history for says in _told(it)],
        }

    def caused_by(self, key: str) -> dict[str, Any]:
        """The ADR that the input with this key proposed."""
        ids = (adr.id for adr in self.register.values() for it in adr.history if it.data.get("cause") == key)
        return self.one(next(ids))

    def exported(self, given: str) -> tuple[str, str]:
        """A file's name, and its MADR."""
        adr, ring = self.one(given), self.architect.config.settings.ring
        return file_name(adr), madr(adr, ring.principal.name if ring else "")

    def _row(self, adr: Adr) -> dict[str, Any]:
        waits_for, says = self._next(adr)
        return {
            "id": adr.id,
            "title": adr.text["title"],
            "revision": adr.revision,
            "review_stage": adr.stage,
            "status": adr.status,
            "open": adr.is_open,
            "compliance": adr.compliance(self.rules.compliance),
            "surfaces": adr.surfaces(self.rules.compliance),
            "pods": adr.text["pods"],
            "superseded_by": adr.superseded_by,
            "changed": iso(adr.history[-1].at_us),
            "waits_for": waits_for,
            "next": says,
        }

    def _next(self, adr: Adr) -> tuple[str | None, str]:
        if adr.status != "proposed":
            return None, f"Superseded by {adr.superseded_by}." if adr.superseded_by else ""
        if adr.is_waiting:
            return "priority", "Waits for the principal to prioritise it."
        if not (checklist := CHECKLIST_AT.get(adr.stage)):
            if adr.compliance(self.rules.compliance) == UNDETERMINED:
                return "edit", "The regulated list now covers it. Save an edit to check it again."
            return "ack", "Ready for the principal to ratify."
        if adr.is_being_checked:
            return "check", f"The {checklist} check is running."
        if not (verdict := adr.verdicts.get(checklist)):
            return "submit", "Not submitted for review yet."
        if verdict["reasons"]:
            return "edit", _HELD[verdict["outcome"]]
        left = sum(not it["answer"] for it in self._checklist(adr, checklist)["questions"])
        if not left:
            return "submit", "The checklist has changed. Submit it again."
        return "answers", f"{left} {checklist} question{'s' * (left != 1)} to answer."

    def _checklist(self, adr: Adr, name: str) -> dict[str, Any]:
        """Once it is passed, only what was answered counts, whatever has been added to the brief since."""
        answers, verdict = adr.answers.get(name, {}), adr.verdicts.get(name, {})
        is_over = adr.status != "proposed" or STAGES.index(adr.stage) > [*CHECKLIST_AT.values()].index(name)
        blank = {"answer": None, "by": None, "note": "", "at": None}
        listed = questions(adr, name, self.rules)
        asked = {it.id: {"asks": it.asks} | blank for it in listed if it.id in answers or not is_over}
        return {
            "outcome": verdict.get("outcome"),
            "reasons": verdict.get("reasons", []),
            "questions": [{"id": its_id} | it for its_id, it in (asked | answers).items()],
        }


def _told(entry: Entry) -> Iterator[str]:
    data, (_, *words) = entry.data, entry.key.split(" ")
    match entry.type.partition(".")[2], words:
        case "stage", ["r001", "draft"]:
            yield "Proposed."
        case "stage", [revision, "draft"]:
            yield f"Edited to revision {int(revision[1:])}, and so a draft with no reviews."
        case "stage", [_, stage] if stage in _REACHED:
            yield _REACHED[stage]
        case "placed", [state, _]:
            yield "Opened." if state == "open" else "Set to wait."
        case "asked", _ if data["submitted"]:
            yield "Submitted."
        case "answered", _:
            said = ", ".join(f"{count} {it}" for it, count in Counter(data["answers"].values()).most_common())
            yield f"{data['by']} answered the {data['kind']} checklist: {said}. {data['note']}".strip()
        case "checked", _ if data["reasons"]:
            yield " ".join([_HELD[data["outcome"]], *data["reasons"]])
        case "status", ["superseded"]:
            yield f"Superseded by {data['into']}."
        case "status", [status]:
            yield f"{'Ratified' if status == 'accepted' else 'Rejected'} by the principal. {data['note']}".strip()
