"""A loopback port that leads to the box's HTTPS port.

LiveKit's native client can be given an authority only for the whole process. Through here every client
of a worker trusts the box's CA for the box alone. It adds no credentials, so the port opens nothing new.
"""

import asyncio
import logging
import socket
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress

from roomtone.link import LEASE_S
from roomtone.settings import LOOPBACK

log = logging.getLogger(__name__)

_CONNECT_S = 3.0
_CHUNK_BYTES = 64 * 1024


@asynccontextmanager
async def tunnel_to(host: str, port: int, tls: ssl.SSLContext) -> AsyncIterator[int]:
    """Gives the local port."""
    last_problem = None

    def report(problem: str | None) -> None:
        nonlocal last_problem
        if problem != last_problem:
            log.warning("The box at %s %s.", host, problem or "answers again")
        last_problem = problem

    async def carry(from_worker: asyncio.StreamReader, to_worker: asyncio.StreamWriter) -> None:
        with closing(to_worker):
            try:
                async with asyncio.timeout(_CONNECT_S):
                    from_box, to_box = await asyncio.open_connection(host, port, ssl=tls)
            except ssl.SSLCertVerificationError:
                report("has a certificate that is no longer trusted. Run `roomtone invite` there again")
            except OSError:
                report("does not answer, and is tried until it does")
            else:
                report(None)
                _notice_silence(to_box.get_extra_info("socket"))
                await asyncio.gather(_pump(from_worker, to_box), _pump(from_box, to_worker))

    with closing(await asyncio.start_server(carry, LOOPBACK, 0)) as server:
        yield server.sockets[0].getsockname()[1]


def _notice_silence(connection: socket.socket) -> None:
    """Or the kernel would go on resending to a box that has vanished, for a quarter of an hour."""
    if option := getattr(socket, "TCP_USER_TIMEOUT", None):  # Only Linux has it.
        connection.setsockopt(socket.IPPROTO_TCP, option, int(LEASE_S * 1000))


async def _pump(source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
    """Closing `sink` ends the pump that runs the other way."""
    with closing(sink), suppress(OSError):
        while chunk := await source.read(_CHUNK_BYTES):
            sink.write(chunk)
            await sink.drain()
