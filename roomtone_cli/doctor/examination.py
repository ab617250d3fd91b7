"""The order of the checks, and which of them need another to have passed."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable
from dataclasses import replace

from roomtone.advice import fitted, with_commands_fitted
from roomtone.client import Client, Json
from roomtone.errors import SettingsError, SetupError
from roomtone.logs import redact
from roomtone.settings import Settings
from roomtone.settings_loader import read_settings
from roomtone_cli.doctor import certificate, machine, media, network
from roomtone_cli.doctor.finding import Finding, failed, failed_with, ok, skipped, warning

_ANSWER_S = 5.0
_CHECK_S = 120.0  # beyond the deadlines of the round trip, which give better messages
_NOT_RUNNING = "It needs a running roomtone."


async def examine() -> AsyncIterator[Finding]:
    async for finding in _all_findings():
        remedy = finding.remedy and fitted(finding.remedy, finding.detail)
        yield replace(finding, detail=with_commands_fitted(finding.detail), remedy=remedy)


async def _all_findings() -> AsyncIterator[Finding]:
    try:
        settings, warnings = read_settings()
    except SettingsError as error:
        yield failed("settings", str(error), "Correct that in the environment or in .env. All else needs it.")
        return
    if warnings:
        yield warning("settings", "\n".join(warnings), "Correct that in the environment or in .env.")
    else:
        yield ok("settings", f"All are valid. The profile is {settings.profile}.")
    async for finding in _findings(settings):
        yield replace(finding, detail=redact(finding.detail, settings.secrets))


async def _findings(settings: Settings) -> AsyncIterator[Finding]:
    server, status = await _server(settings)
    yield machine.disk(settings)
    yield machine.store(settings)
    yield machine.memory(settings, running=bool(status))
    yield server

    livekit = await _guarded("livekit", media.livekit(settings))
    ports = await network.ports(settings, running=bool(status), livekit_running=livekit.status == "ok")
    yield ports
    yield await _guarded("certificate", certificate.check(settings, status))
    yield await _guarded("address", network.address(settings, running=bool(status)))
    yield network.firewall(settings)

    async with contextlib.AsyncExitStack() as trial:
        if livekit.status != "ok" and not status and not settings.livekit_url:
            livekit = await _guarded("livekit", trial.enter_async_context(media.trial_livekit(settings)))
        yield livekit
        for protocol in ("udp", "tcp"):
            if livekit.status == "ok":
                yield await _guarded(f"media_{protocol}", media.path(settings, protocol))
            else:
                yield skipped(f"media_{protocol}", "It needs LiveKit.")

    worker = _worker(status)
    yield worker

    # These load LiveKit's frameworks, which takes seconds that the checks above need not wait for.
    from roomtone_cli.doctor import connections, model, round_trip, services

    told: list[str] = []
    yield await _guarded("backends", services.check(settings, told))
    if status and worker.status == "ok":
        yield services.worker_warnings(status["warnings"], told)
    for finding in await connections.checks(settings, running=bool(status)):
        yield finding
    async for finding in model.checks(settings, status):
        yield finding
    if worker.status == livekit.status == "ok":
        yield await _guarded("round_trip", round_trip.check(settings))
    else:
        yield skipped("round_trip", "It needs LiveKit and a worker." if status else _NOT_RUNNING)


async def _guarded(name: str, check: Awaitable[Finding]) -> Finding:
    """A doctor is called to broken boxes, so no surprise in one check may stop the rest."""
    try:
        return await asyncio.wait_for(check, _CHECK_S)
    except TimeoutError:
        return failed(
            name, f"The check did not end within {_CHECK_S:.0f} s.", "Restart roomtone, and see its log."
        )
    except SetupError as error:
        return failed_with(name, error)
    except Exception as error:
        cause = f"The check could not be finished: {type(error).__name__}: {error}"
        return failed(name, cause, "Mend any failure above, and see the log of `roomtone up`.")


async def _server(settings: Settings) -> tuple[Finding, Json | None]:
    """With the status of the token server, if it runs and knows us."""
    try:
        async with asyncio.timeout(_ANSWER_S), Client(settings) as client:
            status = await client.status()
    except TimeoutError:
        cause = f"What listens at {settings.server_url} does not answer."
        return failed("server", cause, "Restart roomtone, or stop the program that holds its port."), None
    except SetupError as error:
        return failed_with("server", error), None
    return ok("server", f"roomtone {status['version']} runs, at {status['url']}"), status


def _worker(status: Json | None) -> Finding:
    if not status:
        return skipped("worker", _NOT_RUNNING)
    if status["parts"]["agent"]:
        parts = "; ".join(f"{job}: {part['name']}" for job, part in status["backends"].items())
        return ok("worker", f"One is registered with LiveKit ({parts}).")
    return failed(
        "worker",
        "No worker is registered. It is not running, has hung, or is still loading its models.",
        "See the lines marked `agent` in the log. A first start downloads for minutes. If it runs apart "
        "(`roomtone agent`), give it the same ROOMTONE_DATA_DIR and ports as the server.",
    )
