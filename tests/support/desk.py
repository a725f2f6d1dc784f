"""Files, connections and taps through the same code as the commands, in this process."""

from actors.config import Config, shipped_texts
from ledger.times import now_us
from pulse import answering
from pulse.ingest import placing
from pulse.ingest.files import read_files
from pulse.ingest.following import follow_up
from pulse.ingest.job import Job, Options
from pulse.loading import load
from pulse.sources.connections import open_source
from pulse.sources.known import Ledger
from pulse.sources.sync import Sync
from skills.services.source import Hook
from tests.support.deals import Bench, day

ANA = "Ana Ruiz <ana@seller.example>"
DANA = "Dana Okoye <dana@acme.example>"
BO = "Bo Li <bo@acme.example>"


def settings(*connections, domains="[seller.example]", **files):
    text = shipped_texts()["pulse.yaml"].replace("\nconnections: []", f"\nconnections: [{', '.join(connections)}]")
    text = text.replace("\ndomains: []", f"\ndomains: {domains}")
    return Config(shipped_texts() | {"pulse.yaml": text} | {f"{name}.yaml": it for name, it in files.items()})


def contacts(*people):
    return [dict(zip(("name", "email"), it.rstrip(">").split(" <"), strict=True)) for it in people]


def stamp(on):
    return f"{day(on):%Y%m%dT%H%M%SZ}"


def entry(uid, on, *people, title="Catch-up", changed=-1, more=()):
    """A person is `Name <address>`, and may be followed by their PARTSTAT."""
    lines = [f"UID:{uid}", f"DTSTAMP:{stamp(changed)}", f"SUMMARY:{title}", *more]
    lines += [f"DTSTART:{stamp(on)}", "DURATION:PT30M"] if on is not None else []
    for person in people:
        name, _, rest = person.partition(" <")
        address, _, answer = rest.partition(">")
        lines.append(f"ATTENDEE;CN={name};PARTSTAT={answer.strip() or 'ACCEPTED'}:mailto:{address}")
    return ["BEGIN:VEVENT", *lines, "END:VEVENT"]


def calendar(*entries, method="PUBLISH"):
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", f"METHOD:{method}", *(it for each in entries for it in each)]
    return "\r\n".join([*lines, "END:VCALENDAR", ""])


class Desk(Bench):
    def __init__(self, folder, config=None, store=None):
        super().__init__(store, config or settings())
        self.folder = folder

    def job(self, **options):
        return Job(self.reader, Options(**options), now_us())

    def run(self, read, **options):
        read(job := self.job(**options))
        loaded = load(job.reading, self.host, skills=sorted(job.skills))
        follow_up(self.reader, self.host, job.teaches, job.settled)
        return loaded

    def ingest(self, name, text=None, **options):
        if text is not None:
            (self.folder / name).write_text(text, encoding="utf-8", newline="")
        return self.run(lambda job: read_files([self.folder / name], job), **options)

    def _connection(self, name):
        connection = next(it for it in self.config.settings.connections if it.name == name)
        return open_source(connection), Sync(connection, self.reader, self.host)

    def sync(self, name, cues=()):
        source, sync = self._connection(name)
        sync.poll(source, cues)
        return sync.done

    def doctor(self, name):
        return {it.subject: it.ok for it in self._connection(name)[0].check(Ledger(self.reader))}

    def post(self, name, body, headers=None, query=""):
        source, sync = self._connection(name)
        hook = Hook(f"https://pulse.example/v1/hooks/{name}?{query}", headers or {}, body)
        if not hasattr(source, "receive"):
            return source.cues(hook, now_us())
        sync.commit(source.receive(hook, Ledger(self.reader), now_us()))
        sync.finish()
        return sync.done

    def inbox(self):
        return placing.listed(self.job())

    def place(self, item, deal, *reps):
        return placing.place(item, self.job(deal=deal, reps=reps), self.host)

    def questions(self, deal="acme"):
        return {it["id"]: it for it in answering.open_questions(self.reader, deal, None, now_us())}

    def tap(self, question, choice="yes", deal="acme"):
        return answering.answer(self.reader, self.host, deal, question, choice, "Ana Ruiz", now_us())

    def known(self, field, deal="acme"):
        return [it["value"] for it in self.now(deal)["fields"][field]["facts"]]

    def activity(self, deal="acme"):
        """What stands, as when it is and its kind."""
        found = [it for it in self.reader.entries(deal) if it.type == "activity"]
        latest = {it.data.get("document"): it.data.get("revision") for it in sorted(found, key=_revision)}
        live = [it.data for it in found if latest[it.data.get("document")] == it.data.get("revision")]
        return sorted((it.get("scheduled_for", it["at"])[:16], it["kind"]) for it in live)


def _revision(entry):
    return entry.data.get("revision", 0)


def at(on, *kinds):
    return [(f"{day(on):%Y-%m-%dT%H:%M}", kind) for kind in kinds]
