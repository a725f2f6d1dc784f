"""Invented closed deals. Wins take longer than losses, as they do in real pipelines."""

import random

from tests.support.deals import crm, said

FIRST_DAY = -700


def closed_deals(count=240, seed=0, is_shuffled=False):
    """A buyer who names a cost early mostly signs. Shuffled, the outcomes have nothing to do with the deals."""
    chance, shapes = random.Random(seed), []
    for _ in range(count):
        is_keen = chance.random() < 0.5
        shapes.append((FIRST_DAY + chance.uniform(0, 300), is_keen, chance.random() < (0.85 if is_keen else 0.15)))
    outcomes = [is_won for *_, is_won in shapes]
    if is_shuffled:
        chance.shuffle(outcomes)
    for number, ((on, is_keen, was_won), is_won) in enumerate(zip(shapes, outcomes, strict=True)):
        deal, lasts = f"d{number}", chance.uniform(12, 28) if was_won else chance.uniform(5, 18)
        yield crm(on, deal=deal, crm_stage=chance.choice(["Discovery", "Demo"]), past=True)
        if is_keen:
            yield said("impact.projected.rationalImpact", "$9,000 a week", on + 0.1, deal=deal)
        yield crm(on + lasts, deal=deal, crm_stage="Won" if is_won else "Lost", amount=50_000 * is_won, past=True)
