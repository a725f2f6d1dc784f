"""What every call to Azure DevOps shares."""

from typing import Any
from urllib.parse import quote

import httpx

from skills.ring.pace import Pace
from skills.ring.source_settings import AzureDevOpsSettings
from skills.services.http import Answer, Service, required
from skills.services.source import ServiceError

VERSION = {"api-version": "7.1"}


def project_url(settings: AzureDevOpsSettings) -> str:
    return f"{settings.url.rstrip('/')}/{quote(settings.project, safe='')}"


def devops(settings: AzureDevOpsSettings, pace: Pace) -> Service:
    url, token = f"{project_url(settings)}/_apis/wit", httpx.BasicAuth("", required(settings.token_from))
    headers = {"X-TFS-FedAuthRedirect": "Suppress", "Accept": "application/json"}
    return Service("Azure DevOps", url, headers, sleep=pace.sleep, auth=token, admit=pace.admit)


def signed_in(service: Service, answer: Answer, settings: AzureDevOpsSettings) -> Any:
    """A bad token can be answered with a sign-in page and a status that means success."""
    if answer.status != 200 or "json" not in answer.headers.get("Content-Type", ""):
        raise ServiceError(f"Azure DevOps answered with a sign-in page. {settings.token_from} is wrong or has expired.")
    return service.parsed(answer)
