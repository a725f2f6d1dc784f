"""Coaching's outputs on request, read from the ledger. The API has no route that leads here."""

from collections.abc import Sequence
from functools import cache, cached_property, partial
from hashlib import sha256
from math import inf
from typing import Any

from actors.batches import Batch
from actors.coaching import agenda, cards, totals
from actors.coaching.deals import Deals
from actors.coaching.rep import Rep, ranked, still_lacking
from actors.coaching.roster import Roster, is_short_for
from actors.coaching.shard import TYPES
from actors.stored_deals import deal_lengths, recorded, snapshots, survivor_of
from actors.world import stale_sources_for, world_at
from ledger.errors import Conflict, NotFound, Problem, did_you_mean
from ledger.events import COACHING_STREAM, DEAL_STREAM, RESERVED, rep_scope, to_entry
from ledger.intake import admit
from ledger.record.facts import NOTHING_KNOWN
from ledger.times import DAY_US, iso, parse_us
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

    def own(self, name: str) -> Rep:
        """Perhaps empty. For someone who is signed in, nobody with a like name is tried."""
        return self._read(rep_scope(self._roster.kept_under(name)))

    def rep(self, name: str) -> Rep:
        """By any spelling that fits one of them, and no other."""
        if (found := self.own(name)).name:
            return found
        named = {self._roster.name_of(it.name): it for it in self._reps}
        fitting = [] if self._roster.knows(name) else sorted(it for it in named if is_short_for(name, it))
        if len(fitting) > 1:
            raise NotFound(f"{name!r} could be {' or '.join(fitting)}. Give the whole name.")
        if not fitting:
            raise NotFound(f"Coaching has nothing for {name[:100]!r} yet.{did_you_mean(name, named)}")
        return named[fitting[0]]

    def written(self, rep: Rep, last: int) -> list[dict[str, Any]]:
        shown = ("at", "person", "title", "banner", "sections")
        return [{name: it.data[name] for name in shown if name in it.data} for it in rep.of("letter")[-last:]]

    def sent(self, rep: Rep, letter: dict[str, Any]) -> str:
        when = self._roster.hours_of(rep.name).local(parse_us(letter["at"]))
        return f"to {self._roster.name_of(letter['person'])}, {when:%a %d %b %H:%M}"

    def prep(self, name: str | None, deal: str | None, days: float) -> Letter:
        """For one deal, or else for each of a rep's meetings in the days ahead."""
        if name and not deal and not self._roster.knows(name) and not self._meetings(name, inf):
            name = self.rep(name).name
        name = self._roster.spelling(name or self._deals.attributes(deal or "").get("owner") or "")
        until_us = self._now_us + days * DAY_US
        meetings = [(self._deals.now(deal).next_meeting_us(), deal)] if deal else sorted(self._meetings(name, until_us))
        return self.cards_for(name, meetings)

    def cards_for(self, name: str, meetings: Sequence[tuple[int | None, str]]) -> Letter:
        name, hours = self._roster.spelling(name), self._roster.hours_of(name)
        self._deals.load(deal for _, deal in meetings)
        sections = [cards.prep_card(its_deal, start_us, self._deals, hours) for start_us, its_deal in meetings]
        letter: Letter = {"person": name, "title": "Before your meeting", "sections": sections}
        if banner := cards.banner(stale_sources_for(self._store, self._config, name, self._now_us), hours):
            letter["banner"] = banner
        return letter

    def checks(self, rep: Rep, deal: str | None, last: int) -> tuple[Letter, list[dict[str, Any]]]:
        calls = [it for it in rep.calls if not deal or self._deals.id_of(it.data["deal"]) == deal][::-1][:last]
        self._deals.load(it.data["deal"] for it in calls)
        sections = [cards.call_check(it.data, self._deals, self._roster.hours_of(rep.name), it.at_us) for it in calls]
        shown = ("deal", "document", "at", "techniques", "talk_share", "monologue_s", "plays")
        scored = [{name: it.data.get(name) for name in shown} for it in calls]
        return {"person": rep.name, "title": "After your calls", "sections": sections}, scored

    def plan(self, rep: Rep) -> tuple[Letter, list[dict[str, Any]]]:
        """Every open gap with its drill, whether or not one is due yet."""
        self._deals.load(rep.deals_in_doubt())
        gaps, answered = ranked(rep.gaps(self._deals), self._deals), {it.data["gap"] for it in rep.of("offer_answer")}
        offers = {it.id for it in gaps if f"offer:{it.id}" in rep.covered and it.id not in answered}
        sections = [cards.gap_section(it, ["drill", *["offer"] * (it.id in offers)], self._deals) for it in gaps]
        listed = [
            {
                "id": it.id,
                "play": it.play,
                "misses": len(it.misses),
                "deals": list(still_lacking(it, self._deals)),
                "steps": agenda.steps_reached(it, self._config.gap_steps, self._now_us),
            }
            for it in gaps
        ]
        return {"person": rep.name, "title": "Your plan", "sections": sections}, listed

    def team(self) -> dict[str, Any]:
        rules = self._config.rules
        closed = self._closed({call.data["deal"] for rep in self._reps for call in rep.calls})
        people: dict[str, list[Rep]] = {}
        for rep in self._reps:
            people.setdefault(rep_scope(self._roster.spelling(rep.name)), []).append(rep)
        return {
            "plays": totals.play_totals(people, rules),
            "techniques": totals.technique_outcomes(people, closed, rules),
        }

    def _closed(self, deals: set[str]) -> dict[str, totals.Closed]:
        """Under every id that each has had."""
        rules, found, seen = self._config.rules, dict[str, totals.Closed](), set[str]()
        while deals := deals - seen:
            seen |= deals
            for it in recorded(self._store, rules, lengths=deal_lengths(self._store, deals)):
                facts = facts_of(rules, snapshot := it.derived(), self._now_us, NOTHING_KNOWN)
                if survivor := survivor_of(snapshot):
                    deals = deals | {survivor}
                elif facts.outcome() and not facts.is_gone():
                    at_us = facts.crm["stage_since_us"] or self._closed_us(it.id)
                    closed = totals.Closed(it.id, at_us, facts.outcome() == "won")
                    found |= dict.fromkeys((it.id, *facts.course["aliases"]), closed)
        return found

    def _closed_us(self, deal: str) -> int:
        """For a deal whose CRM gives no stage."""
        changes = map(to_entry, self._store.read(DEAL_STREAM, [deal], ["deal"]))
        return max((it.at_us for it in changes if "outcome" in it.data), default=0)

    @cached_property
    def _reps(self) -> list[Rep]:
        found = (self._read(it) for it in self._store.lengths(COACHING_STREAM) if not it.startswith(RESERVED))
        return [it for it in found if it.name]

    def _read(self, scope: str) -> Rep:
        return Rep(list(map(to_entry, self._store.read(COACHING_STREAM, [scope], TYPES))))

    def _meetings(self, name: str, until_us: float) -> list[tuple[int, str]]:
        found = []
        for deal, snapshot in snapshots(self._store, self._config.rules):
            facts = facts_of(self._config.rules, snapshot, self._now_us, NOTHING_KNOWN)
            ahead = [it for it in facts.contact["bookings_us"] if self._now_us <= it <= until_us]
            if ahead and facts.outcome() != "lost" and self._roster.is_same(facts.crm["attributes"].get("owner"), name):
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
