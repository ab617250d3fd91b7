"""Which language model a worker talks to."""

import ipaddress
from dataclasses import dataclass, field
from urllib.parse import urlsplit

_LOCAL_NAMES = (".local", ".lan", ".home.arpa", ".internal", ".localhost")


@dataclass(frozen=True)
class ModelChoice:
    url: str  # an OpenAI-compatible base, such as http://127.0.0.1:11434/v1
    model: str | None  # None: the first that the server lists
    key: str | None = field(default=None, repr=False)
    # Set when this is not the model that was wanted: why, and how to switch.
    notice: str | None = None
    leads_off_lan: bool = False  # for an address that only passes the words on

    @property
    def is_local(self) -> bool:
        """Whether words stay on the LAN, as far as the address shows."""
        if self.leads_off_lan:
            return False
        host = urlsplit(self.url).hostname or ""
        try:
            return not ipaddress.ip_address(host).is_global
        except ValueError:
            return "." not in host or host.endswith(_LOCAL_NAMES)
