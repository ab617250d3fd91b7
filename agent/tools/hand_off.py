"""Long jobs, done by a background agent while the talk goes on."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace
from typing import Any

from rapidfuzz import fuzz, utils

from agent.lang.errors import ToolError
from agent.lang.tool_phrases import phrases_in
from agent.llm.attempt import Patience
from agent.llm.calls import ToolCall
from agent.llm.client import LlmClient
from agent.llm.faults import SpokenFault
from agent.llm.prompt import Message, Prompt, note_for, system_prompt
from agent.tools.loop import Limits, ToolLoop
from agent.tools.runner import Run
from agent.tools.tool import JOBS, Tool, TurnContext
from roomtone.events import Fault
from roomtone.model_choice import ModelChoice
from roomtone.settings import Settings

log = logging.getLogger(__name__)

MAX_JOBS = 3
JOB_S = 600.0
_LIMITS = Limits(rounds=12, call_s=120.0)
# Nobody is waiting, and the model may have to be loaded first, or to wait for the room's turn.
_PATIENCE = Patience(first_token_s=180.0, stall_s=60.0, thought_s=180.0, reply_s=300.0)
# Earlier tasks and their results, for a job such as "and the same for Sunday".
_MESSAGES_KEPT = 8
_SPOKEN_TASK_WORDS = 14
# How well the words for a job must fit its task, out of 100.
_LEAST_FIT = 70
_BRIEF = "Nobody can answer a question now. Do the whole task, then give the result and what it is about."


def job_model(settings: Settings, rooms: ModelChoice) -> ModelChoice:
    key = settings.job_llm_key.get_secret_value() if settings.job_llm_key else None
    if settings.job_llm_url:  # The room's key is not for another server.
        return ModelChoice(settings.job_llm_url, settings.job_llm_model, key)
    return replace(rooms, model=settings.job_llm_model or rooms.model, key=key or rooms.key, speed=None)


@dataclass
class _Job:
    task: str
    context: TurnContext
    is_awaited: bool  # by a reply, which will say the result


class Jobs:
    def __init__(
        self,
        settings: Settings,
        rooms_model: ModelChoice,
        tools: Callable[[], Sequence[Tool]],
        announce: Callable[[str], None],
    ) -> None:
        self._settings = settings
        self._model = job_model(settings, rooms_model)
        self._their_tools = tools
        self._announce = announce
        self._running: dict[asyncio.Task[str], _Job] = {}
        self._past: tuple[Message, ...] = ()
        self._last_result = ""
        text = {"type": "string", "minLength": 1}
        task = {"type": "object", "properties": {"task": text}, "required": ["task"]}
        which = {"type": "object", "properties": {"about": {"type": "string"}}}
        self.tools = (
            Tool(
                "hand_off",
                "Start a long task, such as research, as a background job.",
                task,
                self._start,
                speaks=True,
                topic=JOBS,
            ),
            Tool(
                "job_status",
                "Say how background jobs are going.",
                {"type": "object", "properties": {}},
                self._status,
                speaks=True,
                topic=JOBS,
            ),
            Tool("cancel_job", "Cancel a background job.", which, self._cancel, speaks=True, topic=JOBS),
        )

    @property
    def is_working(self) -> bool:
        return bool(self._running)

    async def consult(self, request: str, context: TurnContext, within_s: float) -> str:
        job = _Job(request, context, is_awaited=True)
        work = await self._launch(job)
        try:
            await asyncio.wait([work], timeout=within_s)
        finally:
            job.is_awaited = False
        is_answered = work.done() and not work.cancelled()
        return work.result() if is_answered else phrases_in(context.settings.language).job_started

    def forget_past(self) -> None:
        self._past, self._last_result = (), ""

    async def aclose(self) -> None:
        await self._stop(list(self._running))

    async def _start(self, context: TurnContext, arguments: dict[str, Any]) -> str:
        phrases = phrases_in(context.settings.language)
        if len(self._running) >= MAX_JOBS:
            raise ToolError(phrases.too_many_jobs)
        await self._launch(_Job(arguments["task"], context, is_awaited=False))
        return phrases.job_started

    async def _launch(self, job: _Job) -> asyncio.Task[str]:
        # The same turn with other words: the person had not finished saying what the job is.
        now = job.context
        earlier = [(work, other.context) for work, other in self._running.items()]
        await self._stop(
            [work for work, then in earlier if then.turn_id == now.turn_id and then.request != now.request]
        )
        work = asyncio.create_task(self._do(job))
        self._running[work] = job
        work.add_done_callback(self._running.pop)
        await asyncio.sleep(0)  # A task that is cancelled before its first step would journal nothing.
        return work

    def _in_background(self) -> dict[asyncio.Task[str], str]:
        return {work: job.task for work, job in self._running.items() if not job.is_awaited}

    async def _status(self, context: TurnContext, _: dict[str, Any]) -> str:
        phrases = phrases_in(context.settings.language)
        running = [phrases.job_running.format(task=_short(task)) for task in self._in_background().values()]
        return " ".join(running) or self._last_result or phrases.no_job

    async def _cancel(self, context: TurnContext, arguments: dict[str, Any]) -> str:
        phrases, about = phrases_in(context.settings.language), arguments.get("about", "").strip()
        jobs = self._in_background()
        if not jobs:
            raise ToolError(phrases.no_job)
        if len(jobs) > 1 and about.lower() != "all":
            fits = {
                job: fuzz.token_set_ratio(about, task, processor=utils.default_process)
                for job, task in jobs.items()
            }
            best = [job for job, fit in fits.items() if fit >= max(_LEAST_FIT, *fits.values())]
            if len(best) != 1:
                raise ToolError(phrases.job_which.format(task="; ".join(map(_short, jobs.values()))))
            jobs = {best[0]: jobs[best[0]]}
        await self._stop(list(jobs))
        return " ".join(phrases.job_cancelled.format(task=_short(task)) for task in jobs.values())

    async def _stop(self, jobs: Sequence[asyncio.Task[str]]) -> None:
        for job in jobs:
            job.cancel()
        await asyncio.gather(*jobs, return_exceptions=True)

    async def _do(self, job: _Job) -> str:
        task, context = job.task, job.context
        entry = Run(ToolCall("job", {"task": task}), None, self._settings.secrets)
        context.record(entry.event("started", context))
        result, why = None, ""
        try:
            async with asyncio.timeout(JOB_S):
                result = await self._result(
                    task, replace(context, go_ahead=_at_once, earlier_calls=()), self._tools_for(job)
                )
        except asyncio.CancelledError:
            context.record(entry.event("cancelled", context))
            raise
        except ToolError as error:
            why = str(error)
        except TimeoutError:
            log.warning("A background job was given up after %d s", JOB_S)
        except Exception:
            log.exception("A background job failed")
        failed = phrases_in(context.settings.language).job_failed.format(task=_short(task))
        said = self._last_result = result or f"{failed} {why}".strip()
        self._past = (*self._past, Message("user", task), Message("assistant", said))[-_MESSAGES_KEPT:]
        context.record(entry.event("done" if result else "failed", context, said))
        if not job.is_awaited:
            self._announce(said)
        return said

    def _tools_for(self, job: _Job) -> list[Tool]:
        about_jobs = [tool for tool in self.tools if job.is_awaited and tool.name != "hand_off"]
        # A question from the background could take for its answer a yes that was meant for something else.
        return [
            replace(tool, speaks=False) for tool in (*about_jobs, *self._their_tools()) if not tool.needs_yes
        ]

    async def _result(self, task: str, context: TurnContext, tools: Sequence[Tool]) -> str:
        language = context.settings.language
        prompt = Prompt(
            f"{system_prompt(self._settings.assistant_name, context.settings)} {_BRIEF}",
            (*self._past, Message("user", task)),
            note_for(task, context.now, language),
            language=language,
        )
        async with aclosing(LlmClient(self._model, _PATIENCE)) as llm_client:
            tool_loop = ToolLoop(llm_client, tools, self._settings.secrets, _LIMITS)
            failures = [
                part async for part in tool_loop.parts(prompt, context) if isinstance(part, SpokenFault)
            ]
        for failure in failures:
            remedy = failure.remedy
            if self._settings.job_llm_url or self._settings.job_llm_model:
                remedy = remedy.replace("ROOMTONE_LLM_", "ROOMTONE_JOB_LLM_")
            context.record(
                Fault(turn_id=context.turn_id, code=failure.code, message=failure.message, remedy=remedy)
            )
            raise ToolError(failure.spoken)
        return tool_loop.answer.strip()


async def _at_once() -> None:
    """The turn that started the job was real."""


def _short(task: str) -> str:
    return " ".join(task.split()[:_SPOKEN_TASK_WORDS]).rstrip(".?!")
