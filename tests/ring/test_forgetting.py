"""A name may be a word that the ring itself uses, such as Amber, Green or Page."""

import re

from freezegun import freeze_time

from ledger.times import iso, now_us
from pulse.forgetting import forget, tombstone_for
from pulse.ring import steward
from pulse.ring.adrs import Adrs
from tests.support.adrs import CONSENT
from tests.support.engagement import CHIEF, INES, IVO, PRIYA, Office, signal, told


def shape(office):
    """What is shown, without its words."""
    desk, adr = office.desk, Adrs(office.reader).one("1")
    return [
        [(it["section"], it["tags"], it["signals"]) for it in told(desk.brief())],
        [(it["id"], it["name"]) for it in desk.escalations()],
        [(it["id"], it["status"]) for it in (*desk.drafts(), *desk.backlog()["rows"])],
        [it["holds"] for it in desk.prep(desk.meetings()[0]["id"])["parts"]],
        [(it["id"], it["why"]) for it in steward.rotations(office.reader)["rotations"]],
        [(it["role"], it["colour"]) for it in steward.rotations(office.reader)["peers"]],
        (adr["review_stage"], adr["status"], adr["compliance"], adr["answering"]),
    ]


@freeze_time("2027-01-19T06:55:00Z")
def test_the_ring_works_on_when_every_word_in_it_has_been_someones_name():
    office = Office()
    office.hear(
        signal(tags=["risk", "regulatory"], owner=PRIYA, sender=INES, pods=["Data", "Portal"], due=iso(now_us())),
        signal(kind="meeting", start="2027-01-19T07:10:00Z", people=[INES], tags=["steering"]),
        signal(kind="intake"),
    )
    office.tell("pod_note", pod="Data", note="The feed is blocked", by=IVO)
    office.tell("health", who=INES, band="amber")
    office.tell("self_flag", level="hint")
    office.draft()
    office.ask("architect.propose", **CONSENT)
    questions = Adrs(office.reader).one("1")["checklists"]["review"]["questions"]
    office.ask("architect.answer", adr=1, revision=1, by=IVO, answers={it["id"]: "yes" for it in questions})
    office.ask("architect.symptom", symptom="The export times out")
    office.ask("steward.rotation_request", role="architect")
    for skill in office.config.agents[CHIEF].skills:
        office.do(skill)
    before, roles = shape(office.settle()), office.config.ring_roles
    words = set(re.findall(r"\b[a-zA-Z]{2,}\b", " ".join(it.body for role in roles for it in office.store.read(role))))
    names = [it for it in words if not re.fullmatch("[a-f]+", it)]  # An id may have no digit.
    forget(office.store, [tombstone_for(office.store, names)], now_us())
    office = Office(office.store, office.config)
    assert shape(office) == before
    assert all(office.do(it, extra=True)["success"] for it in office.config.agents[CHIEF].skills)
    assert all(office.run("steward", it).data["success"] for it in ("audit", "review_trends"))
    assert not [it for role in roles for it in office.settle().events(f"{role}.failure")]
