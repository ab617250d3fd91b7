"""The secrets that the processes of one box share, made on first use."""

import json
import os
import secrets
import tempfile
from dataclasses import dataclass
from pathlib import Path

from roomtone.errors import SetupError
from roomtone.settings import Settings

KEYS_FILE = "keys.json"


@dataclass(frozen=True, repr=False)
class Keys:
    api_key: str
    livekit_key: str
    livekit_secret: str


def load_keys(settings: Settings) -> Keys:
    """The keys in force: those that are set, else the generated ones in the data folder."""
    path = settings.data_dir / KEYS_FILE
    try:
        if not path.exists():
            _generate(path)
        stored = Keys(**json.loads(path.read_text()))
    except OSError as error:
        raise SetupError(
            f"Cannot use {path}: {error.strerror}. Fix that, or set ROOMTONE_DATA_DIR to another folder."
        ) from error
    except (ValueError, TypeError) as error:
        raise SetupError(
            f"{path} is damaged. Restore it from a backup, or delete it for new keys."
        ) from error
    secret = settings.livekit_api_secret
    return Keys(
        api_key=settings.api_key.get_secret_value() if settings.api_key else stored.api_key,
        livekit_key=settings.livekit_api_key or stored.livekit_key,
        livekit_secret=secret.get_secret_value() if secret else stored.livekit_secret,
    )


def _generate(path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    fresh = {
        "api_key": secrets.token_hex(24),
        "livekit_key": f"API{secrets.token_hex(6)}",
        "livekit_secret": secrets.token_hex(32),
    }
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        json.dump(fresh, draft)
        draft.flush()
        os.fsync(draft.fileno())
        # Containers start together. A link fails if the name is taken, so all end up with the same keys.
        try:
            os.link(draft.name, path)
        except FileExistsError:
            return
