"""What a person sees when the box is ready: the address, a QR code, and anything to know."""

import asyncio
import logging
import sys
import textwrap
from contextlib import suppress
from datetime import datetime

import segno

from roomtone.advice import with_commands_fitted
from roomtone.client import Client, Json, Refused, Unreachable
from roomtone.logs import logs_json
from roomtone.settings import Settings
from roomtone_cli import firewall
from roomtone_cli.probes import wait_for_parts

log = logging.getLogger(__name__)

REMIND_S = 30.0
MODEL_PATIENCE_S = 10.0
WIDTH = 78

# Black on white whatever the theme: many cameras cannot read a QR code that is the other way round.
_INK, _PLAIN = "\x1b[38;5;16;48;5;231m", "\x1b[0m"
_HALF_BLOCKS = " ▄▀█"


async def serve_and_welcome(settings: Settings) -> None:
    from token_server.server import serve

    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(serve(settings))
        tasks.create_task(_welcome(settings))


async def _welcome(settings: Settings) -> None:
    ports = await asyncio.to_thread(firewall.advice, settings)
    try:
        async with Client(settings) as client:
            await wait_for_parts(client)
            while not await _healthy_within(REMIND_S, client, "livekit", "agent"):
                missing = [name for name, healthy in (await client.health()).items() if not healthy]
                log.info("not ready yet; waiting for: %s", ", ".join(missing))
            if await _healthy_within(MODEL_PATIENCE_S, client, "llm"):
                show(await _banner("roomtone is ready.", client, ports))
                return
            # Phones can be paired meanwhile, and the page shows the same cause.
            problems = " ".join((await client.status())["problems"])
            show(await _banner(f"roomtone runs, but cannot answer yet. {problems}", client, ports))
            await wait_for_parts(client, "livekit", "agent", "llm")
            show(["roomtone is ready."])
    except (Unreachable, Refused) as error:  # The server is of use without its greeting.
        log.error("cannot print the address: %s", error)


async def _healthy_within(seconds: float, client: Client, *parts: str) -> bool:
    try:
        await asyncio.wait_for(wait_for_parts(client, *parts), seconds)
    except TimeoutError:
        return False
    return True


async def _banner(headline: str, client: Client, ports: list[str]) -> list[str]:
    status = await client.status()
    code = None
    if not status["has_owner"]:
        with suppress(Refused):  # A full disk stores no code. The notice says so.
            code = await client.pairing_code()
    return ["", headline, *invitation(status, code), *ports, *boxed(status["notice"]), ""]


def invitation(status: Json, code: Json | None) -> list[str]:
    """The link, its QR code and how to use it. With no code, for devices that are paired already."""
    link = code["url"] if code else status["url"]
    lines = ["", f"  {link}", "", *qr_lines(link, coloured=sys.stdout.isatty()), ""]
    if not code:
        return [*lines, "Open it on a paired device. To pair another, run `roomtone pair`."]
    until = datetime.fromisoformat(code["expires_at"]).astimezone().strftime("%H:%M %Z")
    becomes = "the owner's" if code["role"] == "owner" else "a member's"
    lines.append(f"Scan it with a phone on this network, or open the address and type {code['code']}.")
    lines.append(f"It pairs one device as {becomes}, until {until}. `roomtone pair` prints another.")
    if fingerprint := status["ca_fingerprint"]:
        lines += ["The certificate that the phone installs has this SHA-256 fingerprint:", f"  {fingerprint}"]
    return lines


def qr_lines(link: str, *, coloured: bool) -> list[str]:
    """Two rows of modules a line. Without colour it is drawn for light text on a dark ground."""
    rows = [[bool(dark) == coloured for dark in row] for row in segno.make_qr(link).matrix_iter(border=4)]
    rows.append([not coloured] * len(rows[0]))  # The number of rows is always odd.
    drawn = (
        "".join(_HALF_BLOCKS[2 * above + below] for above, below in zip(upper, lower, strict=True))
        for upper, lower in zip(rows[::2], rows[1::2], strict=True)
    )
    return [f"  {_INK}{line}{_PLAIN}" if coloured else f"  {line}" for line in drawn]


def boxed(notice: str | None) -> list[str]:
    if not notice:
        return []
    return ["", "!" * WIDTH, *textwrap.wrap(notice, WIDTH, break_on_hyphens=False), "!" * WIDTH]


def show(lines: list[str]) -> None:
    lines = [with_commands_fitted(line) for line in lines]
    if logs_json():
        log.info("%s", " ".join(line.strip() for line in lines if line.strip(f"{_HALF_BLOCKS}!")))
        return
    # One write, so that no other process's line lands inside the QR code.
    sys.stdout.write("\n".join(lines) + "\n")
    sys.stdout.flush()
