"""Where the box is to be found: its address, its names, and the certificate that proves them."""

import ipaddress
import logging
import os
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

import ifaddr
from cryptography import x509

from roomtone.address import in_url
from roomtone.errors import SettingsError, SetupError
from roomtone.settings import Settings
from token_server.network.authority import LEAF_FILE, as_ip, load_authority, names_in, renewal_reason
from token_server.private_files import write_private

MDNS_NAME = "roomtone.local"
LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")

log = logging.getLogger(__name__)


def is_loopback(host: str) -> bool:
    ip = as_ip(host)
    return ip.is_loopback if ip else host == "localhost"


def origin_of(scheme: str, host: str, port: int | None) -> str:
    """Spelt as a browser spells it."""
    usual = port is None or port == {"http": 80, "https": 443}[scheme]
    return f"{scheme}://{in_url(host)}" + ("" if usual else f":{port}")


class Site:
    """Reads and writes files, so make and refresh it in a thread."""

    def __init__(self, settings: Settings, address: str, now: datetime) -> None:
        self._settings = settings
        self.authority = load_authority(settings.data_dir, address)
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.uses_own_ca = not (settings.tls_cert or settings.public_url)
        self._served_pem = b""
        self._unsaved_pem = b""
        self._certified: list[str] = []
        self._expires = now
        if self.uses_own_ca and settings.host and not self.authority.may_sign(address.lower()):
            raise SettingsError(f"ROOMTONE_HOST is {settings.host!r}. {_NOT_CERTIFIABLE}")
        self.refresh(address, now)

    def refresh(self, address: str, now: datetime) -> None:
        """Follows a new address, an ageing certificate or a replaced file. New connections see the result."""
        self.address = address.lower()
        self._networks = [
            ipaddress.ip_network((ip.ip if isinstance(ip.ip, str) else ip.ip[0], ip.network_prefix), False)
            for adapter in ifaddr.get_adapters()
            for ip in adapter.ips
        ]
        if self._settings.tls_cert and self._settings.tls_key:
            self._serve_users_certificate(self._settings.tls_cert, self._settings.tls_key)
        else:
            self._serve_own_certificate(now)

    def problem(self, now: datetime) -> str | None:
        if self._expires < now:
            return f"The certificate expired on {self._expires:%Y-%m-%d}. Renew it; no restart is needed."
        if self.uses_own_ca and not self._is_certified(self.address):
            return f"This box's address is now {self.address}. {_NOT_CERTIFIABLE}"
        return None

    def answers_to(self, host: str) -> bool:
        return host in (self.address, *LOOPBACK_NAMES) or self._is_certified(host)

    def is_on_lan(self, peer: str) -> bool:
        ip = as_ip(peer)
        return ip is not None and (not ip.is_global or any(ip in network for network in self._networks))

    def https_origin(self, asked_host: str = "") -> str:
        """Where a phone should go, keeping the name that it came by if the certificate has that name."""
        if self._settings.public_url:
            return self._settings.public_url
        exact = [name for name in self._certified if "*" not in name and not is_loopback(name)]
        host = next(filter(self._is_certified, (asked_host, self.address, *exact)), self.address)
        return origin_of("https", host, self._settings.port)

    @property
    def url(self) -> str:
        """The address to print. With the box's own CA it is plain HTTP, which leads to the trust guide."""
        if self.uses_own_ca:
            return origin_of("http", self.address, self._settings.http_port) + "/"
        return self.https_origin() + "/"

    @property
    def ca_fingerprint(self) -> str | None:
        return self.authority.fingerprint if self.uses_own_ca else None

    def _is_certified(self, host: str) -> bool:
        return bool(host) and (host in self._certified or f"*.{host.partition('.')[2]}" in self._certified)

    def _serve_own_certificate(self, now: datetime) -> None:
        path = self._settings.data_dir / LEAF_FILE
        wanted = dict.fromkeys((self.address, MDNS_NAME, *LOOPBACK_NAMES))
        hosts = [host for host in wanted if self.authority.may_sign(host)]
        try:
            pem = self._unsaved_pem or (path.read_bytes() if path.exists() else b"")
            if reason := renewal_reason(pem, self.authority, hosts, now):
                pem = self._unsaved_pem = self.authority.sign_leaf(hosts, now)
                log.info("Made a certificate for %s, as %s.", hosts[0], reason)
            self._serve(pem, None if self._unsaved_pem else (path, path))
        except OSError as error:
            raise SetupError(f"Cannot renew the certificate {path}: {error.strerror}. Fix that.") from error
        if self._unsaved_pem:
            with suppress(OSError):  # On a full disk it is served from memory, and saved at a later refresh.
                write_private(path, pem)
                self._unsaved_pem = b""

    def _serve_users_certificate(self, certificate: Path, key: Path) -> None:
        try:
            self._serve(certificate.read_bytes(), (certificate, key))
        except (OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, FileNotFoundError | PermissionError) else None
            raise SettingsError(
                f"Cannot use ROOMTONE_TLS_CERT ({certificate}) with ROOMTONE_TLS_KEY ({key})"
                f"{f': {cause}' if cause else ''}. They must be a PEM certificate chain and its key, "
                "with no password."
            ) from error

    def _serve(self, pem: bytes, files: tuple[Path, Path] | None) -> None:
        """With no `files` for the certificate and its key, `pem` holds both."""
        if pem and pem == self._served_pem:
            return
        leaf = x509.load_pem_x509_certificate(pem)
        # A pair that fails half way through loading would break the context that is in use.
        for context in (ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), self.tls):
            if files:
                context.load_cert_chain(*files, password="")
            else:
                with _piped(pem) as certificate, _piped(pem) as key:
                    context.load_cert_chain(certificate, key)
        self._served_pem, self._certified, self._expires = pem, names_in(leaf), leaf.not_valid_after_utc


@contextmanager
def _piped(pem: bytes) -> Iterator[str]:
    """A path that gives these few bytes once. `ssl` loads only from paths, and a pipe needs no disk."""
    reading, writing = os.pipe()
    try:
        with open(writing, "wb") as pipe:
            pipe.write(pem)
        yield f"/dev/fd/{reading}"
    finally:
        os.close(reading)


_NOT_CERTIFIABLE = (
    "The box's own CA can vouch only for private addresses and for names under .local, .lan, .home.arpa "
    "or .internal. Use one of those, or set ROOMTONE_TLS_CERT and ROOMTONE_TLS_KEY to your own certificate."
)
