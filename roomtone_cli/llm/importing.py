"""Brings a model into Ollama from files: the small one from the Hugging Face hub, or the user's own."""

import hashlib
import logging
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from roomtone import hub
from roomtone.errors import SettingsError
from roomtone.model_choice import SMALL_MODEL
from roomtone.settings import Settings
from roomtone_cli.llm import templates
from roomtone_cli.llm.api import Declined, Json, Ollama
from roomtone_cli.llm.versions import NO_CONVERSION_FROM, is_before

log = logging.getLogger(__name__)

SMALL_REPO = "HuggingFaceTB/SmolLM2-360M-Instruct"
SMOLLM2_FILES = (
    *("config.json", "generation_config.json", "model.safetensors"),
    *("special_tokens_map.json", "tokenizer.json", "tokenizer_config.json"),
)
_DAMAGE = (ValueError, KeyError, TypeError, AttributeError)


def import_small(settings: Settings, ollama: Ollama) -> None:
    folder = hub.fetch(settings, SMALL_REPO, SMOLLM2_FILES)
    import_files(settings, ollama, SMALL_MODEL, [folder / "model.safetensors"])


def local_files(named: str) -> list[Path] | None:
    """The files of a model that is named by a path, or None if it is named the way Ollama names them."""
    path = Path(named).expanduser()
    if not (
        named.startswith(("/", ".", "~")) or (named.endswith(".gguf") and "/" not in named) or path.is_dir()
    ):
        return None
    if path.is_file() and path.suffix == ".gguf":
        return [path]
    if weights := sorted(path.glob("*.safetensors")):
        return [*weights, *sorted(path.glob("*.json")), *path.glob("tokenizer.model")]
    if weights := sorted(path.glob("*.gguf")):
        if sum("mmproj" not in file.name for file in weights) == 1:
            return weights
        raise SettingsError(
            f"ROOMTONE_LLM_MODEL is {named!r}, which holds several models. Name one .gguf file."
        )
    raise SettingsError(
        f"ROOMTONE_LLM_MODEL is {named!r}, but no model is there. "
        "Name a .gguf file, or a folder with one or with .safetensors files."
    )


def local_name(files: list[Path]) -> str:
    """Ollama's name for these files. It changes when they do, so that they are imported again."""
    main = files[0] if files[0].suffix == ".gguf" else files[0].absolute().parent
    label = re.sub(r"[^a-z0-9]+", "-", main.name.lower().removesuffix(".gguf")).strip("-")[:60] or "local"
    state = repr([(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files])
    return f"{label}:{hashlib.sha256(state.encode()).hexdigest()[:8]}"


def has_wrong_tokenizer(ollama: Ollama, model: str, files: list[Path] | None = None) -> bool:
    """Whether Ollama once converted it with a guess, where converting it again would get it right."""
    if (ollama.show(model).get("model_info") or {}).get("tokenizer.ggml.pre") != "default":
        return False
    if not files:
        return model == SMALL_MODEL
    from roomtone_cli.llm.conversion import Checkpoint, Unsupported

    try:
        return files[0].suffix == ".safetensors" and bool(Checkpoint(files[0].parent))
    except (Unsupported, OSError, *_DAMAGE):
        return False


def import_files(settings: Settings, ollama: Ollama, model: str, files: list[Path]) -> None:
    size_mb = sum(file.stat().st_size for file in files) // 10**6
    log.info(
        "importing %s into Ollama, once: about %d s on two cores, and up to %d MB of disk",
        *(model, 5 + size_mb // 100, 2 * size_mb),
    )
    try:
        if files[0].suffix == ".gguf":
            _create(ollama, model, files, {})
        else:
            _import_safetensors(settings, ollama, model, files)
    except OSError as error:
        raise Declined(f"{error.filename or settings.cache_dir}: {error.strerror or error}") from error


def _import_safetensors(settings: Settings, ollama: Ollama, model: str, files: list[Path]) -> None:
    from roomtone_cli.llm.conversion import Checkpoint, Unsupported, write_gguf  # NumPy is slow to load.

    folder = files[0].parent
    recipe = templates.recipe_for(folder)
    with _scratch_folder(settings) as scratch:
        try:
            write_gguf(Checkpoint(folder), scratch / "model.gguf")
        except _DAMAGE as error:
            raise Declined(f"the files in {folder} are damaged or incomplete ({error})") from error
        except Unsupported as reason:
            if not is_before(ollama.version(), NO_CONVERSION_FROM):
                raise Declined(
                    f"roomtone cannot convert it, as {reason}, and this Ollama converts nothing. "
                    "llama.cpp's convert_hf_to_gguf.py makes a .gguf file of it, which can be named instead"
                ) from reason
            _create(ollama, model, files, {**recipe, "quantize": "q8_0"})
        else:
            _create(ollama, model, [scratch / "model.gguf"], recipe)


@contextmanager
def _scratch_folder(settings: Settings) -> Iterator[Path]:
    """Always the same one, so that what a killed import left is cleared. /tmp may be held in memory."""
    folder = settings.cache_dir / "converting"
    settings.cache_dir.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_name(".converting.lock")):
        folder.mkdir(exist_ok=True)
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def _create(ollama: Ollama, model: str, files: list[Path], recipe: Json) -> None:
    recipe = {**recipe, "files": {file.name: ollama.upload(file) for file in files}}
    told = None
    for step in ollama.create(model, recipe):
        stage = str(step.get("status")).partition(" sha256:")[0]
        if stage != told:
            log.info("importing %s: %s", model, told := stage)
