"""One seller's systems, faked, and the calls of one deal from its first meeting to the yes."""

from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

from tests.support import hubspot
from tests.support.deals import START
from tests.support.desk import ANA, BO, DANA, calendar, entry
from tests.support.vendors import CONNECT_KEY, GRAIN_TOKEN, Vendors

CFO = "Lena Voss <lena@acme.example>"
DISCOVERY = """\
Ana Ruiz: Thanks for making time. I'd like to hear how you plan deliveries today, and then agree on next steps.
Ana Ruiz: How does planning work at the moment?
Dana Okoye: We run ninety vans out of four depots, and the routes are planned in spreadsheets every morning.
Ana Ruiz: Where does that go wrong?
Dana Okoye: We keep missing delivery windows, and the planners are fed up with redoing the routes by hand.
Ana Ruiz: What does that cost you?
Dana Okoye: Late deliveries cost us about thirty thousand dollars a month in penalties.
Ana Ruiz: Is there a date by which it has to be fixed?
Dana Okoye: We have to be live by {deadline}, when the supermarket contract starts. If we miss that, we lose it.
Dana Okoye: Honestly this is urgent, it is our top priority and it can't wait.
Ana Ruiz: How will you decide?
Dana Okoye: Our CFO has to approve it, and then it goes to legal. I'm the one pushing for this internally.
Bo Li: I'm the planner, so I'd be the one using it every day.
Ana Ruiz: Let's set up a workshop with your CFO next week."""
WORKSHOP = """\
Ana Ruiz: Today I'd like to go through your requirements, and then the plan to go live.
Lena Voss: Fine. I hold the budget, so the final decision is mine.
Ana Ruiz: What will you choose on?
Lena Voss: It has to integrate with our ERP, that is a hard requirement.
Bo Li: And it must work offline in the vans, otherwise it's a non-starter for us.
Ana Ruiz: Here is the plan: security review by the tenth with Bo, contract by the twentieth with Lena. Does that work?
Dana Okoye: Yes, we agree to that plan, with those owners and those dates.
Ana Ruiz: Great, I'll send the proposal with our pricing tomorrow."""


def ago(days):
    return datetime.now(UTC) - timedelta(days=days)


class Systems(ExitStack):
    """HubSpot, Grain, Ana's calendar and DocuSign, connected to a workspace."""

    def __init__(self, pulse):
        super().__init__()
        self.crm, self.vendors = self.enter_context(hubspot.FakeHubSpot()), self.enter_context(Vendors())
        self._meetings = []
        self.vendors.feeds["/ana.ics"] = calendar()
        self.crm.owner(77, "Ana", "Ruiz", "ana@seller.example")
        pulse.ok("init")
        connections = [
            f"{{kind: hubspot, url: '{self.crm.url}'}}",
            f"{{kind: grain, url: '{self.vendors.url}', hook_token_from: GRAIN_HOOK}}",
            "{kind: calendar, url_from: ANA_CALENDAR}",
            "{kind: docusign}",
            "{kind: leads}",
        ]
        pulse.edit("pulse.yaml", "\nconnections: []", f"\nconnections: [{', '.join(connections)}]")
        pulse.edit("pulse.yaml", "\ndomains: []", "\ndomains: [seller.example]")
        pulse.edit("icp.yaml", "# employees:", "employees:")
        pulse.environment |= {
            "HUBSPOT_TOKEN": hubspot.TOKEN,
            "GRAIN_TOKEN": GRAIN_TOKEN,
            "DOCUSIGN_CONNECT_KEY": CONNECT_KEY,
            "GRAIN_HOOK": "hush",
            "LEADS_TOKEN": "hush",
            "ANA_CALENDAR": f"{self.vendors.url}/ana.ics",
        }

    def open_deal(self):
        self.crm.deal(901, dealname="Acme routes", amount="90000", hubspot_owner_id="77")
        self.crm.put("contacts", 55, firstname="Dana", lastname="Okoye", email="dana@acme.example")
        self.crm.put("companies", 31, name="Acme", domain="acme.example", numberofemployees="400")
        self.crm.link("deals", 901, contacts=[55], companies=[31])

    def book(self, title, days_ago, *guests):
        on = (ago(days_ago) - START) / timedelta(days=1)
        changed = min(on, (ago(0) - START) / timedelta(days=1))
        self._meetings.append(entry(title, on, ANA, *guests, title=title, changed=changed))
        self.vendors.feeds["/ana.ics"] = calendar(*self._meetings)

    def hold_discovery(self):
        self.book("Discovery", 5, DANA, BO)
        words = DISCOVERY.format(deadline=f"{ago(-150):%B} {ago(-150).day}")
        self.vendors.record("discovery", ago(5), words.split("\n"), [ANA, DANA, BO])

    def hold_workshop(self):
        self.book("Criteria workshop", 3, DANA, BO, CFO)
        self.vendors.record("workshop", ago(3), WORKSHOP.split("\n"), [ANA, DANA, BO, CFO])
