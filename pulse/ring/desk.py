"""What the chief of staff has for the principal, as commands and pages show it."""

from typing import Any

from actors.artifacts import shelf
from actors.ring.chief_of_staff import backlog, briefing, drafts, kinds, notes, prep, quiet, upkeep
from actors.ring.chief_of_staff.setting import Setting, counted
from ledger.books import Books
from ledger.errors import NotFound
from ledger.times import DAY_US, iso, parse_us
from pulse.reading import Reader

Shown = dict[str, Any]
FINISHED_US = 7 * DAY_US  # For how long drafts and rows that are done with are still listed.
_COMING_US = 14 * DAY_US
_BEGUN_US = 1_800_000_000


class Desk:
    def __init__(self, reader: Reader, now_us: int) -> None:
        self.setting, self._books, self._now_us = Setting(reader.config), Books(reader.store), now_us
        self._store = reader.store
        self.can_send = self.setting.ring.sources.graph is not None
        self.can_write_rows = self.setting.ring.sources.azure_devops is not None

    def briefs(self) -> list[Shown]:
        """Newest first."""
        return briefing.listed(self._books, self._now_us)[::-1]

    def has_this_slots_brief(self) -> bool:
        return iso(briefing.slot_us(self.setting, self._now_us)) in (it["slot"] for it in self.briefs())

    def brief(self, name: str | None = None) -> Shown | None:
        """The latest, unless one is named. `unread` are the others that have not been opened."""
        listed = self.briefs()
        if not (name or listed):
            return None
        scope = briefing.scope(_an_id(name) if name else listed[0]["id"])
        found = {it.type: it.data for it in self._books.read(kinds.BRIEF, kinds.BRIEF_READ, scopes=[scope])}
        if not (brief := found.get(kinds.BRIEF)):
            raise NotFound(f"There is no brief {(name or '')[:40]!r}. `pulse ring briefs` lists them.")
        is_latest = bool(listed) and brief["id"] == listed[0]["id"]
        since = self._books.arrived(kinds.SIGNAL, kinds.NOTED, since_us=parse_us(brief["at"]) + 1) if is_latest else []
        said = ("id", "slot", "at", "is_extra", "parts", "held", "lapsed", "counts", "caveats")
        return {it: brief[it] for it in said} | {
            "read": kinds.BRIEF_READ in found,
            "made_from": _made_from(brief),
            "is_latest": is_latest,
            "signals_since": len(since),
            "unread": [it for it in listed if not it["read"] and it["id"] != brief["id"]],
        }

    def around(self) -> Shown:
        """What stands beside a brief. It is as of now, and may repeat."""
        unsent = [it["status"] for it in self.drafts()]
        return {
            "escalations": self.escalations(),
            "meetings": self.meetings(DAY_US),
            "drafts": {it: unsent.count(it) for it in ("awaiting_signoff", "uncertain", "failed")},
        }

    def escalations(self) -> list[Shown]:
        return upkeep.escalations(self._books, self.setting.config, upkeep.open_since_us(self._books, "escalations"))

    def drafts(self, finished: bool = False) -> list[Shown]:
        """Oldest first."""
        found = drafts.since(self._books, self._since_us("drafts", finished))
        return [_draft(it) for it in found if it.is_open or (finished and self._is_recent(it.changed_us))]

    def draft(self, name: str) -> Shown:
        if not (found := drafts.named(self._books, [_an_id(name)])):
            raise NotFound(f"There is no draft {name[:40]!r}. `pulse ring drafts` lists them.")
        return _draft(found[0])

    def quiet(self) -> Shown:
        state, bands = quiet.watched(self._books, self.setting, self._now_us), self.health()
        rhythms = quiet.rhythms(state, self.setting, self._now_us)
        band = {it["who"]: it["band"] for it in bands}
        open_drafts = {it.id for it in drafts.named(self._books, (it.spell for it in rhythms)) if it.is_open}
        people = [
            it._asdict()
            | {"says": it.says, "band": band.get(it.name), "draft": it.spell if it.spell in open_drafts else None}
            for it in rhythms
        ]
        return {"people": people, "blind_spot": quiet.blind_spot(state, self.setting, self._now_us)}

    def health(self) -> list[Shown]:
        return notes.health(self._books, self.setting)

    def meetings(self, ahead_us: int = _COMING_US) -> list[Shown]:
        coming = prep.meetings(self._books, self.setting, self._now_us - _BEGUN_US, self._now_us + ahead_us)
        return [prep.outline(it) for it in coming]

    def prep(self, name: str) -> Shown:
        """As it was written before the meeting or, until then, as things stand."""
        if written := self._books.read(kinds.PREP, scopes=[prep.scope(name := _an_id(name))]):
            points = shelf.about(self._store, kinds.ROLE, name, prep.TALKING_POINTS)
            return written[0].data | {"talking_points": points}
        coming = prep.meetings(self._books, self.setting, self._now_us - _BEGUN_US, self._now_us + _COMING_US)
        if found := prep.documents(
            [it for it in coming if prep.id_of(it) == name], self._books, self.setting, self._now_us
        ):
            return found[0] | {"at": None, "talking_points": None}
        raise NotFound(f"There is no coming meeting {name!r}. `pulse ring prep` lists them.")

    def backlog(self) -> Shown:
        rows = backlog.since(self._books, self._since_us("rows", True))
        triages = self._books.since(kinds.TRIAGE, self._now_us - 2 * FINISHED_US)
        return {
            "rows": [it._asdict() for it in rows if it.is_open or self._is_recent(it.began_us)],
            "triage": {it: triages[-1].data[it] for it in ("at", "findings", "more")} if triages else None,
        }

    def row(self, name: str) -> Shown:
        if not (found := backlog.named(self._books, [_an_id(name)])):
            raise NotFound(f"There is no backlog row {name[:40]!r}. `pulse ring backlog` lists them.")
        return found[0]._asdict()

    def decisions(self, days: int) -> list[Shown]:
        found = self._books.since(kinds.DECIDED, self._now_us - days * DAY_US)
        return [
            {"id": it.key, "at": iso(it.at_us), "title": it.data["title"], "note": it.data["excerpt"]} for it in found
        ]

    def came_of(self, scope: str) -> set[str]:
        """Whether an input was routed or recorded."""
        return {it.type for it in self._books.read(kinds.ROUTED, kinds.DECIDED, scopes=[scope])}

    def _since_us(self, what: str, finished: bool) -> int:
        return min(upkeep.open_since_us(self._books, what), self._now_us - FINISHED_US * finished)

    def _is_recent(self, at_us: int) -> bool:
        return self._now_us - at_us <= FINISHED_US


def _made_from(brief: Shown) -> str:
    """An empty brief says why, so that it is not taken for a fault."""
    if not (many := brief["counts"]["signals"]):
        return "The scouts had brought nothing new."
    is_empty = not briefing.told_in(brief)
    return f"From {counted(many, 'new signal')}." + " All of it is old, routine or already told." * is_empty


def _an_id(given: str) -> str:
    """What cannot be an id never reaches the database."""
    return name if (name := given.strip().lower()).isascii() and name.isalnum() and len(name) < 40 else "none"


def _draft(draft: drafts.Draft) -> Shown:
    said = {name: it for name, it in draft._asdict().items() if name not in ("delivery", "began_us", "changed_us")}
    trouble = draft.delivery.note if draft.delivery and draft.status in ("sending", "uncertain", "failed") else ""
    return said | {"at": iso(draft.changed_us), "trouble": trouble, "outbox": draft.delivery and draft.delivery.key}
