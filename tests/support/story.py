"""A small team with something on every page: a call, a slip, handoffs in each state, and a rep with an offer."""

from datetime import UTC, datetime
from unittest.mock import patch

from pulse.demo.company import company_files
from tests.support.browser import ANA, BEN
from tests.support.deals import crm, day, event, said, through, today

MARKUP = '<img src=x onerror="alert(1)"> & <b>co</b>'
DATE = "criticalEvent.date"
CALL = company_files(datetime.now(UTC))["hartwell-discovery.txt"]


def on_day(on):
    """Only Pulse's own clock. A frozen one would stop the web server's loop for good."""
    return patch("ledger.times.datetime", type("Then", (datetime,), {"now": staticmethod(lambda _: day(on))}))


def at_work(site):
    """Ana's `acme` is capped by the slip `later`. `odd/<b>` has markup wherever a person can put it."""
    now = today()
    about = {"amount": 180_000, "currency": "USD", "forecast_category": "commit", "close_date": "2199-03-31"}
    return site.send(
        crm(now - 60, name="Hartwell Lifts", owner=ANA, crm_stage="Lead", **about),
        said(DATE, "2199-04-01", now - 9, key="first", persona="champion"),
        said(DATE, "2199-06-01", now - 3, key="later", quote="It will be June now"),
        event("activity", now - 1, kind="booking", scheduled_for=day(now + 2).isoformat(), people=["Dana Okoye"]),
        crm(now - 2, deal="odd/<b>", name=MARKUP, owner=ANA),
        event("document", now - 2, deal="odd/<b>", document="d", name=MARKUP, text=f"😀 {MARKUP}\n{MARKUP}!"),
        said("pain.risksSurfaced", MARKUP, now - 2, deal="odd/<b>", key="k&#", speaker=MARKUP, quote=MARKUP)
        | {"document": "d", "start": len(MARKUP) + 3, "end": 2 * len(MARKUP) + 3},
        event("activity", now - 1, deal="odd/<b>", kind="booking", scheduled_for=day(now + 3).isoformat()),
    )


def handed_over(site, deal, days_ago, **about):
    """G3 asks Pat, the PM."""
    on = today() - days_ago
    with on_day(on):
        gates = [it for gate in ("G1", "G2", "G3") for it in through(gate, on, deal=deal)]
        site.send(crm(on - 1, deal=deal, **{"owner": BEN, "name": deal.title(), "currency": "USD"} | about), *gates)
    site.observe()
    return site


def with_a_gap(site, rep, deal):
    """They missed Diagnose a month ago, so the offer has been made."""
    on = today() - 35
    with on_day(on - 1):
        site.send(crm(on - 3, deal=deal, name=deal.title(), owner=rep, amount=9_000), *through("G1", on - 2, deal=deal))
    with on_day(on):
        call = {"duration_s": 1_800, "buyers": ["dana"], "techniques": {"ask.decision": 1}, "talk_share": 0.83}
        site.send(event("adherence", on, deal=deal, rep=rep, document=f"call-{deal}", **call))
    for later in range(28, 33):  # One of them is a working day.
        with on_day(on + later):
            site.host.catch_up()
            site.host.finish()
    return site
