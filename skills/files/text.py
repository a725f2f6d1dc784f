"""Bytes as text, for every reader."""

from charset_normalizer import from_bytes

from ledger.errors import InvalidInput, Problem


def decode(data: bytes, file: str) -> str:
    """The text with `\\n` line ends and no byte-order mark. Character offsets in evidence refer to this form."""
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if match is None:
        raise InvalidInput([Problem("this is not a text file. Save it as UTF-8 text.", file)])
    return str(match).replace("\r\n", "\n").replace("\r", "\n")
