"""`roomtone config`: the settings in force."""

import json as jsonlib

from pydantic import SecretStr

from roomtone.address import lan_address
from roomtone.keys import load_keys
from roomtone.logs import MASK
from roomtone.setting_values import Engine
from roomtone.settings import VARIABLES, Settings
from roomtone.settings_loader import load_settings

Value = str | int | list[str] | None


def config(*, json: bool = False, show_secrets: bool = False) -> None:
    shown = effective(load_settings(), show_secrets=show_secrets)
    if json:
        print(jsonlib.dumps(shown, indent=2))
        return
    for name, value in shown.items():
        if value is None:
            print(f"{name}=off" if name == "ROOMTONE_WAKE_WORD" else f"# {name}=")
        else:
            text = ",".join(value) if isinstance(value, list) else str(value)
            needs_quotes = any(character in text for character in " #'\"")
            print(f"{name}={jsonlib.dumps(text, ensure_ascii=False) if needs_quotes else text}")


def effective(settings: Settings, *, show_secrets: bool) -> dict[str, Value]:
    """Every setting, with the detected address and the generated keys filled in."""
    shown = {name: _plain(value, show_secrets) for name, (_, value) in zip(VARIABLES, settings, strict=True)}
    shown["ROOMTONE_HOST"] = lan_address(settings)
    if show_secrets:
        keys = load_keys(settings)
        shown["ROOMTONE_API_KEY"] = keys.api_key
        shown["LIVEKIT_API_KEY"] = keys.livekit_key
        shown["LIVEKIT_API_SECRET"] = keys.livekit_secret
    else:
        shown.update(dict.fromkeys(("ROOMTONE_API_KEY", "LIVEKIT_API_KEY", "LIVEKIT_API_SECRET"), MASK))
    return shown


def _plain(value: object, show_secrets: bool) -> Value:
    match value:
        case SecretStr():
            return value.get_secret_value() if show_secrets else MASK
        case (Engine(), *_):
            return ",".join(map(str, value))
        case tuple():
            return [str(one) for one in value]
        case None | int():
            return value
        case _:
            return str(value)
