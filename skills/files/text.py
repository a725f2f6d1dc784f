"""Bytes as text, for every reader."""

import codecs

from ledger.errors import InvalidInput, Problem
from ledger.logs import log

_ADVICE = "Save it as UTF-8, or load it with --encoding."


def decode(data: bytes, file: str, legacy: str | None = None) -> str:
    """The text with `\\n` line ends and no byte-order mark. Character offsets in evidence refer to this form.

    A byte-order mark decides, then UTF-8 if the bytes are valid in it, then `legacy`, which is Windows-1252 unless
    named. Detectors that guess among code pages misread a file with only a few accented names.
    """
    from bs4 import UnicodeDammit  # Slow to import, and most commands decode nothing.

    named = ["utf-8", _codec(legacy or "cp1252")]
    if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return ""  # The library takes an empty result for a failure.
    read = UnicodeDammit(data, user_encodings=named)
    marked = read.detector.sniffed_encoding
    if read.contains_replacement_characters or read.original_encoding not in ([marked] if marked else named):
        raise InvalidInput(
            [Problem(f"this is not text in UTF-8, UTF-16 or {legacy or 'Windows-1252'}. {_ADVICE}", file)]
        )
    if read.original_encoding == "cp1252" and not legacy:
        log.warning(f"not UTF-8, so read as Windows-1252. Do names look wrong? {_ADVICE}", file=file)
    return (read.unicode_markup or "").replace("\r\n", "\n").replace("\r", "\n")


def _codec(name: str) -> str:
    try:
        return codecs.lookup(name).name
    except (LookupError, ValueError):
        message = f"{name[:80]!r} is not an encoding. Give one such as cp1251, shift_jis or gbk."
        raise InvalidInput([Problem(message, field="--encoding")]) from None
