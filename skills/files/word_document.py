"""The text of a Word document."""

import zlib
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from ledger.errors import InvalidInput, Problem, TooLarge

MAX_UNPACKED_BYTES = 100 * 2**20


def is_docx(data: bytes) -> bool:
    """By the names of its parts, which a zip file holds unpacked, so that a damaged one is known too."""
    return data.startswith(b"PK\x03\x04") and b"word/document" in data


def docx_text(data: bytes, file: str) -> str:
    """A blank line parts the paragraphs. Tracked changes are read as accepted."""
    from docx import Document  # Slow to import.
    from docx.oxml.ns import qn

    try:
        with ZipFile(BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                limit = f"{MAX_UNPACKED_BYTES // 2**20} MB"
                raise TooLarge(f"{file}: this document unpacks to over the limit of {limit}. Save it as plain text.")
        body, paragraph = Document(BytesIO(data)).element.body, qn("w:p")
        return "".join("\n\n" if it.tag == paragraph else it.text for it in body.iter(paragraph, qn("w:r")))
    # The library lets through whatever the zip and XML readers under it raise.
    except (BadZipFile, zlib.error, EOFError, KeyError, ValueError, SyntaxError, RuntimeError, AttributeError, OSError):
        message = "this Word document is damaged. Download it again, or save it as plain text."
        raise InvalidInput([Problem(message, file)]) from None
