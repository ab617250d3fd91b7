"""`roomtone invite`: the command that joins a worker to this box."""

import json as jsonlib
import secrets

from roomtone.address import in_url, lan_address
from roomtone.errors import SettingsError, SetupError
from roomtone.settings import Settings
from roomtone.settings_loader import load_settings


def invite(*, json: bool = False) -> None:
    """Print the command that runs a worker for this box on another machine. It holds a secret.

    Parameters
    ----------
    json
        Print its two settings as JSON.
    """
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


def _address_of(settings: Settings) -> str:
    from token_server.network.authority import CA_FILE, read_authority  # It would slow `--help`.

    origin = f"https://{in_url(lan_address(settings))}:{settings.port}"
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
