"""A list of people to approach, as a table."""

from collections.abc import Iterator
from dataclasses import replace

from ledger.errors import InvalidInput, Problem
from skills.files.named_rows import named_rows
from skills.leads.lead import ROLE_OF, Channel, Lead, lead_of


def read_leads(text: str, file: str, channel: Channel) -> Iterator[tuple[int, Lead] | Problem]:
    for row in named_rows(text, file, ROLE_OF, ["email"], "a list of leads needs a header with an Email column."):
        if isinstance(row, Problem):
            yield row
            continue
        try:
            yield row[0], lead_of(row[1], channel)
        except InvalidInput as invalid:
            yield from (replace(problem, file=file, line=row[0]) for problem in invalid.problems)
