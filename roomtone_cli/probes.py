"""What the token server's health route tells about each process."""

import asyncio

from roomtone.client import Client, Refused, Unreachable

POLL_S = 0.2
ANSWER_WITHIN_S = 2.0


async def parts(client: Client) -> dict[str, bool] | None:
    """None when the server does not answer, and empty when it will not say."""
    try:
        async with asyncio.timeout(ANSWER_WITHIN_S):
            return await client.health()
    except Refused:
        return {}
    except (Unreachable, TimeoutError):
        return None


async def wait_for_parts(client: Client, *wanted: str) -> None:
    """Returns once the server answers and those parts are healthy."""
    while not ((found := await parts(client)) and all(found[name] for name in wanted)):
        await asyncio.sleep(POLL_S)


async def server_responds(client: Client) -> bool:
    return await parts(client) is not None


async def livekit_responds(client: Client) -> bool | None:
    found = await parts(client)
    return found["livekit"] if found else None


async def agent_responds(client: Client) -> bool | None:
    found = await parts(client)
    return found["agent"] if found and found["livekit"] else None
