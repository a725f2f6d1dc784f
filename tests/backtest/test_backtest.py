import json
import re
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from ledger.times import now_us
from pulse.backtest.running import backtest, keep
from pulse.cli import app
from tests.support.closed_deals import closed_deals
from tests.support.deals import Bench, crm, edited, jsonl, said

UNCALIBRATED = {"band": "pipeline", "category": None, "caps": [], "reasons": {}, "calibrated": False}
OPEN = [
    crm(0, crm_stage="Demo"),
    said("impact.projected.rationalImpact", "$500 a day", 1),
    crm(0, deal="cool", crm_stage="Demo"),
]


def run(bench):
    return backtest(bench.store, bench.config.rules)


@pytest.fixture(scope="module")
def won():
    return run(Bench().send(*closed_deals()))


@pytest.fixture(scope="module")
def lost():
    return [run(Bench().send(*closed_deals(seed=seed, is_shuffled=True))) for seed in range(5)]


def kept(bench, result):
    keep(result, bench.config.rules, bench.host, now_us())
    return bench


def test_a_real_signal_wins(won):
    assert won["verdict"] == "won"
    assert won["brier"]["fitted"] < 0.75 * won["brier"]["stage_only"]
    assert won["model"]["weights"]["Impact index"]["weight"] > 0.5


def test_shuffled_outcomes_are_refused(lost):
    assert [it["verdict"] for it in lost] == ["lost"] * 5


@pytest.mark.parametrize("count", [0, 1, 40])
def test_a_few_deals_prove_nothing(count):
    assert run(Bench().send(*OPEN, *closed_deals(count)))["verdict"] == "too_few"


def test_probabilities_come_with_a_win_and_go_with_a_loss(clock, won, lost):
    clock(2)
    bench = Bench().send(*OPEN, crm(0, deal="done", crm_stage="Won"))
    assert bench.now()["forecast"] == UNCALIBRATED
    clock(4)
    keen, cool, done = (it["forecast"] for it in kept(bench, won).reader.deals(now_us()))
    assert keen == bench.now()["forecast"] and keen["calibrated"]
    assert cool["probability"] < 0.4 < 0.7 < keen["probability"]
    assert "probability" not in done
    clock(6)
    assert kept(bench, lost[0]).now()["forecast"] == UNCALIBRATED
    assert [bench.as_of(on)["forecast"] for on in (3, 5)] == [UNCALIBRATED, keen]


def test_probabilities_go_when_the_rules_behind_their_inputs_change(won):
    bench = kept(Bench().send(*OPEN), won)
    assert bench.now()["forecast"]["calibrated"]
    bench.reader.config = edited("predicates/params.json", "[35, 15, 10]", "[50, 15, 10]")
    assert bench.now()["forecast"] == UNCALIBRATED


def test_scoring_imports_no_fitting_library():
    check = "import sys, pulse.reading, pulse.cli; sys.exit(bool({'sklearn', 'scipy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


@pytest.fixture
def command(tmp_path, monkeypatch):
    def command(*words):
        done = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.stdout

    monkeypatch.setenv("PULSE_HOME", str(tmp_path / "home"))
    monkeypatch.setattr("ledger.logs.configure_logs", lambda **_: None)
    return command


def test_the_commands_show_the_result_the_plot_and_the_probabilities(command, tmp_path):
    (tmp_path / "deals.jsonl").write_text(jsonl([*closed_deals(), *OPEN]))
    command("ingest", tmp_path / "deals.jsonl")
    shown = command("backtest", "--plot", tmp_path / "plot.html")
    assert "beat the stage alone on the later period" in shown
    assert len(re.findall(r"% +\d+  [#.|]{41}\n", shown)) >= 3
    assert "Fitted weights" in (tmp_path / "plot.html").read_text()
    assert json.loads(command("events", "--type", "backtest"))["verdict"] == "won"
    chance = json.loads(command("deal", "acme", "--json"))["forecast"]["probability"]
    assert f"({chance:.0%} to win)" in command("deal", "acme")
    assert f"pipeline {chance:.0%}" in command("deals")


def test_the_sample_teaches_nothing_that_is_known_only_after_the_close(command, samples, tmp_path):
    header, *rows = (samples / "pipeline/sales_pipeline.csv").read_text().splitlines()
    (tmp_path / "some.csv").write_text("\n".join([header, *rows[::10]]))
    command("ingest", tmp_path / "some.csv")
    result = json.loads(command("backtest", "--json"))
    assert (result["verdict"], result["calibrated"], result["model"]["weights"]) == ("lost", False, {})
    assert result["brier"]["fitted"] == pytest.approx(result["brier"]["stage_only"])
