"""A station's sound, from behind its redirects and playlists, and without the titles mixed into it."""

import asyncio
import re
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress

import aiohttp
from yarl import URL

from token_server.network.outbound import outbound

STALL_S = 6.0
PATIENCE = aiohttp.ClientTimeout(sock_connect=STALL_S, sock_read=STALL_S)
_MOST_PLAYLIST_BYTES = 512 * 1024
_MOST_NESTING = 4
_LIVE_SEGMENTS = 3  # It joins this far from the end of a live list.


class NoSound(aiohttp.ClientError):
    pass


async def station_sound(
    url: str, trusted: str | None, on_title: Callable[[str], None] = lambda _: None
) -> AsyncGenerator[bytes, None]:
    """Raises aiohttp.ClientError or TimeoutError."""
    async with outbound(trusted, PATIENCE) as http:
        for _ in range(_MOST_NESTING):
            async with http.get(url, headers={"Icy-MetaData": "1"}, raise_for_status=True) as answer:
                if not _is_playlist(answer):
                    if answer.content_type.startswith(("text/", "image/")) or "json" in answer.content_type:
                        raise NoSound("it is a page, not a stream")
                    async with aclosing(_without_titles(answer, on_title)) as chunks:
                        async for chunk in chunks:
                            yield chunk
                    return
                text, base = await _playlist(answer), answer.url
            if "#EXT-X-TARGETDURATION" in text:
                async with aclosing(_segments(http, base, text)) as chunks:
                    async for chunk in chunks:
                        yield chunk
                return
            if not (entries := _entries(text)):
                break
            url = str(base.join(URL(entries[0])))
    raise NoSound("its playlist names no stream")


async def read_at_most(answer: aiohttp.ClientResponse, most_bytes: int) -> bytes:
    try:
        return await answer.content.readexactly(most_bytes)
    except asyncio.IncompleteReadError as whole:
        return whole.partial


def _is_playlist(answer: aiohttp.ClientResponse) -> bool:
    return bool(re.search("mpegurl|scpls", answer.content_type)) or answer.url.suffix in (
        ".m3u",
        ".m3u8",
        ".pls",
    )


async def _playlist(answer: aiohttp.ClientResponse) -> str:
    return (await read_at_most(answer, _MOST_PLAYLIST_BYTES)).decode("utf-8-sig", errors="replace")


def _entries(text: str) -> list[str]:
    pattern = r"(?im)^File\d+=(\S+)" if "[playlist]" in text.lower() else r"(?m)^\s*([^#\s]\S*)"
    return re.findall(pattern, text)


async def _without_titles(
    answer: aiohttp.ClientResponse, on_title: Callable[[str], None]
) -> AsyncGenerator[bytes, None]:
    every = answer.headers.get("icy-metaint", "")
    if not every.isdecimal() or not 0 < int(every) <= _MOST_PLAYLIST_BYTES:
        async for chunk in answer.content.iter_any():
            yield chunk
        return
    with suppress(asyncio.IncompleteReadError):
        while True:
            yield await answer.content.readexactly(int(every))
            about = await answer.content.readexactly(16 * (await answer.content.readexactly(1))[0])
            if title := re.search(rb"StreamTitle='(.*?)';", about):
                on_title(title[1].decode(errors="replace")[:200])


async def _segments(http: aiohttp.ClientSession, url: URL, text: str) -> AsyncGenerator[bytes, None]:
    """HTTP Live Streaming. Its segments, one after another, are a stream that a decoder can read."""
    if re.search("#EXT-X-KEY:METHOD=(?!NONE)", text):
        raise NoSound("it is encrypted")
    played = [] if "#EXT-X-ENDLIST" in text else _entries(text)[:-_LIVE_SEGMENTS]
    opening = re.findall(r'#EXT-X-MAP:URI="(.*?)"', text)[:1]
    while True:
        fresh = [entry for entry in _entries(text) if entry not in played]
        for entry in opening + fresh:
            async with http.get(url.join(URL(entry)), raise_for_status=True) as answer:
                async for chunk in answer.content.iter_any():
                    yield chunk
        if "#EXT-X-ENDLIST" in text:
            return
        played, opening = _entries(text), []
        await asyncio.sleep(0 if fresh else 1)
        async with http.get(url, raise_for_status=True) as answer:
            text = await _playlist(answer)
