from datetime import timedelta

import pytest

from ledger.errors import PulseError
from tests.support.deals import crm, day, event, jsonl, through, today
from tests.support.desk import ANA, BO, DANA, calendar, contacts, entry


def test_a_deal_goes_from_g2_into_one_new_lead_with_nothing_typed(run):
    on = today() - 20
    about = {"name": "Rollout", "owner": "Ana Ruiz", "company": {"name": "Acme"}, "contacts": contacts(DANA, BO)}
    run.ok("ingest", run.file("a.jsonl", jsonl([crm(on, **about), *through("G1", on), *through("G2", on)])))

    assert "Keep the discount on the whole quote" in run.ok("quote", "acme", "seats=50@20%", "setup")
    assert [(it["id"], list(it["failing"])) for it in run.json("desk")] == [("acme", ["discount"])]
    with pytest.raises(PulseError, match="their own deal"):
        run.ok("approve", "acme", "--by", "ana ruiz", "--reason", "Mine")
    run.ok("approve", "acme", "--by", "Kim", "--reason", "A reference customer")
    assert run.json("desk") == []
    (run.home / "prices.yaml").write_text((run.home / "prices.yaml").read_text().replace("price: 40", "price: 99"))

    sent = event("activity", on + 1, kind="signature", state="sent", document="envelope-1")
    run.ok("ingest", run.file("b.jsonl", jsonl([sent])))
    assert "sent, out for 19 days" in run.ok("billing")
    signed = event("evidence", on + 2, field="commercial.paperSigned", value=True, source="docusign")
    meetings = calendar(entry("k", on + 4, ANA, DANA, title="Kickoff", changed=on + 3))
    run.ok("ingest", run.file("c.jsonl", jsonl([signed])), run.file("k.ics", meetings))
    assert [it["waiting"] for it in run.json("billing")["deals"]] == [["uninvoiced"]]

    table = f'Deal,Invoice,Amount,Currency,Issued,Due,Paid\nacme,7,"21,700.00",USD,{day(on + 5):%F},{day(on + 10):%F},'
    run.ok("invoices", "load", run.file("i.csv", table))
    assert "7: 21,700.00 USD, 10 days overdue" in run.ok("billing")
    assert run.json("billing", "--as-of", f"{day(on + 10):%F}")["deals"] == []
    run.ok("invoices", "paid", "acme", "7")
    totals = {"invoiced": "21700.00", "paid": "21700.00", "outstanding": "0.00", "overdue": "0.00"}
    assert run.json("billing") == {"deals": [], "totals": {"USD": totals}}

    rows = "".join(f"acme,Hours saved,{hours},{day(on + n):%F}\n" for n, hours in ((6, 0), (8, 35), (15, 1200)))
    run.ok("telemetry", run.file("t.csv", f"Deal,Metric,Value,Date\n{rows}"))
    assert "G4 passed" in run.ok("answer", "acme", "reviewed", "yes")
    for question, offered in (("expand", "Premium support"), ("expand_buyer", "Dana Okoye")):
        assert {it["id"]: it["choices"][0] for it in run.json("questions", "acme")}[question] == offered
        run.ok("answer", "acme", question, offered)
    assert "It opens the lead" in run.ok("answer", "acme", "expand_basis", "1,200 hours saved")
    run.ok("observe")

    parent, lead = run.json("deals")
    assert all(gate["passed"] for gate in parent["gates"].values())
    assert (parent["opened_lead"], lead["parent"], lead["owner"]) == (lead["id"], "acme", "Ana Ruiz")
    assert run.json("quote", "acme")["total"] == "21700.00"
    seeded = run.json("deal", lead["id"])
    assert seeded["record"]["situation"]["keyMoments"] == [
        f"A customer, who had first value on {day(on + 8):%F}",
        "Their result so far: 1,200 hours saved",
        "The likely buyer: Dana Okoye",
    ]
    assert (seeded["not_bought"], seeded["contacts"], seeded["team"]) == (["support"], contacts(DANA, BO), "WF1")
    assert f"It opened the lead {lead['id']}" in run.ok("deal", "acme")
    assert "1,200 hours saved" in run.ok("delivery")
    before = run.json("deals", "--as-of", f"{day(today()) - timedelta(days=2):%F}")
    assert [(it["id"], it["opened_lead"]) for it in before] == [("acme", None)]
    assert run.json("verify")["ok"]
    run.ok("golden", "add", "acme", "--name", "sold")
    assert run.json("predicates", "check")["without_producer"] == {}


def test_a_table_counts_once_and_a_changed_row_replaces_the_old(run):
    run.ok("ingest", run.file("a.jsonl", jsonl([crm()])))
    header = "Deal ID;Invoice No.;Total;Invoice Date;Due Date;Status\r\n"
    rows = (
        "acme;A1;1.250,50 €;13.03.2026;12.04.2026;Paid\r\nacme;A2;JPY 900;14.03.2026;13.04.2026;Open\r\nacme;;;;;Draft"
    )
    assert run.json("invoices", "load", run.file("i.csv", header + rows))["accepted"] == 3
    assert run.json("invoices", "load", run.file("i.csv", header + rows)) == {"accepted": 0, "duplicates": 3}
    run.ok("invoices", "load", run.file("i.csv", header + rows.replace("Paid", "Open").replace("900", "800")))
    assert {code: it["overdue"] for code, it in run.json("billing")["totals"].items()} == {
        "EUR": "1250.50",
        "JPY": "800",
    }

    for value, signals in (("-20", 1), ("20", 0)):
        run.ok("telemetry", run.file("t.csv", f"Deal,Metric,Value,Date\nacme,NPS,{value},2026-04-01"))
        assert len(run.json("delivery")[0]["signals"]) == signals
    rows = 'acme,value delivered,"$9,000",2026-04-02\nacme,error rate,0.125,2026-04-02\nacme,use,31%,2026-04-02'
    run.ok("telemetry", run.file("t.csv", f"Deal,Metric,Value,Date\n{rows}"))
    found = {name: (it["value"], it["unit"]) for name, it in run.json("delivery")[0]["readings"].items()}
    assert found == {"nps": (20, None), "value_delivered": (9000, "$"), "error_rate": (0.125, None), "use": (31, None)}
    for row, fault in (("acmee,nps,1,2026-04-01", "Did you mean 'acme'"), ("acme,nps,lots,2026-04-01", "t.csv:2")):
        with pytest.raises(PulseError, match=fault):
            run.ok("telemetry", run.file("t.csv", f"Deal,Metric,Value,Date\n{row}"))


@pytest.mark.parametrize(
    ("arguments", "fault"),
    [
        (["quote", "acme", "seat=3"], "Did you mean 'seats'"),
        (["quote", "acme", "seats=1,200"], "seats=1200"),
        (["quote", "acme", "setup", "--currency", "JPY"], "no price in JPY"),
        (["invoices", "issue", "acme", "1"], "Give --amount"),
        (["invoices", "issue", "acme", "1", "--amount", "9.5", "--currency", "jpy"], "more decimals"),
        (["invoices", "paid", "acme", "1"], "no invoice '1'"),
    ],
)
def test_what_cannot_be_meant_is_refused(run, arguments, fault):
    run.ok("ingest", run.file("a.jsonl", jsonl([crm()])))
    with pytest.raises(PulseError, match=fault):
        run.ok(*arguments)
