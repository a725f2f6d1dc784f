"""`make chaos` runs the first test with 200 faults."""

import os
from collections import Counter

import pytest

from tests.support.chaos import DECK, Chaos, deal_faults

FAULTS = int(os.environ.get("PULSE_TEST_FAULTS") or len(DECK))
SEED = int(os.environ.get("PULSE_TEST_SEED") or 1)


@pytest.mark.timeout(200 + 20 * FAULTS)
def test_no_fault_loses_or_doubles_anything(pulse, postgres):
    chaos, faults = Chaos(pulse, postgres, SEED), deal_faults(FAULTS, SEED)
    found = chaos.run(faults)
    print(f"\nSeed {SEED}, {len(faults)} faults: {dict(Counter(faults))}\nAnswers: {dict(chaos.answers)}")
    print(
        f"{len(chaos.acknowledged):,} events acknowledged, {len(chaos.delivered):,} messages delivered, {chaos.outbox}"
    )
    assert found == []
    assert chaos.acknowledged and chaos.delivered


def test_the_checker_fails_with_fencing_off(pulse, postgres):
    pulse.alter_code(
        "ledger/store.py", 'leases.c.epoch == sa.bindparam("held")', 'leases.c.epoch >= sa.bindparam("held")'
    )
    found = Chaos(pulse, postgres, SEED).run(["rival_writer"] * 3)
    assert any(it.startswith("two writers") for it in found), found
