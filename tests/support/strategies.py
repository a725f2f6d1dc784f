"""Histories that collide on purpose: few deals, few days, few values."""

from hypothesis import strategies as st

from ledger.record.schema import FIELDS
from tests.support.deals import crm, event, meeting, said, through

_VALUES = {
    "fact": [True, True, False], "milestone": [True, True, True, False], "score": [10, 72.5], "choice": ["gi", "train"],
    "prose": ["two vans", "2 Vans", "no vans"], "list": ["user", "User.", "decider", "nine vans"],
    "figure": ["$4k a week", "$4,000 a week", "$9k a week", "3 hours"], "day": ["2026-03-01", "2026-03-05"],
    "deadline": ["2026-03-04", "2026-06-01", "2026-09-30"],
}  # fmt: skip
_OFTEN = [
    "criticalEvent.date",
    "criticalEvent.exists",
    "situation.keyMoments",
    "situation.icpFit",
    "impact.projected.rationalImpact",
]
_STAGES = ["Appointment Scheduled", "Lead", "Contract Sent", "Closed Won", "Closed Lost", "Odd"]
days = st.integers(0, 6)


@st.composite
def _evidence(draw):
    field = draw(st.sampled_from(_OFTEN) | st.sampled_from(list(FIELDS)))
    extras = {
        "speaker": st.sampled_from(["dana", "lee"]),
        "side": st.just("seller"),
        "subject": st.sampled_from(["audit", "lease"]),
        "confirms": st.just(True),
        "source": st.sampled_from(["rep", "Rep", "manager"]),
    }
    rest = draw(st.just({}) | st.fixed_dictionaries({}, optional=extras))
    if draw(st.booleans()):
        rest |= {
            "document": draw(st.sampled_from("ab")),
            "start": (start := draw(st.sampled_from([0, 0, 5, 20]))),
            "end": start + 9,
            "model_version": draw(st.sampled_from([None, None, "x-1", "x-2"])),
            "quote": draw(st.sampled_from([None, "nine vans", "vans"])),
            "revision": draw(st.sampled_from([0, 0, 0, 1])),
        }
    return [said(field, draw(st.sampled_from([*_VALUES[FIELDS[field].kind], None])), draw(days), **rest)]


_crm = st.fixed_dictionaries(
    {},
    optional={
        "crm_stage": st.sampled_from(_STAGES),
        "close_date": st.sampled_from(_VALUES["deadline"]),
        "properties": st.sampled_from(
            [{"situation.icpFit": True}, {"criticalEvent.date": "2026-05-05", "decision.criteria": ["x"]}]
        ),
    },
)
_groups = st.one_of(
    _evidence(),
    _evidence(),
    st.builds(through, st.sampled_from(["G1", "G1", "G2", "G2", "G3", "G4", "G5"]), days),
    st.builds(lambda on, attributes: [crm(on, **attributes)], days, _crm),
    st.builds(lambda on, people: [meeting(on, *people)], days, st.lists(st.sampled_from(["dana", "lee"]), max_size=2)),
    st.builds(lambda on: [event("waiver", on, gate_id="G1", clause="icp_fit", by="mo", reason="r")], days),
    st.builds(
        lambda on, n, by: [event("evidence", on, retracts=f"e{n:02}", source=by)],
        days,
        st.integers(0, 20),
        st.sampled_from(["rep", "manager"]),
    ),
)


@st.composite
def histories(draw):
    dealt = draw(
        st.lists(st.tuples(st.sampled_from(["acme", "acme", "acme", "bolt"]), _groups), min_size=6, max_size=30)
    )
    raws = [raw | {"deal": deal} for deal, group in dealt for raw in group]
    return [raw | {"key": f"e{n:02}"} for n, raw in enumerate(raws) if raw.get("retracts") != f"e{n:02}"]


@st.composite
def deliveries(draw, raws):
    """The events in some order, some of them twice, in batches of some size."""
    order = draw(st.permutations([*raws, *draw(st.lists(st.sampled_from(raws), max_size=5))]))
    size = draw(st.sampled_from([1, 1, 3, 10, 100]))
    return [order[start : start + size] for start in range(0, len(order), size)]
