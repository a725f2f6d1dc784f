"""The chief of staff's skills. Each reads the ledger, asks a pure function, and writes the answer."""

from functools import cached_property
from itertools import takewhile

from actors.agents import Agent, Fact, Turn
from actors.ring.chief_of_staff import backlog, briefing, drafts, kinds, notes, params, prep, quiet, triage, upkeep
from actors.ring.chief_of_staff.setting import Setting, counted, short_id
from actors.ring.scouts.gate import SCOUTS, switched_off
from ledger.books import Books
from ledger.times import DAY_US, HOUR_US, iso, parse_us

_MINUTE_US = 60_000_000
_LISTED_FINDINGS = 50


class Routines(Agent):
    Params = params.Params
    # Ticks are not turns: the steward counts those, and 96 a day would have it rotate the chief every other day.
    skills = {
        "daily_brief": "turn",
        "quiet_watch": "turn",
        "meeting_prep": "turn",
        "backlog_triage": "turn",
        "backlog_scribe": "ado_drain",
        "ring_tick": "ado_drain",
        "sweep_scouts": "scout_sweep",
    }

    @cached_property
    def setting(self) -> Setting:
        return Setting(self.config)

    @property
    def books(self) -> Books:
        return self.handle.books

    def open_drafts(self) -> list[drafts.Draft]:
        return [it for it in drafts.since(self.books, upkeep.open_since_us(self.books, "drafts")) if it.is_open]

    def open_rows(self) -> list[backlog.Row]:
        return [it for it in backlog.since(self.books, upkeep.open_since_us(self.books, "rows")) if it.is_open]

    def daily_brief(self, turn: Turn) -> None:
        """One for each slot. With `extra`, and the slot's own made, this minute is a slot too if there is news."""
        books, setting, now_us = self.books, self.setting, turn.now_us
        made = briefing.listed(books, now_us)
        slots = {it["slot"] for it in made}
        # The scheduler's clock may be a little ahead of this one.
        slot = iso(briefing.slot_us(setting, max(now_us, parse_us(turn.input.get("slot") or iso(now_us)))))
        if is_extra := slot in slots and bool(turn.input.get("extra")):
            slot = iso(now_us - now_us % _MINUTE_US)
        if slot in slots:
            turn.skipped_reason = "slot-has-its-brief"
            return
        last_us = parse_us(made[-1]["at"]) if made else 0
        since_us = min(now_us - self.params.brief.hold_days * DAY_US, last_us or now_us)
        signals = [triage.seen(it) for it in books.arrived(*triage.READ, since_us=since_us)]
        before = briefing.earlier(books, setting, made, since_us)
        ids = [it.id for it in signals]
        newest = before[-1].data["newest"] if before else None
        new = signals[ids.index(newest) + 1 :] if newest in ids else signals
        watch = quiet.watched(books, setting, now_us)
        blind = quiet.blind_spot(watch, setting, now_us)
        silent = [quiet.as_signal(it, now_us) for it in quiet.rhythms(watch, setting, now_us) if it.is_quiet]
        said = briefing.compose([*signals, *silent], new, before, setting, now_us)
        if is_extra and not briefing.told_in(said):
            turn.skipped_reason = "nothing-new"
            return
        failing = [it["role"] for it in upkeep.health(books, self.config, now_us) if it["is_failing"]]
        caveats = [*([blind] if blind else []), *(f"The last run of {it} failed." for it in failing)]
        named = {"id": short_id("brief", slot), "slot": slot}
        said |= {"is_extra": is_extra, "caveats": caveats, "newest": ids[-1] if ids else None}
        turn.write(Fact(kinds.BRIEF, "brief", named | said), Fact(kinds.BRIEF_MADE, "made", named))
        turn.counts |= {
            "signals": said["counts"]["signals"],
            "items": len(briefing.told_in(said)),
            "held": len(said["held"]),
        }
        unread = len(list(takewhile(lambda it: not it["read"], made[::-1])))
        last_read = made[-unread - 1]["id"] if unread < len(made) else "ever"
        says = f"The last {counted(unread, 'brief')} went unread."
        turn.write(*self.escalations({"briefs.unread_in_a_row": unread}, f"since {last_read}", says))

    def quiet_watch(self, turn: Turn) -> None:
        """A weighty stakeholder who has gone quiet gets a draft, once for each silence."""
        setting, rules = self.setting, self.params.quiet
        state = quiet.watched(self.books, setting, turn.now_us)
        silent = [it for it in quiet.rhythms(state, setting, turn.now_us) if it.is_quiet]
        turn.write(Fact(kinds.QUIET_WATCH, turn.key, state | {"quiet": [it.name for it in silent]}, turn.now_us))
        turn.counts["quiet"] = len(silent)
        reachable = {it.name for it in setting.ring.stakeholders if it.addresses}
        for it in () if quiet.blind_spot(state, setting, turn.now_us) else silent:
            if it.weight >= self.params.high_weight and it.name in reachable:
                said = {"to": [it.name], "subject": rules.subject, "text": rules.text}
                turn.write(drafts.version(setting, it.spell, 1, said, "quiet_watch"))

    def meeting_prep(self, turn: Turn) -> None:
        wanted = prep.due(self.books, self.setting, turn.now_us)
        for it in prep.documents(wanted, self.books, self.setting, turn.now_us):
            turn.write(Fact(kinds.PREP, "prep", it))
            if "write_artifact" in self.brief.skills and it["kind"] != "sync" and it["parts"][1:]:
                turn.write(prep.talking_points(it))
        turn.counts["preps"] = len(wanted)

    def backlog_triage(self, turn: Turn) -> None:
        """It proposes, and queues nothing."""
        signals = [triage.seen(it) for it in self.since(kinds.SIGNAL, turn.now_us - backlog.VIEW_US)]
        proposals = backlog.from_intake(signals)
        known = {it.id for it in backlog.named(self.books, (it.data["id"] for it in proposals))}
        new = [it for it in proposals if it.data["id"] not in known]
        waiting = len(new) + sum(it.status == "proposed" for it in self.open_rows())
        found = backlog.findings(signals, self.setting, turn.now_us)
        listed = {"findings": found[:_LISTED_FINDINGS], "more": len(found[_LISTED_FINDINGS:])}
        turn.write(*new, Fact(kinds.TRIAGE, turn.key, listed))
        turn.counts |= {"proposed": len(new), "findings": len(found)}
        if waiting or found:
            name = short_id("triage", self.setting.day(turn.now_us))
            rows, items = counted(waiting, "proposal"), counted(len(found), "work item")
            says = f"{rows} to queue or drop, and {items} to look at."
            note = triage.Seen(
                name, turn.now_us, "backlog_triage", "Go through the backlog", name, says, notes.NOTE_WEIGHT
            )
            turn.write(notes.fact(kinds.NOTED, note._replace(tags=["action"], to_principal=True)))

    def backlog_scribe(self, turn: Turn) -> None:
        """With no Azure DevOps or no grant, rows stay queued. A courier writes them, under the supervisor's lease."""
        can_write = self.setting.ring.sources.azure_devops and "write_backlog" in self.brief.skills
        queued = [it for it in self.open_rows() if it.status == "queued" and can_write]
        turn.write(*map(backlog.writing, queued))
        turn.counts["rows"] = len(queued)

    def ring_tick(self, turn: Turn) -> None:
        books, now_us, hours = self.books, turn.now_us, self.params.draft_wait_hours
        for skill in ("meeting_prep", "backlog_scribe"):
            if skill in self.brief.skills:
                getattr(self, skill)(turn)
        unsent, last = self.open_drafts(), books.last(kinds.ROLL_UP)
        late = [it for it in unsent if it.status == "awaiting_signoff" and now_us - it.changed_us > hours * HOUR_US]
        says = f"{counted(len(late), 'draft')} have waited over {hours:g} hours for your sign-off."
        piled_up = self.escalations({"drafts.waiting_long": len(late)}, turn.key, says)
        raised = upkeep.escalations(books, self.config, upkeep.open_since_us(books, "escalations"))
        began_us = {
            "drafts": [it.began_us for it in unsent],
            "rows": [it.began_us for it in self.open_rows()],
            "escalations": [it["at_us"] for it in raised],
        }
        roll_up = {
            "agents": upkeep.health(books, self.config, now_us),
            "open_since_us": {name: upkeep.watermark(its, now_us) for name, its in began_us.items()},
            "raised": [it.data["name"] for it in piled_up],  # So that a pile is escalated once, until it has gone.
        }
        fresh = (it for it in piled_up if not (last and it.data["name"] in last.data["raised"]))
        turn.write(*fresh, Fact(kinds.ROLL_UP, turn.key, roll_up))

    def sweep_scouts(self, turn: Turn) -> None:
        """Each scout's own gate says whether it reads. The schedule starts no process for one that is switched off."""
        ring, is_scheduled = self.setting.ring, "slot" in turn.input
        off: dict[str, str | None] = {it: switched_off(it, ring) for it in SCOUTS if is_scheduled}
        wanted = [it for it in self.brief.spawns if not off.get(it)]
        for scout in wanted:
            turn.spawn(scout, "sweep", {})
        turn.counts["spawned"] = len(wanted)
        turn.skipped_reason = None if wanted else next(iter(off.values()), None)
