"""The settings in force: the environment's values, over those that were saved on the page."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Mapping

from roomtone.settings import Settings
from token_server.store.database import Database

# These belong to one server, and are never used with another.
ADDRESS_OF = {"ha_token": "ha_url", "llm_key": "llm_url", "llm_model": "llm_url", "mcp_token": "mcp_url"}
SAVED_ROW = "SELECT value FROM household WHERE name = 'settings'"

Saved = Mapping[str, str]  # by field of `Settings`, as it would be written in `.env`


def in_force(environment: Settings, saved: Saved) -> Settings:
    """Raises ValidationError for a saved value that is wrong."""
    page = Settings.model_validate(saved)
    taken = {field: getattr(page, field) for field in saved if not is_fixed(environment, field)}
    for field, address in ADDRESS_OF.items():
        if getattr(page, address) != taken.get(address, getattr(environment, address)):
            taken.pop(field, None)
    return environment.model_copy(update=taken)


def is_fixed(environment: Settings, field: str) -> bool:
    """A key from the environment fixes its address too, or the page could have it sent anywhere."""
    keys = [key for key, address in ADDRESS_OF.items() if address == field and key != "llm_model"]
    return not environment.model_fields_set.isdisjoint([field, *keys])


class LiveSettings:
    def __init__(self, environment: Settings, database: Database) -> None:
        self.environment = self.current = environment
        self.saved: Saved = {}
        self._database = database
        self._listeners: list[Callable[[], None]] = []

    async def load(self) -> None:
        for row in await self._database.execute(SAVED_ROW):
            self.saved = json.loads(row["value"])
        self.current = in_force(self.environment, self.saved)

    async def save(self, saved: Saved) -> None:
        """Replaces all that was saved."""
        current = in_force(self.environment, saved)
        statement = "INSERT OR REPLACE INTO household VALUES ('settings', ?)"
        await self._database.execute(statement, json.dumps(saved))
        self._database.erase_soon()  # It may have replaced a secret.
        self.saved, self.current = saved, current
        for listener in list(self._listeners):
            listener()

    def on_change(self, listener: Callable[[], None]) -> None:
        self._listeners.append(listener)

    async def changed_from(self, settings: Settings, *fields: str) -> None:
        """Returns once any of these fields has another value than it has in `settings`."""
        saved = asyncio.Event()
        self.on_change(saved.set)
        try:
            while all(getattr(self.current, field) == getattr(settings, field) for field in fields):
                await saved.wait()
                saved.clear()
        finally:
            self._listeners.remove(saved.set)

    async def follow(self, *fields: str) -> AsyncIterator[Settings]:
        """The settings now, and again after each change to one of these fields."""
        while True:
            settings = self.current
            yield settings
            await self.changed_from(settings, *fields)
