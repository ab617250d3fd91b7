"""Runs the token server: both ports, the dispatcher, the timers, and the upkeep of store and certificate."""

import asyncio
import errno
import logging
import os
import ssl
from asyncio.sslproto import SSLProtocol
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from functools import partial

from aiohttp import web
from aiohttp.http import HttpProcessingError

from roomtone.address import lan_address
from roomtone.errors import SetupError
from roomtone.settings import LOOPBACK, Settings
from token_server import temporary_rooms, turns
from token_server.app import make_app
from token_server.box import Box, open_box
from token_server.network.mdns import Announcer
from token_server.network.site import is_loopback
from token_server.web_files import load_web_files

ADDRESS_CHECK_S = 5.0
# Event streams and sockets never end by themselves, so waiting longer for them only delays the exit.
_SHUTDOWN_WAIT_S = 0.2
# A client's first offer of media travels in the URL of /rtc/v1.
_LONGEST_URL_BYTES = 32 * 1024
# Two TLS records. asyncio's own 256 kB for each connection would be a third of all the memory in use.
_TLS_BUFFER_BYTES = 32 * 1024

log = logging.getLogger(__name__)
_http_log = logging.getLogger(f"{__name__}.http")
# Malformed HTTP gets its 400. A traceback for it would flood the log, and quote headers that hold keys.
_http_log.addFilter(
    lambda record: (
        not (
            record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | web.RequestPayloadError)
        )
    )
)


async def serve(settings: Settings) -> None:
    """Runs until cancelled. Raises SetupError if it cannot start."""
    address = await asyncio.to_thread(lan_address, settings)
    web_files = await asyncio.to_thread(load_web_files)
    async with open_box(settings, address, web_files) as box, _listening(box), asyncio.TaskGroup() as tasks:
        log.info("Serving %s", box.site.url)
        tasks.create_task(box.dispatcher.run())
        tasks.create_task(box.scheduler.run())
        tasks.create_task(box.journal.keep_saving())
        tasks.create_task(box.retention.run())
        tasks.create_task(box.forgetting.run())
        tasks.create_task(box.questions.run())
        tasks.create_task(box.home.run())
        tasks.create_task(box.library.run())
        tasks.create_task(box.players.run())
        tasks.create_task(box.outbox.run(box.connections.publish))
        tasks.create_task(
            box.routines.run(
                lambda: box.scheduler.clock.now().astimezone(box.scheduler.zone),
                partial(turns.run_routine, box),
            )
        )
        tasks.create_task(temporary_rooms.sweep(box))
        tasks.create_task(box.database.keep_erasing())
        tasks.create_task(_follow_address(box))


def listening_addresses(host: str | None) -> list[str]:
    """All interfaces, since a LAN address may change, unless the host is loopback."""
    if host and is_loopback(host):
        return sorted({LOOPBACK, host} - {"localhost"})
    # IPv6 addresses are often reachable from the internet, so they are opened only when asked for.
    return ["0.0.0.0", "::"] if host and ":" in host else ["0.0.0.0"]


@asynccontextmanager
async def _listening(box: Box) -> AsyncIterator[None]:
    SSLProtocol.max_size = _TLS_BUFFER_BYTES
    # No access log: the URL of /rtc holds a token.
    runner = web.AppRunner(
        make_app(box),
        access_log=None,
        logger=_http_log,
        shutdown_timeout=_SHUTDOWN_WAIT_S,
        max_line_size=_LONGEST_URL_BYTES,
        keepalive_timeout=75,
    )
    await runner.setup()
    try:
        for address in listening_addresses(box.settings.host):
            await _listen(runner, address, box.settings.port, "ROOMTONE_PORT", box.site.tls)
            await _listen(runner, address, box.settings.http_port, "ROOMTONE_HTTP_PORT", None)
        yield
    finally:
        await runner.cleanup()


async def _listen(
    runner: web.AppRunner, address: str, port: int, variable: str, tls: ssl.SSLContext | None
) -> None:
    try:
        await web.TCPSite(runner, address, port, ssl_context=tls).start()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            problem = f"Port {port} is in use. Stop the program that has it, or set {variable} to another."
        else:
            cause = os.strerror(error.errno) if error.errno else error
            problem = f"Cannot listen on port {port}: {cause}. Set {variable} to another."
        raise SetupError(problem) from error


async def _follow_address(box: Box) -> None:
    announcer = Announcer(box.settings.port)
    reported = None
    try:
        while True:
            await announcer.announce(box.site.address)
            await asyncio.sleep(ADDRESS_CHECK_S)
            problem = await asyncio.to_thread(_refresh_site, box)
            if problem and problem != reported:
                log.warning("%s", problem)
            reported = problem
    finally:
        await announcer.aclose()


def _refresh_site(box: Box) -> str | None:
    """Returns what is wrong, if anything. The last good certificate stays in use."""
    before, now = box.site.address, datetime.now(UTC)
    try:
        box.site.refresh(lan_address(box.settings), now)
    except (SetupError, OSError) as error:
        return str(error)
    if box.site.address != before:
        log.warning("The box's address changed. It is now at %s", box.site.url)
    return box.site.problem(now)
