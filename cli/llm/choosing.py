"""Gets the wanted model running on an Ollama, or else the next best, with a notice. Blocks."""

import json
import logging
from contextlib import suppress
from dataclasses import dataclass

from cli.llm import fetching, tuning
from cli.llm.api import Declined, Down, Ollama
from cli.llm.fetching import SMALL_MODEL
from cli.llm.ranking import Installed, best_first, billions
from roomtone.errors import SetupError
from roomtone.model_choice import ModelChoice
from roomtone.settings import Settings

log = logging.getLogger(__name__)

GEMMA = "gemma4:e2b"
# What a box sold with 8 GB reports. With less, the download of about 7 GB would be wasted.
GEMMA_MEMORY_BYTES = 7_500_000_000
# On our own Ollama a model runs under a second name that carries the runner's options. It costs no disk.
TUNED_PREFIX = "roomtone/"
# On someone's own Ollama the model is kept by a lease, so that it is let go after roomtone has stopped.
LEASE_S = 600
FOR_EVER = -1

_SWITCH = (
    f"To try again, set ROOMTONE_LLM_MODEL={GEMMA} and restart roomtone. "
    "That setting takes any other model too, and ROOMTONE_LLM_URL another server."
)


def full_name(model: str) -> str:
    """As Ollama lists it."""
    return model if ":" in model.rpartition("/")[2] else f"{model}:latest"


@dataclass(frozen=True)
class Chooser:
    settings: Settings
    ollama: Ollama
    memory_bytes: int

    @property
    def keep_alive_s(self) -> int:
        return FOR_EVER if self.settings.ollama_url else LEASE_S

    def choose(self) -> ModelChoice:
        """Raises Down if Ollama stops answering, and SetupError if no model at all can be had."""
        if named := self.settings.llm_model:
            return self._named(named)
        if self.settings.profile == "small":
            return self._choice(self._small())
        return self._gemma()

    def _named(self, named: str) -> ModelChoice:
        files = fetching.local_files(named)
        model = fetching.local_name(files) if files else full_name(named)
        try:
            if not self._has(model):
                fetching.import_local(self.ollama, files) if files else fetching.pull(self.ollama, model)
            return self._choice(self._start(model))
        except Declined as error:
            remedy = "Mend that, or set ROOMTONE_LLM_MODEL to another model, and restart roomtone."
            return self._instead_of(model, f"{named} cannot be used: {error}", remedy)

    def _gemma(self) -> ModelChoice:
        if not self._has(GEMMA) and (why := self._why_not_fetch() or self._fetch_gemma()):
            choice = self._instead_of(GEMMA, f"Gemma 4 E2B could not be fetched: {why}", _SWITCH)
            # Only now: a first start with no network at all must not cost the box its Gemma for good.
            self._remember(why)
            return choice
        try:
            return self._choice(self._start(GEMMA))
        except Declined as error:
            return self._instead_of(GEMMA, f"Gemma 4 E2B cannot run here: {error}", _SWITCH)

    def _why_not_fetch(self) -> str | None:
        if self.memory_bytes < GEMMA_MEMORY_BYTES:
            return f"it needs 8 GB of memory, and this box has {self.memory_bytes / 1e9:.1f} GB"
        # A box that has all it needs to run tries no internet, and gets no surprise of several gigabytes.
        with suppress(OSError, ValueError, KeyError, TypeError):
            failure = json.loads((self.settings.cache_dir / "gemma-failure.json").read_text())
            if failure["circumstances"] == self._circumstances() and self._alternatives(GEMMA):
                return str(failure["why"])
        return None

    def _fetch_gemma(self) -> str | None:
        """Returns what went wrong."""
        try:
            fetching.pull(self.ollama, GEMMA)
        except Declined as error:
            return str(error)
        return None

    def _circumstances(self) -> str:
        """With a newer Ollama or more memory, a failure no longer counts."""
        return f"Ollama {self.ollama.version()}, {round(self.memory_bytes / 1e9)} GB"

    def _remember(self, why: str) -> None:
        with suppress(OSError):  # At worst the next start tries again.
            self.settings.cache_dir.mkdir(parents=True, exist_ok=True)
            failure = {"why": why, "circumstances": self._circumstances()}
            (self.settings.cache_dir / "gemma-failure.json").write_text(json.dumps(failure))

    def _instead_of(self, wanted: str, cause: str, remedy: str) -> ModelChoice:
        cause = cause.rstrip(".")
        log.warning("%s. Looking for another model.", cause)
        try:
            running = self._first_that_starts(self._alternatives(wanted)) or self._small()
        except Down:
            raise
        except SetupError as error:
            raise SetupError(f"{cause}.\nNor can the small model be used. {error}") from error
        name = running.removeprefix(TUNED_PREFIX)
        what = "a very small model that often gets things wrong" if name == SMALL_MODEL else "as installed"
        return self._choice(running, f"Answers come from {name}, {what}. {cause}. {remedy}")

    def _first_that_starts(self, models: list[str]) -> str | None:
        for model in models:
            try:
                return self._start(model)
            except Declined as error:
                log.warning("%s cannot run here: %s", model, error)
        return None

    def _alternatives(self, wanted: str) -> list[str]:
        found = []
        for entry in self.ollama.installed():
            name, in_cloud = entry["name"], bool(entry.get("remote_host"))
            if name.lower() == wanted.lower() or name.startswith(TUNED_PREFIX):
                continue
            with suppress(Declined):  # a damaged model
                # Asking about a cloud's model would ask the cloud. An old Ollama lists no capabilities.
                chats = not in_cloud and "completion" in self.ollama.show(name).get(
                    "capabilities", "completion"
                )
                size = billions(entry.get("details", {}).get("parameter_size", ""))
                found.append(Installed(name, entry.get("size", 0), size, chats, in_cloud))
        return [model.name for model in best_first(found, self.memory_bytes)]

    def _small(self) -> str:
        try:
            if not self._has(SMALL_MODEL):
                fetching.import_small(self.settings, self.ollama)
            return self._start(SMALL_MODEL)
        except Declined as error:
            raise SetupError(
                f"Ollama at {self.ollama.url} cannot run {SMALL_MODEL}: {error}. "
                "Check free memory and disk, update Ollama, or set ROOMTONE_LLM_URL to another server."
            ) from error

    def _has(self, model: str) -> bool:
        return any(entry["name"].lower() == model.lower() for entry in self.ollama.installed())

    def _start(self, model: str) -> str:
        """Returns the name under which it runs."""
        if self.settings.ollama_url:
            model = self._tuned(model)
        if model in self.ollama.loaded():
            self.ollama.load(model, self.keep_alive_s)  # A trial would push the prompt out of its cache.
        else:
            log.info("loading %s", model)
            self.ollama.try_out(model, self.keep_alive_s)
        return model

    def _tuned(self, model: str) -> str:
        name = TUNED_PREFIX + model.rpartition("/")[2]
        # Made anew each time, so that it follows both the options and a model that was pulled again.
        for _ in self.ollama.create(name, {"from": model, "parameters": tuning.runner_options()}):
            pass
        return name

    def _choice(self, model: str, notice: str | None = None) -> ModelChoice:
        return ModelChoice(f"{self.ollama.url}/v1", model, notice=notice)
