"""A real Home Assistant on loopback, whose demonstration devices are arranged as a house."""

import asyncio
import json
import shutil
import signal
import subprocess
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Self

import aiohttp

from roomtone.settings import Settings
from tests.support.home_assistant.install import home_assistant_python
from tests.support.house import free_ports
from tests.support.recordings import small_settings
from tests.support.waiting import until
from token_server.home.socket import connected

_HERE = Path(__file__).parent
FLOORS = {"Upstairs": ("Bedroom", "Study", "Bathroom"), "Downstairs": ("Kitchen", "Living Room", "Hall")}
# The name, the area and any aliases of each entity that is exposed.
HOUSE = {
    "light.bed_light": ("Bed Light", "Bedroom"),
    "light.ceiling_lights": ("Ceiling Light", "Study", "Big Light"),
    "light.office_rgbw_lights": ("Desk Lamp", "Study"),
    "light.kitchen_lights": ("Kitchen Lights", "Kitchen"),
    "light.living_room_rgbww_lights": ("Floor Lamp", "Living Room"),
    "light.entrance_color_white_lights": ("Bathroom Light", "Bathroom"),
    "switch.decorative_lights": ("Smart Socket", "Study"),
    "input_boolean.gate_relay": ("Side Gate", None),
    "lock.front_door": ("Front Door", None),
    "lock.kitchen_door": ("Back Door", None),
    "cover.garage_door": ("Garage Door", None),
    "cover.hall_window": ("Hall Blind", "Hall"),
    "fan.living_room_fan": ("Living Room Fan", "Living Room"),
    "climate.heatpump": ("Heat Pump", "Study"),
    "media_player.living_room": ("TV", None),
    "vacuum.demo_vacuum_0_ground_floor": ("Roomba", None),
    "alarm_control_panel.security": ("Security", None),
    **{f"scene.{name}": (name.title(), None) for name in ("cosy", "welcome")},
    **{f"script.{name}": (name.title(), None) for name in ("bedtime", "party", "mystery")},
}


class HomeAssistant:
    def __init__(self, folder: Path) -> None:
        self.folder, self.port = folder, free_ports(1)
        self.url = f"http://127.0.0.1:{self.port}"
        self.process: subprocess.Popen | None = None

    async def __aenter__(self) -> Self:
        shutil.copy(_HERE / "configuration.yaml", self.folder)
        try:
            await self.start()
            await self._furnish()
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()

    @property
    def tokens(self) -> dict[str, str]:
        return json.loads((self.folder / "tokens.json").read_text())

    @property
    def variables(self) -> dict[str, str]:
        return {"ROOMTONE_HA_URL": self.url, "ROOMTONE_HA_TOKEN": self.tokens["admin"]}

    async def start(self) -> None:
        python = await home_assistant_python(small_settings().cache_dir)
        with (self.folder / "output.log").open("ab") as log:
            command = [python, "-I", _HERE / "launcher.py", self.folder, str(self.port)]
            self.process = subprocess.Popen(command, stdout=log, stderr=log)

        async def is_running() -> bool:
            assert self.process.poll() is None, (self.folder / "output.log").read_text()[-3000:]
            with suppress(aiohttp.ClientError, OSError):
                return (await self.rest("GET", "config"))["state"] == "RUNNING"
            return False

        await until(is_running, "Home Assistant to start", 240, every_s=0.3)

    async def stop(self) -> None:
        self.process.send_signal(signal.SIGTERM)
        await asyncio.to_thread(self.process.wait, 60)

    async def rest(self, method: str, path: str, body: Any = None) -> Any:
        headers = {"Authorization": f"Bearer {self.tokens['admin']}"}
        async with aiohttp.request(
            method, f"{self.url}/api/{path}", json=body, headers=headers, raise_for_status=True
        ) as answer:
            return await answer.json()

    def socket(self):
        return connected(Settings.model_validate(self.variables), lambda _: None)

    async def call(self, service: str, entities: str | list[str], **data: object) -> None:
        await self.rest("POST", f"services/{service.replace('.', '/')}", {"entity_id": entities, **data})

    async def state(self, entity: str) -> str:
        return (await self.rest("GET", f"states/{entity}"))["state"]

    async def states(self) -> dict[str, dict]:
        """Of the house's devices."""
        return {
            one["entity_id"]: one for one in await self.rest("GET", "states") if one["entity_id"] in HOUSE
        }

    async def expose(self, entities: list[str], *, to_assist: bool = True) -> None:
        async with self.socket() as socket:
            await socket.command(
                "homeassistant/expose_entity",
                assistants=["conversation"],
                entity_ids=entities,
                should_expose=to_assist,
            )

    async def _furnish(self) -> None:
        async with self.socket() as socket:
            areas = {}
            for floor, names in FLOORS.items():
                floor_id = (await socket.command("config/floor_registry/create", name=floor))["floor_id"]
                for name in names:
                    areas[name] = (
                        await socket.command("config/area_registry/create", name=name, floor_id=floor_id)
                    )["area_id"]
            for entity, (name, area, *aliases) in HOUSE.items():
                if not area:  # Some have no entry in the registry, so configuration.yaml names them all.
                    continue
                update = partial(socket.command, "config/entity_registry/update", entity_id=entity)
                if device := (await update(aliases=[None, *aliases]))["entity_entry"]["device_id"]:
                    await socket.command(
                        "config/device_registry/update",
                        device_id=device,
                        area_id=areas[area],
                        name_by_user=name,
                    )
                else:
                    await update(name=name, area_id=areas[area])
        await self.expose([one["entity_id"] for one in await self.rest("GET", "states")], to_assist=False)
        await self.expose(list(HOUSE))
