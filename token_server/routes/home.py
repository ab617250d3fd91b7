"""Home Assistant's devices. Only an agent may act on them, for whoever asked it."""

from contextlib import suppress

from aiohttp import web
from pydantic import BaseModel, Field

from roomtone.changes import Switching
from roomtone.home import Action, Results, State
from token_server.home import actions
from token_server.refusal import Refusal
from token_server.routes.call import ApiRequest, StrictBody, answer
from token_server.store.database import StoreError

_MOST_BYTES = 1024 * 1024


class EntitiesBody(StrictBody):
    ids: list[str]


class ActionBody(EntitiesBody):
    action: Action
    value: float | str | None = None
    confirmed: bool = Field(default=False, description="A person has said yes to this, by name.")


class States(BaseModel):
    states: list[State]


async def catalogue(call: ApiRequest) -> web.Response:
    if not call.box.home.states:
        call.box.home.require()
    return answer(call.box.home.catalogue)


async def states(call: ApiRequest) -> web.Response:
    home, body = call.box.home, await call.body(EntitiesBody, _MOST_BYTES)
    home.require()
    return answer(States(states=[actions.state_of(home, one) for one in _exposed(call, body)]))


async def act(call: ApiRequest) -> web.Response:
    if not call.caller.is_job:
        raise Refusal(403, "forbidden", "Only the assistant switches devices. Ask it, with `ask`.")
    box, body = call.box, await call.body(ActionBody, _MOST_BYTES)
    box.home.require()
    results, before = await actions.act(
        box.home,
        body.action,
        _exposed(call, body),
        body.value,
        confirmed=body.confirmed,
        trusted=box.settings.ha_trusted,
    )
    if names := [
        box.home.exposed[one.id].name
        for one in results
        if one.outcome in ("done", "under_way") and one.id in box.home.exposed
    ]:
        with suppress(StoreError):  # It has happened, whatever the disk says.
            await box.changes.add(
                call.author, [Switching(names=names, before=dict(before))], Results(results=results)
            )
    return answer(Results(results=results))


def _exposed(call: ApiRequest, body: EntitiesBody) -> list[str]:
    if not call.box.home.exposed.keys() >= set(body.ids):
        raise Refusal(
            404, "no_such_device", "That entity is not exposed to Assist. Expose it in Home Assistant."
        )
    return list(dict.fromkeys(body.ids))
