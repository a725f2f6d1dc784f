"""Commands that read files."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ledger.errors import PulseError
from pulse.cli import text
from pulse.cli.shared import At, Encoding, Json, Reps, moment, open_reader, start, warn_of_edits

if TYPE_CHECKING:
    from pulse.ingest.job import Job

SkipInvalid = Annotated[bool, typer.Option("--skip-invalid", help="Take what is valid and list the rest.")]
DateOrder = Annotated[Literal["dmy", "mdy"] | None, typer.Option(help="For a file whose dates fit both.")]


def ingest(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Events, CRM exports, transcripts, calendars or a manifest.")
    ],
    deal: Annotated[str | None, typer.Option(metavar="ID", help="The deal that calls or meetings belong to.")] = None,
    at: At = None,
    reps: Reps = None,
    backfill: Annotated[bool, typer.Option("--backfill", help="Mark the events as history.")] = False,
    skip_invalid: SkipInvalid = False,
    date_order: DateOrder = None,
    replace: Annotated[bool, typer.Option("--replace", help="Read a stored call again, in place of the old.")] = False,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Load files into the ledger. Loading one again changes nothing."""
    from pulse.ingest.files import read_files
    from pulse.ingest.job import Options

    def read(job: "Job") -> None:
        at_us = moment(at, job.reader, "--at")
        job.options = Options(deal and deal.strip(), at_us, tuple(reps or ()), date_order, replace, encoding)
        read_files(files, job)

    run_job(read, backfill=backfill, skip_invalid=skip_invalid, as_json=as_json)


def run_job(read: Callable[["Job"], None], *, backfill: bool = False, skip_invalid: bool, as_json: bool) -> None:
    from ledger.times import now_us
    from pulse.ingest.job import Job, Options
    from pulse.ingest.running import commit
    from pulse.writing import writing

    workspace = start()
    with writing(workspace) as (reader, destination):
        warn_of_edits(workspace, reader)
        with text.progress("Reading") as advance:
            read(job := Job(reader, Options(), now_us(), workspace.home, progress=advance))
        with text.progress("Writing") as advance:
            outcome = commit(job, destination, backfill=backfill, skip_invalid=skip_invalid, progress=advance)
    loaded = outcome.loaded
    for problem in loaded.skipped:
        typer.echo(text.clean(f"Skipped {problem}"), err=True)
    counts = {"accepted": loaded.accepted, "duplicates": loaded.duplicates}
    if as_json:
        more = {"waiting": outcome.waiting, "calendar": job.tally}
        skipped = {"skipped": [asdict(problem) for problem in loaded.skipped]} if skip_invalid else {}
        text.show_json(counts | {name: it for name, it in more.items() if it} | skipped)
    else:
        text.show(outcome.lines())


def manifest(
    folder: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="Transcripts, in subfolders too.")],
    reps: Reps = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Draft manifest.csv for a folder of calls. Fill in its gaps, then load it with `pulse ingest`."""
    from ledger.times import now_us
    from pulse.ingest.job import Job, Options
    from pulse.ingest.manifests import COLUMNS, draft

    if (path := folder / "manifest.csv").exists():
        raise PulseError(f"{path} is there already, perhaps with your edits. Move it away to draft another.")
    with text.progress("Reading") as advance:
        job = Job(open_reader(), Options(reps=tuple(reps or ()), encoding=encoding), now_us(), progress=advance)
        table, rows, problems = draft(folder, job)
    for problem in problems:
        typer.echo(text.clean(f"Left out {problem}"), err=True)
    if not rows:
        raise PulseError(f"{folder} holds no transcript.")
    path.write_text(table, encoding="utf-8-sig", newline="")  # The mark tells Excel the encoding.
    gaps = {name: count for name in COLUMNS if (count := sum(not row.get(name) for row in rows))}
    if as_json:
        text.show_json({"manifest": str(path), "calls": len(rows), "empty": gaps})
    else:
        empty = f" Empty cells: {', '.join(f'{name} {count:,}' for name, count in gaps.items())}." if gaps else ""
        text.show([f"Wrote {path}, with {text.count(len(rows), 'call')}.{empty}", f"Next: pulse ingest {path}"])


def extract(
    file: Annotated[Path, typer.Argument(help="A transcript.")],
    at: At = None,
    reps: Reps = None,
    date_order: DateOrder = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Show what a transcript would yield, and store nothing."""
    from pulse.ingest.call_setting import findings, place_call
    from pulse.ingest.files import name_of, transcript_at
    from pulse.ingest.job import Options

    reader = open_reader()
    options = Options(at_us=moment(at, reader, "--at"), reps=tuple(reps or ()), date_order=date_order)
    call = place_call(transcript_at(file, encoding), name_of(file), reader.config, options, reader.sellers())
    found = findings(call, reader.config)
    if as_json:
        text.show_json(
            {
                "speakers": call.transcript.speakers,
                "sellers": sorted(call.sellers),
                "evidence": [it for it in found.evidence if not it.unsure],
                "unsure": [it for it in found.evidence if it.unsure],
                "adherence": found.adherence,
            }
        )
        return
    speakers = (f"{name} ({'seller' if name in call.sellers else 'buyer'})" for name in call.transcript.speakers)
    evidence = [
        (it.field + " (unsure)" * it.unsure, it.speaker, text.shorten("absent" if it.value is None else it.value, 90))
        for it in found.evidence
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
