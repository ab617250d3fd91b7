"""Gets the wanted model running on an Ollama, or else the next best, with a notice. Blocks."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from roomtone.errors import SetupError
from roomtone.model_choice import SMALL_MODEL, ModelChoice
from roomtone.settings import Settings
from roomtone_cli.llm import fetching, importing, tuning
from roomtone_cli.llm.api import Declined, Down, Ollama
from roomtone_cli.llm.awaited import Awaited
from roomtone_cli.llm.ranking import Installed, best_first, billions
from roomtone_cli.llm.versions import GEMMA_NEEDS, how_to_update, is_before

log = logging.getLogger(__name__)

GEMMA = "gemma4:e2b"
# What a box sold with 8 GB reports. With less, the download of 4.6 GB would be wasted.
GEMMA_MEMORY_BYTES = 7_500_000_000
# On our own Ollama a model runs under a second name that carries the runner's options. It costs no disk.
TUNED_PREFIX = "roomtone/"
# On someone's own Ollama the model is kept by a lease, so that it is let go after roomtone has stopped.
LEASE_S = 600
FOR_EVER = -1

_OTHERS = "ROOMTONE_LLM_MODEL takes any other model, and ROOMTONE_LLM_URL another server."
_MEND = "Mend that, or set ROOMTONE_LLM_MODEL to another model, and restart roomtone."
_KEEPS_TRYING = "roomtone keeps trying, and changes to it once it is there."


def full_name(model: str) -> str:
    """As Ollama lists it."""
    return model if ":" in model.rpartition("/")[2] else f"{model}:latest"


class _Obstacle(Exception):
    def __init__(self, cause: str, remedy: str) -> None:
        self.cause, self.remedy = cause.rstrip("."), remedy


class Chooser:
    def __init__(self, settings: Settings, ollama: Ollama, memory_bytes: int) -> None:
        self.settings, self.ollama, self.memory_bytes = settings, ollama, memory_bytes
        self.keep_alive_s = FOR_EVER if settings.ollama_url else LEASE_S
        # The model that the last choice had to do without, if a download may yet bring it.
        self.awaits: str | None = None
        self._awaited = Awaited(settings)
        self._refusal: Declined | None = None  # the registry's last word on it

    def choose(self, *, waits_for_download: bool = True) -> ModelChoice:
        """Raises Down if Ollama stops answering, and SetupError if no model at all can be had."""
        self.awaits, named = None, self.settings.llm_model
        if (named or "").lower() == SMALL_MODEL or (not named and self.settings.profile == "small"):
            return self._choice(self._small())
        files = importing.local_files(named) if named else None
        model = importing.local_name(files) if files else full_name(named or GEMMA)
        try:
            if files:
                self._import(model, files)
            elif not self._has(model):
                self._fetch(model, waits_for_download)
            self._awaited.forget()
            return self._choice(self._start(model))
        except Declined as error:
            obstacle = self._cannot_run(model, error)
        except _Obstacle as raised:
            obstacle = raised
        return self._instead_of(model, obstacle.cause, obstacle.remedy)

    def fetch_awaited(self) -> bool:
        """Tries the download again while a fallback answers. True if a new choice would differ."""
        if not (model := self.awaits):
            return False
        has_failed_before = bool(self._awaited.why(model))
        try:
            return self._pull(model) or bool(self._refusal) or not has_failed_before
        except Down:
            return False

    def forget_refusal(self) -> None:
        self._refusal = None

    @property
    def _label(self) -> str:
        return self.settings.llm_model or "Gemma 4 E2B"

    def _import(self, model: str, files: list[Path]) -> None:
        bring = partial(importing.import_files, self.settings, self.ollama, model, files)
        if not self._has(model):
            bring()
        elif importing.has_wrong_tokenizer(self.ollama, model, files):
            self._replace(model, bring)

    def _replace(self, model: str, bring: Callable[[], None]) -> None:
        try:
            bring()
        except Down:
            raise
        except SetupError as error:  # The one that is there still talks.
            log.warning("%s has the wrong tokenizer, and cannot be imported again now: %s", model, error)

    def _fetch(self, model: str, waits: bool) -> None:
        if not self.settings.llm_model and self.memory_bytes < GEMMA_MEMORY_BYTES:
            raise _Obstacle(
                f"{self._label} needs 8 GB of memory, and this box has {self.memory_bytes / 1e9:.1f} GB",
                f"To try it anyway, set ROOMTONE_LLM_MODEL={GEMMA} and restart roomtone. {_OTHERS}",
            )
        if model == GEMMA and is_before(self.ollama.version(), GEMMA_NEEDS):
            raise self._too_old(f"Ollama {GEMMA_NEEDS} or later")
        # After one failure a box that can talk does so at once, rather than wait for the network again.
        if waits and not (self._awaited.why(model) and self._alternatives(model)) and self._pull(model):
            return
        if self._refusal and fetching.needs_newer_ollama(self._refusal):
            raise self._too_old("a newer Ollama")
        if self._refusal:
            raise _Obstacle(f"{self._label} cannot be used: {self._refusal}", _MEND)
        self.awaits = model
        if why := self._awaited.why(model):
            raise _Obstacle(f"{self._label} could not be fetched so far: {why}", f"{_KEEPS_TRYING} {_OTHERS}")
        raise _Obstacle(f"{self._label} is being fetched", "roomtone changes to it once it is there.")

    def _pull(self, model: str) -> bool:
        self._refusal = None
        try:
            fetching.pull(self.ollama, model)
        except Declined as error:
            if fetching.may_pass(error):
                self._awaited.remember(model, str(error))
            else:
                self._refusal = error
            return False
        return True

    def _too_old(self, needed: str) -> _Obstacle:
        return _Obstacle(
            f"{self._label} needs {needed}, and this one is {self.ollama.version()}",
            how_to_update(is_ours=bool(self.settings.ollama_url)),
        )

    def _cannot_run(self, model: str, error: Declined) -> _Obstacle:
        remedy = _MEND
        # An old Ollama runs the Gemma that it fetched itself, but not one that a newer Ollama left it.
        if model == GEMMA and is_before(self.ollama.version(), GEMMA_NEEDS) and "memory" not in str(error):
            remedy = how_to_update(is_ours=bool(self.settings.ollama_url))
        return _Obstacle(f"{self._label} cannot be used: {error}", remedy)

    def _instead_of(self, wanted: str, cause: str, remedy: str) -> ModelChoice:
        log.info("%s. Looking for another model.", cause)
        try:
            running = self._first_that_starts(self._alternatives(wanted)) or self._small()
        except Down:
            raise
        except SetupError as error:
            advice = "" if self.awaits else f" {remedy}"
            raise SetupError(f"{cause}.{advice}\nNor can the small model be used. {error}") from error
        name = running.removeprefix(TUNED_PREFIX)
        what = "a very small model that often gets things wrong" if name == SMALL_MODEL else "as installed"
        return self._choice(running, f"Answers come from {name}, {what}. {cause}. {remedy}")

    def _first_that_starts(self, models: list[str]) -> str | None:
        for model in models:
            try:
                return self._start_small() if model == SMALL_MODEL else self._start(model)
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
            return self._start_small()
        except Declined as error:
            raise SetupError(
                f"Ollama at {self.ollama.url} cannot run {SMALL_MODEL}: {error}. "
                "Check free memory and disk, update Ollama, or set ROOMTONE_LLM_URL to another server."
            ) from error

    def _start_small(self) -> str:
        bring = partial(importing.import_small, self.settings, self.ollama)
        if not self._has(SMALL_MODEL):
            bring()
        elif importing.has_wrong_tokenizer(self.ollama, SMALL_MODEL):
            self._replace(SMALL_MODEL, bring)
        return self._start(SMALL_MODEL)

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
        try:
            list(self.ollama.create(name, {"from": model, "parameters": tuning.runner_options()}))
        except Declined as error:  # A full disk must not keep a model that is there from running.
            log.warning("cannot store roomtone's options with %s: %s", model, error)
            return name if self._has(name) else model
        return name

    def _choice(self, model: str, notice: str | None = None) -> ModelChoice:
        return ModelChoice(f"{self.ollama.url}/v1", model, notice=notice)
