"""Trials of a model server and an MCP server."""

import aiohttp

from roomtone.errors import SetupError
from roomtone.settings import Settings


async def model_trial(settings: Settings) -> str:
    headers = {"Authorization": f"Bearer {settings.llm_key.get_secret_value()}"} if settings.llm_key else {}
    try:
        async with aiohttp.request(
            "GET", f"{settings.llm_url}/models", headers=headers, allow_redirects=False
        ) as answer:
            if answer.status in (401, 403):
                raise SetupError("The server refuses the key. Check it.")
            names = [str(model["id"]) for model in (await answer.json())["data"]]
    except (aiohttp.ClientError, OSError, LookupError, TypeError, ValueError):
        raise SetupError(
            f"{settings.llm_url} lists no models. Give an OpenAI-compatible address, which ends in /v1."
        ) from None
    wanted = settings.llm_model or next(iter(names), "")
    if not {wanted, f"{wanted}:latest"} & set(names):
        raise SetupError(f"The server has no model {wanted}. It has: {', '.join(names[:10]) or 'none'}.")
    return f"The server has {wanted}."


async def mcp_trial(settings: Settings) -> str:
    # The SDK takes a second to import.
    import httpx2
    from mcp import Client
    from mcp.client.streamable_http import streamable_http_client

    headers = (
        {"Authorization": f"Bearer {settings.mcp_token.get_secret_value()}"} if settings.mcp_token else {}
    )
    try:
        async with (
            httpx2.AsyncClient(headers=headers) as http,
            Client(streamable_http_client(settings.mcp_url or "", http_client=http), cache=None) as client,
        ):
            return f"The server has {len((await client.list_tools()).tools)} tools."
    except Exception:  # The SDK raises its own kinds and its libraries', often in groups.
        raise SetupError("No MCP server listed its tools there. Check the address and the token.") from None
