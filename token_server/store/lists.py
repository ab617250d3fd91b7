"""The household's lists. A list exists for as long as it holds anything."""

import sqlite3
from collections.abc import Sequence

from roomtone.changes import ItemEdit
from roomtone.events import new_id
from roomtone.folding import folded
from roomtone.household import ListItem
from token_server import limits
from token_server.refusal import Refusal
from token_server.store.changes import Author
from token_server.store.database import Database


class Lists:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def all(
        self, only: str | None = None, containing: Sequence[str] = ()
    ) -> tuple[dict[str, list[ListItem]], dict[str, str]]:
        """Every list, with those of its items that are asked for, and the titles of those that have one."""
        parts = [folded(part) for part in containing]
        # SQLite knows the case of ASCII letters only, so any other text is left for `folded` to judge.
        holds = " AND ".join(["instr(lower(text), ?)"] * len(parts)) or "1"
        wanted = f"coalesce(list = ?, 1) AND ({holds} OR length(text) < length(CAST(text AS BLOB)))"

        def read(sql: sqlite3.Connection) -> tuple[dict[str, list[ListItem]], dict[str, str]]:
            names = sql.execute("SELECT list, max(title) FROM list_items GROUP BY list").fetchall()
            found: dict[str, list[ListItem]] = {name: [] for name, _ in names}
            for row in sql.execute(f"SELECT * FROM list_items WHERE {wanted} ORDER BY rowid", (only, *parts)):
                if all(part in folded(row["text"]) for part in parts):
                    found[row["list"]].append(_item(row))
            return found, {name: title for name, title in names if title}

        return await self._database.run(read)

    async def add(self, name: str, title: str | None, text: str, author: Author) -> ListItem:
        """An item that is there already is not doubled, but is no longer done."""

        def add(sql: sqlite3.Connection) -> ListItem:
            rows = _rows(sql, name)
            if same := _with_text(rows, text):
                item = ListItem(id=same["id"], text=same["text"])
                edit = _replace(sql, same, item)
            else:
                item = ListItem(id=new_id(), text=text)
                edit = _insert(sql, name, rows[0]["title"] if rows else title, item, None)
            author.log(sql, [edit], item)
            return item

        return await self._database.run(add)

    async def change(
        self, name: str, item_id: str, text: str | None, done: bool | None, author: Author
    ) -> ListItem:
        def change(sql: sqlite3.Connection) -> ListItem:
            row = _require(sql, name, item_id)
            item = ListItem(id=item_id, text=text or row["text"], done=row["done"] if done is None else done)
            author.log(sql, [_replace(sql, row, item)], item)
            return item

        return await self._database.run(change)

    async def remove(self, name: str, item_id: str, author: Author) -> None:
        await self._database.run(
            lambda sql: author.log(sql, [_replace(sql, _require(sql, name, item_id), None)])
        )

    async def clear(self, name: str, author: Author) -> None:
        await self._database.run(
            lambda sql: author.log(sql, [_replace(sql, row, None) for row in _rows(sql, name)])
        )


def revert_item(sql: sqlite3.Connection, edit: ItemEdit) -> ItemEdit | None:
    """What that took, or None if somebody has changed the item since."""
    rows = _rows(sql, edit.list)
    if edit.after:
        row = next((row for row in rows if _item(row) == edit.after), None)
        return _replace(sql, row, edit.before) if row else None
    assert edit.before
    if _with_text(rows, edit.before.text):
        return None
    return _insert(sql, edit.list, edit.title, edit.before, edit.position)


def _rows(sql: sqlite3.Connection, name: str) -> list[sqlite3.Row]:
    return sql.execute("SELECT rowid, * FROM list_items WHERE list = ? ORDER BY rowid", (name,)).fetchall()


def _with_text(rows: list[sqlite3.Row], text: str) -> sqlite3.Row | None:
    return next((row for row in rows if folded(row["text"]) == folded(text)), None)


def _require(sql: sqlite3.Connection, name: str, item_id: str) -> sqlite3.Row:
    for row in _rows(sql, name):
        if row["id"] == item_id:
            return row
    raise Refusal(
        404,
        "no_such_item",
        "That list has no item with that id. Read the list again.",
        plain="That is no longer on the list.",
    )


def _insert(
    sql: sqlite3.Connection, name: str, title: str | None, item: ListItem, position: int | None
) -> ItemEdit:
    """At its old position if that is still free, and otherwise last."""
    count = sql.execute("SELECT count(*) FROM list_items WHERE list = ?", (name,)).fetchone()[0]
    if count >= limits.ITEMS_PER_LIST:
        raise Refusal(409, "list_full", f"That list has {count} items already. Remove some.")
    if not count:
        lists = sql.execute("SELECT count(DISTINCT list) FROM list_items").fetchone()[0]
        if lists >= limits.LISTS:
            raise Refusal(409, "too_many_lists", f"There are {lists} lists already. Delete one.")
    added = sql.execute(
        "INSERT INTO list_items (rowid, id, list, text, done, title) "
        "VALUES (nullif(?1, (SELECT rowid FROM list_items WHERE rowid = ?1)), ?2, ?3, ?4, ?5, ?6)",
        (position, item.id, name, item.text, item.done, title),
    )
    return ItemEdit(list=name, title=title, position=added.lastrowid or 0, after=item)


def _replace(sql: sqlite3.Connection, row: sqlite3.Row, item: ListItem | None) -> ItemEdit:
    if item:
        sql.execute("UPDATE list_items SET text = ?, done = ? WHERE id = ?", (item.text, item.done, item.id))
    else:
        sql.execute("DELETE FROM list_items WHERE id = ?", (row["id"],))
    return ItemEdit(
        list=row["list"], title=row["title"], position=row["rowid"], before=_item(row), after=item
    )


def _item(row: sqlite3.Row) -> ListItem:
    return ListItem(id=row["id"], text=row["text"], done=bool(row["done"]))
