"""Brings a model into Ollama: from its registry, from the Hugging Face hub, or from the user's files."""

import hashlib
import json
import logging
import re
import time
from pathlib import Path

from cli.llm.api import Declined, Json, Ollama
from roomtone import hub
from roomtone.errors import SettingsError
from roomtone.settings import Settings

log = logging.getLogger(__name__)

SMALL_REPO = "HuggingFaceTB/SmolLM2-360M-Instruct"
SMALL_MODEL = "smollm2-360m-instruct:q8_0"
SMOLLM2_FILES = (
    *("config.json", "generation_config.json", "model.safetensors"),
    *("special_tokens_map.json", "tokenizer.json", "tokenizer_config.json"),
)

PROGRESS_EVERY_S = 5.0

# A turn is written the same wherever it stands, so each prompt begins with the whole of the one before and
# is found in the cache. A last turn of the assistant's is closed too, which lets a warm-up end with one.
_CHATML: Json = {
    "template": (
        "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}"
        "<|im_start|>assistant\n"
    ),
    "parameters": {"stop": ["<|im_end|>", "<|im_start|>"]},
}
# The largest SmolLM2 was trained to call tools in this form, though its own template has no place for them.
_CHATML_WITH_TOOLS: Json = _CHATML | {
    "template": (
        "{{ range $i, $m := .Messages }}"
        '<|im_start|>{{ if eq .Role "tool" }}user{{ else }}{{ .Role }}{{ end }}\n'
        '{{ if eq .Role "tool" }}The tool returned: {{ .Content }}\nTell me that in plain words.'
        "{{ else }}{{ .Content }}{{ end }}"
        '{{ if and $.Tools (eq $i 0) (eq .Role "system") }}\n\nYou have access to the following tools:\n'
        "<tools>[{{ range $j, $t := $.Tools }}{{ if $j }}, {{ end }}{{ json $t }}{{ end }}]</tools>\n\n"
        "To use a tool, answer in exactly this format, with no other text:\n"
        '<tool_call>[{"name": "tool_name", "arguments": {"argument": "value"}}]</tool_call>\n'
        "If no tool is needed, answer in plain words.{{ end }}"
        "{{ if .ToolCalls }}<tool_call>[{{ range $j, $c := .ToolCalls }}{{ if $j }}, {{ end }}"
        '{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}]</tool_call>'
        "{{ end }}<|im_end|>\n{{ end }}<|im_start|>assistant\n"
    )
}
_SMOLLM2_WITH_TOOLS_WIDTH = 2048


def pull(ollama: Ollama, model: str) -> None:
    log.info("fetching %s from Ollama's registry, once; an interrupted download goes on where it was", model)
    last_at, last_done = time.monotonic(), None
    layers: dict[str, tuple[int, int]] = {}
    for step in ollama.pull(model):
        if not step.get("total"):
            continue
        layers[step["digest"]] = step.get("completed", 0), step["total"]
        done, total = map(sum, zip(*layers.values(), strict=True))
        elapsed_s = time.monotonic() - last_at
        if last_done is None or elapsed_s >= PROGRESS_EVERY_S:
            rate = 0 if last_done is None else (done - last_done) / elapsed_s
            log.info("fetching %s: %s", model, progress(done, total, rate))
            last_at, last_done = time.monotonic(), done


def progress(done: int, total: int, bytes_per_s: float) -> str:
    share = f"{100 * done // total} % of {total / 1e9:.1f} GB"
    if bytes_per_s <= 0:
        return share
    return f"{share}, about {max(round((total - done) / bytes_per_s / 60), 1)} min left"


def import_small(settings: Settings, ollama: Ollama) -> None:
    folder = hub.fetch(settings, SMALL_REPO, SMOLLM2_FILES)
    _create(ollama, SMALL_MODEL, [folder / name for name in SMOLLM2_FILES], _CHATML)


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


def import_local(ollama: Ollama, files: list[Path]) -> None:
    # With no recipe, Ollama picks the template from the one in the model's files.
    _create(ollama, local_name(files), files, _CHATML_WITH_TOOLS if _is_smollm2_with_tools(files) else {})


def _is_smollm2_with_tools(files: list[Path]) -> bool:
    by_name = {file.name: file for file in files}
    try:
        width = json.loads(by_name["config.json"].read_bytes())["hidden_size"]
        return b"named SmolLM" in by_name["tokenizer_config.json"].read_bytes() and bool(
            width == _SMOLLM2_WITH_TOOLS_WIDTH
        )
    except (KeyError, OSError, ValueError, TypeError):
        return False


def _create(ollama: Ollama, model: str, files: list[Path], recipe: Json) -> None:
    size_mb = sum(file.stat().st_size for file in files) // 10**6
    log.info(
        "importing %s into Ollama, once: about %d s on two cores, and up to %d MB of disk",
        *(model, 10 + size_mb // 40, 3 * size_mb),
    )
    try:
        recipe = {**recipe, "files": {file.name: ollama.upload(file) for file in files}}
    except OSError as error:
        raise Declined(f"cannot read {error.filename}: {error.strerror}") from error
    if any(file.suffix == ".safetensors" for file in files):
        recipe["quantize"] = "q8_0"
    told = None
    for step in ollama.create(model, recipe):
        stage = str(step.get("status")).partition(" sha256:")[0]
        if stage != told:
            log.info("importing %s: %s", model, told := stage)
