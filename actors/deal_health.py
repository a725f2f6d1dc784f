"""The deal-health agent: what follows from each event on a deal."""

from collections.abc import Callable, Iterable

from actors import asks, expansion, gates, qualifying
from actors.deal import Deal, Decision, Policy
from actors.merges import carried_over
from actors.reviews import agenda
from ledger.errors import InvalidInput, Problem
from ledger.events import DEAL_STREAM, STREAM_OF, Arrival, Entry, Event, to_entry
from ledger.record.facts import World
from ledger.record.history import CRM, History
from predicates.replay import replay

ROLE = "deal-health"
TYPES = frozenset(kind for kind, stream in STREAM_OF.items() if stream == DEAL_STREAM)
# These ask for a decision, where the rest only bring news.
_REQUESTS = frozenset({"human_ack", "migration", "merge", "review"})


class DealHealth:
    reads = TYPES
    vetted = _REQUESTS | {"approval"}

    def __init__(self, policy: Policy, world: Callable[[], World]) -> None:
        self._policy, self._rules, self._world = policy, policy.rules, world

    def replay(self, scope: str, entries: list[Entry]) -> Deal:
        """Reads the decisions that were made, and makes none of them again."""
        return Deal(scope, History(self._rules.basis, entries), entries)

    def vet(self, deal: Deal, request: Event) -> None:
        if "merged_from" in (entry := to_entry(request)).data:  # It was vetted on the deal that it comes from.
            return
        if problem := _objection(self._policy, deal, entry) or _against_approval(self._policy, deal, entry):
            raise InvalidInput([Problem(problem, field=request.type)])

    def forward(self, deal: Deal, keys: Iterable[str]) -> list[Event]:
        sent = set(keys)
        return [*expansion.seeding(deal, sent), *carried_over(deal, sent)]

    def apply(self, deal: Deal, event: Event, arrival: Arrival) -> list[Event]:
        """Takes the event in, and returns what follows from it, already taken in too."""
        entry = to_entry(event, arrival.is_history)
        if deal.held is None:
            deal.held = gates.held_gates(self._rules, deal)
        deal.decided = []
        if entry.type == "review":
            self._review(deal, entry, arrival)
            return deal.decided
        former = deal.owner if entry.type == "deal" else None
        changed = deal.take_in(entry)
        is_watched = deal.watched is None or not deal.watched.isdisjoint(changed)
        if not (is_watched or entry.type in _REQUESTS) or deal.course["merge"]:
            return []
        if entry.type == "deal":
            self._follow_crm(deal, entry, former, arrival)
            # Or a deal that was once marked won in error would be handed on, if its history came before its present.
            if entry.data.get("past") and not deal.history.fold(CRM).is_seen:
                return deal.decided
        elif entry.type == "human_ack":
            asks.on_answer(self._policy, deal, entry, arrival)
        elif entry.type == "migration":
            gates.migrate(self._rules, deal, entry)
        self._advance(deal, entry, changed, arrival)
        return deal.decided

    def _follow_crm(self, deal: Deal, entry: Entry, former: str | None, arrival: Arrival) -> None:
        reopenings_us = deal.history[CRM]["reopenings_us"]
        if len(reopenings_us) >= deal.course["cycle"]:
            deal.decide(Decision("reopened", reopenings_us[-1], {"cycle": len(reopenings_us) + 1, "cause": entry.key}))
            deal.held = {}
        if "company" in entry.data:
            said = deal.history.tracks[qualifying.FIT].entries if qualifying.FIT in deal.history.tracks else ()
            is_own = all(it.data["source"] == qualifying.SOURCE for it in said)
            deal.decide(*qualifying.verdicts(self._rules.icp, deal.facts(), entry.at_us, is_own))
        if deal.owner != former and not self._policy.team.is_same(deal.owner, former):
            asks.on_new_owner(self._policy, deal, former, entry, arrival)

    def _advance(self, deal: Deal, cause: Entry, changed: list[str], arrival: Arrival) -> None:
        facts = deal.facts(cause.at_us)
        deal.watched = gates.try_gates(self._policy, deal, facts, cause, changed, arrival)
        asks.try_moves(self._policy, deal, facts, arrival)
        for _, when in self._rules.moves:
            deal.watched = None if deal.watched is None or when.clocked else deal.watched | when.tracks

    def _review(self, deal: Deal, review: Entry, arrival: Arrival) -> None:
        """Unlike the rest, this goes by the clock and by the state of the sources."""
        snapshot = replay(self._rules, deal.entries).snapshot
        deal.take_in(review)
        deal.decide(*agenda(self._policy, snapshot, arrival.now_us, self._world()).due)
        if not deal.course["merge"]:
            quietly = arrival._replace(is_history=snapshot["is_quiet"])
            self._advance(deal, review._replace(at_us=arrival.now_us), [], quietly)


def _objection(policy: Policy, deal: Deal, request: Entry) -> str | None:
    course, data = deal.course, request.data
    if not deal.entries:
        return f"there is no deal {deal.id!r} yet. Send its events first, and this after them."
    if course["merge"] and request.type != "review":
        return f"{deal.id!r} has been merged into {course['merge']['into']!r}. Name that deal."
    if request.type == "merge" and data["into"] in (deal.id, *course["aliases"]):
        return f"{deal.id!r} and {data['into']!r} are one deal already."
    answerable = list(course["handoffs"] | course["asks"])
    if request.type == "human_ack" and data["gate_id"] not in answerable:
        passed = f"It has passed {', '.join(answerable)}." if answerable else "It has passed no gate."
        return f"{deal.id!r} has no handoff at {data['gate_id']!r} to answer. {passed}"
    if request.type == "human_ack":
        asked = course["asks"].get(data["gate_id"]) or course["handoffs"][data["gate_id"]]
        return policy.team.objection(data["by"], [asked["receiver"]], deal.owner)
    return None


def _against_approval(policy: Policy, deal: Deal, request: Entry) -> str | None:
    if request.type != "approval":
        return None
    data, quote = request.data, deal.facts().quote
    if not quote or quote["id"] != data["quote_id"]:
        return f"{data['quote_id']!r} is not the present quote of {deal.id!r}. See `pulse quote {deal.id}`."
    if policy.team.is_same(data["by"], deal.owner or quote["by"]):
        return f"{data['by']!r} cannot approve an exception on their own deal. It needs someone else."
    return None
