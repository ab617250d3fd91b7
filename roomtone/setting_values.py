"""Reads setting values the way people type them. A ValueError says what would be right."""

import ipaddress
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import SplitResult, unquote, urlsplit
from zoneinfo import available_timezones

from pydantic import SecretStr

from roomtone.backends import Kind, rows
from roomtone.rooms import room_name

_OFF = {"off", "false", "no", "none", "0", "disabled"}
_ON = {"on", "true", "yes", "1", "enabled"}
# The last label starts with a letter, so that a mistyped IP address is not taken for a name.
_HOST_NAME = re.compile(r"([a-z0-9][a-z0-9-]{0,62}\.)*[a-z][a-z0-9-]{0,62}")


@dataclass(frozen=True)
class Engine:
    name: str
    model: str | None = None

    def __str__(self) -> str:
        return f"{self.name}:{self.model}" if self.model else self.name


def path(typed: str | Path) -> Path:
    return Path(os.path.expanduser(os.path.expandvars(typed))).absolute()


def paths(typed: str) -> tuple[Path, ...]:
    return tuple(path(item) for item in _items(typed))


def switch(typed: str | bool) -> bool:
    if str(typed).lower() not in _ON | _OFF:
        raise ValueError("it must be on or off")
    return str(typed).lower() in _ON


def time_zone(typed: str) -> str:
    wanted = typed.lower().replace(" ", "_")
    if name := next((name for name in available_timezones() if name.lower() == wanted), None):
        return name
    raise ValueError("it must be the name of a time zone, such as Europe/Lisbon")


def secret(typed: SecretStr) -> SecretStr:
    # Keys travel in HTTP headers, where anything else fails with an error that quotes them.
    if not re.fullmatch(r"[ -~]+", typed.get_secret_value()):
        raise ValueError("it may hold only ASCII letters, digits and punctuation")
    return typed


def worker_key(typed: SecretStr) -> SecretStr:
    if not re.fullmatch(r"[\w-]{32,}", typed.get_secret_value(), re.ASCII):
        raise ValueError("it must be 32 or more letters, digits, - or _. Unset it, and run `roomtone invite`")
    return typed


def host(typed: str) -> str:
    name = typed.lower().removeprefix("[").removesuffix("]").removesuffix(".")
    if name == "localhost":
        return "127.0.0.1"
    try:
        address = ipaddress.ip_address(name)
    except ValueError:
        if _HOST_NAME.fullmatch(name):
            return name
        raise ValueError(
            "it must be this box's address or name, such as 192.168.1.20, with no http:// and no port"
        ) from None
    if address.is_unspecified or address.is_multicast:
        raise ValueError("it must be the one address that phones use; leave it unset to have it detected")
    return "127.0.0.1" if address.is_loopback else str(address)


def _url(typed: str, schemes: tuple[str, ...] = ("http", "https")) -> SplitResult:
    """The first of the schemes is assumed when none is typed."""
    wrong = ValueError(f"it must be an address such as {schemes[0]}://host:8080")
    try:
        url = urlsplit(typed if "://" in typed else f"{schemes[0]}://{typed}")
        port = url.port
    except ValueError:
        raise wrong from None
    if url.username is not None or url.query:
        raise ValueError("it must hold no password and nothing after a ?; keys have settings of their own")
    if url.scheme not in schemes or not url.hostname or port == 0 or re.search(r"[\s\"'<>]", typed):
        raise wrong
    return url


def api_url(typed: str) -> str:
    """The base of an OpenAI-compatible API, from a bare host or a whole endpoint."""
    url = _url(typed)
    base = url.path.rstrip("/").removesuffix("/chat/completions") if url.path.strip("/") else "/v1"
    return f"{url.scheme}://{url.netloc}{base}"


def base_url(typed: str) -> str:
    url = _url(typed, ("http", "https", "ws", "wss"))
    return f"{url.scheme}://{url.netloc}{url.path.rstrip('/')}"


def http_url(typed: str) -> str:
    url = _url(typed)
    return f"{url.scheme}://{url.netloc}{url.path.rstrip('/')}"


def home_assistant_url(typed: str) -> str:
    """People copy it from a dashboard's address bar. Home Assistant is never served under a path."""
    url = _url(typed.partition("?")[0])
    usual_port = "" if "://" in typed or url.port else ":8123"
    return f"{url.scheme}://{url.netloc}{usual_port}"


def entity_ids(typed: str) -> tuple[str, ...]:
    ids = tuple(typed.lower().replace(",", " ").split())
    if not all(re.fullmatch(r"(script|scene)\.\w+", one) for one in ids):
        raise ValueError("it must list scripts and scenes by their ids, such as script.bedtime")
    return ids


def calendars(typed: str) -> tuple[SecretStr, ...]:
    # A comma may also stand in a password or a query.
    addresses = re.split(r"\s*,[\s,]*(?=\w+://)", typed.strip(", "))
    return tuple(SecretStr(address) for address in dict.fromkeys(map(calendar_url, addresses)))


def notice_addresses(typed: str) -> tuple[SecretStr, ...]:
    """Apprise's, each perhaps after a person's name and an equals sign."""
    start = r"(?:[^,=:/]+=\s*)?\w+://"
    addresses = re.split(rf"\s*,[\s,]*(?={start})", typed.strip(", "))
    if not all(re.fullmatch(rf"{start}\S+", address) for address in addresses):
        raise ValueError(
            "it must be Apprise addresses with commas between, such as ntfys://TOPIC or Ada=ntfys://TOPIC"
        )
    return tuple(map(SecretStr, dict.fromkeys(addresses)))


def calendar_url(typed: str) -> str:
    with suppress(ValueError):
        url = urlsplit(re.sub(r"(?i)^webcals?://", "https://", typed))
        if url.scheme in ("http", "https") and url.hostname and url.port != 0 and not re.search(r"\s", typed):
            return url.geturl()
    raise ValueError(
        "it must be a CalDAV or iCalendar address, such as https://NAME:PASSWORD@host/calendars/, "
        "with the name and password percent-encoded"
    )


def passwords_in(address: str) -> list[str]:
    """As it is written there, and as it is meant."""
    found = re.match(r"\w+://[^:/]*:([^/]+)@", address)
    return list({found[1], unquote(found[1])}) if found else []


def coordinates(location: str) -> tuple[float, float] | None:
    """The latitude and longitude, unless it is the name of a place."""
    found = re.fullmatch(r"([+-]?\d+(?:\.\d+)?)\s*,\s*([+-]?\d+(?:\.\d+)?)", location)
    return (float(found[1]), float(found[2])) if found else None


def location(typed: str) -> str:
    place = " ".join(typed.split())
    if (point := coordinates(place)) and (abs(point[0]) > 90 or abs(point[1]) > 180):
        raise ValueError("it must be a latitude up to 90 and then a longitude up to 180, such as 38.72,-9.14")
    return place


def units(typed: str) -> str:
    if typed.lower() not in ("metric", "imperial"):
        raise ValueError("it must be metric or imperial")
    return typed.lower()


def origin(typed: str) -> str:
    url = _url(typed)
    return f"{url.scheme}://{url.netloc}"


def public_origin(typed: str) -> str:
    """Spelt as a browser spells it in the Origin header."""
    url = _url(typed, ("https", "http"))
    if url.scheme != "https":
        raise ValueError("it must start with https://, since browsers open the microphone nowhere else")
    if url.path.strip("/"):
        raise ValueError("it must have no path: give roomtone a host name of its own")
    return f"https://{url.netloc.lower().removesuffix(':443')}"


def websocket_url(typed: str) -> str:
    url = _url(typed, ("ws", "wss", "http", "https"))
    return f"{url.scheme.replace('http', 'ws')}://{url.netloc}{url.path.rstrip('/')}"


def join_url(typed: str) -> str:
    """A box's HTTPS address, and then the SHA-256 fingerprint of its CA, if it uses its own."""
    url = _url(typed, ("https",))
    fingerprint = url.path.strip("/").replace(":", "").lower()
    if not url.port or not re.fullmatch(r"([0-9a-f]{64})?", fingerprint):
        raise ValueError("it must be the whole address that `roomtone invite` prints on the box")
    return f"https://{url.netloc}/{fingerprint}"


def redis_url(typed: SecretStr) -> SecretStr:
    with suppress(ValueError):
        url = urlsplit(typed.get_secret_value())
        is_plain = re.fullmatch(r"/?[0-9]*", url.path) and not (url.query or url.fragment)
        if url.scheme in ("redis", "rediss") and url.hostname and url.port != 0 and is_plain:
            return typed
    raise ValueError("it must be such as redis://:PASSWORD@host:6379, with the password percent-encoded")


def _items(typed: str) -> list[str]:
    return [item.strip() for item in typed.split(",") if item.strip()]


def room_names(typed: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(room_name(item) for item in _items(typed)))


def wake_word(typed: str) -> str | None:
    phrase = " ".join(typed.split())
    if phrase.lower() in _OFF:
        return None
    if phrase.lower() in _ON or not any(character.isalpha() for character in phrase):
        raise ValueError("it must be the name to call the assistant by, such as juniper, or off")
    return phrase


def _engines(typed: str, kind: Kind) -> tuple[Engine, ...]:
    known = [row.id for row in rows(kind)]
    pairs = (item.partition(":") for item in _items(typed))
    engines = tuple(Engine(name.strip().lower(), model.strip() or None) for name, _, model in pairs)
    if not engines or any(engine.name not in known for engine in engines):
        raise ValueError(f"it must list engines, as engine or engine:model, from: {', '.join(known)}")
    return engines


def hearing_engines(typed: str) -> tuple[Engine, ...]:
    return _engines(typed, "hearing")


def voice_engines(typed: str) -> tuple[Engine, ...]:
    return _engines(typed, "voice")


def backends(typed: str) -> tuple[Engine, ...]:
    return _engines(typed, "backend")


def turn_detector(typed: str) -> str:
    known = [row.id for row in rows("turn_detector")]
    if typed.lower() not in known:
        raise ValueError(f"it must be one of: {', '.join(known)}")
    return typed.lower()
