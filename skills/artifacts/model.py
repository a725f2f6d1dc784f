"""The one place where a model is called. Every ending is an Answer that says what it cost."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from ledger.events import canonical
from skills.artifacts.kinds import ModelSettings
from skills.artifacts.markdown import one_line

KEY_VARIABLE = "ANTHROPIC_API_KEY"
# For what the service adds to a request, such as its own words about the schema.
_OVERHEAD_TOKENS = 2_000
_CACHE_WRITE_RATE = 2
_STOPPED = {
    "refusal": "the model declined to write it",
    "max_tokens": "the model's reply was cut off. Raise max_tokens in artifacts/model.yaml",
    "model_context_window_exceeded": "the model's reply was cut off by its context window",
}


class Answer(NamedTuple):
    # busy: turned away unbilled, for now. capped: the same, for the month. lost: it may have been billed.
    outcome: Literal["answered", "failed", "busy", "capped", "lost"]
    text: str = ""  # The reply, or else why there is none.
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float = 0
    wait_s: float = 0


def worst_case_usd(request: Mapping[str, Any], settings: ModelSettings) -> float:
    """No token is shorter than a byte, and thinking counts towards `max_tokens`."""
    return _cost(len(canonical(request).encode()) + _OVERHEAD_TOKENS, settings.max_tokens, settings)


def ask(request: Mapping[str, Any], settings: ModelSettings, key: str) -> Answer:
    """One try. The SDK's own retries are off, since a repeat of a request that timed out is billed again."""
    import anthropic

    lost = Answer("lost", "", cost_usd=worst_case_usd(request, settings))
    try:
        with anthropic.Anthropic(api_key=key, max_retries=0, timeout=settings.timeout_s) as client:
            return _answer(client.messages.create(**request), settings)
    except anthropic.EnforcedSpendLimitReachedError:
        return Answer("capped", "the Anthropic account has reached its monthly spend cap")
    except anthropic.APIStatusError as error:
        status, wait = error.status_code, error.response.headers.get("retry-after", "")
        if status in (408, 504):
            return lost._replace(text=f"Anthropic timed out ({status})")
        if status in (409, 429) or status >= 500:
            state = "is limiting requests" if status == 429 else "is overloaded" if status == 529 else "has a fault"
            return Answer("busy", f"Anthropic {state} ({status})", wait_s=int(wait) if wait.isdecimal() else 0)
        said = error.body.get("error") if isinstance(error.body, dict) else None
        detail = (
            one_line(str(said.get("message", "") if isinstance(said, dict) else "")).replace(key, "…")[:200].rstrip(".")
        )
        cause = f"Check {KEY_VARIABLE}" if status == 401 else detail
        return Answer("failed", f"Anthropic refused the request ({status}){f'. {cause}' if cause else ''}")
    except anthropic.APIConnectionError as error:
        if type(error.__cause__).__name__ in ("ConnectError", "ConnectTimeout", "UnsupportedProtocol"):
            return Answer("busy", "Anthropic could not be reached")
        if isinstance(error, anthropic.APITimeoutError):
            return lost._replace(text=f"the model did not answer within {settings.timeout_s:g} s")
        return lost._replace(text="the connection broke before the model answered")
    except Exception as error:  # The SDK does not validate a 200, and whatever happened has to go on record.
        return lost._replace(text=f"the call failed in an unknown way ({type(error).__name__})")


def _answer(message: Any, settings: ModelSettings) -> Answer:
    usage = message.usage
    written, read = usage.cache_creation_input_tokens or 0, usage.cache_read_input_tokens or 0
    # No caching is asked for. If a gateway adds it, it is charged at the highest rates that could apply.
    cost_usd = _cost(usage.input_tokens + read + written * _CACHE_WRITE_RATE, usage.output_tokens, settings)
    billed = usage.input_tokens + read + written, usage.output_tokens, cost_usd
    if message.stop_reason not in ("end_turn", "stop_sequence"):
        return Answer("failed", _STOPPED.get(message.stop_reason, "the model's reply was unusable"), *billed)
    return Answer("answered", "".join(it.text for it in message.content if it.type == "text"), *billed)


def _cost(input_tokens: int, output_tokens: int, settings: ModelSettings) -> float:
    rates = settings.usd_per_million
    return round((input_tokens * rates.input + output_tokens * rates.output) / 1e6, 6)
