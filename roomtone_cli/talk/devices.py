"""The sound devices that PortAudio finds, and which of them is meant."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from roomtone.errors import SettingsError, SetupError

Role = Literal["microphone", "speaker"]

_OPTIONS = {"microphone": "--input", "speaker": "--output"}
_OR_FILES = "To do without, give --input and --output a WAV file each."


@dataclass(frozen=True)
class Device:
    number: int
    name: str
    roles: tuple[Role, ...]
    default_for: tuple[Role, ...] = ()


def portaudio() -> Any:
    try:
        import sounddevice
    except OSError:
        raise SetupError(
            "There is no sound system: the PortAudio library is not installed. Install it, on Debian and "
            f"Raspberry Pi OS with `sudo apt install libportaudio2`. {_OR_FILES}"
        ) from None
    except Exception as error:  # Its own error class cannot be imported if it does not start.
        raise SetupError(
            f"There is no sound system: {error}. Start PipeWire or PulseAudio for this user. {_OR_FILES}"
        ) from None
    return sounddevice


def find_devices() -> list[Device]:
    library = portaudio()
    defaults: dict[Role, int] = {
        "microphone": library.default.device[0],
        "speaker": library.default.device[1],
    }
    devices = []
    for number, found in enumerate(library.query_devices()):
        channels = {"microphone": found["max_input_channels"], "speaker": found["max_output_channels"]}
        roles = tuple(role for role in defaults if channels[role])
        devices.append(Device(number, found["name"], roles, tuple(r for r in roles if defaults[r] == number)))
    if not devices:
        raise SetupError(
            "There is no sound system: no microphone or speaker was found. Plug one in, and check that this "
            f"user is in the `audio` group, or that PipeWire or PulseAudio runs for it. {_OR_FILES}"
        )
    return devices


def choose(devices: Sequence[Device], role: Role, typed: str | None) -> Device:
    option, able = _OPTIONS[role], [device for device in devices if role in device.roles]
    if not able:
        raise SetupError(
            f"No {role} was found. Plug one in and close programs that hold it, or give {option} a WAV file."
        )
    if typed is None:
        return next((device for device in able if role in device.default_for), able[0])
    wanted = typed.strip().casefold()
    found = [device for device in able if wanted in (str(device.number), device.name.casefold())]
    if not found and not wanted.isdigit():
        found = [device for device in able if wanted in device.name.casefold()]
    if len(found) == 1:
        return found[0]
    choices = ", ".join(f"{device.number} ({device.name})" for device in found or able)
    fits = f"fits more than one {role}" if found else f"is no {role} and no WAV file"
    raise SettingsError(f"{option} is {typed!r}, which {fits}. Choose from: {choices}.")


def device_lines(devices: Sequence[Device]) -> list[str]:
    def mark(device: Device, role: Role) -> str:
        return "default" if role in device.default_for else "yes" if role in device.roles else "-"

    rows = [
        (str(each.number), mark(each, "microphone"), mark(each, "speaker"), each.name) for each in devices
    ]
    heading = ("NUMBER", "MICROPHONE", "SPEAKER", "NAME")
    return [f"{number:6}  {hears:10}  {plays:7}  {name}" for number, hears, plays, name in [heading, *rows]]
