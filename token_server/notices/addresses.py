"""Apprise's addresses: ntfy, a webhook, Home Assistant and many more."""

import asyncio
import logging
import re
from urllib.parse import unquote

from roomtone.errors import SetupError
from roomtone.settings import Settings

# These would start a program on the box, or read one of its files.
_LOCAL = re.compile(
    r"(?i)^(dbus|kde|qt|glib|gio|gnome|macosx|windows|syslog)://|[?&;](template|pgp\w*|\w*(file|cert|path))="
)

logging.getLogger("apprise").setLevel(logging.CRITICAL)  # It quotes addresses, which hold keys.


def addresses_in(settings: Settings) -> list[tuple[str, str]]:
    """Each with the name of its person, which is empty for the whole household's."""
    parts = (re.fullmatch(r"(?s)(?:([^=:/]*)=)?(.*)", one.get_secret_value()) for one in settings.notify)
    return [((found[1] or "").strip(), found[2].strip()) for found in parts if found]


async def send(address: str, title: str, text: str) -> bool:
    """Raises SetupError for an address that cannot be used."""
    return await asyncio.to_thread(_send, address, title, text)


def preload() -> None:
    """Apprise imports a module for each of its services."""
    import apprise

    apprise.Apprise().add("json://localhost")


def _send(address: str, title: str, text: str) -> bool:
    import apprise  # It takes a second.

    sender, scheme = apprise.Apprise(), address.partition(":")[0]
    if _LOCAL.search(unquote(address)) or not sender.add(address):
        raise SetupError(
            f"That {scheme}:// address is not one that can be used. See Apprise's list of services."
        )
    return bool(sender.notify(text, title, body_format=apprise.NotifyFormat.TEXT))


async def trial(settings: Settings) -> str:
    for _, address in addresses_in(settings):
        if not await send(address, "roomtone", "Notices from roomtone will come here."):
            raise SetupError(f"The {address.partition(':')[0]}:// address did not take a notice. Check it.")
    return "A test notice was sent to each."
