"""Whether a conversation could be had now, and if not, why."""

from datetime import UTC, datetime
from importlib.metadata import version

from aiohttp import web

from roomtone.advice import fitted
from token_server.box import Box
from token_server.dispatch.rules import OBSTACLES
from token_server.routes.call import ApiRequest, RouteRequest

_VERSION = version("roomtone")


async def healthz(call: RouteRequest) -> web.Response:
    ready = parts(call.box)
    return web.json_response({"parts": ready}, status=200 if all(ready.values()) else 503)


async def status(call: ApiRequest) -> web.Response:
    box = call.box
    backends = box.workers.statuses[0].parts if box.workers.statuses else {}
    return web.json_response(
        {
            "parts": parts(box),
            "problems": _problems(box),
            "warnings": list(dict.fromkeys(map(fitted, _warnings(box)))),
            "notice": notice(box),
            "backends": {job: part.model_dump() for job, part in backends.items()},
            "has_owner": box.devices.has_owner,
            "ca_fingerprint": box.site.ca_fingerprint,
            "url": box.site.url,
            "version": _VERSION,
        }
    )


def notice(box: Box) -> str | None:
    """What every page shows. A full disk is told here, since the journal cannot take the news."""
    text = box.database.problem or next((one.notice for one in box.workers.statuses if one.notice), None)
    return text and fitted(text)


def parts(box: Box) -> dict[str, bool]:
    return {
        "livekit": box.dispatcher.livekit_problem is None,
        "agent": box.workers.capacity > 0,
        "llm": any(one.llm_problem is None for one in box.workers.statuses),
    }


def _warnings(box: Box) -> list[str]:
    own = [str(one) for one in (box.home.problem, box.library.problem, box.outbox.problem) if one]
    return [*own, *(text for one in box.workers.statuses for text in one.warnings)]


def _problems(box: Box) -> list[str]:
    livekit = box.dispatcher.livekit_problem
    found = [
        livekit and f"The media server, LiveKit, cannot be used: {livekit}. {OBSTACLES['livekit_down'][1]}",
        None if box.workers.capacity else " ".join(OBSTACLES["no_worker"]),
        *(one.llm_problem for one in box.workers.statuses),
        box.database.problem,
        box.site.problem(datetime.now(UTC)),
    ]
    return list(dict.fromkeys(fitted(problem) for problem in found if problem))
