"""What a request to play means, among the folder, the saved stations and the directory."""

from collections.abc import Sequence
from contextlib import suppress

import aiohttp

from roomtone.media import SOUNDS, Item, Kind, Station
from token_server.media import stations as remote
from token_server.media.library import Library
from token_server.media.names import Names
from token_server.media.source import Found, Source
from token_server.media.stations import Stations
from token_server.refusal import Refusal

# Less than an agent waits.
FIND_S = 4.5
_STATION_KINDS = ("radio", "podcast", "news")


async def find(
    names: Sequence[str], kind: Kind | None, library: Library, stations: Stations, directory: str | None
) -> Found:
    """`names` are readings of one name, and none at all means anything of that kind. Raises Refusal."""
    if kind == "sound" and names and names[0] in SOUNDS:
        return Found(kind, names[0], [Source(Item(kind="sound", title=names[0]))])
    if not names and kind not in _STATION_KINDS and library.index.songs:
        return Found("music", "", library.index.songs)
    score, station = station_for(names, kind, stations.saved.value)
    # A word such as "radio" may be part of a title, so a kind is only a preference.
    songs = [library.index.find(name, one) for one in dict.fromkeys((kind, None)) for name in names]
    best = max(filter(None, songs), key=lambda pair: pair[0], default=None)
    if best and best[0] > max(score, 99 if kind in _STATION_KINDS else 0):
        return best[1]
    async with remote.reaching(station.name if station else "The directory", FIND_S):
        if station:
            sources = await stations.sources_of(station)
            if station.kind == "podcast":
                await remote.reachable(sources[0])
            return Found(station.kind, station.name, sources)
        if directory and kind == "radio" and names and (source := await _from_directory(directory, names)):
            return Found("radio", source.item.title, [source])
    if not library.is_read:
        raise Refusal(503, "library_unread", "The music folder is still being read. Try again in a minute.")
    raise Refusal(404, "no_such_music", "Nothing of that name is in the music folder or among the stations.")


def station_for(
    names: Sequence[str], kind: Kind | None, saved: Sequence[Station]
) -> tuple[float, Station | None]:
    if not names:
        wanted = "podcast" if kind == "podcast" else "radio"
        fitting = [one for one in saved if (one.is_news if kind == "news" else one.kind == wanted)]
        return 100, next(iter(fitting), None)
    by_name = {one.name: one for one in saved if kind not in ("radio", "podcast") or one.kind == kind}
    match = max(filter(None, map(Names(by_name).best, names)), key=lambda one: one.score, default=None)
    return (match.score, by_name[match.names[0]]) if match else (0, None)


async def _from_directory(directory: str, names: Sequence[str]) -> Source | None:
    for query in (*({"name": name} for name in names), {"tag": names[-1].lower()}):
        for source in (await remote.in_directory(directory, **query))[:3]:
            with suppress(aiohttp.ClientError, ValueError):
                return await remote.heard(source)
    return None
