"""The commands that run a box. Each imports what it needs when called, which keeps `--help` quick."""

import json as jsonlib
from typing import Literal

from cli.exits import FAULT
from cli.service import run_service
from roomtone.local_names import for_native_code
from roomtone.settings import Settings
from roomtone.settings_loader import load_settings


def up() -> None:
    """Install what is missing, start everything, and print the address and a QR code."""
    from cli.box import run_box

    run_service("up", run_box)


def serve() -> None:
    """Run only the token server: the page, the API and the store."""
    from cli.welcome import serve_and_welcome

    run_service("server", serve_and_welcome)


def agent() -> None:
    """Run only an agent worker, after fetching its models. With ROOMTONE_JOIN, for another box."""
    from cli.worker import run_worker
    from roomtone.link import HAND_ON_S

    async def work(settings: Settings) -> None:
        if settings.livekit_url:
            url = await for_native_code(settings.livekit_url)
            settings = settings.model_copy(update={"livekit_url": url})
        await run_worker(settings)

    run_service("agent", work, winding_down_s=HAND_ON_S)


def livekit() -> None:
    """Run only the LiveKit media server, after installing it."""
    from cli.media_server import run_alone

    run_service("livekit", run_alone)


async def pair(*, role: Literal["owner", "member"] | None = None, json: bool = False) -> None:
    """Print a new single-use pairing code, as a link and a QR code.

    Parameters
    ----------
    role
        What the device becomes. By default the first is the owner and later ones are members.
    json
        Print the code, role, link and expiry as JSON.
    """
    from cli.welcome import invitation, show
    from roomtone.client import Client

    async with Client(load_settings()) as client:
        code = await client.pairing_code(role)
        if json:
            print(jsonlib.dumps({name: value for name, value in code.items() if name != "qr"}))
        else:
            show(invitation(await client.status(), code))


async def health(
    part: Literal["server", "livekit", "agent", "llm"] | None = None, *, json: bool = False
) -> int:
    """Say which parts are running, and exit with 1 unless all are.

    Parameters
    ----------
    part
        Let only this part decide the exit code.
    json
        Print one JSON object.
    """
    from roomtone.client import Client

    async with Client(load_settings()) as client:
        parts = {"server": True, **await client.health()}
    words = (f"{name}: {'ok' if healthy else 'not ready'}" for name, healthy in parts.items())
    print(jsonlib.dumps(parts) if json else "\n".join(words))
    return 0 if (parts[part] if part else all(parts.values())) else FAULT
