"""Radio as Icecast and HLS send it, a podcast's feed, and the Radio Browser directory, on loopback."""

import asyncio
from typing import Self

from aiohttp import web

from tests.support.music import encoded

LIVE_HZ, HLS_HZ, EPISODE_HZ = 700, 800, 900
ON_AIR = "Ida Lund - Morning"
_METAINT = 8000
_FEED = """<?xml version="1.0"?><rss version="2.0"><channel><title>Bulletin</title>
<item><title>Monday</title><pubDate>Mon, 04 Jan 2027 06:00:00 GMT</pubDate>
<enclosure url="/old.mp3" type="audio/mpeg" length="1"/></item>
<item><title>Tuesday &amp; rain</title><pubDate>Tue, 05 Jan 2027 06:00:00 GMT</pubDate>
<enclosure url="{episode}" type="audio/mpeg" length="1"/></item></channel></rss>"""


class Broadcaster:
    def __init__(self) -> None:
        self.paths: list[str] = []
        self.stalls_after_s: float | None = None  # for the next listener
        self.breaks_at_byte: int | None = None  # of the next download
        self.is_off_air = False
        self.episode_url = "/moved?to=/episode.mp3"
        self.listed: dict[str, str] = {}

    async def __aenter__(self) -> Self:
        self._live, self._episode = encoded(LIVE_HZ, 2), encoded(EPISODE_HZ, 30)
        app = web.Application()
        app.router.add_get("/{path:.*}", self._serve)
        self._runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.05, access_log=None)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._runner.cleanup()

    async def _serve(self, request: web.Request) -> web.StreamResponse:
        self.paths.append(request.path)
        hls = "application/vnd.apple.mpegurl"
        match request.path:
            case "/live" if not self.is_off_air:
                return await self._icecast(request)
            case "/moved":
                raise web.HTTPFound(request.query["to"])
            case "/listen.pls":
                return web.Response(
                    text="[playlist]\r\nFile1=/moved?to=/live\r\n", content_type="audio/x-scpls"
                )
            case "/master.m3u8":
                return web.Response(
                    text="#EXTM3U\n#EXT-X-STREAM-INF:BANDWIDTH=1\nlow/list.m3u8\n", content_type=hls
                )
            case "/low/list.m3u8":
                at = int(asyncio.get_running_loop().time() / 2)
                segments = "".join(f"#EXTINF:2,\n../segment.ts?{number}\n" for number in range(at, at + 4))
                return web.Response(text=f"#EXTM3U\n#EXT-X-TARGETDURATION:2\n{segments}", content_type=hls)
            case "/segment.ts":
                return web.Response(body=encoded(HLS_HZ, 2, "mpegts"), content_type="video/mp2t")
            case "/feed":
                return web.Response(
                    text=_FEED.format(episode=self.episode_url), content_type="application/rss+xml"
                )
            case "/episode.mp3":
                return await self._download(request)
            case "/json/stations/search":
                wanted = request.query.get("name", "\0").lower()
                found = [
                    {"name": name, "url_resolved": url}
                    for name, url in self.listed.items()
                    if wanted in name.lower()
                ]
                return web.json_response(found)
            case "/page":
                return web.Response(text="<h1>Listen live</h1>", content_type="text/html")
        raise web.HTTPNotFound

    async def _icecast(self, request: web.Request) -> web.StreamResponse:
        stalls_after_s, self.stalls_after_s = self.stalls_after_s, None
        response = web.StreamResponse(headers={"Content-Type": "audio/mpeg", "icy-metaint": str(_METAINT)})
        await response.prepare(request)
        title, block_s = f"StreamTitle='{ON_AIR}';".encode().ljust(48, b"\0"), 2 * _METAINT / len(self._live)
        sound, sent_s = b"", 0.0
        while not self.is_off_air:
            sound += self._live * (len(sound) < _METAINT)
            await response.write(sound[:_METAINT] + b"\3" + title)
            sound, sent_s = sound[_METAINT:], sent_s + block_s
            # It begins with a burst, as Icecast does.
            await asyncio.sleep(3600 if sent_s > (stalls_after_s or 1e9) else block_s * (sent_s > 4))
        return response

    async def _download(self, request: web.Request) -> web.StreamResponse:
        start, size = request.http_range.start or 0, len(self._episode)
        headers = {"Content-Range": f"bytes {start}-{size - 1}/{size}", "Content-Length": str(size - start)}
        response = web.StreamResponse(status=206, headers=headers | {"Accept-Ranges": "bytes"})
        await response.prepare(request)
        end, self.breaks_at_byte = self.breaks_at_byte, None
        await response.write(self._episode[start:end])
        if end:
            request.transport.close()
        return response
