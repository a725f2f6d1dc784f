"""Bytes become the text that was saved."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from structlog.testing import capture_logs

from ledger.errors import InvalidInput
from skills.files.text import decode

ROWS = "1,Plain,Demo\n" * 20_000


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ["Acme™", "€5000", "北京公司", "Ромашка", "<?xml encoding='koi8-r'?>é", ""])
def test_unicode_is_read_as_it_was_saved(text, encoding):
    with capture_logs() as logs:
        assert decode(text.encode(encoding), "f") == text
    assert logs == []


@given(st.text(st.characters(codec="utf-8", exclude_characters="\r\0\ufeff")))
def test_valid_utf8_is_never_taken_for_anything_else(text):
    assert decode(text.encode(), "f") == text


@pytest.mark.parametrize("before", ["", ROWS], ids=["alone", "late"])
@pytest.mark.parametrize("name", ["£12,000", "José Muñoz", "Größe", "Škoda – “x”", "®"])
def test_windows_1252_is_read_and_named_in_a_warning(before, name):
    with capture_logs() as logs:
        assert decode(f"{before}{name}\r\n".encode("cp1252"), "deals.csv") == f"{before}{name}\n"
    assert [(it["file"], "Windows-1252" in it["event"]) for it in logs] == [("deals.csv", True)]


@pytest.mark.parametrize(
    ("text", "encoding"), [("Иван", "Windows-1251"), ("株式会社", "Shift-JIS"), ("北京科技", "GBK"), ("Łódź", "latin2")]
)
def test_another_code_page_is_read_when_named_and_utf8_still_comes_first(text, encoding):
    assert decode(text.encode(encoding), "f", encoding) == text
    assert decode(text.encode(), "f", encoding) == text


@pytest.mark.parametrize(
    "data", ["山田、株式会社".encode("shift_jis"), "Café".encode("utf-8-sig")[:-1], "Café".encode("utf-16")[:-1]]
)
def test_bytes_that_fit_no_named_encoding_are_refused(data):
    with pytest.raises(InvalidInput, match=r"f: this is not text in UTF-8.*--encoding"):
        decode(data, "f")


def test_an_unknown_encoding_is_named():
    with pytest.raises(InvalidInput, match="--encoding: 'cp9' is not an encoding"):
        decode(b"a", "f", "cp9")
