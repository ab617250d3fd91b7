"""The owner's connections and household settings. None of them can start a program or load code."""

import asyncio
from typing import Literal

from aiohttp import web
from pydantic import BaseModel, Field, RootModel, SecretStr, ValidationError

from roomtone.errors import SetupError
from roomtone.settings import Settings
from token_server.refusal import Refusal
from token_server.routes.call import ApiRequest, answer
from token_server.setup.live_settings import ADDRESS_OF, in_force, is_fixed
from token_server.setup.trials import NEEDS, run_trial

PARTS = {
    "home": ("ha_url", "ha_token"),
    "scripts": ("ha_trusted",),
    "weather": ("location",),
    "calendar": ("calendars",),
    "radio": ("radio_directory",),
    "notify": ("notify",),
    "model": ("llm_url", "llm_model", "llm_key"),
    "mcp": ("mcp_url", "mcp_token"),
    "household": ("time_zone", "units", "wake_word"),
}
_SECRET = ("ha_token", "calendars", "notify", "llm_key", "mcp_token")

_saving = asyncio.Lock()


class Values(RootModel[dict[str, str | None]]):
    """By name, as they would be written in `.env`. Null or nothing clears one, and one left out stays."""


class Shown(BaseModel):
    value: str | None = Field(description="Never a secret's.")
    is_set: bool
    is_fixed: bool = Field(description="By the environment.")


class SetupView(BaseModel):
    settings: dict[str, Shown]
    found: str = Field(default="", description="What the trial of a change found.")


class Trials(BaseModel):
    trials: dict[str, tuple[Literal["ok", "failed"], str]]


async def read(call: ApiRequest) -> web.Response:
    return answer(_view(call))


async def change(call: ApiRequest) -> web.Response:
    live, part, given = call.box.live, call.id, (await call.body(Values)).root
    if part not in PARTS or given.keys() - set(PARTS[part]):
        parts = "; ".join(f"{name} ({', '.join(fields)})" for name, fields in PARTS.items())
        raise Refusal(400, "bad_request", f"That cannot be set here. These can: {parts}.")
    if fixed := [field for field in given if is_fixed(live.environment, field)]:
        raise Refusal(
            409, "fixed", f"ROOMTONE_{fixed[0].upper()} is fixed by the environment. Change it there."
        )
    before = live.saved
    saved = {field: text for field, value in {**before, **given}.items() if (text := (value or "").strip())}
    try:
        for field, address in ADDRESS_OF.items():
            has_moved = getattr(Settings.model_validate(saved), address) != getattr(
                Settings.model_validate(before), address
            )
            if has_moved and field not in given:
                saved.pop(field, None)
        settings = in_force(live.environment, saved)
        found = await run_trial(part, settings) if part in NEEDS and getattr(settings, NEEDS[part]) else ""
    except ValidationError as error:
        flaw = error.errors(include_input=False)[0]["msg"].removeprefix("Value error, ")
        raise Refusal(400, "bad_request", f"Nothing was saved: {flaw}.") from None
    except SetupError as error:
        raise Refusal(422, "trial_failed", f"Nothing was saved. {error}") from None
    async with _saving:  # Another part may have been saved during the trial.
        kept = {field: text for field, text in live.saved.items() if field not in PARTS[part]}
        await live.save(kept | {field: text for field, text in saved.items() if field in PARTS[part]})
    return answer(_view(call, found))


async def trials(call: ApiRequest) -> web.Response:
    async def tried(part: str) -> tuple[Literal["ok", "failed"], str]:
        try:
            return "ok", await run_trial(part, call.box.settings)
        except SetupError as error:
            return "failed", str(error)

    parts = [part for part, field in NEEDS.items() if getattr(call.box.settings, field)]
    return answer(Trials(trials=dict(zip(parts, await asyncio.gather(*map(tried, parts)), strict=True))))


def _view(call: ApiRequest, found: str = "") -> SetupView:
    shown, setup = {}, call.box.connections.setup
    for field in (field for fields in PARTS.values() for field in fields):
        value = getattr(call.box.settings, field)
        text = ",".join(value) if field == "ha_trusted" else value or getattr(setup, field, None)
        is_secret = field in _SECRET or isinstance(value, SecretStr) or "@" in str(text)
        shown[field] = Shown(
            value=None if is_secret else text,
            is_set=bool(value),
            is_fixed=is_fixed(call.box.live.environment, field),
        )
    return SetupView(settings=shown, found=found)
