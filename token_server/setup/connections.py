"""What the box is connected to, and the telling of every agent when that or the household changes."""

from collections.abc import Callable, Iterable, Sequence

from tzlocal import get_localzone

from roomtone.household import Connection, Routine, Setup
from roomtone.link import SetupChanged
from roomtone.media import Station
from roomtone.settings import Settings
from token_server.setup.live_settings import LiveSettings
from token_server.setup.units import usual_units
from token_server.store.devices import Devices


def configured(settings: Settings) -> set[Connection]:
    """One that is down for now still counts: its skill says so."""
    given: dict[Connection, object] = {
        "home": settings.ha_url and settings.ha_token,
        "weather": settings.location,
        "calendar": settings.calendars,
        "media": settings.music_dir or settings.radio_directory,
        "notify": settings.notify,
    }
    return {connection for connection, value in given.items() if value}


class Connections:
    def __init__(self, live: LiveSettings, devices: Devices, tell: Callable[[SetupChanged], None]) -> None:
        self._live = live
        self._devices = devices
        self._tell = tell
        self._provided: dict[Connection, frozenset[Connection]] = {}
        self.home_version = ""
        self.routines: tuple[Routine, ...] = ()
        self.stations: Callable[[], Sequence[Station]] = tuple
        self.people: Callable[[], tuple[str, ...]] = tuple
        self._told = self.setup
        live.on_change(self.publish)

    @property
    def setup(self) -> Setup:
        settings = self._live.current
        time_zone = settings.time_zone or self._devices.time_zone
        stations, people = self.stations(), self.people()
        saved: dict[Connection, object] = {"media": stations, "notify": people}
        connected = configured(settings).union(name for name, some in saved.items() if some)
        return Setup(
            time_zone=time_zone,
            units=settings.units or usual_units(time_zone or str(get_localzone())),
            connected=frozenset(connected.union(*(self._provided.get(one, ()) for one in connected))),
            home_version=self.home_version,
            routines=self.routines,
            stations=tuple(one.name for one in stations if one.kind == "radio"),
            people=people,
            wake_word=settings.wake_word if "wake_word" in self._live.saved else None,
        )

    def provide(self, source: Connection, others: Iterable[Connection]) -> None:
        """All that one connection brings with it, as Home Assistant may bring a forecast or calendars."""
        self._provided[source] = frozenset(others)
        self.publish()

    def publish(self) -> None:
        if (setup := self.setup) != self._told:
            self._told = setup
            self._tell(SetupChanged(setup=setup))
