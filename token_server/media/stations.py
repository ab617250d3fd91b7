"""The household's stations and podcasts, and the Radio Browser directory."""

import asyncio
import io
import time
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager

import aiohttp
from pydantic import BaseModel, TypeAdapter
from yarl import URL

from roomtone.errors import SetupError
from roomtone.media import Item, Station
from roomtone.settings import Settings
from token_server import limits
from token_server.media.source import Source
from token_server.media.streams import PATIENCE, NoSound, read_at_most, station_sound
from token_server.network.outbound import NotPublic, outbound
from token_server.refusal import Refusal
from token_server.store.database import Database
from token_server.store.document import Document

FEED_FRESH_S = 300
# The newest episodes come first, and a long feed would take seconds to parse.
_FEED_BYTES, _EPISODES = 300_000, 20


class _Listed(BaseModel):
    name: str
    url_resolved: str


@asynccontextmanager
async def reaching(name: str, within_s: float) -> AsyncIterator[None]:
    """Turns whatever the internet does into one refusal, which holds no address: that may be a key."""
    try:
        async with asyncio.timeout(within_s):
            yield
    except (NotPublic, NoSound) as error:
        raise Refusal(502, "media_down", f"{name} cannot be played: {error}. Check its address.") from None
    except (aiohttp.ClientError, OSError, ValueError):
        raise Refusal(502, "media_down", f"{name} does not answer. Check its address.") from None


class Stations:
    def __init__(self, database: Database, on_change: Callable[[], None]) -> None:
        self.saved = Document(database, "stations", TypeAdapter(list[Station]), [])
        self._on_change = on_change
        self._feeds: dict[str, tuple[float, list[Source]]] = {}

    async def add(self, station: Station) -> None:
        async with self.saved.changing:
            others = [one for one in self.saved.value if one.name.casefold() != station.name.casefold()]
            if len(others) >= limits.STATIONS:
                raise Refusal(409, "too_many_stations", f"{len(others)} are saved already. Delete one.")
            await self.saved.save([*others, station])
        self._on_change()

    async def delete(self, station_id: str) -> None:
        async with self.saved.changing:
            if all(one.id != station_id for one in self.saved.value):
                raise Refusal(404, "no_such_station", "There is no such station. Read the list again.")
            await self.saved.save([one for one in self.saved.value if one.id != station_id])
        self._on_change()

    async def sources_of(self, station: Station) -> list[Source]:
        """Its stream once it has been heard, or its episodes, the newest first. Use it in `reaching`."""
        if station.kind == "radio":
            return [await heard(radio(station.name, station.url, station.url))]
        read_at, episodes = self._feeds.get(station.url, (0.0, []))
        if not episodes or time.monotonic() - read_at > FEED_FRESH_S:
            async with (
                outbound(station.url, PATIENCE) as http,
                http.get(station.url, raise_for_status=True) as answer,
            ):
                episodes = await asyncio.to_thread(
                    _episodes, await read_at_most(answer, _FEED_BYTES), station
                )
            self._feeds[station.url] = time.monotonic(), episodes
        return episodes


async def reachable(episode: Source) -> None:
    async with outbound(episode.trusted, PATIENCE) as http, http.get(episode.url, raise_for_status=True):
        pass


def radio(name: str, url: str, trusted: str) -> Source:
    return Source(Item(kind="radio", title=name), url=url, trusted=trusted)


async def heard(source: Source) -> Source:
    async with aclosing(station_sound(source.url, source.trusted)) as sound:
        if not await anext(sound, None):
            raise NoSound("it sends nothing")
    return source


def _episodes(feed: bytes, station: Station) -> list[Source]:
    import feedparser  # It takes a fifth of a second.

    entries = feedparser.parse(io.BytesIO(feed)).entries
    entries.sort(
        key=lambda entry: entry.get("published_parsed") or entry.get("updated_parsed") or (), reverse=True
    )
    episodes = [
        Source(
            Item(
                kind="podcast",
                title=" ".join(entry.get("title", "").split())[:200] or station.name,
                artist=station.name,
            ),
            url=str(URL(station.url).join(URL(entry.enclosures[0].href))),
            trusted=station.url,
        )
        for entry in entries
        if entry.get("enclosures") and entry.enclosures[0].get("href")
    ]
    if not episodes:
        raise NoSound("it is no podcast feed, or has no episode")
    return episodes[:_EPISODES]


async def in_directory(directory: str, **query: str) -> list[Source]:
    """By `name` or `tag`, the most played first."""
    asked = {**query, "limit": "10", "hidebroken": "true", "order": "clickcount", "reverse": "true"}
    url = (URL(directory) / "json/stations/search").with_query(asked)
    async with outbound(directory, PATIENCE) as http, http.get(url, raise_for_status=True) as answer:
        listed = TypeAdapter(list[_Listed]).validate_json(await read_at_most(answer, _FEED_BYTES))
    return [radio(" ".join(one.name.split())[:100], one.url_resolved, directory) for one in listed]


async def directory_trial(settings: Settings) -> str:
    try:
        await in_directory(settings.radio_directory or "", name="radio")
    except (aiohttp.ClientError, OSError, ValueError):
        raise SetupError(
            "No Radio Browser directory answers there. Check that the box can reach it."
        ) from None
    return "The directory answers."
