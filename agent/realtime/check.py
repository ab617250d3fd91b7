"""Whether a service can be used with these settings."""

from agent.llm.faults import SpokenFault
from agent.realtime.connection import Connection, Setup
from agent.realtime.trouble import RealtimeError, failure_of, unusable
from roomtone import backends
from roomtone.settings import Settings


async def check(settings: Settings, backend_id: str) -> SpokenFault | None:
    """Connects, and asks nothing. The first call for a service must be on the main thread."""
    row = backends.find("backend", backend_id)
    assert row, backend_id
    if problem := backends.why_not(row, settings):
        return unusable(row, problem)
    connection: Connection = row.load()(row, settings, Setup("Say nothing."), lambda *_: None)
    try:
        await connection.open()
    except RealtimeError as last_error:
        return failure_of(last_error, row)
    finally:
        await connection.aclose()
    return None
