"""Tries a connection to Home Assistant."""

from roomtone.errors import SetupError
from roomtone.settings import Settings
from token_server.home.catalogue import read_catalogue
from token_server.home.socket import CommandFailed, connected


async def trial(settings: Settings) -> str:
    try:
        async with connected(settings, lambda _: None) as socket:
            states = {state["entity_id"]: state for state in await socket.command("get_states")}
            catalogue = await read_catalogue(socket, states)
    except (CommandFailed, ConnectionError):
        raise SetupError(
            "Home Assistant did not list its devices. Let it finish starting, or upgrade it."
        ) from None
    areas = sum(not place.is_floor for place in catalogue.places)
    return f"Home Assistant exposes {len(catalogue.entities)} entities to Assist, and has {areas} areas."
