"""The exposition, and the files in deploy/monitoring/ that are written against it."""

import asyncio
import json
import re
import shutil
import subprocess

from prometheus_client.parser import text_string_to_metric_families
from ruamel.yaml import YAML

from actors.batches import Batch
from ledger.errors import Unavailable
from tests.support.commands import ROOT, need
from tests.support.deals import admitted, crm
from tests.support.troubles import silence

FOLDER = ROOT / "deploy" / "monitoring"
RULES = [rule for group in YAML(typ="safe").load(FOLDER / "alerts.yaml")["groups"] for rule in group["rules"]]
PANELS = json.loads((FOLDER / "grafana.json").read_text())["panels"]
QUERIES = [(it["expr"], it.get("legendFormat", "")) for panel in PANELS for it in panel.get("targets", ())]
# What each alert must fire on, and the nearest thing on which it must not. A value is there for each minute.
CASES = {
    "PulseDown": ({'up{job="pulse"}': "0x30"}, {'up{job="pulse"}': "1x28 0 0"}),
    "PulseDatabaseDown": ({"pulse_database_up": "0x30"}, {"pulse_database_up": "1x29 0"}),
    "PulseSupervisorSilent": ({"pulse_supervisor_up": "0x30"}, {"pulse_supervisor_up": "1x28 0 0"}),
    "PulseWriterMissing": tuple(
        {"pulse_ready": "0x30", "pulse_supervisor_up": "1x30", "pulse_database_up": it} for it in ("1x30", "0x30")
    ),
    "PulseEscalated": ({"pulse_escalated": "0x29 1"}, {"pulse_escalated": "1x29 0"}),
    "PulseNoStandby": ({"pulse_standbys": "0x30"}, {"pulse_standbys": "1x25 0x4"}),
    "PulseFrequentFailovers": ({"pulse_failovers_total": "9x25 13x4"}, {"pulse_failovers_total": "90x25 91x4"}),
    "PulseSlowCommits": tuple(
        {f'pulse_commit_duration_seconds_bucket{{le="{le}"}}': f"0+{n}x30" for le, n in counts.items()}
        for counts in ({"2.5": quick, "5.0": 100, "+Inf": 100} for quick in (90, 99))
    ),
    "PulseQueueBacklog": ({"pulse_queue_events": "30000x30"}, {"pulse_queue_events": "0x25 90000x4"}),
    "PulseFollowerBehind": ({"pulse_follower_lag_events": "0+1000x30"}, {"pulse_follower_lag_events": "0x20 90000x9"}),
    "PulseSourceStale": ({"pulse_source_stale": "1x30"}, {"pulse_source_stale": "0x30"}),
    "PulseObserverStale": ({"pulse_observer_stale": "1x30"}, {"pulse_observer_stale": "0x30"}),
    "PulseMessagesWaiting": tuple({f'pulse_outbox_messages{{state="{it}"}}': "1x30"} for it in ("unknown", "pending")),
    "PulseDeadLetters": ({"pulse_dead_letters": "1x30"}, {"pulse_dead_letters": "1x29 0"}),
    # The gap is an outage of the database, after which old denials must not look new.
    "PulseCapDenied": ({"pulse_cap_denials_total": "0x20 1x9"}, {"pulse_cap_denials_total": "7x10 _x10 7x9"}),
    "PulseEditRefused": ({"pulse_edit_refused": "1x30"}, {"pulse_edit_refused": "0x25 1x4"}),
    "PulseModelBudgetLow": tuple(
        {"pulse_model_spend_usd": "1.7x30", "pulse_model_budget_usd": it} for it in ("2x30", "0x30")
    ),
    "PulseModelAccountCapped": ({"pulse_model_account_capped": "1x30"}, {"pulse_model_account_capped": "0x30"}),
}  # fmt: skip


def scrape(monitor):
    async def after_a_write():
        await monitor.minder.router.send(Batch(admitted([crm(deal="new")]), "test"))
        return await monitor.status()

    return monitor.metrics.text(asyncio.run(after_a_write())).decode()


def samples(text):
    return [it for family in text_string_to_metric_families(text) for it in family.samples]


def promtool(*arguments, given=None):
    need(shutil.which("promtool"), "promtool")
    done = subprocess.run(["promtool", *map(str, arguments)], input=given, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_values_are_the_ledgers_and_the_names_pass_prometheuss_lint(monitor):
    text = scrape(monitor)
    assert {
        "pulse_ready 1.0",
        "pulse_standbys 1.0",
        'pulse_writer_partitions{role="coaching",slot="0"} 8.0',
        'pulse_commit_duration_seconds_count{stream="deal"} 1.0',
        'pulse_commit_duration_seconds_count{stream="coaching"} 0.0',
        "# TYPE pulse_failovers_total counter",
        "pulse_failovers_total 2.0",
        "pulse_last_failover_duration_seconds 0.031",
        'pulse_source_stale{source="grain"} 1.0',
        'pulse_source_stale{source="hubspot"} 0.0',
        'pulse_outbox_messages{state="failed"} 1.0',
        "pulse_dead_letters 1.0",
        'pulse_cap_denials_total{role="coaching"} 1.0',
        'pulse_model_spend_usd{role="artifacts",window="day"} 1.7',
        'pulse_model_budget_usd{role="artifacts",window="rolling"} 20.0',
    } <= set(text.splitlines())
    promtool("check", "metrics", given=text)


def test_what_cannot_be_read_is_left_out_and_not_given_as_zero(monitor, monkeypatch):
    def refuse(*_):
        raise Unavailable("The ledger failed.")

    monkeypatch.setattr("pulse.monitoring.monitor.of_ledger", refuse)
    monitor.minder.agents.status = silence
    found = {it.name: it.value for it in samples(scrape(monitor))}
    assert [found[f"pulse_{it}"] for it in ("ready", "database_up", "supervisor_up")] == [0, 0, 0]
    assert not found.keys() & {"pulse_dead_letters", "pulse_escalated", "pulse_failovers_total", "pulse_standbys"}


def test_every_metric_and_label_that_a_rule_a_panel_or_the_manual_names_is_exported(monitor):
    exported = samples(scrape(monitor))
    for query, legend in [*QUERIES, *((it["expr"], it["annotations"]["summary"]) for it in RULES)]:
        names = set(re.findall(r"\bpulse_\w+", query))
        assert names <= {it.name for it in exported}, query
        labels = {pair for it in exported if it.name in names for pair in it.labels.items()}
        grouped = re.findall(r"\w+", " ".join(re.findall(r"(?:by|without) \((.*?)\)", query)))
        assert {*grouped, *re.findall(r"{{ ?(?:\$labels\.)?(\w+)", legend)} <= dict(labels).keys(), query
        for label, values in re.findall(r'(\w+)=~?"(.*?)"', query):
            assert label in ("job", "instance") or {(label, it) for it in values.split("|")} <= labels, query
    documented = set(re.findall(r"`(pulse_\w+)`", (ROOT / "docs" / "monitoring.md").read_text()))
    assert documented == {re.sub(r"_(bucket|count|sum)$", "", it.name) for it in exported}


def test_each_alert_fires_when_it_should_and_every_panel_is_valid_promql(tmp_path):
    assert CASES.keys() == {it["alert"] for it in RULES}
    tests = [
        {
            "name": alert,
            "interval": "1m",
            "input_series": [{"series": name, "values": values} for name, values in series.items()],
            "promql_expr_test": [
                {
                    "expr": f'count(ALERTS{{alertname="{alert}",alertstate="firing"}}) or vector(0)',
                    "eval_time": "30m",
                    "exp_samples": [{"labels": "{}", "value": firing}],
                }
            ],
        }
        for alert, cases in CASES.items()
        for firing, series in zip((1, 0), cases, strict=True)
    ]
    panels = [{"record": "panel", "expr": it.replace("$__rate_interval", "1m")} for it, _ in QUERIES]
    (tmp_path / "tests.json").write_text(json.dumps({"rule_files": [str(FOLDER / "alerts.yaml")], "tests": tests}))
    (tmp_path / "panels.json").write_text(json.dumps({"groups": [{"name": "panels", "rules": panels}]}))
    promtool("test", "rules", tmp_path / "tests.json")
    promtool("check", "rules", "--lint=none", tmp_path / "panels.json")
    promtool("check", "config", "--syntax-only", FOLDER / "prometheus.yaml")
