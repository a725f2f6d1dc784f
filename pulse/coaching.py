"""Coaching's outputs on request, read from the ledger. No HTTP route leads here."""

from functools import cache, cached_property, partial
from hashlib import sha256
from typing import Any

from actors.batches import Batch
from actors.coaching import agenda, cards, totals
from actors.coaching.deals import Deals
from actors.coaching.rep import Rep
from actors.coaching.roster import Roster
from actors.coaching.shard import TYPES
from actors.stored_deals import snapshots
from actors.world import stale_sources_for, world_at
from ledger.errors import Conflict, NotFound, Problem, did_you_mean
from ledger.events import COACHING_STREAM, DEAL_STREAM, RESERVED, rep_scope, to_entry
from ledger.intake import admit
from ledger.record.facts import NOTHING_KNOWN
from ledger.record.persons import one_each
from ledger.times import DAY_US, iso
from predicates.standing import facts_of
from pulse.loading import OPERATOR, Loaded
from pulse.reading import Reader
from pulse.writing import Sender
from skills.deliver.letter import Letter


class Coach:
    def __init__(self, reader: Reader, now_us: int) -> None:
        self._store, self._config, self._now_us = reader.store, reader.config, now_us
        self._roster = Roster.of(reader.store, reader.config)
        world = cache(partial(world_at, reader.store, reader.config, now_us))
        self._deals = Deals(
            lambda types, ids: self._store.read(DEAL_STREAM, ids, types), reader.config.rules, now_us, world
        )

    def rep(self, name: str) -> Rep:
        """By any spelling that fits one of them."""
        if (found := self._read(rep_scope(self._roster.spelling(name)))).name:
            return found
        names = [it.name for it in self._reps]
        person = one_each([name, *names])
        if len(fitting := [it for it in self._reps if person[it.name] == person[name]]) == 1:
            return fitting[0]
        raise NotFound(f"Coaching has nothing for {name[:100]!r} yet.{did_you_mean(name, names)}")

    def prep(self, name: str | None, deal: str | None, days: float) -> Letter:
        """For one deal, or else for each of a rep's meetings in the days ahead."""
        name = name or self._deals.attributes(deal or "").get("owner") or ""
        hours, until_us = self._roster.hours_of(name), self._now_us + days * DAY_US
        meetings = [(self._deals.now(deal).next_meeting_us(), deal)] if deal else sorted(self._meetings(name, until_us))
        sections = [cards.prep_card(its_deal, start_us, self._deals, hours) for start_us, its_deal in meetings]
        letter: Letter = {"person": name, "title": "Before your meeting", "sections": sections}
        if banner := cards.banner(stale_sources_for(self._store, self._config, name, self._now_us), hours):
            letter["banner"] = banner
        return letter

    def checks(self, rep: Rep, deal: str | None, last: int) -> tuple[Letter, list[dict[str, Any]]]:
        calls = [it for it in rep.calls if not deal or self._deals.id_of(it.data["deal"]) == deal][::-1][:last]
        sections = [cards.call_check(it.data, self._deals, self._roster.hours_of(rep.name), it.at_us) for it in calls]
        shown = ("deal", "document", "at", "techniques", "talk_share", "monologue_s", "plays")
        scored = [{name: it.data[name] for name in shown} for it in calls]
        return {"person": rep.name, "title": "After your calls", "sections": sections}, scored

    def plan(self, rep: Rep) -> tuple[Letter, list[dict[str, Any]]]:
        """Every open gap with its drill, whether or not one is due yet."""
        gaps, answered = rep.open_gaps(self._deals), {it.data["gap"] for it in rep.of("offer_answer")}
        offers = {it.id for it in gaps if f"offer:{it.id}" in rep.covered and it.id not in answered}
        sections = [cards.gap_section(it, ["drill", *["offer"] * (it.id in offers)], self._deals) for it in gaps]
        listed = [
            {
                "id": it.id,
                "play": it.play,
                "misses": len(it.misses),
                "deals": list(it.clauses()),
                "steps": agenda.steps_reached(it, self._config.gap_steps, self._now_us),
            }
            for it in gaps
        ]
        return {"person": rep.name, "title": "Your plan", "sections": sections}, listed

    def team(self) -> dict[str, Any]:
        rules = self._config.rules
        facts = ((deal, facts_of(rules, it, self._now_us, NOTHING_KNOWN)) for deal, it in snapshots(self._store, rules))
        outcomes = {name: it.outcome() for deal, it in facts for name in (deal, *it.course["aliases"])}
        return {
            "plays": totals.play_totals(self._reps, rules),
            "techniques": totals.technique_outcomes(self._reps, outcomes, rules),
        }

    @cached_property
    def _reps(self) -> list[Rep]:
        return [self._read(it) for it in self._store.lengths(COACHING_STREAM) if not it.startswith(RESERVED)]

    def _read(self, scope: str) -> Rep:
        return Rep(list(map(to_entry, self._store.read(COACHING_STREAM, [scope], TYPES))))

    def _meetings(self, name: str, until_us: float) -> list[tuple[int, str]]:
        found, spelling = [], self._roster.spelling(name)
        for deal, snapshot in snapshots(self._store, self._config.rules):
            facts = facts_of(self._config.rules, snapshot, self._now_us, NOTHING_KNOWN)
            ahead = [it for it in facts.contact["bookings_us"] if self._now_us <= it <= until_us]
            owner = self._roster.spelling(facts.crm["attributes"].get("owner", ""))
            if ahead and owner and facts.outcome() != "lost" and len({*one_each([owner, spelling]).values()}) == 1:
                found += [(start_us, deal) for start_us in ahead]
        return found


def answer_offer(reader: Reader, destination: Sender, person: str, gap: str, choice: str, now_us: int) -> Loaded:
    """The first answer stands. An offer is in its rep's own stream, so nobody else's answer finds it."""
    rep = Coach(reader, now_us).rep(person)
    if earlier := [it.data["choice"] for it in rep.of("offer_answer") if it.data["gap"] == gap]:
        if earlier[0] != choice:
            raise Conflict([Problem(f"this offer has been answered {earlier[0]} already.")])
        return Loaded(0, 1, [])
    said = {"rep": rep.name, "gap": gap, "choice": choice, "at": iso(now_us), "source": "tap"}
    event = admit({"type": "offer_answer", "key": f"offer:{sha256(gap.encode()).hexdigest()[:16]}", **said}, now_us)
    receipt = destination.send(Batch([event], OPERATOR, first_wins=True))
    return Loaded(receipt.accepted, receipt.duplicates, [])
