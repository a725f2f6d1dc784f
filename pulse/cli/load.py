"""Commands that read files."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from pulse.cli import text
from pulse.cli.shared import At, Json, moment, open_reader, start, warn_of_edits

Reps = Annotated[list[str] | None, typer.Option("--rep", metavar="NAME", help="A seller on the call. Repeat for each.")]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="Of files that are not Unicode, if not Windows-1252. Such as cp1251.")
]


def ingest(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Event JSONL, CRM exports or transcripts.")],
    deal: Annotated[str | None, typer.Option(metavar="ID", help="The deal that a transcript belongs to.")] = None,
    at: At = None,
    reps: Reps = None,
    backfill: Annotated[bool, typer.Option("--backfill", help="Mark the events as history.")] = False,
    skip_invalid: Annotated[bool, typer.Option("--skip-invalid", help="Take what is valid and list the rest.")] = False,
    date_order: Annotated[
        Literal["dmy", "mdy"] | None, typer.Option(help="For an export whose dates fit both.")
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Read a stored call again, in place of the old.")] = False,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Load files into the ledger. Loading one again changes nothing."""
    from ledger.times import now_us
    from pulse.ingest.files import read_files
    from pulse.ingest.job import Job, Options
    from pulse.loading import load
    from pulse.writing import writing

    workspace = start()
    with writing(workspace) as (reader, destination), text.progress("Writing") as advance:
        warn_of_edits(workspace, reader)
        options = Options(
            deal and deal.strip(), moment(at, reader, "--at"), tuple(reps or ()), date_order, replace, encoding
        )
        job = Job(reader, options, now_us(), workspace.home)
        read_files(files, job)
        loaded = load(
            job.reading,
            destination,
            skills=sorted(job.skills),
            backfill=backfill or job.is_first_sync,
            skip_invalid=skip_invalid,
            progress=advance,
        )
    for problem in loaded.skipped:
        typer.echo(text.clean(f"Skipped {problem}"), err=True)
    if as_json:
        skipped = {"skipped": [asdict(problem) for problem in loaded.skipped]} if skip_invalid else {}
        text.show_json({"accepted": loaded.accepted, "duplicates": loaded.duplicates, **skipped})
    else:
        text.show([f"Accepted {text.count(loaded.accepted, 'event')}; {loaded.duplicates:,} already known."])


def extract(
    file: Annotated[Path, typer.Argument(help="A transcript.")],
    at: At = None,
    reps: Reps = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Show what a transcript would yield, and store nothing."""
    from pulse.ingest.calls import findings, place_call
    from pulse.ingest.files import name_of, transcript_at
    from pulse.ingest.job import Options

    reader = open_reader()
    options = Options(at_us=moment(at, reader, "--at"), reps=tuple(reps or ()))
    call = place_call(transcript_at(file, encoding), name_of(file), reader.config, options)
    found = findings(call, reader.config)
    if as_json:
        text.show_json(
            {
                "speakers": call.transcript.speakers,
                "sellers": sorted(call.sellers),
                "evidence": found.evidence,
                "adherence": found.adherence,
            }
        )
        return
    speakers = (f"{name} ({'seller' if name in call.sellers else 'buyer'})" for name in call.transcript.speakers)
    evidence = [
        (it.field, it.speaker, text.shorten("absent" if it.value is None else it.value, 90)) for it in found.evidence
    ]
    adherence = [(it.technique, it.speaker, text.shorten(it.quote, 90)) for it in found.adherence]
    text.show(
        [
            text.clean(f"Speakers: {', '.join(speakers)}"),
            "",
            *text.table(("Field", "Speaker", "Value"), evidence),
            "",
            *text.table(("Technique", "Speaker", "Quote"), adherence),
        ]
    )
