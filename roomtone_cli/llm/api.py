"""The parts of Ollama's own API that manage models. Every call blocks."""

import hashlib
import json
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from typing import Any, BinaryIO
from urllib.error import HTTPError

from roomtone.errors import SetupError

Json = dict[str, Any]

QUICK_S = 5.0
# Loading or converting a large model from a slow disk sends nothing for minutes.
PATIENT_S = 900.0

# A proxy in the environment is for the internet, not for this box.
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Down(SetupError):
    """Ollama does not answer, which says nothing about the model that was asked for."""


class Declined(SetupError):
    """Ollama answered with an error."""


class Ollama:
    def __init__(self, url: str) -> None:
        self.url = url

    def version(self) -> str | None:
        """None when no Ollama answers."""
        try:
            return str(self._call("version", timeout_s=QUICK_S)["version"])
        except (Down, Declined, KeyError, TypeError):
            return None

    def installed(self) -> list[Json]:
        return list(self._call("tags").get("models") or [])

    def loaded(self) -> list[str]:
        return [model["name"] for model in self._call("ps", timeout_s=QUICK_S).get("models") or []]

    def is_on_gpu(self, model: str) -> bool:
        running = self._call("ps", timeout_s=QUICK_S).get("models") or []
        return any(entry["name"].lower() == model.lower() and entry.get("size_vram") for entry in running)

    def show(self, model: str) -> Json:
        return self._call("show", {"model": model})

    def load(self, model: str, keep_alive_s: int) -> None:
        """A negative time keeps it for ever."""
        self._call("generate", {"model": model, "keep_alive": keep_alive_s, "stream": False})

    def try_out(self, model: str, keep_alive_s: int) -> None:
        """Loads the model and has it write one token, which also reads its weights from the disk."""
        self.complete(model, "Hi", 1, keep_alive_s)

    def complete(self, model: str, prompt: str, tokens: int, keep_alive_s: int) -> Json:
        """Has the model go on with a text. The answer holds Ollama's counts and timings."""
        request = {"model": model, "keep_alive": keep_alive_s, "stream": False, "prompt": prompt, "raw": True}
        return self._call("generate", {**request, "options": {"num_predict": tokens}})

    def pull(self, model: str) -> Iterator[Json]:
        return self._steps("pull", {"model": model})

    def create(self, model: str, recipe: Json) -> Iterator[Json]:
        return self._steps("create", {"model": model, **recipe})

    def upload(self, file: Path) -> str:
        """Returns the digest by which `create` knows the file."""
        with file.open("rb") as content:
            digest = f"sha256:{hashlib.file_digest(content, 'sha256').hexdigest()}"
            try:
                with self._open(f"blobs/{digest}", method="HEAD"):
                    return digest
            except Declined:
                content.seek(0)
            with self._open(f"blobs/{digest}", content, length=file.stat().st_size):
                return digest

    def _call(self, route: str, body: Json | None = None, timeout_s: float = PATIENT_S) -> Json:
        with self._open(route, json.dumps(body).encode() if body else None, timeout_s) as response:
            return dict(json.load(response))

    def _steps(self, route: str, body: Json) -> Iterator[Json]:
        with self._open(route, json.dumps(body).encode()) as response:
            for line in response:
                step = json.loads(line)
                if "error" in step:
                    raise Declined(" ".join(str(step["error"]).split()))
                if step.get("status") == "success":
                    return
                yield step
        raise Down(f"Ollama at {self.url} stopped answering.")

    @contextmanager
    def _open(
        self,
        route: str,
        data: bytes | BinaryIO | None = None,
        timeout_s: float = PATIENT_S,
        method: str | None = None,
        length: int | None = None,
    ) -> Iterator[HTTPResponse]:
        headers = {"Content-Type": "application/json"} if length is None else {"Content-Length": str(length)}
        request = urllib.request.Request(f"{self.url}/api/{route}", data, headers, method=method)
        try:
            with _DIRECT.open(request, timeout=timeout_s) as response:
                yield response
        except HTTPError as error:
            raise Declined(_complaint(error)) from None
        except (OSError, HTTPException, ValueError) as error:
            raise Down(f"Ollama does not answer at {self.url}.") from error


def _complaint(error: HTTPError) -> str:
    with error:
        try:
            return " ".join(str(json.load(error)["error"]).split())
        except (ValueError, KeyError, TypeError):
            return f"HTTP {error.code}"
