"""Configures and runs the LiveKit server, and follows the box's address."""

import asyncio
import ipaddress
import json
import logging
import os
import time
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from pydantic import SecretStr

from roomtone.address import in_url, interfaces, media_address
from roomtone.errors import SettingsError
from roomtone.keys import Keys, load_keys
from roomtone.local_names import for_native_code
from roomtone.settings import LOOPBACK, Settings
from roomtone_cli.install import programs
from roomtone_cli.ports import livekit_ports, require_free
from roomtone_cli.processes import Command
from roomtone_cli.supervisor import STEADY_S, Probe, keep_running

log = logging.getLogger(__name__)

ADDRESS_CHECK_S = 5.0

_LEVELS = {"warn": logging.WARNING, "info": logging.INFO, "debug": logging.DEBUG}
_FACTS_SHOWN = ("room", "participant", "error")
# Sized for thousands of calls, and what follows any phone that leaves without a goodbye.
_HARMLESS = ("UDP receive buffer is too small", "error reading data channel")
_MEANT_FOR_ANOTHER_WORKER = "worker not available"


def livekit_config(settings: Settings, keys: Keys, address: str, own: Collection[str]) -> dict[str, Any]:
    """LiveKit's configuration for media at `address`, on a box whose interfaces have the addresses `own`."""
    rtc: dict[str, Any] = {
        "node_ip": address,
        "use_external_ip": False,
        "udp_port": settings.livekit_port + 2,
        # This port cannot be kept to one interface.
        "tcp_port": 0 if address == LOOPBACK else settings.livekit_port + 1,
        "enable_loopback_candidate": address == LOOPBACK,
        # Given none, LiveKit sends every client to Google's and Twilio's. A LAN needs no STUN, so this names
        # a closed port of the box. Not the media port: WebRTC drops media that comes from a STUN server.
        "stun_servers": [f"{in_url(address)}:{settings.livekit_port}"],
    }
    # Behind Docker Desktop or NAT the address is another machine's, and packets come in on any interface.
    if address in own:
        rtc["ips"] = {"includes": [str(ipaddress.ip_network(address))]}
    return {
        "port": settings.livekit_port,
        "bind_addresses": [LOOPBACK],
        "rtc": rtc,
        "keys": {keys.livekit_key: keys.livekit_secret},
        "logging": {"json": True, "level": "info" if settings.log_level == "debug" else "warn"},
        **(_as_one_node(settings.redis_url.get_secret_value()) if settings.redis_url else {}),
    }


def _as_one_node(redis_url: str) -> dict[str, Any]:
    """Nodes talk only through Redis, so each one's signalling port can stay on loopback."""
    url = urlsplit(redis_url)
    return {
        "redis": {
            "address": f"{in_url(str(url.hostname))}:{url.port or 6379}",
            "username": unquote(url.username or ""),
            "password": unquote(url.password or ""),
            "db": int(url.path.strip("/") or 0),
            "use_tls": url.scheme == "rediss",
        },
        # Not by rooms, which stay open when empty, nor by clients, who all count at the box's node too.
        "node_selector": {"kind": "any", "sort_by": "tracks", "algorithm": "lowest"},
    }


def readable(line: str) -> tuple[int, str]:
    """The level and the gist of a line of LiveKit's log, whose whole can hold pages of SDP and stack."""
    try:
        entry = json.loads(line)
        level, message = _LEVELS.get(entry["level"], logging.ERROR), str(entry["msg"])
    except (ValueError, KeyError, TypeError):
        return logging.ERROR, line  # a panic, or a refused configuration
    facts = [f"{name}={entry[name]}" for name in _FACTS_SHOWN if entry.get(name)]
    is_harmless = message.startswith(_HARMLESS) or entry.get("error") == _MEANT_FOR_ANOTHER_WORKER
    return logging.DEBUG if is_harmless else level, " ".join([message, *facts])


async def run_alone(settings: Settings) -> None:
    if settings.livekit_url:
        raise SettingsError("LIVEKIT_URL names a LiveKit that runs elsewhere. Unset it to run one here.")
    require_free(livekit_ports(settings))
    await programs.livekit_server(settings)
    started = time.monotonic()
    await run_livekit(settings, has_worked=lambda: time.monotonic() - started > STEADY_S)


async def run_livekit(settings: Settings, has_worked: Callable[[], bool], probe: Probe | None = None) -> None:
    """Runs until cancelled."""
    program = await programs.livekit_server(settings)
    keys = load_keys(settings)
    if settings.redis_url:
        url = await for_native_code(settings.redis_url.get_secret_value())
        settings = settings.model_copy(update={"redis_url": SecretStr(url)})

    def current_config() -> dict[str, Any]:
        return livekit_config(settings, keys, media_address(settings), [i.address for i in interfaces()])

    config = await asyncio.to_thread(current_config)
    while True:
        async with asyncio.TaskGroup() as tasks:
            server = tasks.create_task(keep_running("livekit", _command(program, config), has_worked, probe))
            in_use = config
            while config == in_use:
                await asyncio.sleep(ADDRESS_CHECK_S)
                config = await asyncio.to_thread(current_config)
            log.info("the network has changed; restarting livekit on %s", config["rtc"]["node_ip"])
            server.cancel()


def _command(program: Path, config: dict[str, Any]) -> Command:
    def relay(line: str) -> None:
        level, text = readable(line)
        log.log(level, "%s", text, extra={"source": "livekit"})

    # JSON is YAML. In the environment, the secret is neither on disk nor in the process list.
    # After one signal LiveKit waits for everyone to hang up; a second ends it.
    # It inherits nothing else: it would obey a REDIS_HOST or NODE_IP that was meant for another program.
    environment = {"LIVEKIT_CONFIG": json.dumps(config), "PATH": os.environ.get("PATH", os.defpath)}
    return Command((str(program),), environment, relay, stop_signals=2, inherits_env=False)
