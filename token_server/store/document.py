"""A small thing that the household keeps whole, as one row of JSON."""

import asyncio
from typing import Generic, TypeVar

from pydantic import TypeAdapter

from token_server.store.database import Database

Value = TypeVar("Value")


class Document(Generic[Value]):
    def __init__(self, database: Database, name: str, shape: TypeAdapter[Value], empty: Value) -> None:
        self._database, self._name, self._shape = database, name, shape
        self.value = empty
        self.changing = asyncio.Lock()  # Hold it from reading `value` until `save` returns.

    async def load(self) -> None:
        for row in await self._database.execute("SELECT value FROM household WHERE name = ?", self._name):
            self.value = self._shape.validate_json(row["value"])

    async def save(self, value: Value) -> None:
        statement = "INSERT OR REPLACE INTO household VALUES (?, ?)"
        await self._database.execute(statement, self._name, self._shape.dump_json(value).decode())
        self.value = value
