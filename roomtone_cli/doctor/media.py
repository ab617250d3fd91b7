"""LiveKit, and the paths that sound takes to it."""

import asyncio
import contextlib
import secrets
import shutil
from collections.abc import AsyncIterator
from datetime import timedelta

import aiohttp
from livekit import api

from roomtone.errors import SetupError
from roomtone.keys import load_keys
from roomtone.settings import Settings
from roomtone_cli.doctor import ice
from roomtone_cli.doctor.finding import Finding, failed, ok, skipped
from roomtone_cli.install.programs import LIVEKIT_VERSION
from roomtone_cli.media_server import run_livekit
from roomtone_cli.ports import livekit_ports, require_free
from token_server.dispatch.livekit import LiveKit, LiveKitError

_ANSWER_S = 3.0
_START_S = 15.0
_SEE_LOG = "`roomtone up` restarts it by itself. If this lasts, see the lines marked `livekit` in the log."


@contextlib.asynccontextmanager
async def _admin(settings: Settings) -> AsyncIterator[LiveKit]:
    try:
        async with asyncio.timeout(_ANSWER_S), aiohttp.ClientSession() as http:
            yield LiveKit(settings.livekit_ws_url, load_keys(settings), http)
    except TimeoutError:
        raise LiveKitError("it does not answer") from None


async def livekit(settings: Settings) -> Finding:
    try:
        async with _admin(settings) as admin:
            await admin.rooms()
    except LiveKitError as error:
        elsewhere = "Check LIVEKIT_URL, LIVEKIT_API_KEY and LIVEKIT_API_SECRET, and that it runs."
        cause = f"LiveKit at {settings.livekit_ws_url} cannot be used: {error}."
        return failed("livekit", cause, elsewhere if settings.livekit_url else _SEE_LOG)
    return ok("livekit", f"It answers at {settings.livekit_ws_url}, and accepts this box's key.")


@contextlib.asynccontextmanager
async def trial_livekit(settings: Settings) -> AsyncIterator[Finding]:
    """Runs LiveKit as `roomtone up` would, so that media can be tried on a box that is stopped."""
    if obstacle := _obstacle_to_trial(settings):
        yield skipped("livekit", obstacle)
        return
    server = asyncio.create_task(run_livekit(settings, has_worked=lambda: False))
    try:
        deadline = asyncio.get_running_loop().time() + _START_S
        while (finding := await livekit(settings)).status != "ok":
            if server.done() or asyncio.get_running_loop().time() > deadline:
                break
            await asyncio.sleep(0.1)
        if finding.status == "ok":
            yield ok("livekit", "It was started for this check, and accepts this box's key.")
        else:
            yield failed("livekit", "It does not start.", "Run `roomtone livekit` to see why.")
    finally:
        server.cancel()
        await asyncio.gather(server, return_exceptions=True)


def _obstacle_to_trial(settings: Settings) -> str | None:
    installed = settings.cache_dir / "programs" / f"livekit-{LIVEKIT_VERSION}"
    if not (shutil.which("livekit-server") or installed.is_dir()):
        return "It is not installed yet; `roomtone up` installs it."
    try:
        load_keys(settings)
        require_free(livekit_ports(settings))
    except SetupError:
        return "It needs the box's keys and free ports."
    return None


async def path(settings: Settings, protocol: str) -> Finding:
    name, keys, room = f"media_{protocol}", load_keys(settings), f"doctor-{secrets.token_hex(4)}"
    if protocol == "tcp" and settings.loopback_only and not settings.livekit_url:
        return skipped(name, "It is off while ROOMTONE_HOST is 127.0.0.1.")
    token = (
        api.AccessToken(keys.livekit_key, keys.livekit_secret)
        .with_identity("doctor")
        .with_grants(api.VideoGrants(room_join=True, room=room, hidden=True))  # so no agent is sent
        .with_ttl(timedelta(minutes=1))
    )
    try:
        async with ice.offer_from(settings.livekit_ws_url.rstrip("/"), token.to_jwt()) as offer:
            offered = [candidate for candidate in offer.candidates if candidate.protocol == protocol]
            answered = await asyncio.gather(*(ice.answers(candidate, offer) for candidate in offered))
    finally:
        with contextlib.suppress(LiveKitError):
            async with _admin(settings) as admin:
                await admin.close_room(room)
    if not offered:
        remedy = (
            "Set `rtc.udp_port` and `rtc.tcp_port` in its configuration."
            if settings.livekit_url
            else _SEE_LOG
        )
        return failed(name, f"LiveKit offers no {protocol.upper()} address for media.", remedy)
    tried = next((one for one, works in zip(offered, answered, strict=True) if works), offered[0])
    place = f"{tried.address} port {tried.port}/{protocol}"
    if any(answered):
        return ok(name, f"LiveKit answers a phone's connectivity check at {place}.")
    return failed(
        name,
        f"LiveKit sends phones to {place}, and does not answer there.",
        f"Let {tried.port}/{protocol} through the firewall, and see that ROOMTONE_HOST is right.",
    )
