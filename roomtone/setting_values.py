"""Reads setting values the way people type them. A ValueError says what would be right."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import SplitResult, urlsplit

from roomtone.rooms import room_name

_OFF = {"off", "false", "no", "none", "0", "disabled"}
_ON = {"on", "true", "yes", "1", "enabled"}


@dataclass(frozen=True)
class Engine:
    name: str
    model: str | None = None

    def __str__(self) -> str:
        return f"{self.name}:{self.model}" if self.model else self.name


def path(typed: str | Path) -> Path:
    return Path(typed).expanduser().absolute()


def _http_url(typed: str) -> SplitResult:
    url = urlsplit(typed if "://" in typed else f"http://{typed}")
    if url.scheme not in ("http", "https") or not url.hostname or url.port == 0 or " " in url.netloc:
        raise ValueError("it must be an address such as http://host:8080")
    return url


def api_url(typed: str) -> str:
    """The base of an OpenAI-compatible API, from a bare host or a whole endpoint."""
    url = _http_url(typed)
    base = url.path.rstrip("/").removesuffix("/chat/completions") if url.path.strip("/") else "/v1"
    return f"{url.scheme}://{url.netloc}{base}"


def origin(typed: str) -> str:
    url = _http_url(typed)
    return f"{url.scheme}://{url.netloc}"


def _items(typed: str) -> list[str]:
    return [item.strip() for item in typed.split(",") if item.strip()]


def room_names(typed: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(room_name(item) for item in _items(typed)))


def wake_word(typed: str) -> str | None:
    phrase = " ".join(typed.split())
    if phrase.lower() in _OFF:
        return None
    if phrase.lower() in _ON or not any(character.isalpha() for character in phrase):
        raise ValueError("it must be the name to call the assistant by, such as juniper, or off")
    return phrase


def _engines(typed: str, known: tuple[str, ...]) -> tuple[Engine, ...]:
    pairs = (item.partition(":") for item in _items(typed))
    engines = tuple(Engine(name.strip().lower(), model.strip() or None) for name, _, model in pairs)
    if not engines or any(engine.name not in known for engine in engines):
        raise ValueError(f"it must list engines, as engine or engine:model, from: {', '.join(known)}")
    return engines


def hearing_engines(typed: str) -> tuple[Engine, ...]:
    return _engines(typed, ("whisper", "azure"))


def voice_engines(typed: str) -> tuple[Engine, ...]:
    return _engines(typed, ("piper", "azure"))
