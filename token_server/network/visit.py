"""Where a request comes from and which origin it asked for: the Host and Origin checks."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlsplit

from token_server.network.authority import as_ip
from token_server.network.site import Site, is_loopback, origin_of
from token_server.refusal import Refusal

_HOST_HEADER = re.compile(r"(?:\[(?P<ip>[0-9a-f:.]+)\]|(?P<name>[a-z0-9._-]+))(?::(?P<port>[0-9]{1,5}))?")


@dataclass(frozen=True)
class Connection:
    peer: str
    local_address: str
    encrypted: bool


@dataclass(frozen=True)
class Visit:
    host: str
    origin: str
    peer: str
    # Nobody on the network could have read it: it came by TLS, or never left the box.
    private: bool
    on_lan: bool

    @property
    def https(self) -> bool:
        return self.origin.startswith("https:")

    @property
    def socket_origin(self) -> str:
        return "ws" + self.origin.removeprefix("http")


def visit_of(connection: Connection, headers: Mapping[str, str], site: Site, public_url: str | None) -> Visit:
    """Refuses a name that is not the box's, which is how a web page would rebind its own name to it."""
    asked = _HOST_HEADER.fullmatch(headers.get("Host", "").lower())
    host = (asked["ip"] or asked["name"]) if asked else ""
    public = urlsplit(public_url or "")
    if not asked or not (site.answers_to(host) or host in (connection.local_address, public.hostname)):
        raise Refusal(
            421,
            "wrong_host",
            f"This box does not go by that name. Open {site.url}, or set ROOMTONE_HOST to the name "
            "(ROOMTONE_PUBLIC_URL behind a reverse proxy).",
        )
    # A proxy appends the address that it saw. Anything before that is the sender's own claim.
    forwarded = headers.get("X-Forwarded-For", "").rpartition(",")[2].strip()
    from_box = is_loopback(connection.peer)
    on_lan = site.is_on_lan(connection.peer) and (not forwarded or site.is_on_lan(forwarded))
    private = connection.encrypted or from_box
    by_public_name = host == public.hostname and not is_loopback(host)
    if public.hostname and private and (by_public_name or (from_box and forwarded)):
        origin = origin_of(public.scheme, public.hostname, public.port)
        peer = forwarded if from_box and as_ip(forwarded) else connection.peer
        return Visit(public.hostname, origin, peer, private, on_lan)
    port = int(asked["port"]) if asked["port"] else None
    origin = origin_of("https" if connection.encrypted else "http", host, port)
    return Visit(host, origin, connection.peer, private, on_lan)


def check_origin(visit: Visit, headers: Mapping[str, str]) -> None:
    """A browser says which page made the request. Programs say nothing, and carry no one else's cookie."""
    foreign = headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    if foreign or headers.get("Origin", visit.origin).lower() != visit.origin:
        raise Refusal(403, "wrong_origin", f"Only pages from {visit.origin} may use this. Open it there.")
