"""The questions that one tap answers: listing them, and writing an answer."""

from collections.abc import Iterator
from typing import Any

from actors.stored_deals import snapshots
from actors.world import world_at
from ledger.errors import InvalidInput, NotFound, Problem, did_you_mean
from ledger.record.facts import Facts
from predicates.questions import answer_event, may_ask, taps
from predicates.standing import assess, facts_of
from pulse.loading import Loaded, load
from pulse.reading import Reader
from pulse.writing import Sender
from skills.files.event_lines import Reading


def open_questions(reader: Reader, deal: str | None, owner: str | None, now_us: int) -> Iterator[dict[str, Any]]:
    rules, team = reader.config.rules, reader.config.policy.team
    world = world_at(reader.store, reader.config, now_us)
    for name, snapshot in [reader.snapshot(deal)] if deal else snapshots(reader.store, rules):
        moment = (rules, snapshot, max(now_us, snapshot["last_us"]), world)
        attributes = (facts := facts_of(*moment)).crm["attributes"]
        if may_ask(rules, facts) and (not owner or team.is_same(owner, attributes.get("owner"))):
            about = {"deal": name, "name": attributes.get("name"), "owner": attributes.get("owner")}
            yield from (about | tap.shown() for tap in taps(rules, assess(*moment)) if not tap.is_resting)


def answer(
    reader: Reader, destination: Sender, deal: str, question: str, choice: str, by: str | None, now_us: int
) -> Loaded:
    """With no `by`, it is the owner's answer. One that has been given already counts as a duplicate."""
    deal, snapshot = reader.snapshot(deal)
    rules, entries, choice = reader.config.rules, {it.key: it for it in reader.entries(deal)}, choice.strip().casefold()
    facts: Facts = assess(
        rules, snapshot, max(now_us, snapshot["last_us"]), world_at(reader.store, reader.config, now_us)
    )
    owner, course = facts.crm["attributes"].get("owner"), facts.course
    handed_to = [it["receiver"] for its in (course["asks"].values(), course["moves"]) for it in its]
    if by and (objection := reader.config.policy.team.objection(by, [owner, *handed_to], owner)):
        raise InvalidInput([Problem(objection, field="by")])
    asked = {tap.id: tap for tap in taps(rules, facts)}
    labels = {label.casefold(): label for label in asked[question].choices} if question in asked else {}
    given = [it for it in entries.values() if it.data.get("answers") == question]
    is_repeat = given and given[-1].data["choice"].casefold() == choice
    if is_repeat and (choice not in labels or asked[question].is_resting):
        return Loaded(0, 1, [])
    if question not in asked and given and "retracts" not in given[-1].data:
        undo = f"To take that back, run `pulse dispute {deal} {given[-1].key} --by WHO`."
        raise NotFound(f"{question!r} has been answered with {given[-1].data['choice']!r}. {undo}")
    if question not in asked:
        hint = did_you_mean(question, asked) or f" `pulse questions {deal}` lists those that are."
        raise NotFound(f"{question[:200]!r} is not an open question on {deal!r}.{hint}")
    if choice not in labels:
        raise InvalidInput([Problem(f"answer with one of: {', '.join(labels.values())}.", field="choice")])
    event = answer_event(asked[question], labels[choice], by or owner, facts, entries)
    reading = Reading()
    reading.admit([(None, event | {"deal": deal})], "", rules, now_us)
    return load(reading, destination)
