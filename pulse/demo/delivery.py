"""One step of the company's past."""

from dataclasses import dataclass, field

from pulse.ingest.job import Options

INBOX = "inbox"


@dataclass(frozen=True)
class Delivery:
    """`files` are loaded together, as `pulse ingest` would. `for_scouts` are first saved in the inbox."""

    days_ago: float
    files: dict[str, str]
    options: Options = field(default_factory=Options)
    for_scouts: dict[str, str] = field(default_factory=dict)
    is_observed: bool = False  # The observer makes its pass afterwards.
