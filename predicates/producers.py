"""Which fields the gates and plays wait on that nothing fills by itself."""

from ledger.record.schema import FIELDS
from predicates.rules import Rules


def fields_without_producer(rules: Rules) -> dict[str, list[str]]:
    """Each such field, with the gates and plays that read it."""
    readers = {f"gate {gate.id}": [clause.when for clause in gate.clauses] for gate in rules.gates}
    readers |= {f"play {play.shape.id}": [play.due, *(clause.when for clause in play.exits)] for play in rules.plays}
    read = {
        reader: {name.removeprefix("count.").removeprefix("attributed.") for rule in found for name in rule.names}
        for reader, found in readers.items()
    }
    waiting = {field: [reader for reader, names in read.items() if field in names] for field in FIELDS}
    return {field: found for field, found in waiting.items() if found and not producers_of(field, rules)}


def producers_of(field: str, rules: Rules) -> list[str]:
    found = {
        FIELDS[field].producer: True,
        "calendars": any(sign.field == field for sign in rules.meetings.signs),
        "a tap": any(question.shape.field == field for question in rules.questions),
    }
    return [name for name, fills in found.items() if name and fills]
