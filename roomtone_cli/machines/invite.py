"""`roomtone invite`: the command that joins a worker to this box."""

import json as jsonlib
import secrets
from pathlib import Path

from roomtone.address import in_url, lan_address
from roomtone.errors import SettingsError, SetupError
from roomtone.settings import Settings
from roomtone.settings_loader import load_settings


def invite(*, json: bool = False) -> None:
    settings = load_settings()
    if not settings.worker_key:
        raise SettingsError(
            "Other machines may not join this box. To let them, add this line to its .env, restart it, "
            f"and run `roomtone invite` again:\nROOMTONE_WORKER_KEY={secrets.token_hex(24)}"
        )
    if settings.loopback_only:
        raise SettingsError("ROOMTONE_HOST is 127.0.0.1, which no other machine can reach. Unset it.")
    variables = {
        "ROOMTONE_JOIN": _address_of(settings),
        "ROOMTONE_WORKER_KEY": settings.worker_key.get_secret_value(),
    }
    words = " ".join(f"{name}='{value}'" for name, value in variables.items())
    print(jsonlib.dumps(variables) if json else f"{words} roomtone agent")


def _certified_name(certificate: Path, host: str) -> str:
    """The box's address if the user's certificate covers it, or else a name that it does."""
    from cryptography import x509

    from token_server.network.authority import names_in
    from token_server.network.site import is_loopback

    try:
        names = names_in(x509.load_pem_x509_certificate(certificate.read_bytes()))
    except (OSError, ValueError) as error:
        raise SettingsError(f"Cannot read ROOMTONE_TLS_CERT, {certificate}: {error}") from error
    if host.lower() in names or f"*.{host.lower().partition('.')[2]}" in names:
        return host
    return next((name for name in names if "*" not in name and not is_loopback(name)), host)


def _address_of(settings: Settings) -> str:
    from token_server.network.authority import CA_FILE, read_authority

    host = (
        _certified_name(settings.tls_cert, lan_address(settings))
        if settings.tls_cert
        else lan_address(settings)
    )
    origin = f"https://{in_url(host)}:{settings.port}"
    if settings.tls_cert:
        return origin
    try:
        authority = read_authority(settings.data_dir / CA_FILE)
    except OSError as error:
        raise SetupError(
            f"Cannot read the box's CA in {settings.data_dir}: {error.strerror}. "
            "Start the box first, and run this with the same settings."
        ) from error
    return f"{origin}/{authority.fingerprint.replace(':', '').lower()}"
