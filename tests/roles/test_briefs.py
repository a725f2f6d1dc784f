import jsonschema
import pytest
from ruamel.yaml import YAML

from actors.batches import Batch
from actors.config import Config, shipped_texts
from ledger.errors import InvalidInput
from ledger.events import make_event
from ledger.times import now_us
from roles.brief import Brief
from roles.handle import CapDenied, Handle
from tests.support.deals import Bench, admitted, edited, said, shipped, through, without_write
from tests.support.webhook import with_webhook

BRIEF = "roles/deal-health.yaml"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("skills:", "skils:", "unknown key 'skils'. Did you mean 'skills'?"),
        ("  - waiver", "  - waver", "Did you mean 'waiver'?"),
        ("  - read_transcript", "  - read_transcripts", "Did you mean 'read_transcript'?"),
        ("mode: sharded", "mode: shraded", "Did you mean 'sharded'?"),
        ("  - read:adherence", "  - read:adherance", "Did you mean 'read:adherence'?"),
        ("  - read:adherence", "  - write:handoff", "write:handoff is forbidden here but granted in `writes`"),
        ("spawns: []", "spawns: [superviser]", "Did you mean 'supervisor'?"),
        ("name: deal-health", "name: deal-helth", "Write 'deal-health'"),
        ("deal.top_tenth", "deal.amout", "Did you mean 'deal.amount'?"),
        ("mode: sharded", "mode: sharded: yes", "not valid YAML"),
    ],
)
def test_a_typo_in_a_brief_gives_the_file_the_line_and_the_likely_fix(old, new, words):
    config = edited(BRIEF, old, new)
    with pytest.raises(InvalidInput) as caught:
        _ = config.briefs
    (problem,) = caught.value.problems
    assert (problem.file, words in problem.message) == (BRIEF, True), str(problem)
    assert new in config.texts[BRIEF].splitlines()[problem.line - 1]


def test_a_skill_cannot_need_more_than_its_brief_has():
    with pytest.raises(InvalidInput, match="extract_evidence needs write:evidence"):
        _ = edited(BRIEF, "writes:\n  - deal\n  - evidence\n", "writes:\n  - deal\n").briefs


def test_two_briefs_cannot_write_one_event_type():
    rival = {"roles/rival.yaml": "name: rival\nmission: Meddle.\nmode: single\nwrites: [handoff]\n"}
    with pytest.raises(InvalidInput, match=r"rival.yaml:4: .*roles/deal-health.yaml also writes"):
        _ = Config(shipped_texts() | rival).briefs


def test_the_schema_for_editors_accepts_the_shipped_briefs_and_catches_a_typo():
    check = jsonschema.Draft202012Validator(Brief.model_json_schema())
    briefs = [YAML(typ="safe").load(text) for name, text in shipped_texts().items() if name.startswith("roles/")]
    assert briefs and all(map(check.is_valid, briefs))
    assert not check.is_valid(briefs[0] | {"reads": ["evidense"]})


def denials(bench):
    return [(it["author"], it["capability"]) for it in bench.events("cap_denied")]


def test_reading_or_writing_outside_the_brief_is_refused_and_recorded(store):
    bench = Bench(store)
    handle = Handle(shipped().briefs["deal-health"], store, "deal", range(32), now_us)
    with pytest.raises(CapDenied, match="read:adherence"):
        handle.read(["adherence"])
    with pytest.raises(CapDenied, match="write:configured"):
        handle.append(
            [
                (admitted([said("situation.icpFit")])[0], "x", False),
                (make_event("configured", "k", 0, {"source": "s"}), "x", False),
            ]
        )
    assert denials(bench) == [("deal-health", "read:adherence"), ("deal-health", "write:configured")]
    assert (bench.reader.deals(now_us()), list(store.chain_faults("deal"))) == ([], [])


def test_the_brief_is_the_running_configuration():
    bench = Bench(config=without_write("handoff"))
    passing, harmless = (
        Batch(admitted(through("G1")), "test"),
        Batch(admitted([said("situation.icpFit", deal="bolt")]), "test"),
    )
    refused, taken = bench.host.shard.submit([passing, harmless])
    assert (type(refused), taken.accepted) == (CapDenied, 1)
    assert set(denials(bench)) == {("deal-health", "write:handoff")}
    assert [deal["id"] for deal in bench.reader.deals(now_us())] == ["bolt"]


def test_an_agent_that_may_not_read_its_history_decides_nothing():
    bench = Bench(config=edited(BRIEF, "  - waiver\n", ""))
    with pytest.raises(CapDenied, match="read:waiver"):
        bench.send(said("situation.icpFit"))
    assert bench.events("evidence") == []


@pytest.mark.parametrize(
    ("role", "old", "need"),
    [
        ("supervisor", '"*"', "spawn:deal-health"),
        ("supervisor", "  - trigger_fired\n", "read:trigger_fired"),
        ("supervisor", "  - post_webhook\n", "skill:post_webhook"),
        ("deal-health", "  - post_webhook\n", "skill:post_webhook"),
    ],
)
def test_a_brief_under_which_pulse_could_not_work_is_refused(role, old, need):
    texts, name = with_webhook().texts, f"roles/{role}.yaml"
    with pytest.raises(InvalidInput, match=f"{name}:.* has to grant {need}"):
        Config({**texts, name: texts[name].replace(old, "", 1)}).checked()
