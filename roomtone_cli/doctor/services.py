"""The speech services that the settings list, and what the worker has to say of its parts."""

import asyncio
from collections.abc import Sequence

from agent.realtime.check import check as check_realtime
from agent.stt.engines import try_recogniser
from agent.stt.fallback import recogniser_for
from agent.stt.stream import HearingError
from agent.tts.engine import VoiceError
from agent.tts.voices import engine_for, try_engine
from roomtone import backends
from roomtone.errors import SetupError
from roomtone.settings import Settings
from roomtone_cli.doctor.finding import Finding, failed, failed_with, ok, warning

_NAME = "backends"


async def check(settings: Settings, problems: list[str]) -> Finding:
    """Adds to `problems` what it finds, as the worker would word it. It needs no running roomtone."""
    listed = {
        row: model for kind in backends.VARIABLE for row, model in backends.configured(settings, kind).items()
    }
    asked = [
        row for row in listed if row.sends and row.implementation and not backends.why_not(row, settings)
    ]
    for row in asked:
        row.load()  # An import takes seconds, which must not count against a service's deadline.
    answers = await asyncio.gather(*(_problem(row, listed[row], settings) for row in asked))
    problems += [*backends.problems(settings), *filter(None, answers)]
    if problems:
        found = [failed_with(_NAME, problem) for problem in problems]
        causes, remedies = [each.detail for each in found], [str(each.remedy) for each in found]
        return failed(_NAME, "\n".join(dict.fromkeys(causes)), "\n".join(dict.fromkeys(remedies)))
    tried = ", ".join(f"{row.label} ({row.kind})" for row in asked)
    return ok(_NAME, f"These answer: {tried}." if asked else "The settings list no speech service.")


async def _problem(row: backends.Row, model: str | None, settings: Settings) -> str | None:
    if row.kind == "backend":
        failure = await check_realtime(settings, row.id)
        return f"{failure.message} {failure.remedy}" if failure else None
    try:
        if row.kind == "hearing":
            await try_recogniser(recogniser_for(row, settings, model))
        else:
            await try_engine(engine_for(row, settings, model))
    except (HearingError, VoiceError, SetupError) as error:
        return str(error)
    return None


def worker_warnings(warnings: Sequence[str], told: Sequence[str]) -> Finding:
    """About MCP servers, plug-ins, and back ends that only a room has chosen."""
    if fresh := [each for each in warnings if each not in told]:
        return warning("worker_warnings", "\n".join(fresh), "Do as each says. The rest works meanwhile.")
    return ok("worker_warnings", "The worker reports nothing else.")
