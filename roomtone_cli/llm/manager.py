"""Waits for Ollama, has a model chosen and measured, keeps it loaded, and changes to a better one."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace

import psutil

from roomtone import quiet
from roomtone.errors import SetupError
from roomtone.model_choice import ModelChoice
from roomtone.model_record import record_choice
from roomtone.settings import Settings
from roomtone_cli.install.programs import STOPGAP_OLLAMA_VERSION
from roomtone_cli.llm import speed, tuning
from roomtone_cli.llm.api import Declined, Down, Ollama
from roomtone_cli.llm.choosing import LEASE_S, Chooser
from roomtone_cli.llm.daemon import usual_url

log = logging.getLogger(__name__)

# After Ollama has restarted, nobody can be answered until the model is loaded again.
CHECK_S = 0.5
REMIND_S = 30.0
# Each try at loading a model that does not fit costs seconds of every core.
AFTER_REFUSAL_S = 30.0
# A model whose loading kills Ollama every time would otherwise be tried for ever.
MAX_INTERRUPTIONS = 3
# Between downloads of a model that is still missing. The last one repeats.
FETCH_PAUSES_S = (10.0, 30.0, 60.0, 300.0, 900.0, 3600.0)
LOOK_FOR_BETTER_S = 2.0
QUIET_WAIT_S = 3.0
# Longer than a pause in a conversation, which a measurement would hold up.
IDLE_S = 30.0

Warm = Callable[[], Awaitable[None]]


class ModelManager:
    def __init__(self, settings: Settings) -> None:
        self._own = bool(settings.ollama_url)
        self._ollama = Ollama(settings.ollama_url or usual_url())
        self._chooser = Chooser(settings, self._ollama, psutil.virtual_memory().total)
        self._settings = settings
        self._version: str | None = None  # of the Ollama on which the choice was made
        self._doubts_speed = False
        self._changing = asyncio.Lock()  # Loading the old model again would push the new one out.

    def choose(self) -> ModelChoice:
        """Blocks until a model runs."""
        for _ in range(MAX_INTERRUPTIONS):
            self._wait_for_ollama()
            try:
                self._version = self._ollama.version()
                return self._with_slots(self._chooser.choose())
            except Down as error:
                log.warning("%s", error)
        raise SetupError(
            f"Ollama at {self._ollama.url} keeps stopping while the model is set up. "
            "Check free memory and disk, or set ROOMTONE_PROFILE=small."
        )

    def _with_slots(self, choice: ModelChoice) -> ModelChoice:
        is_ours = self._own and self._version == STOPGAP_OLLAMA_VERSION
        return replace(choice, slots=tuning.STOPGAP_SLOTS) if is_ours else choice

    def _wait_for_ollama(self) -> None:
        reminded = time.monotonic()
        while not self._ollama.version():
            if not self._own:
                raise SetupError(
                    f"No Ollama answers at {self._ollama.url}. Start it, set ROOMTONE_LLM_URL to another "
                    "server, or use `roomtone up`, which runs an Ollama of its own."
                )
            if time.monotonic() - reminded > REMIND_S:
                log.info("waiting for Ollama at %s", self._ollama.url)
                reminded = time.monotonic()
            time.sleep(0.1)

    def known_speed(self, choice: ModelChoice) -> ModelChoice:
        """With the speed that an earlier start measured, if any."""
        return replace(
            choice, speed=speed.SpeedRecord(self._settings, self._ollama, str(choice.model)).read()
        )

    def measured(self, choice: ModelChoice) -> ModelChoice:
        """Blocks. With the speed that it has now."""
        model = str(choice.model)
        is_quiet = quiet.wait_for_quiet(tuning.threads(), QUIET_WAIT_S)
        try:
            found = speed.measure(self._ollama, model, self._chooser.keep_alive_s)
        except Down:
            found = None
        # Other work can only have slowed it, so only a slow result is in doubt.
        self._doubts_speed = bool(found and found.is_too_slow and not is_quiet)
        if found:
            speed.SpeedRecord(self._settings, self._ollama, model).keep(found)
            log.info("measured %s. %s", model, found.verdict)
        return replace(choice, speed=found)

    def announce(self, choice: ModelChoice) -> None:
        record_choice(self._settings, choice)
        if choice.full_notice:
            log.warning("%s", choice.full_notice)

    async def keep(self, choice: ModelChoice, warm: Warm) -> None:
        """Runs until cancelled. `warm` is awaited whenever the model has lost its prompt."""
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._keep_loaded(choice, warm))
            tasks.create_task(self._look_for_better(choice, warm))
            tasks.create_task(self._measure_again_when_idle(choice, warm))

    async def _keep_loaded(self, choice: ModelChoice, warm: Warm) -> None:
        renewed = time.monotonic()
        while True:
            await asyncio.sleep(CHECK_S)
            try:
                async with self._changing:
                    model = str(choice.current.model)
                    loaded = [name.lower() for name in await asyncio.to_thread(self._ollama.loaded)]
                    # Loading ours could push out a model that someone is using on their own Ollama.
                    gone = model.lower() not in loaded and (self._own or not loaded)
                    due = model.lower() in loaded and time.monotonic() - renewed > LEASE_S / 10
                    if gone or due:
                        await asyncio.to_thread(self._ollama.load, model, self._chooser.keep_alive_s)
                        renewed = time.monotonic()
                if gone:
                    await warm()
                    log.info("loaded and warmed %s again", model)
            except Down:
                continue  # The health check reports it, and the model is loaded once Ollama is back.
            except Declined as error:
                log.warning("Ollama cannot load %s: %s", choice.current.model, error)
                await asyncio.sleep(AFTER_REFUSAL_S)

    async def _look_for_better(self, choice: ModelChoice, warm: Warm) -> None:
        """While a fallback answers: another Ollama or another try at the download may end that."""
        tries, tried_at, has_news = 0, time.monotonic(), False
        while choice.current.notice:
            await asyncio.sleep(LOOK_FOR_BETTER_S)
            version = await asyncio.to_thread(self._ollama.version)
            is_due = time.monotonic() - tried_at >= FETCH_PAUSES_S[min(tries, len(FETCH_PAUSES_S) - 1)]
            if version and version != self._version:
                self._version, tries, has_news = version, 0, True
                self._chooser.forget_refusal()
            elif version and is_due and self._chooser.awaits and not has_news:
                has_news = await asyncio.to_thread(self._chooser.fetch_awaited)
                tries, tried_at = tries + 1, time.monotonic()
            if version and has_news:
                try:
                    await self._change(choice, self._chosen_again, warm)
                    has_news = False
                except SetupError as error:
                    log.warning("%s", error)
                    await asyncio.sleep(AFTER_REFUSAL_S)

    def _chosen_again(self, before: ModelChoice) -> ModelChoice:
        choice = self._with_slots(self._chooser.choose(waits_for_download=False))
        return replace(choice, speed=before.speed) if choice.model == before.model else self.measured(choice)

    async def _measure_again_when_idle(self, choice: ModelChoice, warm: Warm) -> None:
        while True:
            watch = quiet.Watch(tuning.threads())
            await asyncio.sleep(IDLE_S)
            if self._doubts_speed and watch.was_quiet():
                await self._change(choice, self.measured, warm)

    async def _change(
        self, choice: ModelChoice, make: Callable[[ModelChoice], ModelChoice], warm: Warm
    ) -> None:
        async with self._changing:
            before = choice.current
            after = await asyncio.to_thread(make, before)
            before.give_way_to(after)
        self.announce(after)
        if after.model != before.model:
            log.info("answers now come from %s", after.model)
        await warm()
