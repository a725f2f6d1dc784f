"""Commands that bring in leads."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ledger.errors import Problem
from pulse.cli.load import SkipInvalid, run_job
from pulse.cli.shared import Encoding, Json

if TYPE_CHECKING:
    from skills.leads.lead import Lead

leads = typer.Typer(help="Bring in leads. A web form posts its own to `pulse serve`.", no_args_is_help=True)
Channel = Annotated[Literal["inbound", "outbound", "referral"], typer.Option(help="How they came.")]
Words = Annotated[str, typer.Option(metavar="TEXT", show_default=False)]


@leads.command("load")
def load_list(
    file: Annotated[Path, typer.Argument(help="A table with an Email column.")],
    channel: Channel = "outbound",
    skip_invalid: SkipInvalid = False,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Open a lead for each company on a list, unless it has an open deal."""
    from pulse.ingest.files import name_of, read_text
    from skills.leads.listing import read_leads

    _take(read_leads(read_text(file, encoding), name_of(file), channel), name_of(file), skip_invalid, as_json)


@leads.command("refer")
def refer(
    email: Annotated[str, typer.Argument(help="Of the person who has been referred.")],
    by: Annotated[str, typer.Option(metavar="WHO", help="The person or partner who refers them.")],
    name: Words = "",
    company: Words = "",
    owner: Annotated[str, typer.Option(metavar="WHO", help="The rep who takes it.", show_default=False)] = "",
    pain: Annotated[str, typer.Option(metavar="TEXT", help="What they are said to struggle with.")] = "",
    as_json: Json = False,
) -> None:
    """Open a lead that someone has referred."""
    from skills.leads.lead import lead_of

    fields = {"email": email, "referred_by": by, "name": name, "company": company, "owner": owner, "pain": pain}
    _take([(None, lead_of(fields, "referral"))], "", False, as_json)


def _take(found: Iterable["tuple[int | None, Lead] | Problem"], file: str, skip_invalid: bool, as_json: bool) -> None:
    from pulse.ingest.leads import take_leads

    run_job(lambda job: take_leads(found, "leads", file, job), skip_invalid=skip_invalid, as_json=as_json)
