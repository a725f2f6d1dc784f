from datetime import date
from zoneinfo import ZoneInfo

import pytest

from pulse.web.rendering import _environment


@pytest.mark.parametrize(
    ("value", "how", "shown"),
    [
        (120000, "money('USD')", "$120,000"),
        ("1234.5", "money('EUR')", "€1,234.50"),
        (1234.5, "money", "1,234.50"),
        (1_260_000, "money('GBP', short=true)", "£1.26M"),
        (0, "money('USD')", "$0"),
        (None, "money('USD')", "–"),
        (1200, "number", "1,200"),
        (0.126, "number(2)", "0.13"),
        ("2027-03-31", "day", "31 Mar 2027"),
        (date(2027, 3, 1), "day", "1 Mar 2027"),
        ("2027-01-04T03:00:00Z", "when", "3 Jan 2027, 19:00"),
        ("best_case", "plain", "Best case"),
        ("situation.icpFit", "plain", "ICP fit"),
        ("G2", "plain", "G2"),
        ("a/b c?", "deal_url", "/deals/a%2Fb%20c%3F"),
    ],
)
def test_a_filter_writes_it_as_a_reader_would(value, how, shown):
    template = _environment().from_string(f"{{{{ value | {how} }}}}")
    assert template.render(value=value, zone=ZoneInfo("America/Los_Angeles")) == shown
