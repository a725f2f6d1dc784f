"""Saved mail becomes signals for the ring, the same as the signal scout would make of it."""

from dataclasses import replace
from io import BytesIO
from pathlib import Path

from actors.ring.scouts.cage import SIGNAL
from ledger.errors import InvalidInput, Problem
from pulse.ingest.job import Job
from skills.ring.folders import called
from skills.ring.mail_files import Unreadable, messages, read_mail
from skills.ring.summary import Summariser


def read_saved_mail(data: bytes, path: Path | None, file: str, job: Job) -> None:
    config = job.reader.config
    if not config.settings.ring or "ring" not in config.settings.agents:
        raise InvalidInput(
            [Problem("mail is read for the ring, which is off. Add it to `agents` in pulse.yaml.", file)]
        )
    summariser = Summariser(config.settings.ring, config.zone_of("signal-scout"))
    saved_us = job.options.at_us or (path.stat().st_mtime_ns // 1_000 if path else job.now_us)
    name = called(Path(file), len(data))
    try:
        for n, message in enumerate(messages(BytesIO(data)), 1):
            try:
                item = replace(read_mail(message, saved_us), ref=f"{name}, message {n}")
            except Unreadable as why:
                job.reading.problems.append(Problem(f"message {n}: {why}.", file))
                continue
            signal = summariser.signal(item, "signal-scout", job.now_us)
            job.add([(None, signal.model_dump(mode="json") | {"type": SIGNAL, "key": signal.id})], file)
    except Unreadable as why:
        raise InvalidInput([Problem(f"{why}.", file)]) from None
