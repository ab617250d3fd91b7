"""The calendars at one address: a CalDAV account or calendar, or an iCalendar file."""

import asyncio
import time
from datetime import UTC, datetime
from xml.etree.ElementTree import Element, ParseError

import aiohttp
from defusedxml.ElementTree import fromstring
from yarl import URL

from roomtone.agenda import Appointment
from roomtone.errors import SetupError
from token_server.calendars.ical import appointments_in, as_text

ANSWER_S = 4.0
# A published file may be megabytes long, and its publishers renew it less often than this.
FILE_FRESH_S = 60.0

_SPACES = {"d": "DAV:", "c": "urn:ietf:params:xml:ns:caldav"}
_XMLNS = " ".join(f'xmlns:{short}="{space}"' for short, space in _SPACES.items())
_FIND = (
    f"<d:propfind {_XMLNS}><d:prop><d:resourcetype/><d:current-user-principal/><c:calendar-home-set/>"
    "<c:supported-calendar-component-set/></d:prop></d:propfind>"
)
_QUERY = (
    f"<c:calendar-query {_XMLNS}><d:prop><c:calendar-data/></d:prop><c:filter><c:comp-filter "
    'name="VCALENDAR">'
    '<c:comp-filter name="VEVENT"><c:time-range start="{:%Y%m%dT%H%M%SZ}" end="{:%Y%m%dT%H%M%SZ}"/>'
    "</c:comp-filter></c:comp-filter></c:filter></c:calendar-query>"
)


class Remote:
    """Each method raises SetupError, which names only the host: the rest of an address may be its key."""

    def __init__(self, address: str) -> None:
        url = URL(address)
        self._auth = aiohttp.BasicAuth.from_url(url, encoding="utf-8")
        self._url = url.with_user(None)
        self._collections: list[URL] | None = None  # empty for a file
        self._file = (float("-inf"), b"")

    async def read(self, start: datetime, end: datetime) -> list[Appointment]:
        texts: list[bytes | str] = []
        query = _QUERY.format(start.astimezone(UTC), end.astimezone(UTC))
        collections = await self.collections()
        for tree in await asyncio.gather(*(self._dav("REPORT", one, query) for one in collections)):
            texts += [data.text for data in tree.iterfind(".//c:calendar-data", _SPACES) if data.text]
        if not collections:
            if time.monotonic() - self._file[0] > FILE_FRESH_S:
                self._file = (time.monotonic(), await self._send("GET", self._url))
            texts.append(self._file[1])
        try:
            return await asyncio.to_thread(
                lambda: [one for text in texts for one in appointments_in(text, start, end)]
            )
        except (ValueError, KeyError, AttributeError):
            raise SetupError(f"What {self._url.host} has there is no calendar. Check the address.") from None

    async def add(self, appointment: Appointment, uid: str) -> bool:
        """False for a file, which can only be read."""
        if collections := await self.collections():
            await self._send("PUT", collections[0] / f"{uid}.ics", as_text(appointment, uid), "text/calendar")
        return bool(collections)

    async def remove(self, uid: str) -> None:
        for collection in (await self.collections())[:1]:
            await self._send("DELETE", collection / f"{uid}.ics")

    async def collections(self) -> list[URL]:
        if self._collections is None:
            try:
                self._collections = await self._discover()
            except _NotDav:
                self._collections = []
        return self._collections

    async def _discover(self) -> list[URL]:
        """From the address to its account, and from there to the account's calendars."""
        url = self._url
        for _ in range(3):
            tree = await self._dav("PROPFIND", url, _FIND)
            found = [
                url.join(URL(one.findtext("d:href", "", _SPACES)))
                for one in tree.iterfind("d:response", _SPACES)
                if one.find(".//d:resourcetype/c:calendar", _SPACES) is not None
                and "VEVENT"
                in ({part.get("name") for part in one.iterfind(".//c:comp", _SPACES)} or {"VEVENT"})
            ]
            onward = tree.findtext(".//c:calendar-home-set/d:href", "", _SPACES) or tree.findtext(
                ".//d:current-user-principal/d:href", "", _SPACES
            )
            if found or not onward:
                return sorted(found)
            url = url.join(URL(onward))
        raise SetupError(f"That account on {self._url.host} has no calendar. Make one there.")

    async def _dav(self, method: str, url: URL, body: str) -> Element:
        try:
            tree: Element = fromstring(await self._send(method, url, body.encode()))
        except (ParseError, ValueError):
            raise _NotDav(
                f"{self._url.host} does not answer as a CalDAV server. Check the address."
            ) from None
        return tree

    async def _send(
        self, method: str, url: URL, body: bytes | None = None, kind: str = "application/xml"
    ) -> bytes:
        host = self._url.host or ""
        # iCloud keeps an account on a sister host. The password goes to no other.
        is_own = url.origin() == self._url.origin() or (
            url.scheme == "https"
            and host.endswith(".icloud.com")
            and (url.host or "").endswith(".icloud.com")
        )
        headers = {"Depth": "1", "Content-Type": f"{kind}; charset=utf-8"} if body else {}
        if self._auth and is_own:
            headers["Authorization"] = self._auth.encode()
        try:
            async with aiohttp.request(
                method, url, data=body, headers=headers, timeout=aiohttp.ClientTimeout(ANSWER_S)
            ) as answer:
                if answer.status == 401:
                    raise SetupError(
                        f"{host} refuses the name or the password. Write them as https://NAME:PASSWORD@{host}/."
                    )
                if not answer.ok:
                    is_file = method == "PROPFIND" and answer.status not in (429, 500, 502, 503, 504)
                    raise (_NotDav if is_file else SetupError)(
                        f"{host} answers with status {answer.status}. Check the address."
                    )
                return await answer.read()
        except (aiohttp.ClientError, OSError):
            raise SetupError(
                f"{host} does not answer. Check the address, and that the box can reach it."
            ) from None


class _NotDav(SetupError):
    pass
