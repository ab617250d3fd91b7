"""The service behind a LiveKit STT or TTS plug-in: makes the plug-in's objects, and explains its errors."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

from livekit.agents import APIStatusError, get_job_context
from livekit.agents.utils import http_context
from pydantic import SecretStr

from roomtone import backends
from roomtone.logs import redact
from roomtone.settings import Settings


class SpeechService:
    def __init__(self, row: backends.Row, settings: Settings, model: str | None) -> None:
        self.label, self.model = row.label, model
        self.local = not backends.leaves_lan(row, settings)
        self.variable = backends.VARIABLE[row.kind]
        self.key_variable = " and ".join(row.needs) or self.variable
        self.check_the_address = f"Check {row.address or 'the internet connection'}."
        self.check_the_request = f"Check the model and voice in {self.variable} and in the room."
        self._row = row
        self._variables = {name: plain(backends.value_of(settings, name)) for name in backends.variables(row)}
        self._secrets = [value for name, value in self._variables.items() if value and name != row.address]
        self._kept: dict[object, Any] = {}

    @asynccontextmanager
    async def plugin(self, **chosen: object) -> AsyncIterator[Any]:
        """Its connections belong to one event loop: each room keeps its own, others get one for a moment."""
        if not (job := get_job_context(required=False)):
            async with http_context.open(), AsyncExitStack() as closing:
                yield self._make(closing, **chosen)
            return
        if (key := (job, *chosen.items())) not in self._kept:
            closing = AsyncExitStack()
            job.add_shutdown_callback(closing.aclose)
            self._kept[key] = self._make(closing, **chosen)
            closing.callback(self._kept.pop, key)
        yield self._kept[key]

    def explain(self, error: Exception) -> tuple[str, str]:
        """The cause and the remedy."""
        if not isinstance(error, APIStatusError) or not 300 <= error.status_code < 600:
            return f"{self.label} failed ({self._quoted(str(error))}).", self.check_the_address
        if (status := error.status_code) in (401, 403):
            return f"{self.label} refused the key.", f"Check {self.key_variable}."
        if status == 429:
            return f"{self.label} is out of quota.", "Wait, or raise the account's limit."
        said = self._quoted(_reason(error.body))
        remedy = "Try again later, or see that server's log." if status >= 500 else self.check_the_request
        return f"{self.label} answered HTTP {status}{f': {said}' if said else ''}.", remedy

    def _make(self, closing: AsyncExitStack, **chosen: object) -> Any:
        known = {**self._variables, "model": self.model, **chosen}
        arguments = {
            name: known.get(value[1:]) if isinstance(value, str) and value[:1] == "$" else value
            for name, value in (self._row.arguments or {}).items()
        }
        plugin = self._row.load()(
            **{name: value for name, value in arguments.items() if value not in (None, "")}
        )
        closing.push_async_callback(plugin.aclose)
        return plugin

    def _quoted(self, said: str) -> str:
        return " ".join(redact(said, self._secrets).split())[:200].rstrip(".")


def plain(value: SecretStr | str | None) -> str:
    return value.get_secret_value() if isinstance(value, SecretStr) else value or ""


def _reason(body: Any) -> str:
    """From OpenAI's `error.message` or FastAPI's `detail`."""
    while body and not isinstance(body, str):
        if isinstance(body, dict):
            body = next((body[name] for name in ("message", "msg", "error", "detail") if name in body), "")
        else:
            body = body[0] if isinstance(body, list) else ""
    return body or ""
