"""The workspace folder: its editable files, its ledger's address, and its token."""

import json
import os
import re
import secrets
import shutil
import time
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from actors.changes import successor
from actors.config import SETTINGS, Config, recorded_texts, shipped_texts
from ledger.database import parse_url, sqlite_url
from ledger.errors import InvalidInput, Problem, PulseError, did_you_mean
from ledger.secrets import secret
from ledger.store import Store
from predicates.file_names import RETIRED, RULE_FILES
from roles.brief import Brief
from skills.files.text import decode

_API_URL = re.compile(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/[\w./-]*)?", re.ASCII | re.IGNORECASE)
_FILE_NAME = re.compile(r"\w+\.yaml|(roles|roles/ring|agents|predicates|artifacts|golden)/[^/]+")


@dataclass(frozen=True)
class Workspace:
    home: Path
    database_url: str | None = None
    given_token: str | None = None
    served_at: str | None = None  # The API of a `serve` on another machine.

    @classmethod
    def from_environment(cls) -> "Workspace":
        home = Path(os.environ.get("PULSE_HOME") or "~/.pulse").expanduser().resolve()
        found = cls(home, secret("PULSE_DATABASE_URL"), secret("PULSE_API_TOKEN"), os.environ.get("PULSE_URL") or None)
        if found.served_at and not (found.database_url and found.given_token):
            raise PulseError(
                "With PULSE_URL, commands write through that server and read from its database. "
                "Set PULSE_API_TOKEN and PULSE_DATABASE_URL too."
            )
        if found.served_at and not _API_URL.fullmatch(found.served_at):
            raise PulseError("Write PULSE_URL as https://host or http://host:8710, with no user or password.")
        if found.given_token and not re.fullmatch(r"[!-~]+", found.given_token):
            raise PulseError("PULSE_API_TOKEN may hold only ASCII letters, digits and punctuation.")
        return found

    @property
    def url(self) -> str:
        return self.database_url or sqlite_url(self.home / "ledger.db")

    @property
    def identity(self) -> str:
        """The same for every `serve` of one ledger, whoever it connects as."""
        url = parse_url(self.url)
        return f"{url.host}:{url.port}/{url.database}"

    @property
    def url_to_read(self) -> str:
        """Reading creates no workspace: where there is none, it sees an empty ledger in memory."""
        return self.url if self.database_url or (self.home / "ledger.db").exists() else "sqlite://"

    def existing_url(self) -> str:
        if self.url_to_read != self.url:
            raise PulseError(f"There is no ledger in {self.home}. Is PULSE_HOME or PULSE_DATABASE_URL not set?")
        return self.url

    def create(self) -> list[Path]:
        """Writes each default that is missing, and returns those that it wrote."""
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self.database_url:
            (self.home / "ledger.db").touch(mode=0o600)  # SQLite gives its journals the same mode.
        texts = {"roles/brief.schema.json": json.dumps(Brief.model_json_schema(), indent=2) + "\n", **shipped_texts()}
        if not (self.home / SETTINGS).exists():  # A new folder for an old ledger must not put the defaults in force.
            with closing(Store(self.url)) as store:
                texts |= recorded_texts(store) or {}
        return self._write({name: text for name, text in texts.items() if not (self.home / name).exists()})

    def adopt(self, texts: Mapping[str, str]) -> list[Path]:
        """Makes the files say this. Returns where those that said something else have been kept."""
        strays = [path for path in self._files() if path.relative_to(self.home).as_posix() not in texts]
        differing = [self.home / name for name in self.edited_since(texts)]
        kept = [Path(shutil.copy(path, f"{path}.replaced-{time.time_ns()}")) for path in (*strays, *differing)]
        for path in strays:
            path.unlink()
        self._write(texts)
        return kept

    def config(self, in_force: Mapping[str, str] | None = None) -> Config:
        """What the files say now. One that is missing counts as its default or, if given, as what is in force."""
        texts = {name: (in_force or {}).get(name, text) for name, text in shipped_texts().items()}
        edited = {}
        for path in self._files():
            name = path.relative_to(self.home).as_posix()
            if name not in texts and path.suffix not in (".yaml", ".md", ".py"):
                hint = did_you_mean(name, texts) or " Add your rules to one of the files that `pulse init` writes."
                raise InvalidInput([Problem(f"Pulse would not read a file of this name.{hint}", str(path))])
            if (data := path.read_bytes()) != texts.get(name, "").encode() or name not in texts:
                edited[name] = decode(data, str(path))
        return Config(texts | edited, str(self.home))

    def next_config(self, store: Store, going_live: bool = False) -> Config:
        """The files, once they have passed as the successor of what the ledger has in force."""
        return successor(self.config(), recorded_texts(store), going_live)

    def stamps(self) -> dict[Path, tuple[int, int]]:
        """These change when a file is saved."""
        found = {}
        for path in self._files():
            with suppress(OSError):  # An editor is replacing it.
                found[path] = ((stat := path.stat()).st_ctime_ns, stat.st_size)
        return found

    def edited_since(self, in_force: Mapping[str, str]) -> list[str]:
        found = {name: (self.home / name).read_bytes() for name in in_force if (self.home / name).exists()}
        return [
            name
            for name, data in found.items()
            if data != in_force[name].encode() and decode(data, name) != in_force[name]
        ]

    def replaced_ledgers(self) -> list[Path]:
        """What `restore --replace` has set aside."""
        return sorted(self.home.glob("replaced-*.db"))

    def api_token(self) -> str:
        if self.given_token:
            return self.given_token
        path = self.home / "api_token"
        if not path.exists() or not path.read_text().strip():
            write_private(path, secrets.token_urlsafe(32) + "\n")
        return path.read_text().strip()

    def _files(self) -> list[Path]:
        patterns = (
            SETTINGS,
            *RULE_FILES,
            "roles/*.yaml",
            "roles/*.yml",
            "roles/ring/*.yaml",
            "roles/ring/*.yml",
            "agents/*.py",
            "predicates/*.json",
            "artifacts/*.md",
            "artifacts/model.yaml",
            "golden/*.yaml",
            "golden/*.yml",
        )
        # A name that starts with a dot is an editor's lock or a file manager's note.
        return sorted({path for pattern in patterns for path in self.home.glob(pattern) if path.name[0] != "."})

    def _write(self, texts: Mapping[str, str]) -> list[Path]:
        # The settings come last: once they are there, the folder counts as set up.
        names = sorted(texts.keys() - {RETIRED}, key=lambda name: name == SETTINGS)
        if strays := [name for name in names if not _FILE_NAME.fullmatch(name)]:
            raise PulseError(f"The ledger's configuration names {strays[0]!r}, which is no file of a workspace.")
        for name in names:
            (self.home / name).parent.mkdir(parents=True, exist_ok=True)
            write_private(self.home / name, texts[name])
        return [self.home / name for name in names]


def write_private(path: Path, text: str) -> None:
    """Whole or not at all, and for its owner alone."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    draft.touch(mode=0o600)
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)
