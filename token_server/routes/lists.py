"""The household's lists."""

from aiohttp import web
from pydantic import BaseModel, Field

from roomtone.household import ListItem
from roomtone.rooms import MAX_ROOM_NAME_CHARS, room_name, title_of
from token_server.refusal import Refusal
from token_server.routes.call import ApiRequest, ItemText, StrictBody, answer

_MOST_PARTS = 20


class ItemBody(StrictBody):
    text: ItemText


class ItemChange(StrictBody):
    text: ItemText | None = None
    done: bool | None = None


class AllLists(BaseModel):
    lists: dict[str, list[ListItem]]
    titles: dict[str, str] = Field(description="Names as they were typed, where that differs.")


async def read(call: ApiRequest) -> web.Response:
    query = call.request.query
    lists, titles = await call.box.lists.all(query.get("list"), query.getall("containing", [])[:_MOST_PARTS])
    return answer(AllLists(lists=lists, titles=titles))


async def add(call: ApiRequest) -> web.Response:
    name, body = _name(call), await call.body(ItemBody)
    title = title_of(call.request.match_info["list"])
    return answer(await call.box.lists.add(name, title, body.text, call.author))


async def change(call: ApiRequest) -> web.Response:
    name, body = _name(call), await call.body(ItemChange)
    return answer(await call.box.lists.change(name, call.id, body.text, body.done, call.author))


async def remove(call: ApiRequest) -> web.Response:
    await call.box.lists.remove(_name(call), call.id, call.author)
    return web.Response(status=204)


async def clear(call: ApiRequest) -> web.Response:
    await call.box.lists.clear(_name(call), call.author)
    return web.Response(status=204)


def _name(call: ApiRequest) -> str:
    """Spelt as a room's is, so that "To do" and "to-do" are one list."""
    try:
        return room_name(call.request.match_info["list"])
    except ValueError:
        raise Refusal(
            400,
            "bad_request",
            f"A list's name has 1 to {MAX_ROOM_NAME_CHARS} letters, digits, spaces or - _ ' & . , ! ?",
        ) from None
