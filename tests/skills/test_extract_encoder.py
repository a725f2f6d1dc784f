"""The sentence encoder: where it comes from, and what happens without it."""

import shutil
import subprocess
import sys
from datetime import date

import httpx
import numpy as np
import pytest
from structlog.testing import capture_logs

from actors.config import Config, shipped_texts
from actors.golden import check_golden
from ledger.errors import PulseError
from ledger.record.withdrawals import Run
from skills.extract.encoder import MODEL, encoder, from_hub
from skills.extract.extractor import MODEL_VERSION, PROMPT_VERSION, WITHOUT_ENCODER, extract
from skills.files.transcript import read_transcript

CALL = """Ana: What does that cost you?
Dana: It costs us about nine thousand dollars a month.
Ana: Is there a deadline?
Dana: We have to be live by June 30, because that is when the regulator audits us.
"""


def read():
    return extract(read_transcript(CALL, "call.txt"), frozenset({"Ana"}), date(2026, 3, 2))


@pytest.fixture
def afresh():
    encoder.cache_clear()
    yield
    encoder.cache_clear()


@pytest.fixture
def requests(afresh, monkeypatch):
    """Those made of a hub that cannot be reached."""
    made = []

    def unreachable(url, **_):
        made.append(url)
        raise httpx.ConnectError("through http://user:hunter2@proxy")

    monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", unreachable)
    return made


@pytest.fixture
def folder(afresh, tmp_path, monkeypatch):
    (tmp_path / "onnx").mkdir()
    for name, path in from_hub().items():
        shutil.copy(path, tmp_path / name)
    monkeypatch.setenv("PULSE_ENCODER", str(tmp_path))
    return tmp_path


def test_an_encoder_in_the_cache_needs_no_network(requests):
    assert (read().model_version, requests) == (MODEL_VERSION, [])


def test_with_no_encoder_the_hub_is_asked_once_and_calls_are_still_read(requests, monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    with capture_logs() as logged:
        found = read()
        assert check_golden(Config(shipped_texts()))
    assert found.model_version == WITHOUT_ENCODER
    assert [it.value for it in found.evidence if not it.unsure] == [CALL.splitlines()[1][6:], "2026-06-30"]
    assert len(requests) == len(logged) == 1
    assert "hunter2" not in str(logged)


def test_a_named_folder_is_used_and_other_weights_in_it_are_refused(folder, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(folder / "empty"))
    assert read().model_version == MODEL_VERSION
    encoder.cache_clear()
    (folder / MODEL).write_bytes(b"other weights")
    with pytest.raises(PulseError, match=r"another checksum.*PULSE_ENCODER"):
        read()
    (folder / MODEL).unlink()
    with pytest.raises(PulseError, match=r"No such file.*PULSE_ENCODER"):
        read()


def test_a_vector_depends_on_neither_its_company_nor_the_number_of_threads(monkeypatch):
    said = [("Why?", "Short."), ("", "A much longer sentence, " * 60), ("How many?", "About forty vans.")]
    together = encoder().embed(said)
    monkeypatch.setattr("skills.extract.encoder.MAX_THREADS", 1)
    assert np.array_equal(together, np.vstack([encoder().embed([one]) for one in said]))


def test_a_reading_with_the_encoder_supersedes_one_without():
    full, lesser = (Run(0, "transcript", version, PROMPT_VERSION) for version in (MODEL_VERSION, WITHOUT_ENCODER))
    assert full.supersedes(lesser) and not lesser.supersedes(full)


def test_rederiving_upgrades_a_call_read_without_the_encoder_and_never_the_other_way(pulse):
    online = pulse.environment
    pulse.environment = offline = online | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(pulse.folder / "empty")}
    done = pulse.run("ingest", pulse.write("call.txt", CALL), "--deal", "acme", "--at", "2026-03-02", "--rep", "Ana")
    assert (done.returncode, done.stderr.count("without the sentence encoder")) == (0, 1)
    for pulse.environment, calls in ((online, 1), (offline, 0)):
        assert pulse.json("rederive")["calls"] == calls


def test_a_command_that_reads_no_call_loads_no_numerical_library():
    code = "import sys, pulse.cli, pulse.rederiving; print({'numpy', 'onnxruntime', 'tokenizers'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
