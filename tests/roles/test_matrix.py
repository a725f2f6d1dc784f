"""The caps matrix says what the briefs say."""

from roles.brief import Brief
from roles.matrix import blocks
from tests.support.deals import shipped


def test_every_grant_has_its_cell_and_a_roles_own_types_are_one_block():
    own = [
        Brief(name=f"r{n}", mission="m", mode="single", code="a:A", writes=[f"r{n}.note"], never=["read:r*.note"])
        for n in range(10)
    ]
    briefs = [*shipped().briefs.values(), *own]
    found = {it.stream: it for it in blocks(briefs)}
    cells = {
        (role, verb, kind)
        for block in found.values()
        for role, its in block.cells.items()
        for kind, verbs in its.items()
        for verb in verbs
    }
    granted = {
        (it.name, verb, kind) for it in briefs for verb in ("read", "write", "submit") for kind in it.grants()[verb]
    }
    assert granted <= cells and ("deal-health", "never read", "adherence") in cells
    assert found["r3"].types == ["r3.note"]
    assert (found["r3"].cells["r3"], found["r3"].cells["r4"]) == (
        {"r3.note": ["write", "never read"]},
        {"r3.note": ["never read"]},
    )
