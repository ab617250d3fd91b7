"""Loads the models once, stays registered with LiveKit, and tells the token server how it is."""

import asyncio
import faulthandler
import gc
import logging
import os
import secrets
import threading
import time
from contextlib import suppress
from functools import partial

import aiohttp
from livekit.agents import AgentServer, JobContext, JobExecutorType, JobRequest
from livekit.local_inference import init_eot
from pydantic import ValidationError
from yarl import URL

from agent.job import attend
from agent.lang import readings
from agent.link.sockets import Socket
from agent.llm.client import LlmClient
from agent.llm.faults import ErrorKind
from agent.llm.prompt import Prompt, system_prompt
from agent.meaning.encoder import Encoder
from agent.plugins.loading import Plugins
from agent.realtime.check import check
from agent.realtime.realtime import import_plugins, is_realtime
from agent.runtime import job_folders
from agent.runtime.memory import keep_trimmed
from agent.runtime.scheduler import SCHEDULER
from agent.stt.engines import SttEngines, import_recognisers
from agent.tools.mcp_servers import McpServers
from agent.transport.native_sdk import start_sdk
from agent.tts.voices import Voices, import_engines
from agent.wiring import Shared
from roomtone import backends, link
from roomtone.keys import load_keys
from roomtone.model_choice import ModelChoice
from roomtone.rooms import RoomSettings
from roomtone.settings import Settings

log = logging.getLogger(__name__)

# LiveKit sends no more jobs to a worker whose load has reached this.
FULL_LOAD = 0.7
MODEL_CHECK_S = 1.0
HEALTHY_MODEL_CHECK_S = 3.0
STOP_WITHIN_S = 1.5
STUCK_S = 30.0
# Once no room is being handed on, a stuck clean-up is not waited for.
CLEAN_UP_S = 4.0
# A token server that has not said by then whether rooms can be handed on is stopping too.
RELIEF_WAIT_S = 0.5
# By then the rooms are back after a restart, and the model has read its prompt.
PRELOAD_AFTER_S = 20


async def work(settings: Settings, choice: ModelChoice) -> None:
    keys = load_keys(settings)
    start_sdk(with_its_log=settings.log_level == "debug")
    job_folders.do_without_on_a_full_disk()
    import_recognisers(settings)
    import_engines(settings)
    import_plugins(settings)
    encoder = Encoder(settings)
    stt_engines, voices, plugins, _, _ = await asyncio.gather(
        asyncio.to_thread(SttEngines, settings, encoder),
        asyncio.to_thread(Voices, settings),
        asyncio.to_thread(Plugins, settings),
        asyncio.to_thread(init_eot),
        asyncio.to_thread(readings.warm),
    )
    # What is loaded by now stays. Scanning it in every full collection would stall all rooms' sound.
    gc.freeze()
    mcp = McpServers(settings)
    shared = Shared(settings, keys.livekit_secret, choice, stt_engines, voices, plugins, mcp, encoder)
    shared.router.classifier.meaning("Hello")  # The first turn would wait for both.
    await _Worker(shared, keys.livekit_key).run()


async def _die_if_stuck() -> None:
    """Docker restarts a worker that exits, but not one that hangs."""
    try:
        while True:
            faulthandler.dump_traceback_later(STUCK_S, exit=True)
            await asyncio.sleep(STUCK_S / 4)
    finally:
        faulthandler.cancel_dump_traceback_later()


def _is_not_about_losing_livekit(record: logging.LogRecord) -> bool:
    """A box stops all its processes at once, so that is no fault to a worker that is stopping."""
    return "_connection_task" not in f"{record.funcName} {record.msg}"


class _Worker:
    def __init__(self, shared: Shared, livekit_key: str) -> None:
        self._shared = shared
        self._livekit_key = livekit_key
        self._llm_client = LlmClient(shared.model)
        self._llm_problem: str | None = "The language model is being loaded."
        self._registered: AgentServer | None = None
        self._id = secrets.token_hex(4)
        self._leaving = threading.Event()
        self._own_model: ModelChoice | None = None  # while one from the page has taken its place
        self._relief: link.Relief | None = None
        self._backend_problems = [
            *backends.problems(shared.settings, "backend"),
            *backends.shutdowns(shared.settings, "hearing", "backend"),
        ]
        url = URL(shared.settings.server_url) / "worker" / "control"
        self._control = Socket(url, shared.livekit_secret, self._status)

    async def run(self) -> None:
        log.info(
            "Hearing with %s, speaking with %s",
            self._shared.stt_engines.part.name,
            self._shared.voices.part.name,
        )
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._stay_registered())
                tasks.create_task(self._watch_model())
                tasks.create_task(_die_if_stuck())
                tasks.create_task(keep_trimmed())
                tasks.create_task(self._shared.mcp.run())
                tasks.create_task(self._check_services())
                tasks.create_task(self._preload_skills())
                tasks.create_task(self.obey(tasks))
                try:
                    await asyncio.Event().wait()
                finally:
                    await self._hand_rooms_on()  # The group's tasks are cancelled only after this.
                    threading.Timer(CLEAN_UP_S, os._exit, [1]).start()
        finally:
            await self._llm_client.aclose()

    async def _preload_skills(self) -> None:
        await asyncio.sleep(PRELOAD_AFTER_S)
        for skill in self._shared.router.skills.values():
            await asyncio.to_thread(skill.preload)

    async def _hand_rooms_on(self) -> None:
        """Takes no new room, and waits for each job's lull for as long as another worker could follow it."""
        self._leaving.set()
        logging.getLogger("livekit.agents").addFilter(_is_not_about_losing_livekit)
        self._control.send(self._status())
        began_s = time.monotonic()
        while self._rooms() and self._control.is_connected:
            patience_s = (link.HAND_ON_S if self._relief.possible else 0) if self._relief else RELIEF_WAIT_S
            if time.monotonic() - began_s >= patience_s:
                break
            await asyncio.sleep(0.05)

    def _rooms(self) -> list[str]:
        return [running.job.room.name for running in self._registered.active_jobs] if self._registered else []

    def _status(self) -> link.WorkerStatus:
        shared = self._shared
        return link.WorkerStatus(
            id=self._id,
            registered=self._registered is not None,
            capacity=shared.settings.max_rooms,
            rooms=self._rooms(),
            overloaded=SCHEDULER.is_overloaded,
            leaving=self._leaving.is_set(),
            engine_queues=SCHEDULER.depths(),
            waiting_turns=sum(map(len, list(shared.queues))),
            warnings=[
                *self._backend_problems,
                *(
                    warning
                    for part in (shared.stt_engines, shared.voices, shared.mcp, shared.plugins)
                    for warning in part.warnings
                ),
            ],
            llm_problem=self._llm_problem,
            notice=shared.model.current.full_notice,
            parts={
                "hearing": shared.stt_engines.part,
                "model": link.Part(name=self._llm_client.model_name, local=shared.model.current.is_local),
                "voice": shared.voices.part,
            },
        )

    async def obey(self, tasks: asyncio.TaskGroup) -> None:
        """Stays connected to the token server, and does as it asks."""
        await self._control.run(lambda text: self._on_message(text, tasks))

    def _on_message(self, text: str, tasks: asyncio.TaskGroup) -> None:
        try:
            message = link.TO_WORKER.validate_json(text)
        except ValidationError:  # The text stays out of the log, since it may hold somebody's words.
            log.warning("The token server sent a message that is not understood. Is it the same version?")
            return
        if isinstance(message, link.Relief):
            self._relief = message
        elif isinstance(message, link.Services):
            self._take_services(message)
        else:
            tasks.create_task(self._answer(message))

    def _take_services(self, services: link.Services) -> None:
        shared = self._shared
        shared.mcp.connect(services.mcp_url, services.mcp_token)
        if shared.settings.join:  # Its model is whichever the box passes its words on to.
            return
        if services.llm_url:
            self._own_model = self._own_model or shared.model.current
            shared.model.give_way_to(ModelChoice(services.llm_url, services.llm_model, services.llm_key))
        elif self._own_model:
            shared.model.give_way_to(self._own_model)
            self._own_model = None

    async def _answer(self, request: link.VoiceRequest) -> None:
        self._control.send(await self._shared.voices.answer(request))

    async def _check_services(self) -> None:
        """So that a wrong key is named before anybody speaks."""
        settings = self._shared.settings
        for row in backends.in_use(settings, "backend", RoomSettings()):
            if is_realtime(row.id) and (failure := await check(settings, row.id)):
                self._backend_problems.append(f"{failure.message} {failure.remedy}")
        for problem in self._backend_problems:
            log.warning("%s", problem)
        await asyncio.gather(self._shared.stt_engines.check(), self._shared.voices.check())

    async def _watch_model(self) -> None:
        opening = Prompt(system_prompt(self._shared.settings.assistant_name, RoomSettings()), ())
        tried_model = None
        while True:
            problem = await self._llm_client.problem()
            if self._leaving.is_set():
                return  # The model's server may be stopping with us.
            if problem != self._llm_problem or not (problem or self._llm_client.model_name == tried_model):
                if problem:
                    log.warning("%s", problem)
                else:
                    # The trial would push a conversation out of the cache of a server that only restarted.
                    if self._llm_client.model_name != tried_model:
                        await self._llm_client.learn_habits()
                        tried_model = self._llm_client.model_name
                    await self._shared.mcp.started()
                    await asyncio.to_thread(self._shared.picker.read, self._shared.owners_tools())
                    unread = await self._llm_client.warm_again(opening)
                    if unread and unread.code.endswith(ErrorKind.NO_FIRST_TOKEN):
                        problem = f"{unread.message} {unread.remedy}"
                self._llm_problem = problem
                self._control.send(self._status())
            await asyncio.sleep(MODEL_CHECK_S if problem else HEALTHY_MODEL_CHECK_S)

    async def _stay_registered(self) -> None:
        """The framework's own retries soon wait 10 s each, and then give up."""
        await self._shared.mcp.started()
        while True:
            await self._until_livekit_answers()
            server, patience_s = self._new_server(), STOP_WITHIN_S
            try:
                await server.run()
            except RuntimeError:
                if self._registered is server:
                    patience_s = 0  # LiveKit died. The old jobs can end while we register again.
                else:
                    log.warning(
                        "Not registered with LiveKit. If this repeats, check that both have the same keys."
                    )
                    await asyncio.sleep(0.5)
            finally:
                self._set_registered(None)
                with suppress(TimeoutError):
                    await asyncio.wait_for(asyncio.shield(server.aclose()), patience_s)

    async def _until_livekit_answers(self) -> None:
        url = self._shared.settings.livekit_ws_url.replace("ws", "http", 1)
        async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=3)) as http:
            while True:
                with suppress(aiohttp.ClientError, OSError):
                    async with http.get(url) as answer:
                        if answer.status != 503:  # which the box answers for it while it is down
                            return
                await asyncio.sleep(0.2)

    def _new_server(self) -> AgentServer:
        settings = self._shared.settings

        def load(server: AgentServer) -> float:
            if self._leaving.is_set() or SCHEDULER.is_overloaded:
                return FULL_LOAD
            return FULL_LOAD * len(server.active_jobs) / settings.max_rooms

        async def consider(request: JobRequest) -> None:
            is_ours = request.job.metadata in ("", self._id)
            await (request.accept() if is_ours else request.reject(terminate=False))

        async def enter(ctx: JobContext) -> None:
            await attend(self._shared, ctx, self._leaving)

        server = AgentServer(
            job_executor_type=JobExecutorType.THREAD,
            ws_url=settings.livekit_ws_url,
            api_key=self._livekit_key,
            api_secret=self._shared.livekit_secret,
            load_fnc=load,
            load_threshold=FULL_LOAD,
            # An idle worker counts each job that is starting as one share of this many.
            num_idle_processes=max(2, min(settings.max_rooms, 8)),
            max_retry=1,
            shutdown_process_timeout=STOP_WITHIN_S,
            job_memory_warn_mb=0,
            host="127.0.0.1",
            port=0,
            http_proxy=None,
        )
        server.rtc_session(enter, agent_name=link.AGENT_NAME, on_request=consider)
        server.on("worker_registered", partial(self._set_registered, server))
        return server

    def _set_registered(self, server: AgentServer | None, *_: object) -> None:
        self._registered = server
        self._control.send(self._status())
