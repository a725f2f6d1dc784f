"""An engagement for the chief of staff's tests: its people, signals made by hand, and a day's mail as files."""

import json
import random
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from email.utils import format_datetime
from functools import cache
from itertools import count

from actors.agents.pen import event_of
from actors.announce import Announcer
from actors.batches import Batch
from actors.config import Config
from ledger.intake import admit
from ledger.store import Store
from ledger.times import iso, now_us
from pulse.reading import Reader
from pulse.ring.desk import Desk
from pulse.ring.orders import Orders
from pulse.writing import Host
from tests.support.agents import Agents, config_with

CHIEF = "chief-of-staff"
PRIYA, INES, OMAR, LENA, IVO, TESS = "Priya Nair", "Ines Moreau", "Omar Reyes", "Lena Vogt", "Ivo Marsh", "Tess Okafor"
ADDRESS = {
    PRIYA: "priya@firm.example", IVO: "ivo@firm.example", TESS: "tess@firm.example",
    INES: "ines@acme.example", OMAR: "omar@acme.example", LENA: "lena@acme.example",
}  # fmt: skip
_ids = count()


def person(name, **more):
    return {"name": name, "addresses": [ADDRESS[name]], **more}


def settings(**more):
    """pulse.yaml, in which `more` adds to `ring`."""
    ring = {
        "principal": person(PRIYA, time_zone="Europe/London"),
        "stakeholders": [person(it, weight=n, customer="Acme") for it, n in ((INES, 5), (OMAR, 4), (LENA, 2))],
        "team": [person(IVO, pod="Data"), person(TESS, pod="Portal")],
        "pods": [{"name": "Data", "areas": ["Acme One\\Data"]}, {"name": "Portal"}],
        "customers": [{"name": "Acme", "domains": ["acme.example"]}],
    }
    people = [{"name": PRIYA, "role": "principal"}]
    return json.dumps({"agents": ["ring"], "people": people, "ring": ring | more}, indent=1)


@cache
def configured(text):
    """Rules and briefs take most of the time to load, and no `ring` setting changes them."""
    if text == settings():
        return config_with(text)
    usual = configured(settings())
    config = Config(usual.texts | {"pulse.yaml": text})
    vars(config).update(rules=usual.rules, briefs=usual.briefs, agents=usual.agents)
    return config.checked()


def signal(title="A note", at=None, **more):
    name = f"s{next(_ids)}"
    base = {"type": f"{CHIEF}.signal", "key": name, "id": name, "at": at or iso(now_us()), "source": "file"}
    return base | {"scout": "signal-scout", "kind": "mail", "title": title, "thread": name, "weight": 3} | more


class Office(Agents):
    def __init__(self, store=None, config=None, host=None, **more):
        """`host` is the writer, where there is one already."""
        self.store, self.config = store or Store("sqlite://"), config or configured(settings(**more))
        self.host, self.reader = host or Host(self.store, self.config), Reader(self.store, self.config)
        self.orders = Orders(self.reader, self.host)

    @property
    def desk(self):
        return Desk(self.reader, now_us())

    def hear(self, *signals):
        self.host.send(Batch([admit(it, now_us()) for it in signals], "signal-scout"))
        return [it["id"] for it in signals]

    def tell(self, kind, /, **data):
        return self.ask(f"{CHIEF}.{kind}", **data)

    def do(self, skill, **given):
        return self.run(CHIEF, skill, **given).data

    def wrote(self, kind):
        return self.events(f"{CHIEF}.{kind}")

    def brief(self, **given):
        self.do("daily_brief", **given)
        return self.desk.brief()

    def forge(self, scope, *facts):
        """Through the agent's handle, past its writer's checks, with the outbox rows that they would cause."""
        events = [event_of(it, scope, CHIEF, now_us()) for it in facts]
        announcer = Announcer(self.config.settings, CHIEF, dict.fromkeys(self.config.agents[CHIEF].effects, ""))
        self.handle(CHIEF).append([(it, CHIEF, False) for it in events], announcer.about(events[-1]))

    def escalated(self):
        return [it["name"] for it in self.wrote("escalation")]

    def draft(self, text="The plan is attached.", to=(INES,)):
        return self.desk.draft(self.orders.make(f"{CHIEF}.draft", {"to": list(to), "subject": "Plan", "text": text}))

    def sign_off(self, draft, **more):
        return self.tell("sign_off", id=draft["id"], digest=draft["digest"], **more)


def titles(brief):
    return {part["holds"]: [it["title"] for it in part["items"]] for part in brief["parts"]}


def told(brief):
    return [it for part in brief["parts"] for it in part["items"]]


# Hours are from the day's midnight. Each has its sender, subject and text.
_MORNING = [
    (-3, INES, "Audit trail gaps before the inspection", "Our GxP lead found gaps in the audit trail."),
    (-2, IVO, "Cutover rehearsal delayed", "The rehearsal has slipped a week. Risk owner: Priya."),
    (-1, INES, "Pilot scope for the second site", "We need your decision on the scope by tomorrow."),
    (1, INES, "Board summary of the pilot", "Could you send the summary by tomorrow?"),
    (2, LENA, "Training dates for the field team", "Please confirm the training dates."),
    (3, TESS, "Contractor extension", "Can you confirm the extension?"),
    (3.5, IVO, "Travel for the workshop", "Please book the workshop travel."),
    (4, LENA, "Survey results are in", "The survey went well."),
    (4.2, INES, "New head of operations starts in March", "A change on our side."),
    (4.4, TESS, "Portal release went live", "It is live."),
    (4.6, IVO, "Data load finished early", "All loaded."),
    (4.8, LENA, "Office closed on Friday", "For your calendar."),
    (5, LENA, "Re: Audit trail gaps before the inspection", "Thanks, noted."),
]
_AFTERNOON = [
    (9, TESS, "Re: Portal release went live", "Thanks all."),
    (9.5, INES, "Re: Board summary of the pilot", "A reminder: please send it today."),
    (10, INES, "Budget for the next phase", "It needs your approval."),
    (10.5, LENA, "Complaint from the field team", "They are unhappy with the reports."),
    (11, TESS, "Accessibility work is blocked", "We are blocked on the designs."),
    (11.5, IVO, "Holiday cover for the pod", "Could you confirm who covers?"),
    (12, INES, "Press release is out", "It went out at noon."),
    (12.5, LENA, "Usage doubled last week", "Good news."),
    (13, IVO, "Second analyst joins the pod", "From Monday."),
    (14, TESS, "Demo recording is ready", "It is in the usual place."),
    (15, LENA, "Parking for visitors has moved", "It is now behind the hall."),
]
_NOISE = ["Weekly newsletter", "Build passed", "Your order has shipped", "Webinar next week", "Lunch menu"]


def write_mail(folder, midnight, afternoon, many):
    """The mail of before 07:00, or of between then and 17:00. Omar, who wrote daily, stopped two weeks ago."""
    chance = random.Random(afternoon)
    mails = list(_AFTERNOON if afternoon else _MORNING)
    if not afternoon:
        mails += [(-24 * days + 10, OMAR, "Daily numbers", "As usual.") for days in range(14, 19)]
    hours = (7.5, 16) if afternoon else (-6, 6)
    mails += [(chance.uniform(*hours), None, chance.choice(_NOISE), "Hello.") for _ in range(many - len(mails))]
    for n, (hour, sender, subject, text) in enumerate(mails):
        mail, root = EmailMessage(), subject.removeprefix("Re: ").replace(" ", "-")
        is_first = sender not in (None, OMAR) and not subject.startswith("Re:")
        mail["From"], mail["To"] = f"{sender} <{ADDRESS[sender]}>" if sender else "news@else.example", ADDRESS[PRIYA]
        mail["Subject"], mail["Date"] = subject, format_datetime(midnight + timedelta(hours=hour))
        mail["Message-ID"] = f"<{root if is_first else f'{afternoon}-{n}'}@mail.example>"
        if subject.startswith("Re:"):
            mail["References"] = mail["In-Reply-To"] = f"<{root}@mail.example>"
        if not sender and n % 2:
            mail["List-Unsubscribe"] = "<mailto:leave@else.example>"
        mail.set_content(text)
        (folder / f"{afternoon}-{n}.eml").write_bytes(bytes(mail))


TUESDAY = datetime(2027, 1, 19, tzinfo=UTC)
