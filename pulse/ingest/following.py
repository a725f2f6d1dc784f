"""After a load has been committed: its deals and contacts may be what something else was waiting for."""

from ledger.events import DEAL_STREAM, LEAD_PREFIX
from ledger.times import now_us
from pulse.ingest.job import Job, Options
from pulse.loading import load
from pulse.reading import Reader
from pulse.writing import Sender


def follow_up(reader: Reader, destination: Sender, teaches: bool, settled: set[str]) -> int:
    """Returns how many events that gave. The readers are imported only if there is something for them."""
    job = Job(reader, Options(), now_us(), is_live=True)
    if teaches and reader.store.has_scope_like(DEAL_STREAM, LEAD_PREFIX):
        from pulse.ingest.leads import join_leads

        if join_leads(job):
            load(job.reading, destination, skills=["read_leads"])
            job = Job(reader, Options(), now_us(), is_live=True)
    if not (teaches or settled) or not (items := [it for it in job.inbox.waiting if teaches or it in settled]):
        return 0
    from pulse.ingest.placing import try_again

    return try_again(items, job, destination)
