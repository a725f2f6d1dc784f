"""The headers that every answer carries, unless it sets its own."""

from base64 import b64encode
from hashlib import sha256


def _exactly(style: str) -> str:
    return f"'sha256-{b64encode(sha256(style.encode()).digest()).decode()}'"


# plotly.js adds an empty <style>, which it fills by script, and writes <b> and <i> as `style` attributes.
_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    f"style-src 'self' {_exactly('')}",
    f"style-src-attr 'unsafe-hashes' {_exactly('font-weight:bold')} {_exactly('font-style:italic')}",
    "img-src 'self' data:",
    "connect-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
)
HEADERS = {
    b"content-security-policy": "; ".join(_POLICY).encode(),
    b"cache-control": b"no-store",
    b"referrer-policy": b"strict-origin",
    b"x-content-type-options": b"nosniff",
    b"cross-origin-opener-policy": b"same-origin",
    b"cross-origin-resource-policy": b"same-origin",
}
