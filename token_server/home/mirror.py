"""Home Assistant as it is now. The connection heals by itself, and follows the settings."""

import asyncio
import hashlib
import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from roomtone.errors import SetupError
from roomtone.home import Catalogue, Entity
from roomtone.household import Connection
from roomtone.settings import Settings
from token_server.home.catalogue import read_catalogue
from token_server.home.socket import CommandFailed, Json, Socket, TokenRefused, connected
from token_server.refusal import Refusal
from token_server.setup.connections import Connections
from token_server.setup.live_settings import LiveSettings

# An agent waits five seconds for the box.
ANSWER_S = 3.0
RETRY_S = 1.0
# Home Assistant may ban an address that keeps giving a wrong token, and notifies the owner of each try.
RETRY_TOKEN_S = 60.0
# Exposing an entity that has no registry entry sends no event.
REFRESH_S = 10.0
_SETTLE_S = 0.2
_LOAD_S = 60.0
_REGISTRIES = ("entity", "device", "area", "floor")

log = logging.getLogger(__name__)


class Home:
    def __init__(self, live: LiveSettings, connections: Connections) -> None:
        self.catalogue = Catalogue()
        self.exposed: dict[str, Entity] = {}
        self.states: dict[str, Json] = {}  # of every entity: a scene may hold a lock that is not exposed
        self.problem: SetupError | None = None
        self._live, self._connections = live, connections
        self._socket: Socket | None = None
        self._is_outdated = asyncio.Event()
        self._watchers: set[asyncio.Event] = set()

    async def run(self) -> None:
        while True:
            settings = self._live.current
            self._take(Catalogue(), {})
            self.problem = None
            staying = (
                asyncio.create_task(self._stay_connected(settings))
                if settings.ha_url and settings.ha_token
                else None
            )
            try:
                await self._live.changed_from(settings, "ha_url", "ha_token")
            finally:
                if staying:
                    staying.cancel()
                    await asyncio.wait([staying])

    def require(self) -> Socket:
        if self._socket:
            return self._socket
        if not self._live.current.ha_url:
            raise Refusal(
                409, "no_home", "Home Assistant is not connected. The owner can do that in Settings."
            )
        if isinstance(self.problem, TokenRefused):
            raise Refusal(503, "home_refused", str(self.problem))
        raise Refusal(503, "home_down", "Home Assistant does not answer. Check that it runs.")

    async def command(self, kind: str, /, **fields: object) -> Any:
        """Raises CommandFailed or Refusal."""
        try:
            async with asyncio.timeout(ANSWER_S):
                return await self.require().command(kind, **fields)
        except (TimeoutError, ConnectionError):
            raise Refusal(
                504, "home_slow", "Home Assistant did not answer in time. See whether it did that."
            ) from None

    async def until(self, condition: Callable[[], bool], within_s: float) -> None:
        """Looks again at each change of state."""
        self._watchers.add(changed := asyncio.Event())
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(within_s):
                    while not condition():
                        changed.clear()
                        await changed.wait()
        finally:
            self._watchers.discard(changed)

    def forecaster(self) -> str | None:
        """A weather entity with a daily or twice-daily forecast."""
        found = [
            one
            for one, state in self.states.items()
            if one.startswith("weather.") and state["attributes"].get("supported_features", 0) & 0b101
        ]
        return min(found, default=None)

    async def _stay_connected(self, settings: Settings) -> None:
        while True:
            try:
                async with connected(settings, self._on_event) as socket:
                    await self._follow(socket)
            except (SetupError, CommandFailed, OSError) as error:
                problem = (
                    error
                    if isinstance(error, SetupError)
                    else SetupError("Home Assistant stopped answering. It is tried again by itself.")
                )
                if str(problem) != str(self.problem):
                    log.warning("%s", problem)
                self.problem = problem
            except Exception:  # It must not take the token server with it.
                log.exception("Home Assistant sent something that is not understood.")
            finally:
                self._socket = None
            await asyncio.sleep(RETRY_TOKEN_S if isinstance(self.problem, TokenRefused) else RETRY_S)

    async def _follow(self, socket: Socket) -> None:
        async with asyncio.timeout(_LOAD_S):
            for event in ("state_changed", *(f"{name}_registry_updated" for name in _REGISTRIES)):
                await socket.command("subscribe_events", event_type=event)
            states = {state["entity_id"]: state for state in await socket.command("get_states")}
            self.states = states
        while not socket.reading.done():
            self._is_outdated.clear()
            async with asyncio.timeout(_LOAD_S):
                self._take(await read_catalogue(socket, states), states)
            self._socket, self.problem = socket, None
            outdated = asyncio.create_task(self._is_outdated.wait())
            try:
                await asyncio.wait(
                    [outdated, socket.reading], timeout=REFRESH_S, return_when=asyncio.FIRST_COMPLETED
                )
            finally:
                outdated.cancel()
            if not socket.reading.done():
                await asyncio.sleep(_SETTLE_S)  # Changes come in bursts.

    def _take(self, catalogue: Catalogue, states: dict[str, Json]) -> None:
        self.catalogue, self.states = catalogue, states
        self.exposed = {entity.id: entity for entity in catalogue.entities}
        brings: list[Connection] = ["weather"] if self.forecaster() else []
        if any(entity.domain == "calendar" for entity in catalogue.entities):
            brings.append("calendar")
        version = hashlib.sha256(catalogue.model_dump_json().encode()).hexdigest()[:16]
        self._connections.home_version = version if states else ""
        self._connections.provide("home", brings)

    def _on_event(self, event: Json) -> None:
        if event["event_type"] != "state_changed":
            self._is_outdated.set()
            return
        entity, new = event["data"]["entity_id"], event["data"]["new_state"]
        old = self.states.pop(entity, None)
        if new:
            self.states[entity] = new
        if not (old and new) or old["attributes"].get("friendly_name") != new["attributes"].get(
            "friendly_name"
        ):
            self._is_outdated.set()
        for watcher in self._watchers:
            watcher.set()
