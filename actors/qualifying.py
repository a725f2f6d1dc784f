"""Judges a deal's company against the ideal customer profile. The verdict is evidence, which a person overrules."""

from collections.abc import Iterator

from actors.deal import Decision
from ledger.record.facts import Facts
from ledger.record.history import DISPUTED
from predicates.icp import IdealCustomer

SOURCE = "icp"
FIT, HYPOTHESIS = "situation.icpFit", "impact.hypothesis"


def verdicts(profile: IdealCustomer, facts: Facts, at_us: int, is_own_verdict: bool = False) -> Iterator[Decision]:
    """Only what is unknown is judged, unless all that is known is an earlier verdict."""
    known, company = facts.known(FIT), facts.crm["attributes"].get("company")
    if not known and FIT in (facts.parts[DISPUTED] or ()):  # The verdict has been disputed.
        return
    if not company or facts.outcome() or (known and not is_own_verdict) or not (fit := profile.fit(company)):
        return
    if not known or known["present"] != fit.fits:
        said = {"field": FIT, "value": fit.fits, "quote": fit.why, "confirms": True}
        yield Decision("evidence", max(at_us, known["at_us"] + 1 if known else 0), {"source": SOURCE, **said})
        if fit.fits and profile.hypothesis and not facts.known(HYPOTHESIS):
            yield Decision("evidence", at_us, {"source": SOURCE, "field": HYPOTHESIS, "value": profile.hypothesis})
