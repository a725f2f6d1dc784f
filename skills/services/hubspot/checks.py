"""What `pulse doctor` says of a HubSpot connection. It writes nothing."""

from collections.abc import Iterator

from ledger.errors import did_you_mean
from ledger.record.params import StageMap
from ledger.secrets import secret
from skills.services.http import Refused
from skills.services.hubspot.account import Account, read_account
from skills.services.hubspot.activities import ASKED_OF
from skills.services.hubspot.api import Api, is_denied
from skills.services.hubspot.poll import COVERS, IN_USE_DAYS, is_in_use
from skills.services.hubspot.write_back import LABELS, foreign, groups_of
from skills.services.settings import HubSpotSettings
from skills.services.source import Check, Known

# The scope that each kind needs, and what is lost without it.
_OPTIONAL = {
    "contacts": ("crm.objects.contacts.read", "deals have no contacts"),
    "companies": ("crm.objects.companies.read", "deals have no company"),
    "emails": ("sales-email-read", "mail is not covered"),
    "calls": ("crm.objects.contacts.read", "logged calls are not seen"),
    "meetings": ("crm.objects.contacts.read", "the calendar is not covered"),
}


def checks(api: Api, settings: HubSpotSettings, known: Known, now_us: int) -> Iterator[Check]:
    account = read_account(api, known.zone)
    yield Check("deals", True, f"{api.search('deals', [], last=True).total:,} in HubSpot.")
    if account.own_zone:
        yield Check("account", True, f"{(account.details or {}).get('portalId')}, in {account.zone}.")
    else:
        yield Check("account", False, "Its time zone cannot be read, so dates may be a day out. Grant the scope oauth.")
    if account.owners is None:
        yield _denied("owners", "crm.objects.owners.read", "deals have no owner")
    else:
        yield Check("owners", True, f"{len(account.people):,}, with those who have left.")
    yield _stages(account, known.stages)
    for kind in _OPTIONAL:
        if kind in settings.activity or kind not in ASKED_OF:
            yield _kind(api, kind, now_us)
    if settings.properties or settings.write_back:
        yield from _properties(groups_of(api), settings)
    if settings.secret_from:
        is_set = bool(secret(settings.secret_from))
        yield Check("webhooks", is_set, "" if is_set else f"{settings.secret_from} is not set, so all are refused.")


def _stages(account: Account, stages: StageMap) -> Check:
    lacking = [it for it in account.stages if not stages.find({"pipeline": it.pipeline, "crm_stage": it.label})]
    if not lacking:
        return Check("stages", True, f"All {len(account.stages):,} are in the stage map.")
    listed = ", ".join(f"{it.label!r} ({it.pipeline})" for it in lacking)
    return Check("stages", False, f"Add to stages.yaml: {listed}. Until then their deals load, but inherit no gate.")


def _kind(api: Api, kind: str, now_us: int) -> Check:
    try:
        total = api.search(kind, [], last=True).total
    except Refused as error:
        if not is_denied(error):
            raise
        return _denied(kind, *_OPTIONAL[kind])
    if kind in COVERS and not is_in_use(api, kind, now_us):
        return Check(kind, True, f"None was logged in {IN_USE_DAYS} days, so {_OPTIONAL[kind][1]}.")
    return Check(kind, True, f"{total:,} in HubSpot.")


def _denied(kind: str, scope: str, loss: str) -> Check:
    return Check(kind, False, f"The token may not read them, so {loss}. Grant the scope {scope}.")


def _properties(groups: dict[str, str | None], settings: HubSpotSettings) -> Iterator[Check]:
    for name in settings.properties:
        hint = did_you_mean(name, groups) or " Give its internal name."
        yield Check(f"property {name}", name in groups, "" if name in groups else f"Deals have no such property.{hint}")
    if not settings.write_back:
        return
    if taken := foreign(groups):
        yield Check("write-back", False, f"Not in the property group Pulse, and so left alone: {', '.join(taken)}.")
    else:
        creates = "" if groups.keys() >= LABELS.keys() else ", and crm.schemas.deals.write to create its properties"
        yield Check("write-back", True, f"Not tried. It needs the scope crm.objects.deals.write{creates}.")
