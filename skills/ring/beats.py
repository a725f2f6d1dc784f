"""What each scout reads: its units, given the workspace's settings."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import tzinfo
from functools import cached_property, partial
from pathlib import Path
from typing import TypeVar

from ledger.errors import PulseError
from ledger.signals import Scout, opaque_id
from ledger.times import DAY_US
from skills.ring import dataverse, folders, github
from skills.ring.cast import is_under
from skills.ring.devops.api import devops
from skills.ring.devops.revisions import read_revisions
from skills.ring.graph.api import graph
from skills.ring.graph.outlook import read_folder, read_meetings
from skills.ring.graph.teams import Teams
from skills.ring.items import Batch, Unit
from skills.ring.pace import Pace
from skills.ring.settings import RingSettings
from skills.ring.source_settings import Channel, DataverseSettings
from skills.services.http import Service
from skills.services.source import Cursor

T = TypeVar("T")


@dataclass(frozen=True)
class Beat:
    """One sweep's view of the sources. `clients` closes them afterwards."""

    settings: RingSettings
    zone: tzinfo
    pace: Pace
    now_us: int
    clients: ExitStack

    def units(self, scout: Scout) -> Iterator[Unit]:
        return {
            "signal-scout": self._microsoft_365,
            "backlog-sentinel": self._backlog,
            "pipeline-watcher": self._pipeline,
            "reuse-scout": self._code,
            "intake-triage": self._intake,
        }[scout]()

    def _microsoft_365(self) -> Iterator[Unit]:
        for n, name in enumerate(self.settings.sources.files, 1):
            folder = Path(name).expanduser()
            calendars = partial(
                folders.read_calendar_folder, folder, self.zone, self.now_us - self._back_us, self.now_us
            )
            yield Unit(f"mail in folder {n}", ["mail files", name], partial(folders.read_mail_folder, folder))
            yield Unit(f"calendars in folder {n}", ["calendar files", name], calendars)
        if not (it := self.settings.sources.graph):
            return
        if it.calendar:
            yield Unit("calendar", ["calendar", it.user], partial(read_meetings, self._graph, it.user, self.now_us))
        for n, name in enumerate(it.folders, 1):
            yield self._mail(f"mail folder {n}", it.user, name)
        if it.chats:
            yield Unit("chats", ["chats", it.user], partial(self._teams.chats, it.user))
        if it.transcripts:
            yield Unit("transcripts", ["transcripts", it.user], partial(self._teams.transcripts, it.user))
        yield from self._channels(it.channels)

    def _backlog(self) -> Iterator[Unit]:
        if it := self.settings.sources.azure_devops:
            service = self.clients.enter_context(devops(it, self.pace))
            read = partial(read_revisions, service, it, self.pace, self._back_us, self.now_us)
            yield Unit("work items", ["revisions", it.url, it.project], read)

    def _pipeline(self) -> Iterator[Unit]:
        if it := self.settings.sources.dataverse:
            yield self._table("opportunities", it, dataverse.opportunities(it), it.territory)

    def _code(self) -> Iterator[Unit]:
        if it := self.settings.sources.github:
            service = self.clients.enter_context(github.github(it, self.pace))
            found = github.repositories(service, it.organisation)
            # A new order each time, so that a sweep that runs out of time does not always leave out the same ones.
            for row in sorted(found, key=lambda row: opaque_id(row["id"], self.now_us)):
                read = github.Repository(service, row, self._back_us, self.now_us).read
                yield Unit(f"repository {row['name']}", ["repository", it.url, row["id"]], read)

    def _intake(self) -> Iterator[Unit]:
        intake = self.settings.intake
        units = [self._mail(f"mailbox {n}", user, "inbox") for n, user in enumerate(intake.mailboxes, 1)]
        units += self._channels(intake.channels)
        for form in intake.forms:
            settings = _given(self.settings.sources.dataverse, "dataverse")
            units.append(self._table(f"form {form.table}", settings, dataverse.submissions(form), []))
        yield from (it._replace(read=partial(_requests, it.read, None)) for it in units)
        for it in self._backlog() if intake.areas else ():
            yield Unit("backlog areas", [*it.identity, intake.areas], partial(_requests, it.read, intake.areas))

    def _mail(self, label: str, user: str, folder: str) -> Unit:
        read = partial(read_folder, self._graph, user, folder, self._back_us, self.now_us)
        return Unit(label, ["mail", user, folder], read)

    def _channels(self, channels: Sequence[Channel]) -> Iterator[Unit]:
        for n, it in enumerate(channels, 1):
            yield Unit(f"channel {n}", ["channel", it.team, it.channel], partial(self._teams.channel, it))

    def _table(self, label: str, settings: DataverseSettings, table: dataverse.Table, scope: list[str]) -> Unit:
        service = self.clients.enter_context(dataverse.dataverse(settings, self.pace))
        read = partial(dataverse.read_table, service, table, self._back_us, self.now_us)
        return Unit(label, ["table", settings.url, table.name, table.columns, scope], read)

    @cached_property
    def _graph(self) -> Service:
        return self.clients.enter_context(graph(_given(self.settings.sources.graph, "graph"), self.pace))

    @property
    def _teams(self) -> Teams:
        return Teams(self._graph, self.pace, self._back_us, self.now_us)

    @property
    def _back_us(self) -> int:
        return self.settings.sources.history_days * DAY_US


def _requests(
    read: Callable[[Cursor], Iterator[Batch]], areas: Sequence[str] | None, cursor: Cursor
) -> Iterator[Batch]:
    """A request counts once for what it says, however often its row is saved."""
    for batch in read(cursor):
        items = [it for it in batch.items if areas is None or (is_under(it.area, areas) and it.state != "deleted")]
        rows = ("work_item", "opportunity")
        once = [replace(it, identity=[*it.thread, it.title, it.body]) if it.kind in rows else it for it in items]
        yield batch._replace(items=once)


def _given(source: T | None, key: str) -> T:
    if source is None:
        raise PulseError(f"`ring.sources.{key}` is not set in pulse.yaml.")
    return source
