"""The commands that run a box. Each imports what it needs when called, which keeps the others quick."""

import json as jsonlib
from typing import Literal

from roomtone.local_names import for_native_code
from roomtone.settings import Settings
from roomtone.settings_loader import load_settings
from roomtone_cli.exits import FAULT
from roomtone_cli.service import run_service


def up() -> None:
    from roomtone_cli.box import run_box

    run_service("up", run_box)


def serve() -> None:
    from roomtone_cli.welcome import serve_and_welcome

    run_service("server", serve_and_welcome)


def agent() -> None:
    from roomtone.link import HAND_ON_S
    from roomtone_cli.worker import run_worker

    async def work(settings: Settings) -> None:
        if settings.livekit_url:
            url = await for_native_code(settings.livekit_url)
            settings = settings.model_copy(update={"livekit_url": url})
        await run_worker(settings)

    run_service("agent", work, winding_down_s=HAND_ON_S)


def livekit() -> None:
    from roomtone_cli.media_server import run_alone

    run_service("livekit", run_alone)


async def pair(*, role: Literal["owner", "member"] | None = None, json: bool = False) -> None:
    from roomtone.client import Client
    from roomtone_cli.welcome import invitation, show

    async with Client(load_settings()) as client:
        code = await client.pairing_code(role)
        if json:
            print(jsonlib.dumps({name: value for name, value in code.items() if name != "qr"}))
        else:
            show(invitation(await client.status(), code))


async def health(
    part: Literal["server", "livekit", "agent", "llm"] | None = None, *, json: bool = False
) -> int:
    from roomtone.client import Client

    async with Client(load_settings()) as client:
        parts = {"server": True, **await client.health()}
    words = (f"{name}: {'ok' if healthy else 'not ready'}" for name, healthy in parts.items())
    print(jsonlib.dumps(parts) if json else "\n".join(words))
    return 0 if (parts[part] if part else all(parts.values())) else FAULT
