"""The commands' side of the HTTP API."""

import ssl
import time
from collections.abc import Callable
from typing import Any

import httpx

from actors.batches import Batch, Receipt
from ledger.errors import PulseError, Unavailable

TRIES = 5
ON_BEHALF = "pulse-agent"


class Client:
    def __init__(self, url: str, token: str) -> None:
        self.url = url
        # A proxy named in the environment must not see the token or the events.
        self._http = httpx.Client(
            base_url=url,
            headers={"Authorization": f"Bearer {token}"},
            timeout=300,
            trust_env=False,
            # Loading the system's certificates takes time that plain HTTP need not spend.
            verify=ssl.create_default_context() if not url.startswith("http:") else False,
        )

    def send(self, batch: Batch) -> Receipt:
        body = "\n".join(event.body for event in batch.events).encode()
        options = {"backfill": batch.backfill, "dry_run": batch.dry_run, "skills": ",".join(batch.skills)}
        answer = self._call("POST", "/v1/events", content=body, params=options, headers={ON_BEHALF: batch.author})
        if "conflicts" in answer:
            return Receipt(conflicts=[(scope, key) for scope, key in answer["conflicts"]])
        return Receipt(answer["accepted"], answer["duplicates"], dead_letters=answer.get("dead_letters", 0))

    def status(self) -> dict[str, Any]:
        return self._call("GET", "/v1/status")

    def reload(self) -> None:
        self._call("POST", "/v1/reload")

    def catch_up(self) -> None:
        """A running shard keeps its own time."""

    def record_builder(self) -> Callable[[], bool]:
        """The shards do it by themselves, so this only waits."""

        def step() -> bool:
            time.sleep(0.5)
            if trouble := (status := self.status())["supervisor_trouble"]:
                raise Unavailable(trouble)
            return any(actor.get("records_behind", 0) != 0 for actor in status["actors"])

        return step

    def artifact(self, deal: str, kind: str, upgrade: bool) -> dict[str, Any]:
        return self._call("POST", "/v1/artifacts", json={"deal": deal, "kind": kind, "upgrade": upgrade})

    def resume(self) -> None:
        self._call("POST", "/v1/resume")

    def _call(self, method: str, path: str, **request: Any) -> dict[str, Any]:
        for _ in range(TRIES):
            try:
                response = self._http.request(method, path, **request)
                answer: dict[str, Any] = response.json()
            except (httpx.HTTPError, ValueError) as error:
                raise Unavailable(
                    f"`pulse serve` at {self.url} did not answer ({error}). Running this again is safe."
                ) from None
            if response.status_code == 200 or "conflicts" in answer:
                return answer
            if "Retry-After" not in response.headers:
                break
            time.sleep(int(response.headers["Retry-After"]))
        raise PulseError(answer["error"])
