from tests.support.deals import crm, said
from tests.support.hubspot_team import on, team  # noqa: F401

# ruff: noqa: F811
HOUR = 1 / 24


def test_nothing_is_written_unless_asked_for(team):
    team.hubspot.deal(901)
    team.sync()
    assert (team.hubspot.written, team.hubspot.groups) == ([], {"dealinformation"})


def test_only_what_has_changed_is_written_and_nothing_echoes(team):
    hubspot = team.hubspot
    hubspot.deal(901, on(-2), dealstage="qualifiedtobuy")
    hubspot.deal(902, on(-2), dealstage="closedlost")
    hubspot.deal(903, on(-2))
    team.connect(write_back=True)
    team.sync()
    assert [id for id, _ in hubspot.written] == ["901", "903"]
    values, deal = hubspot.rows["deals"][901].values, team.deal(901)
    assert values["pulse_summary"].startswith(
        "At ORCHESTRATE on the evidence, with WF2.\nOut of 100: Situation 0, Pain 0,"
    )
    assert values["pulse_blocker"] == f"G2: {next(iter(deal['gates']['G2']['missing'].values()))}"
    assert values["pulse_band"] == "Pipeline"

    hubspot.written.clear()
    assert team.sync(HOUR) == team.sync(2 * HOUR) == 0
    assert hubspot.written == []
    assert not any("batch" in it or "properties" in it for it in hubspot.requests)

    team.send(said("pain.risksSurfaced", "audits", deal="901"), crm(deal="17", name="From elsewhere"))
    team.sync(3 * HOUR)
    assert [(id, list(it)) for id, it in hubspot.written] == [("901", ["pulse_summary"])]
    assert "audits" not in hubspot.written[0][1]["pulse_summary"]

    team.sync(200)  # Time alone has stalled it.
    assert team.deal(903)["flags"]["stalled_in_stage"]["says"] in hubspot.rows["deals"][903].values["pulse_risks"]
    hubspot.deal(903, dealstage="closedlost")
    team.sync(201.2)
    assert [hubspot.rows["deals"][903].values.get(it) for it in ("pulse_band", "pulse_blocker")] == ["Closed", None]
    assert all(name.startswith("pulse_") for _, it in hubspot.written for name in it)


def test_a_property_of_the_same_name_that_is_someone_elses_is_left_alone(team):
    team.hubspot.deal(901, pulse_summary="Ours")
    team.connect(write_back=True)
    team.sync()
    assert team.hubspot.rows["deals"][901].values["pulse_summary"] == "Ours"
    assert "pulse_band" in team.hubspot.written[0][1]
    assert team.checks()["write-back"][1:] == (
        False,
        "Not in the property group Pulse, and so left alone: pulse_summary.",
    )


def test_a_write_that_is_refused_stops_no_reading_and_is_made_later(team):
    team.hubspot.deal(901, on(-2))
    team.hubspot.denied = {"write"}
    team.connect(write_back=True)
    team.sync()
    team.sync(HOUR)
    assert (team.pipeline(), len(team.events("source_heartbeat")), team.hubspot.written) == (["901"], 2, [])
    team.hubspot.denied = set()
    team.sync(2 * HOUR)
    assert [id for id, _ in team.hubspot.written] == ["901"]
