"""The sentence encoder: where its files come from, and what it makes of a sentence."""

import hashlib
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ledger.errors import PulseError
from ledger.logs import log

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
MODEL, TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
# The heads fit these weights and no others.
SHA256 = {
    MODEL: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}
HUB_TIMEOUT_S = 3
# The fourth layer of six. The last two are tuned to topic, and blur who says what of whom.
LAYER = "/encoder/layer.3/output/LayerNorm/Add_1_output_0"
MAX_TOKENS, MAX_CONTEXT_TOKENS = 128, 32
MAX_THREADS = 4

Floats = NDArray[np.float32]


class NoEncoder(PulseError):
    """Its files cannot be had."""


class Encoder:
    def __init__(self, files: dict[str, Path]) -> None:
        # Left alone, ONNX Runtime reports to its makers from the moment that it is imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        tokenizer = Tokenizer.from_file(files[TOKENIZER])
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        model = files[MODEL].read_bytes() + _as_output(LAYER)
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])

    def embed(self, said: Sequence[tuple[str, str]]) -> Floats:
        """A row for each (words before, sentence): the mean of the sentence's tokens, read after those words."""
        with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS)) as pool:
            distinct = list(dict.fromkeys(said))
            vectors = dict(zip(distinct, pool.map(self._embed, distinct), strict=True))
        return np.array([vectors[pair] for pair in said], np.float32)

    def _embed(self, pair: tuple[str, str]) -> Floats:
        (opening, *before), (_, *sentence) = (self._tokenizer.encode(text).ids for text in pair)
        # One sentence a run: the model picks its 8-bit scales from all that it is given, padding included.
        ids = np.array([[opening, *before[-MAX_CONTEXT_TOKENS:], *sentence]], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean: Floats = self._session.run([LAYER], inputs)[0][0, -len(sentence) :].mean(axis=0)
        return mean


def _as_output(tensor: str) -> bytes:
    """The protobuf for `graph { output { name } }`. Appended to a model, it merges with the graph that is there."""
    message = tensor.encode()
    for field in (1, 12, 7):
        message = bytes([field << 3 | 2, len(message)]) + message
    return message


@cache
def encoder() -> Encoder | None:
    """None, after one warning, if the hub cannot give it. A folder that the user named has to hold it."""
    if folder := os.environ.get("PULSE_ENCODER"):
        remedy = f"PULSE_ENCODER has to name a folder with {MODEL} and {TOKENIZER} of {REPOSITORY}."
        return Encoder({name: _verified(Path(folder).expanduser() / name, name, remedy) for name in SHA256})
    try:
        return Encoder(from_hub())
    except NoEncoder as missing:
        log.warning(
            "reading calls without the sentence encoder, so less is found",
            cause=str(missing),
            remedy="Get online or set PULSE_ENCODER, then run `pulse rederive`.",
        )
        return None


def from_hub() -> dict[str, Path]:
    """The network is used only for a file that the hub's local cache lacks."""
    from huggingface_hub import try_to_load_from_cache

    files = {}
    for name in SHA256:
        cached = try_to_load_from_cache(REPOSITORY, name, revision=REVISION)
        path = Path(cached if isinstance(cached, str) else _download(name))
        files[name] = _verified(path.resolve(), name, "Delete it, and it is downloaded again.")
    return files


def _download(name: str) -> str:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    try:
        # A download retries for half a minute where there is no network. This asks once.
        get_hf_file_metadata(hf_hub_url(REPOSITORY, name, revision=REVISION), timeout=HUB_TIMEOUT_S)
        return hf_hub_download(REPOSITORY, name, revision=REVISION)
    except Exception as error:  # Of the hub, its HTTP client or the disk. Its text may hold a proxy's password.
        raise NoEncoder(f"{REPOSITORY} could not be downloaded ({type(error).__name__}).") from error


def _verified(path: Path, name: str, remedy: str) -> Path:
    try:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise NoEncoder(f"{path}: {error.strerror}. {remedy}") from error
    if digest != SHA256[name]:
        raise NoEncoder(f"{path} has another checksum than the file that the extractor was trained on. {remedy}")
    return path


if __name__ == "__main__":
    try:
        from_hub()
    except NoEncoder as failure:
        raise SystemExit(str(failure)) from None
