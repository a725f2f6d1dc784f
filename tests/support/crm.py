"""`pulse ingest` in this process, over a ledger in memory, and files as CRMs write them."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from ledger.errors import PulseError
from ledger.times import now_us, parse_us
from pulse.ingest.files import read_files
from pulse.ingest.job import Job, Options
from pulse.loading import load
from tests.support.deals import Bench


class Desk(Bench):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        folder.mkdir(exist_ok=True)

    def ingest(self, *contents, at=None, suffix=".csv", skip_invalid=False, **options):
        paths = [self.folder / f"file{n or ''}{suffix}" for n in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        job = Job(self.reader, Options(at_us=at and moment(at), **options), now_us(), self.folder)
        read_files(paths, job)
        self.loaded = load(job.reading, self.host, backfill=job.is_first_sync, skip_invalid=skip_invalid)
        return self.loaded.accepted

    def refusal(self, *contents, **options):
        with pytest.raises(PulseError) as refused:
            self.ingest(*contents, **options)
        return str(refused.value)

    def keep_map(self, text):
        (self.folder / "columns").mkdir(exist_ok=True)
        (self.folder / "columns/map.yaml").write_text(text)

    def pipeline(self, *names, as_of=None):
        deals = self.reader.deals(now_us(), as_of and moment(as_of))
        return {it["id"]: tuple(it[name] for name in names) if names else it for it in deals}

    def attributes(self, deal):
        return self.reader.snapshot(deal)[1]["parts"]["crm"]["attributes"]

    def said(self):
        """The `deal` events, without what depends on when and how they were loaded."""
        added = ("key", "type", "author", "recorded_at", "partition", "position")
        events = sorted(self.events("deal"), key=lambda it: (it["deal"], it["at"].rstrip("Z")))
        return [{name: value for name, value in it.items() if name not in added} for it in events]


def moment(text):
    return parse_us(f"{text}Z" if "T" in text else f"{text}T00:00Z")


def zipped(files):
    out = BytesIO()
    with ZipFile(out, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def workbook(hidden=(), **sheets):
    """Each sheet is a list of rows, or maps cells such as `A1` to values."""
    from openpyxl import Workbook

    book, out = Workbook(), BytesIO()
    book.remove(book.active)
    for name, content in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for item in content:
            sheet.append(item) if isinstance(content, list) else sheet.__setitem__(item, content[item])
    book.save(out)
    return out.getvalue()
