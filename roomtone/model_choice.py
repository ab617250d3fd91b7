"""Which language model a worker talks to."""

import ipaddress
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from roomtone.model_speed import Speed

SMALL_MODEL = "smollm2-360m-instruct:q8_0"
_LOCAL_NAMES = (".local", ".lan", ".home.arpa", ".internal", ".localhost")

# A model that is replaced while the worker runs, by its server and name. Rooms keep their first choice.
_successors: dict[tuple[str, str | None], "ModelChoice"] = {}


@dataclass(frozen=True)
class ModelChoice:
    url: str  # an OpenAI-compatible base, such as http://127.0.0.1:11434/v1
    model: str | None  # None: the first that the server lists
    key: str | None = field(default=None, repr=False)
    # Set when this is not the model that was wanted: why, and how to switch.
    notice: str | None = None
    leads_off_lan: bool = False  # for an address that only passes the words on
    speed: Speed | None = None  # as measured on the box, where roomtone loaded the model itself
    slots: int = 1  # conversations that its server caches, if it has to be led to the right one

    @property
    def current(self) -> "ModelChoice":
        """This choice, or the one that has taken its place."""
        return _successors.get((self.url, self.model), self)

    def give_way_to(self, successor: "ModelChoice") -> None:
        """For every room of this process, from its next request on."""
        before = self.current
        for key in [key for key, choice in _successors.items() if choice is before]:
            _successors[key] = successor
        _successors[self.url, self.model] = _successors[successor.url, successor.model] = successor

    @property
    def full_notice(self) -> str | None:
        """All that a page should say about the model."""
        too_slow = self.speed and self.speed.is_too_slow and f"{self.speed.verdict} {self.speed.REMEDY}"
        return " ".join(part for part in (self.notice, too_slow) if part) or None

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
