"""Reads which entities are exposed to Assist, with their names, aliases, areas and floors."""

import asyncio
from collections.abc import Mapping

from roomtone.home import SERVICES, Catalogue, Entity, Place
from token_server.home.socket import CommandFailed, Json, Socket, TokenRefused


async def read_catalogue(socket: Socket, states: Mapping[str, Json]) -> Catalogue:
    try:
        listed = (await socket.command("homeassistant/expose_entity/list"))["exposed_entities"]
    except CommandFailed as error:
        if error.code != "unauthorized":
            raise
        raise TokenRefused(
            "Only an administrator's token can see what is exposed to Assist. Make one in such a profile."
        ) from None
    ids = [one for one, to in listed.items() if to.get("conversation") and one in states]
    ids = sorted(one for one in ids if one.partition(".")[0] in (*SERVICES, "calendar"))
    entries, devices, areas, floors = await asyncio.gather(
        socket.command("config/entity_registry/get_entries", entity_ids=ids),
        *(socket.command(f"config/{name}_registry/list") for name in ("device", "area", "floor")),
    )
    area_of = {device["id"]: device["area_id"] for device in devices}
    entities = []
    for one in ids:
        entry, attributes = entries.get(one) or {}, states[one]["attributes"]
        entities.append(
            Entity(
                id=one,
                name=str(attributes.get("friendly_name") or one.partition(".")[2].replace("_", " ")),
                aliases=_aliases(entry),
                area=entry.get("area_id") or area_of.get(entry.get("device_id")),
                device_class=attributes.get("device_class"),
            )
        )
    places = [Place(name=area["name"], aliases=_aliases(area), areas=(area["area_id"],)) for area in areas]
    for floor in floors:
        on_it = tuple(area["area_id"] for area in areas if area.get("floor_id") == floor["floor_id"])
        places.append(Place(name=floor["name"], aliases=_aliases(floor), areas=on_it, is_floor=True))
    return Catalogue(entities=entities, places=places)


def _aliases(entry: Json) -> tuple[str, ...]:
    """A null stands for its full name, which has its device's before the one that the owner gave."""
    own = entry.get("name") if "entity_id" in entry else None
    return tuple(sorted(alias for alias in [*entry.get("aliases", ()), own] if isinstance(alias, str)))
