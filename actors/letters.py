"""Reads what a Slack message needs from the ledger: its letter, and its person's address."""

from collections.abc import Mapping
from typing import Any, cast

import orjson

from actors.alerts import alert
from actors.announce import SLACK_RESPONSES, key_of
from actors.config import Config
from ledger import outbox
from ledger.errors import NotFound
from ledger.events import DEAL_STREAM, WORKSPACE_STREAM, to_entry
from ledger.record.history import CRM, History
from ledger.record.persons import person_id
from ledger.store import Store
from skills.deliver.letter import Letter
from skills.slack.blocks import choices_of


def letter_of(store: Store, config: Config, event: Mapping[str, Any]) -> Letter:
    if event["type"] == "letter":
        return cast(Letter, event)
    if event["type"] == "forecast_digest":
        return {"person": event["person"], "title": event["title"], "sections": event["sections"]}
    changes = store.read(DEAL_STREAM, [event["deal"]] if event.get("deal") else [], ["deal"])
    name = History(config.rules.basis, map(to_entry, changes))[CRM]["attributes"].get("name")
    return alert(event, name, config.rules.basis.zone)


def outcome_key(letter_key: str, group: int) -> str:
    """Of the outbox row that shows what came of some buttons. There can be only one, so they are answered once."""
    return key_of(SLACK_RESPONSES, letter_key, group)


def outcomes_of(store: Store, key: str, letter: Letter) -> dict[int, str]:
    groups = {outcome_key(key, group): group for group in range(len(choices_of(letter)))}
    return {groups[it.key]: orjson.loads(it.body)["text"] for it in outbox.under(store, groups).values()}


def crm_people(store: Store) -> list[dict[str, str]]:
    lists = store.latest(WORKSPACE_STREAM, "crm_people")
    return [{**it, "source": each.scope} for each in lists for it in to_entry(each).data.get("people", ())]


def address_of(store: Store, config: Config, person: str) -> str:
    """`pulse.yaml` comes before the CRM. Of two namesakes neither is chosen, since a letter is private."""
    if not person:
        raise NotFound("nobody has the role that this is for. Add a manager and an md under `people` in pulse.yaml")
    if (known := config.policy.team.find(person)) and known.email:
        return known.email
    if "@" in person:
        return person
    namesakes = [it for it in crm_people(store) if person_id(it.get("name", "")) == person_id(person)]
    if len(addresses := {it["email"].lower() for it in namesakes if "email" in it}) == 1:
        return addresses.pop()
    trouble = f"the CRM has {len(addresses)} addresses" if addresses else "there is no address"
    raise NotFound(f"{trouble} for {person}. Give their `email` under `people` in pulse.yaml")
