"""The household's lists. A list exists for as long as it holds anything."""

import sqlite3

from roomtone.events import new_id
from roomtone.household import ListItem
from token_server import limits
from token_server.refusal import Refusal
from token_server.store.database import Database


class Lists:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def all(self) -> dict[str, list[ListItem]]:
        found: dict[str, list[ListItem]] = {}
        for row in await self._database.execute("SELECT * FROM list_items ORDER BY list, rowid"):
            found.setdefault(row["list"], []).append(_item(row))
        return found

    async def add(self, name: str, text: str) -> ListItem:
        """An item that is there already is not doubled, but is no longer done."""

        def add(sql: sqlite3.Connection) -> ListItem:
            rows = sql.execute("SELECT * FROM list_items WHERE list = ?", (name,)).fetchall()
            if same := next((row for row in rows if row["text"].casefold() == text.casefold()), None):
                sql.execute("UPDATE list_items SET done = 0 WHERE id = ?", (same["id"],))
                return ListItem(id=same["id"], text=same["text"])
            if len(rows) >= limits.ITEMS_PER_LIST:
                raise Refusal(409, "list_full", f"That list has {len(rows)} items already. Remove some.")
            lists = sql.execute("SELECT count(DISTINCT list) FROM list_items").fetchone()[0]
            if not rows and lists >= limits.LISTS:
                raise Refusal(409, "too_many_lists", f"There are {lists} lists already. Delete one.")
            item = ListItem(id=new_id(), text=text)
            sql.execute("INSERT INTO list_items VALUES (?, ?, ?, 0)", (item.id, name, text))
            return item

        return await self._database.run(add)

    async def change(self, name: str, item_id: str, text: str | None, done: bool | None) -> ListItem:
        def change(sql: sqlite3.Connection) -> ListItem:
            _require(sql, name, item_id)
            sql.execute(
                "UPDATE list_items SET text = coalesce(?, text), done = coalesce(?, done) WHERE id = ?",
                (text, done, item_id),
            )
            return _require(sql, name, item_id)

        return await self._database.run(change)

    async def remove(self, name: str, item_id: str) -> None:
        def remove(sql: sqlite3.Connection) -> None:
            _require(sql, name, item_id)
            sql.execute("DELETE FROM list_items WHERE id = ?", (item_id,))

        await self._database.run(remove)

    async def clear(self, name: str) -> None:
        await self._database.execute("DELETE FROM list_items WHERE list = ?", name)


def _require(sql: sqlite3.Connection, name: str, item_id: str) -> ListItem:
    row = sql.execute("SELECT * FROM list_items WHERE list = ? AND id = ?", (name, item_id)).fetchone()
    if row is None:
        raise Refusal(404, "no_such_item", "That list has no item with that id. Read the list again.")
    return _item(row)


def _item(row: sqlite3.Row) -> ListItem:
    return ListItem(id=row["id"], text=row["text"], done=bool(row["done"]))
