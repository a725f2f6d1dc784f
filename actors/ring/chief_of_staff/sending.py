"""The chief of staff's effects. Each checks the ledger for the principal's word itself, whoever queued its row."""

import orjson

from actors.agents import Effect
from actors.announce import effect_of, key_of
from actors.artifacts.ordering import ARTIFACT
from actors.config import Config
from actors.ring.chief_of_staff import backlog, drafts, kinds
from actors.ring.chief_of_staff.params import ring_of
from actors.ring.principal import is_principal
from ledger import outbox
from ledger.books import Books
from ledger.errors import Refused
from ledger.events import canonical, to_entry
from ledger.outbox import Row
from ledger.store import Store
from ledger.times import now_us
from skills.deliver.outcome import Outcome
from skills.ring.source_settings import GraphSettings

LOOK_AFTER_US = 30_000_000
_SETTLED = "its try had a clear answer"
LOOKS = 12  # With the outbox's back-off, over about an hour.


def send_draft(config: Config, store: Store, row: Row) -> Outcome:
    from skills.ring.graph.sending import send_mail

    if not (graph := ring_of(config).sources.graph):
        return Outcome("refused", "pulse.yaml no longer has `ring.sources.graph`")
    if row.note == outbox.AT_A_RESTORE:  # Its try, and the look-up that went with it, may be in the part that was lost.
        return Outcome("uncertain", row.note)
    look_key, books = key_of(row.key, kinds.LOOK_UP), Books(store)
    sends = books.read(kinds.SEND, scopes=[drafts.scope(orjson.loads(row.body).get("id"))])
    # The principal may have been wrong that an earlier try did not leave, or an operator have queued it again.
    tried = outbox.under(store, [key_of(drafts.row_key(it), kinds.LOOK_UP) for it in sends])
    in_doubt = {key: it for key, it in tried.items() if it.note != _SETTLED}
    for it in in_doubt.values():
        _find(graph, store, it)
    if look_key in in_doubt:  # If it has just been found, its row is `sent`, and this changes nothing.
        return Outcome("uncertain", "an earlier try may have left, and only the principal can say that it did not")
    looks: list[Row] = []

    def remember(message: str) -> None:
        """If this process dies from here on, the look-up is what finds out whether the mail left."""
        _signed_off(config, store, row)  # Graph may have been slow, and the draft edited meanwhile.
        body = canonical({"type": kinds.LOOK_UP, "id": message, "of": row.key})
        looks.append(Row(look_key, effect_of(kinds.LOOK_UP), body, "pending", 0, now_us() + LOOK_AFTER_US, ""))
        outbox.add(store, looks, looks[0])

    try:
        draft = _signed_off(config, store, row)
        outcome = send_mail(graph, row.key, draft.to, draft.subject, draft.text, remember)
    except Refused:
        outbox.settle(store, row._replace(state="dropped", note=drafts.VOID))
        return Outcome("refused", drafts.VOID)
    if outcome.result == "sent":
        outbox.settle(store, row._replace(state="sent", note=""))
    if looks and outcome.result != "uncertain":
        outbox.add(store, [], looks[0]._replace(state="sent", note=_SETTLED))
    return outcome


def _signed_off(config: Config, store: Store, row: Row) -> drafts.Draft:
    """Raises unless this row is the draft's one live send, and the principal signed off what it now says."""
    order = orjson.loads(row.body)
    stored = [it for it in store.read(kinds.ROLE, [drafts.scope(order.get("id"))], drafts.TYPES) if it.body]
    draft = drafts.current(Books(store), [to_entry(it) for it in stored])
    *_, sign_off, send = [None, None, *stored]
    if not (
        draft
        and draft.delivery
        and (draft.delivery.key, draft.delivery.state, draft.delivery.attempts) == (row.key, "sending", row.attempts)
        and sign_off
        and send
        and (sign_off.type, sign_off.key, send.key) == (kinds.SIGN_OFF, order.get("sign_off"), order["key"])
        and is_principal(config, sign_off.author)
        and to_entry(sign_off).data["digest"] == draft.digest
    ):
        raise Refused(drafts.VOID)
    return draft


def look_up(config: Config, store: Store, row: Row) -> Outcome:
    """Graph can only prove that a mail left. One that it cannot find stays `unknown`, for the principal."""
    graph = ring_of(config).sources.graph
    if not graph or _find(graph, store, row):
        return Outcome("sent")
    return Outcome("sent" if row.attempts >= LOOKS else "not_sent", "it is not in the sent mail")


def _find(graph: GraphSettings, store: Store, look: Row) -> bool:
    """Marks the send as sent if it was."""
    from skills.ring.graph.sending import was_sent

    asked = orjson.loads(look.body)
    send = outbox.under(store, [asked["of"]]).get(asked["of"])
    if send and send.state != "sent":
        if not was_sent(graph, asked["id"]):
            return False
        outbox.settle(store, send._replace(state="sent", note="found in the sent mail"))
    return True


def write_row(config: Config, store: Store, row: Row) -> Outcome:
    from skills.ring.devops.backlog import SETTLE_S, write_work_item

    ring, name = ring_of(config), orjson.loads(row.body).get("id")
    words = store.read(kinds.ROLE, [backlog.scope(name)], [kinds.QUEUE_ROW])
    found = backlog.named(Books(store), [name])
    if not (any(is_principal(config, it.author) for it in words) and found and found[0].status == "writing"):
        return Outcome("refused", "the principal has not queued it")
    if not ring.sources.azure_devops:
        return Outcome("refused", "pulse.yaml no longer has `ring.sources.azure_devops`")
    if row.note == outbox.CUT_OFF:  # That try may still be running there, where a look-up would not see it.
        return Outcome("not_sent", "waiting for a try that was cut off to show", SETTLE_S)
    area = next((area for it in ring.pods if it.name == found[0].pod for area in it.areas), None)
    return write_work_item(ring.sources.azure_devops, name, found[0].title, found[0].text, area)


EFFECTS = {
    kinds.ARTIFACT_WANTED: ARTIFACT,
    kinds.SEND: Effect("send_mail", send_draft, idempotent=False, per_minute=30),
    kinds.LOOK_UP: Effect("send_mail", look_up, idempotent=True),
    kinds.WRITE_ROW: Effect("write_backlog", write_row, idempotent=True, per_minute=120),
}
