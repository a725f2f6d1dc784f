"""The workspace folder: its editable files, its ledger's address, and its token."""

import json
import os
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import URL

from actors.config import Config, shipped_texts
from ledger.errors import InvalidInput, Problem, did_you_mean
from roles.brief import Brief
from skills.files.text import decode


@dataclass(frozen=True)
class Workspace:
    home: Path
    database_url: str | None = None
    given_token: str | None = None

    @classmethod
    def from_environment(cls) -> "Workspace":
        home = Path(os.environ.get("PULSE_HOME") or "~/.pulse").expanduser().resolve()
        return cls(home, os.environ.get("PULSE_DATABASE_URL") or None, os.environ.get("PULSE_API_TOKEN") or None)

    @property
    def url(self) -> str:
        return self.database_url or URL.create("sqlite", database=str(self.home / "ledger.db")).render_as_string()

    @property
    def url_to_read(self) -> str:
        """Reading creates no workspace: where there is none, it sees an empty ledger in memory."""
        return self.url if self.database_url or (self.home / "ledger.db").exists() else "sqlite://"

    def create(self) -> list[Path]:
        """Writes each default that is missing, and returns those that it wrote."""
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        schema = {"roles/brief.schema.json": json.dumps(Brief.model_json_schema(), indent=2) + "\n"}
        missing = {
            self.home / name: text
            for name, text in (shipped_texts() | schema).items()
            if not (self.home / name).exists()
        }
        for path, text in missing.items():
            path.parent.mkdir(exist_ok=True)
            write_private(path, text)
        if not self.database_url:
            (self.home / "ledger.db").touch(mode=0o600)  # SQLite gives its journals the same mode.
        return list(missing)

    def config(self) -> Config:
        """What the files say now. A file that is missing counts as its default."""
        texts = shipped_texts()
        names = {name for name in texts if (self.home / name).exists()}
        for pattern in ("roles/*.yaml", "roles/*.yml", "predicates/*.json"):
            for path in self.home.glob(pattern):
                name = path.relative_to(self.home).as_posix()
                if name not in texts and path.suffix != ".yaml":
                    hint = did_you_mean(name, texts) or " Add your rules to one of the files that `pulse init` writes."
                    raise InvalidInput([Problem(f"Pulse would not read a file of this name.{hint}", str(path))])
                names.add(name)
        edited = {name: decode((self.home / name).read_bytes(), str(self.home / name)) for name in sorted(names)}
        return Config(texts | edited, str(self.home))

    def edited_since(self, in_force: Mapping[str, str]) -> list[str]:
        found = {name: (self.home / name).read_bytes() for name in in_force if (self.home / name).exists()}
        return [
            name
            for name, data in found.items()
            if data != in_force[name].encode() and decode(data, name) != in_force[name]
        ]

    def api_token(self) -> str:
        if self.given_token:
            return self.given_token
        path = self.home / "api_token"
        if not path.exists() or not path.read_text().strip():
            write_private(path, secrets.token_urlsafe(32) + "\n")
        return path.read_text().strip()


def write_private(path: Path, text: str) -> None:
    """Whole or not at all, and for its owner alone."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    draft.touch(mode=0o600)
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)
