"""The tables in a file of any format: text, a workbook, or a zip of those."""

import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from ledger.errors import InvalidInput, Problem, TooLarge
from skills.files.table import TableText
from skills.files.text import decode
from skills.files.word_document import is_docx
from skills.files.workbooks import check_area, html_table, sheets

MAX_EXPANDED_BYTES = 2**30
MAX_TABLES = 2_000
Choice = Callable[[Sequence[str]], Sequence[str]]  # From the names in a zip, those worth expanding.

_ZIP, _OLD_OFFICE = (b"PK\x03\x04", b"PK\x05\x06"), b"\xd0\xcf\x11\xe0"
_TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls")
_WEB_PAGE = re.compile(r"\s*<(?:!doctype|html|head|meta|table)\b", re.IGNORECASE)


def is_packed(data: bytes) -> bool:
    """A workbook or a zip, but not a Word document, which is a zip too."""
    if not is_docx(data):
        return data.startswith((_OLD_OFFICE, *_ZIP))
    with suppress(InvalidInput), _opened(data, "") as archive:  # An export may have such documents attached.
        return not any(name.startswith("word/") for name in archive.namelist())
    return False


def tables_in(data: bytes, file: str, encoding: str | None = None, choose: Choice = list) -> list[TableText]:
    return _Unpacking(encoding, choose).tables(data, file, is_member=False)


def text_table(text: str, file: str) -> TableText:
    return TableText(file, html_table(text) if _WEB_PAGE.match(text) else text)


class _Unpacking:
    def __init__(self, encoding: str | None, choose: Choice) -> None:
        self._encoding, self._choose, self._room = encoding, choose, MAX_EXPANDED_BYTES

    def tables(self, data: bytes, file: str, is_member: bool) -> list[TableText]:
        if data.startswith(_OLD_OFFICE):
            return sheets(data, file)
        if not data.startswith(_ZIP):
            return [text_table(decode(data, file, self._encoding), file)]
        with _opened(data, file) as archive:
            if "xl/workbook.xml" in archive.namelist():
                self._make_room(archive.infolist(), file)
                for name in archive.namelist():
                    if name.startswith("xl/worksheets/"):
                        check_area(archive.read(name), file)
                return sheets(data, file)
            if is_member:
                raise InvalidInput([Problem("this is a zip inside a zip. Unzip the outer one.", file)])
            names = self._choose(sorted(set(filter(_is_table, archive.namelist()))))
            if len(names) > MAX_TABLES:
                raise TooLarge(f"{file}: the limit is {MAX_TABLES:,} tables in one zip. Unzip it, and load the deals.")
            self._make_room([archive.getinfo(name) for name in names], file)
            return [table for name in names for table in self.tables(archive.read(name), f"{file}/{name}", True)]

    def _make_room(self, members: Sequence[ZipInfo], file: str) -> None:
        """The stated sizes can be trusted: with these two methods, `zipfile` reads no further than they say."""
        self._room -= sum(member.file_size for member in members)
        if self._room < 0:
            raise TooLarge(f"{file}: it expands to over {MAX_EXPANDED_BYTES // 2**20:,} MB. Export less at a time.")
        if any(it.flag_bits & 1 or it.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for it in members):
            raise InvalidInput([Problem("this zip has a password or an unusual compression. Unzip it first.", file)])


@contextmanager
def _opened(data: bytes, file: str) -> Iterator[ZipFile]:
    try:
        with ZipFile(BytesIO(data)) as archive:
            yield archive
    except (BadZipFile, EOFError, NotImplementedError, ValueError, zlib.error):
        raise InvalidInput([Problem("this file is damaged or cut off. Download it again.", file)]) from None


def _is_table(name: str) -> bool:
    """Not what a file manager or Excel leaves beside the files."""
    path = PurePosixPath(name)
    return path.suffix.lower() in _TABLE_SUFFIXES and not path.name.startswith((".", "~$"))
