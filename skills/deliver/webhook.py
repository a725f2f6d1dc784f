"""Posts an event as JSON. It tries once: retries are the outbox's."""

import httpx

from ledger.errors import PulseError
from ledger.secrets import secret
from skills.deliver.outcome import Outcome

TIMEOUT_S = 10
MAX_WAIT_S = 3_600


def post_webhook(client: httpx.Client, url_from: str, key: str, body: str) -> Outcome:
    """No note holds the URL or the answer's body, since either may be secret."""
    headers = {"Content-Type": "application/json", "Idempotency-Key": key}
    try:
        if not (url := secret(url_from)):
            return Outcome("not_sent", f"{url_from} is not set where the supervisor runs")
        with client.stream("POST", url, content=body, headers=headers, timeout=TIMEOUT_S) as response:
            status, wait = response.status_code, response.headers.get("Retry-After", "")
    except (OSError, PulseError, httpx.InvalidURL, httpx.UnsupportedProtocol):
        return Outcome("not_sent", f"{url_from} does not give an http or https URL")
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout) as error:
        return Outcome("not_sent", f"could not connect ({type(error).__name__})")
    except httpx.HTTPError as error:
        return Outcome("uncertain", f"no answer ({type(error).__name__})")
    if response.is_success:
        return Outcome("sent")
    if status in (408, 429, 503):
        return Outcome("not_sent", f"HTTP {status}", min(MAX_WAIT_S, int(wait)) if wait.isdecimal() else 0)
    return Outcome("uncertain" if response.is_server_error else "refused", f"HTTP {status}")
