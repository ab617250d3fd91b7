"""Whether a phone would accept the box's certificate."""

import asyncio
import os
import ssl
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import urlsplit

from cryptography import x509

from roomtone.address import lan_address
from roomtone.client import Json
from roomtone.settings import LOOPBACK, Settings
from roomtone_cli.doctor.finding import Finding, failed, ok, skipped, warning
from roomtone_cli.doctor.network import health_problem
from token_server.network.authority import CA_FILE, names_in, read_authority

_NAME = "certificate"
_HANDSHAKE_S = 5.0
_SOON = timedelta(days=14)
_RENEW = "Renew the file that ROOMTONE_TLS_CERT names. No restart is needed."


async def check(settings: Settings, status: Json | None) -> Finding:
    if settings.public_url:
        if not status:
            return skipped(_NAME, "It is the reverse proxy's, and can be tried only while roomtone runs.")
        if problem := await health_problem(settings.public_url):
            remedy = f"Have the proxy forward to {settings.server_url}, or correct ROOMTONE_PUBLIC_URL."
            return failed(_NAME, problem, remedy)
        return ok(_NAME, f"The proxy at {settings.public_url} leads here.")
    if settings.tls_cert and settings.tls_key:
        return await _users_own(settings, settings.tls_cert, settings.tls_key, status)
    return await _from_our_authority(settings, running=bool(status))


async def _from_our_authority(settings: Settings, *, running: bool) -> Finding:
    path, host = settings.data_dir / CA_FILE, lan_address(settings).lower()
    if not os.path.exists(path):
        if running:
            return failed(
                _NAME, f"{path} is gone.", "Put it back with `roomtone restore`, before any restart."
            )
        return skipped(_NAME, "There is none yet; the first start makes it.")
    authority = read_authority(path)
    if not authority.may_sign(host):
        return failed(
            _NAME,
            f"The box's CA may vouch only for private addresses and local names, and {host} is neither.",
            "Set ROOMTONE_HOST to one, or ROOMTONE_TLS_CERT and ROOMTONE_TLS_KEY to your own certificate.",
        )
    trust = ssl.create_default_context(cadata=authority.public_pem.decode())
    if running and (problem := await _handshake_problem(trust, host, settings.port)):
        remedy = "Check the box's clock and restart roomtone, which makes a new one from the CA."
        return failed(_NAME, f"HTTPS for {host} fails with the box's CA trusted: {problem}.", remedy)
    tried = f"HTTPS for {host} works with the box's CA trusted" if running else "The box's CA is sound"
    return ok(_NAME, f"{tried}. Its SHA-256 fingerprint begins {authority.fingerprint[:23]}.")


async def _users_own(settings: Settings, chain: Path, key: Path, status: Json | None) -> Finding:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(chain, key, password="")
        leaf = x509.load_pem_x509_certificate(chain.read_bytes())
    except (OSError, ValueError):
        remedy = "Set ROOMTONE_TLS_CERT to a PEM chain and ROOMTONE_TLS_KEY to its key, with no password."
        return failed(_NAME, f"{chain} and {key} cannot be read, or do not belong together.", remedy)
    now, start, end = datetime.now(UTC), leaf.not_valid_before_utc, leaf.not_valid_after_utc
    if not start <= now < end:
        cause = (
            f"It is valid from {start:%Y-%m-%d} to {end:%Y-%m-%d}, and this box says it is {now:%Y-%m-%d}."
        )
        return failed(_NAME, cause, _RENEW)
    if not (names := names_in(leaf)):
        return failed(_NAME, "It has no subject alternative name.", "Have it issued for the box's name.")
    if status:
        host = urlsplit(status["url"]).hostname or names[0]
        if problem := await _handshake_problem(ssl.create_default_context(), host, settings.port):
            remedy = "Put its intermediate certificates in the file, or install your own CA on each phone."
            return warning(_NAME, f"This box does not trust it for {host}: {problem}.", remedy)
    if end - now < _SOON:
        return warning(_NAME, f"It expires on {end:%Y-%m-%d}.", _RENEW)
    return ok(_NAME, f"It is for {', '.join(names)}, and valid until {end:%Y-%m-%d}.")


async def _handshake_problem(trust: ssl.SSLContext, name: str, port: int) -> str | None:
    """On loopback, so that a wrong address is reported once, by its own check."""
    try:
        async with asyncio.timeout(_HANDSHAKE_S):
            _, writer = await asyncio.open_connection(LOOPBACK, port, ssl=trust, server_hostname=name)
    except ssl.SSLCertVerificationError as error:
        return error.verify_message.rstrip(".")
    except OSError:
        return f"port {port} does not complete a handshake"
    writer.transport.abort()
    return None
