"""Waits for Ollama, has a model chosen, and keeps that model loaded and warm."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable

import psutil

from cli.llm.api import Declined, Down, Ollama
from cli.llm.choosing import LEASE_S, Chooser
from cli.llm.daemon import usual_url
from roomtone.errors import SetupError
from roomtone.model_choice import ModelChoice
from roomtone.settings import Settings

log = logging.getLogger(__name__)

# After Ollama has restarted, nobody can be answered until the model is loaded again.
CHECK_S = 0.5
REMIND_S = 30.0
# Each try at loading a model that does not fit costs seconds of every core.
AFTER_REFUSAL_S = 30.0
# A model whose loading kills Ollama every time would otherwise be tried for ever.
MAX_INTERRUPTIONS = 3


class Keeper:
    def __init__(self, settings: Settings) -> None:
        self._own = bool(settings.ollama_url)
        self._ollama = Ollama(settings.ollama_url or usual_url())
        self._chooser = Chooser(settings, self._ollama, psutil.virtual_memory().total)

    def choose(self) -> ModelChoice:
        """Blocks until a model runs."""
        for _ in range(MAX_INTERRUPTIONS):
            self._wait_for_ollama()
            try:
                return self._chooser.choose()
            except Down as error:
                log.warning("%s", error)
        raise SetupError(
            f"Ollama at {self._ollama.url} keeps stopping while the model is set up. "
            "Check free memory and disk, or set ROOMTONE_PROFILE=small."
        )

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

    async def keep_loaded(self, model: str, warm: Callable[[], Awaitable[None]]) -> None:
        """Runs until cancelled. `warm` is awaited whenever the model had to be loaded again."""
        renewed = time.monotonic()
        while True:
            await asyncio.sleep(CHECK_S)
            try:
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
                log.warning("Ollama cannot load %s: %s", model, error)
                await asyncio.sleep(AFTER_REFUSAL_S)
