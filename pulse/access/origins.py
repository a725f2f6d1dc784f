"""Under which names the server answers, and which requests come from its own pages."""

import socket
from collections.abc import Mapping
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost" or host.endswith(".localhost")


def is_our_host(header: str, listening_on: str, public_url: str | None) -> bool:
    """Another site can point a name of its own at this machine. It cannot do that with an address."""
    name = _name(f"//{header}")
    if is_loopback(name) or (public_url and name == _name(public_url)):
        return True
    if is_loopback(listening_on):
        return False
    with suppress(ValueError):
        return bool(ip_address(name))
    return name in (listening_on.lower(), socket.gethostname().lower())


def is_from_our_page(headers: Mapping[str, str], public_url: str | None) -> bool:
    """What is not a browser sends neither header, and has no cookie that another site could borrow."""
    if site := headers.get("sec-fetch-site"):
        return site in ("same-origin", "none")
    ours = (headers.get("host"), public_url and urlsplit(public_url).netloc)
    return "origin" not in headers or headers["origin"].partition("://")[2] in ours


def _name(url: str) -> str:
    with suppress(ValueError):
        return (urlsplit(url).hostname or "").removesuffix(".")
    return ""


def is_public_https(headers: Mapping[str, str], public_url: str | None) -> bool:
    """Behind a proxy, the request itself is plain HTTP."""
    asked = headers.get("origin") or f"//{headers.get('host')}"
    return bool(public_url and public_url.startswith("https:") and _name(asked) == _name(public_url))
