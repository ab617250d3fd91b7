"""`web_search`: a small MCP server over SearXNG, which runs inside the worker."""

from typing import Any
from urllib.parse import urlsplit

import aiohttp
from mcp import types
from mcp.server.mcpserver import MCPServer

from agent.llm.chunks import field

_SEARCH_S = 10.0
# A CPU reads these in about three seconds.
_RESULTS = 5
_SNIPPET_CHARS = 300


def server(searxng_url: str) -> MCPServer:
    search = MCPServer("roomtone-search")
    address = f"{searxng_url.rstrip('/').removesuffix('/search')}/search"

    @search.tool(annotations=types.ToolAnnotations(read_only_hint=True), structured_output=False)
    async def web_search(query: str) -> types.CallToolResult:
        """Search the web for news, and for facts that you do not know."""
        try:
            async with aiohttp.request(
                "GET",
                address,
                params={"q": query, "format": "json"},
                timeout=aiohttp.ClientTimeout(_SEARCH_S),
            ) as response:
                if response.status == 403:
                    return _failed("SearXNG refuses JSON. Add json to search.formats in its settings.yml.")
                if response.status == 429:
                    return _failed("SearXNG's limiter refused the search. Set server.limiter to false.")
                response.raise_for_status()
                return _found(await response.json())
        except (aiohttp.ClientResponseError, ValueError):
            return _failed("SearXNG gave no results that can be read. Check ROOMTONE_SEARXNG_URL.")
        except (aiohttp.ClientError, TimeoutError):
            return _failed("SearXNG does not answer. Start it, or correct ROOMTONE_SEARXNG_URL.")

    return search


def _found(document: Any) -> types.CallToolResult:
    lines = [_words(field(answer, "answer") or answer) for answer in _items(document, "answers")[:1]]
    lines += [_words(field(box, "content")) for box in _items(document, "infoboxes")[:1]]
    links = []
    for result in [r for r in _items(document, "results") if _is_page(field(r, "url"))][:_RESULTS]:
        title = _words(field(result, "title")) or str(urlsplit(result["url"]).hostname)
        lines.append(f"{title}: {_words(field(result, 'content'))}")
        links.append(types.ResourceLink(name=title, uri=result["url"]))
    if not any(lines) and _items(document, "unresponsive_engines"):
        return _failed("SearXNG could not reach its search engines.")
    text = "\n".join(filter(None, lines)) or "The search found nothing."
    return types.CallToolResult(content=[types.TextContent(text=text), *links])


def _failed(why: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=why)], is_error=True)


def _items(document: Any, name: str) -> list[Any]:
    return items if isinstance(items := field(document, name), list) else []


def _is_page(url: Any) -> bool:
    return isinstance(url, str) and url.startswith(("http://", "https://"))


def _words(text: Any) -> str:
    """Without addresses, which the model would read aloud."""
    words = text.split() if isinstance(text, str) else []
    return " ".join(word for word in words if "://" not in word)[:_SNIPPET_CHARS]
