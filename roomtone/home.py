"""Home Assistant's devices, as the token server tells an agent of them."""

from typing import Literal

from pydantic import BaseModel, Field

Action = Literal[
    "on", "off", "brightness", "brighter", "colour", "warmth", "open", "close", "position", "lock", "unlock",
    "temperature", "warmer", "speed", "pause", "resume", "next", "volume", "dock", "stop", "arm", "disarm",
]  # fmt: skip

_SWITCHED = {"on": "turn_on", "off": "turn_off"}
# By domain, the service that carries out each action. "Off" unlocks nothing, and "on" opens nothing.
SERVICES: dict[str, dict[str, str]] = {
    "light": _SWITCHED | dict.fromkeys(("brightness", "brighter", "colour", "warmth"), "turn_on"),
    **dict.fromkeys(("switch", "input_boolean", "humidifier"), _SWITCHED | {"stop": "turn_off"}),
    "fan": _SWITCHED | {"speed": "set_percentage", "stop": "turn_off"},
    "cover": {
        "open": "open_cover",
        "close": "close_cover",
        "position": "set_cover_position",
        "stop": "stop_cover",
    },
    "lock": {"lock": "lock", "unlock": "unlock", "open": "unlock"},
    "climate": _SWITCHED | dict.fromkeys(("temperature", "warmer"), "set_temperature"),
    "media_player": _SWITCHED
    | {"pause": "media_pause", "stop": "media_pause", "resume": "media_play", "next": "media_next_track"}
    | {"volume": "volume_set"},
    "vacuum": {"on": "start", "resume": "start", "pause": "pause", "stop": "stop"}
    | dict.fromkeys(("off", "dock"), "return_to_base"),
    "scene": {"on": "turn_on"},
    "script": {"on": "turn_on"},
    "alarm_control_panel": {"arm": "alarm_arm_away", "disarm": "alarm_disarm"},
    "sensor": {},
    "binary_sensor": {},
}


class Entity(BaseModel, frozen=True):
    id: str
    name: str
    aliases: tuple[str, ...] = ()
    area: str | None = None
    device_class: str | None = None

    @property
    def domain(self) -> str:
        return self.id.partition(".")[0]


class Place(BaseModel, frozen=True):
    """An area, or a floor."""

    name: str
    aliases: tuple[str, ...] = ()
    areas: tuple[str, ...]  # the ids of those that it covers
    is_floor: bool = False


class Catalogue(BaseModel):
    """What is exposed to Assist."""

    entities: list[Entity] = Field(default_factory=list)
    places: list[Place] = Field(default_factory=list)


class State(BaseModel):
    id: str
    state: str
    unit: str = ""
    level: float | None = Field(
        default=None, description="Brightness or position in per cent, or a set point."
    )
    temperature: float | None = Field(default=None, description="As a thermostat measures it.")


class Result(State):
    outcome: Literal["done", "under_way", "unavailable", "unsupported", "failed", "needs_yes"]


class Results(BaseModel):
    results: list[Result]
