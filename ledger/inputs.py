"""The shapes of the events that people and programs may send."""

from decimal import Decimal
from typing import Annotated, Any, Literal, NotRequired

from pydantic import AfterValidator, ConfigDict, Field, StringConstraints, with_config
from typing_extensions import TypedDict

from ledger.backtests import Model, Period, Scores
from ledger.record.money import check_currency

NAME_PATTERN = r"^[^\x00-\x1f\x7f]*$"
MAX_DOCUMENT_CHARS = 40_000_000

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200, pattern=NAME_PATTERN)]
Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1_000)]
Words = Annotated[str, StringConstraints(min_length=1, max_length=20_000)]
Text = Annotated[str, StringConstraints(max_length=MAX_DOCUMENT_CHARS)]
Count = Annotated[int, Field(ge=0, le=2**31)]
Moment = Annotated[str, Field(description="ISO 8601 with a time zone", examples=["2027-01-04T09:00:00Z"])]
Day = Annotated[str, Field(examples=["2027-03-31"])]
People = Annotated[list[Label], Field(max_length=1_000)]
Currency = Annotated[str, AfterValidator(check_currency)]
# A number, or decimal text where a float would lose digits.
Price = Annotated[Decimal, Field(strict=False, ge=0, le=10**15, decimal_places=6)]
Months = Annotated[int, Field(ge=1, le=600)]
PaymentDays = Annotated[int, Field(ge=0, le=3_650)]
Billing = Literal["once", "month", "year"]
OpenBand = Literal["omitted", "pipeline", "best_case", "commit"]
Band = Literal[OpenBand, "closed"]
SourceKind = Literal["calls", "calendar", "mail", "crm"]
Technique = Literal[
    "ask.situation", "ask.pain", "ask.impact", "ask.criticalEvent", "ask.decision", "agenda", "summarize", "nextStep",
]  # fmt: skip
CrmAttribute = Literal[
    "name", "amount", "currency", "crm_stage", "pipeline", "forecast_category", "close_date", "created", "owner",
    "outcome", "lost_reason", "contacts", "company", "channel", "referred_by", "deleted",
]  # fmt: skip


@with_config(ConfigDict(extra="forbid", strict=True))
class Sourced(TypedDict):
    type: str
    key: Name
    at: Moment
    source: Name


class OnDeal(Sourced):
    deal: Name


@with_config(ConfigDict(extra="forbid", strict=True))
class Someone(TypedDict, total=False):
    name: Label
    email: Label
    title: Label


@with_config(ConfigDict(extra="forbid", strict=True))
class Company(TypedDict, total=False):
    id: Label  # In the CRM.
    name: Label
    domain: Label
    industry: Label
    country: Label
    employees: Count
    revenue: Annotated[float, Field(ge=0, le=1e15)]  # A year's.


class DealIn(OnDeal, total=False):
    """What the CRM says. Attributes that are left out keep their value."""

    name: Label
    amount: Annotated[float, Field(ge=0, le=1e15)]
    currency: Annotated[str, StringConstraints(pattern=r"^[A-Za-z]{3}$", to_upper=True)]
    crm_stage: Label
    pipeline: Label
    forecast_category: Band
    close_date: Day
    created: Day
    owner: Label
    outcome: Literal["won", "lost", "open"]  # It overrules the stage map.
    lost_reason: Words
    contacts: Annotated[list[Someone], Field(max_length=1_000)]
    company: Company
    channel: Literal["inbound", "outbound", "referral", "expansion"]
    referred_by: Label
    deleted: bool
    clears: list[CrmAttribute]
    properties: dict[str, Any]
    past: bool  # From the CRM's history: it is not the stage in which Pulse first saw the deal.


class EvidenceIn(OnDeal, total=False):
    """One thing known about a deal, or the retraction of one."""

    field: str
    value: Any
    status: Literal["present", "absent"]
    retracts: Name
    confirms: bool
    finding: Name  # The key of the finding that this confirms.
    confirmed_by: Label
    answers: Name  # The question that was tapped.
    choice: Label
    unsure: bool  # It counts for nothing until someone confirms it.
    subject: Label
    persona: Literal["user", "champion", "decider"]
    speaker: Label
    side: Literal["buyer", "seller"]
    quote: Words
    document: Name
    revision: Count
    start: Count
    end: Count
    model_version: Name
    prompt_version: Name


class ActivityIn(OnDeal):
    """A meeting held, booked or called off, a mail, or news of a contract that is out for signing."""

    kind: Literal["meeting", "booking", "cancellation", "email", "signature"]
    state: NotRequired[Literal["sent", "opened", "declined", "voided", "completed"]]
    people: NotRequired[People]
    addresses: NotRequired[People]  # The buyers', by which later meetings find this deal.
    sellers: NotRequired[People]
    side: NotRequired[Literal["buyer", "seller"]]
    scheduled_for: NotRequired[Moment]
    title: NotRequired[Label]
    sequence: NotRequired[Count]  # The calendar's own count of changes.
    changed: NotRequired[Moment]
    replies: NotRequired[Count]  # How many of those invited had answered, in that copy of the invitation.
    topics: NotRequired[Annotated[list[Name], Field(max_length=100)]]
    document: NotRequired[Name]
    revision: NotRequired[Count]


class DocumentIn(OnDeal):
    """The text that evidence offsets point into."""

    document: Name
    text: Text
    name: NotRequired[Label]
    revision: NotRequired[Count]
    model_version: NotRequired[Name]  # What read it, which a call with no findings would not show.
    prompt_version: NotRequired[Name]


class WaiverIn(OnDeal):
    """A manager lets a deal pass a gate without one clause."""

    gate_id: Name
    clause: Name
    by: Label
    reason: Words


class SnoozeIn(OnDeal):
    """Hides a flag on one deal until a set time."""

    flag: Name
    until: Moment
    by: NotRequired[Label]


@with_config(ConfigDict(extra="forbid", strict=True))
class QuoteLine(TypedDict):
    product: Name
    name: NotRequired[Label]
    unit_price: Price  # Before the discount.
    billing: Billing
    quantity: Annotated[Decimal, Field(strict=False, gt=0, le=10**12, decimal_places=6)]
    discount: NotRequired[Annotated[Decimal, Field(strict=False, ge=0, le=100, decimal_places=6)]]  # In percent.


class QuoteIn(OnDeal):
    """What is offered, at the prices then in force. It replaces the deal's last quote."""

    currency: Currency
    lines: Annotated[list[QuoteLine], Field(min_length=1, max_length=1_000)]
    term_months: Months
    payment_days: PaymentDays
    by: NotRequired[Label]


class ApprovalIn(OnDeal):
    """An exception to deal-desk checks, for one quote."""

    quote_id: Name
    checks: Annotated[list[Name], Field(min_length=1, max_length=1_000)]
    by: Label
    reason: Words


class InvoiceIn(OnDeal):
    """An invoice has been issued, paid in full or voided."""

    invoice: Name  # Its number.
    state: Literal["issued", "paid", "void"]
    amount: NotRequired[Price]
    currency: NotRequired[Currency]
    due: NotRequired[Day]
    document: NotRequired[Name]
    revision: NotRequired[Count]


class ReadingIn(OnDeal):
    """One measurement from delivery."""

    metric: Name
    value: Annotated[float, Field(ge=-1e15, le=1e15)]
    unit: NotRequired[Name]
    document: NotRequired[Name]
    revision: NotRequired[Count]


class NoteIn(OnDeal):
    """A person's remark. Everyone who can see the deal can read it, and it changes no score."""

    by: Label
    note: Words


class AckIn(OnDeal):
    """The receiver's answer to a handoff."""

    gate_id: Name
    by: Label
    direction: Literal["ack", "contest"]
    note: NotRequired[Words]


class MigrationIn(OnDeal):
    """Moves a deal to the present version of one gate, or of every gate ahead of it."""

    gate_id: NotRequired[Name]
    by: Label


class MergeIn(OnDeal):
    """This deal is the same as another, which survives."""

    into: Name
    by: NotRequired[Label]


class ReviewIn(OnDeal):
    """Has deal-health try the deal's gates, timeouts and escalations now."""


class HeartbeatIn(Sourced, total=False):
    """A source has been read successfully, up to `covered_until` or else `at`."""

    covers: list[SourceKind]
    covered_from: Moment
    covered_until: Moment
    owners: People  # It speaks only for the deals of these people.


class CursorIn(Sourced):
    """Where a live source's next poll begins."""

    cursor: dict[str, Any]


class CrmExportIn(Sourced):
    """A CRM export as it was loaded."""

    document: Name
    text: Text
    name: NotRequired[Label]
    date_order: NotRequired[Literal["dmy", "mdy"]]
    column_map: NotRequired[Text]  # As YAML, if one from the workspace was used.


class CrmPeopleIn(Sourced):
    """Everyone who owns deals in a CRM. It replaces that source's last list."""

    people: Annotated[list[Someone], Field(max_length=50_000)]


class UnplacedIn(Sourced):
    """A call, meeting or signature that has not found its deal. Its key starts with its id."""

    kind: Literal["call", "meeting", "signature"]
    origin: Name
    details: dict[str, Any]
    text: NotRequired[Text]


class DequeuedIn(Sourced):
    """The unplaced item that is its key has found its deal, or belongs to none."""

    by: NotRequired[Label]


class BacktestIn(Sourced):
    """The result of `pulse backtest`. The latest decides whether deals show a probability."""

    verdict: Literal["won", "lost", "too_few"]
    inputs: Name  # A digest of the rules behind them.
    closed_deals: Count
    follow_days: NotRequired[Count]
    earlier: NotRequired[Period]
    later: NotRequired[Period]
    model: NotRequired[Model]
    brier: NotRequired[Scores]


class AdherenceIn(OnDeal):
    """What a rep did on one call. It goes to coaching, and cannot be read back over HTTP."""

    rep: Label
    document: Name
    duration_s: Count
    techniques: dict[Technique, Count]
    revision: NotRequired[Count]
    by_colleagues: NotRequired[list[Technique]]
    buyers: NotRequired[People]
    talk_share: NotRequired[Annotated[float, Field(ge=0, le=1)]]
    monologue_s: NotRequired[Count]
    withdrawn: NotRequired[bool]


class OfferAnswerIn(Sourced):
    """A rep's answer to the offer to bring in their manager."""

    rep: Label
    gap: Label
    choice: Literal["yes", "no"]


INPUTS: dict[str, Any] = {
    "deal": DealIn,
    "evidence": EvidenceIn,
    "activity": ActivityIn,
    "document": DocumentIn,
    "waiver": WaiverIn,
    "snooze": SnoozeIn,
    "quote": QuoteIn,
    "approval": ApprovalIn,
    "invoice": InvoiceIn,
    "reading": ReadingIn,
    "note": NoteIn,
    "human_ack": AckIn,
    "migration": MigrationIn,
    "merge": MergeIn,
    "review": ReviewIn,
    "source_heartbeat": HeartbeatIn,
    "adherence": AdherenceIn,
    "offer_answer": OfferAnswerIn,
    "source_cursor": CursorIn,
    "crm_export": CrmExportIn,
    "unplaced": UnplacedIn,
    "dequeued": DequeuedIn,
    "crm_people": CrmPeopleIn,
    "backtest": BacktestIn,
}
