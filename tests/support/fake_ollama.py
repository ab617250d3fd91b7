"""A stand-in for Ollama and its registry, for the versions and the downloads that cannot be had offline.

Its answers and wordings follow Ollama's server/images.go, create.go and routes.go: for 0.24.0 and 0.32.15 at
those tags, and for the current one as create.go has been since 0.34.1.
"""

import json
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self

import gguf

OLD, PINNED, CURRENT = "0.24.0", "0.32.15", "0.40.0"
GEMMA_CAN = ("completion", "vision", "audio", "tools", "thinking")

TOO_OLD = (
    "pull model manifest: 412: \nThe model you are attempting to pull requires a newer version of Ollama.\n\n"
    "Please download the latest version at:\n\n\thttps://ollama.com/download\n"
)
NO_SUCH_MODEL = "pull model manifest: file does not exist"
OFFLINE = (
    'pull model manifest: Get "https://registry.ollama.ai/v2/library/gemma4/manifests/e2b": '
    "dial tcp: lookup registry.ollama.ai: no such host"
)
_NO_QUANTISING = (
    "create-time quantization is only supported for safetensors imports; "
    "quantize GGUF models with llama.cpp tools before importing"
)


class FakeOllama:
    def __init__(self, version: str = PINNED) -> None:
        self.version = version
        self.models: dict[str, dict] = {}
        self.loaded: list[str] = []
        self.pull_error: str | None = None
        self.create_error: str | None = None
        self.load_errors: dict[str, str] = {}
        self.breaks_off_pulls = 0  # as when Ollama dies
        self.drops_pulls = 0  # as when the line drops, each time a little further on
        self.reads_per_s, self.writes_per_s = 200.0, 20.0
        self.blobs: dict[str, bytes] = {}
        self.calls: list[tuple[str, dict]] = []

    def install(self, name: str, parameters: str = "3B", gigabytes: float = 2, can=("completion",), **more):
        details = {"parameter_size": parameters}
        self.models[name] = {
            "name": name,
            "size": int(gigabytes * 1e9),
            "details": details,
            "can": can,
            **more,
        }

    def asked(self, route: str) -> list[dict]:
        return [body for called, body in self.calls if called == route]

    def answer(self, route: str, body: dict) -> tuple[int, list[dict]]:
        self.calls.append((route, body))
        model = body.get("model")
        match route:
            case "version":
                return 200, [{"version": self.version}]
            case "tags":
                return 200, [{"models": list(self.models.values())}]
            case "/v1/models":
                return 200, [{"data": [{"id": name} for name in self.models]}]
            case "ps":
                return 200, [{"models": [{"name": name} for name in self.loaded]}]
            case "pull":
                return 200, self._pull(model)
            case "create":
                return self._create(model, body)
            case "show" if found := self.models.get(model):
                info = {"tokenizer.ggml.pre": found.get("pre")}
                return 200, [{"capabilities": found["can"], "model_info": info}]
            case "generate" | "/v1/chat/completions" if error := self._load_error(model):
                return 500, [{"error": error}]
            case "generate" if model in self.models:
                self.loaded = [model]
                return 200, [{"done": True, **self._timings(body)}]
            case "/v1/chat/completions" if model in self.models:
                self.loaded = [model]
                return 200, [{"choices": [{"message": {"content": "Hello."}, "finish_reason": "stop"}]}]
        return 404, [{"error": f"model '{model}' not found"}]

    def _is_before(self, *version: int) -> bool:
        return tuple(map(int, self.version.split("-")[0].split("."))) < version

    def _load_error(self, model: str) -> str | None:
        if self.models.get(model, {}).get("has_projector") and self._is_before(0, 30):
            return "unable to load model: /root/.ollama/models/blobs/sha256-1"
        return self.load_errors.get(model)

    def _timings(self, body: dict) -> dict:
        if not body.get("prompt"):
            return {}
        read, written = len(body["prompt"].split()), body["options"]["num_predict"]
        return {
            "prompt_eval_count": read,
            "prompt_eval_duration": round(1e9 * read / self.reads_per_s),
            "eval_count": written,
            "eval_duration": round(1e9 * written / self.writes_per_s),
        }

    def _pull(self, model: str) -> list[dict]:
        steps, is_gemma = [{"status": "pulling manifest"}], model.startswith("gemma4:")
        if error := self.pull_error or (TOO_OLD if is_gemma and self._is_before(0, 30, 9) else None):
            return [*steps, {"error": error}]
        done = 1000 * (len(self.asked("pull")) - 1)
        steps.append({"status": "pulling 1", "digest": "sha256:1", "total": 4_600_000_000, "completed": done})
        if self.breaks_off_pulls:
            self.breaks_off_pulls -= 1
            return steps
        if self.drops_pulls:
            self.drops_pulls -= 1
            return [*steps, {"error": "max retries exceeded: unexpected EOF"}]
        self.install(model, **({"can": GEMMA_CAN, "has_projector": True} if is_gemma else {}))
        return [*steps, {"status": "success"}]

    def _create(self, model: str, body: dict) -> tuple[int, list[dict]]:
        files, converts = body.get("files", {}), self._is_before(0, 34, 1)
        is_safetensors = any(name.endswith(".safetensors") for name in files)
        if self.create_error:
            return 200, [{"error": self.create_error}]
        if is_safetensors and not converts:
            wrong = 'unsupported --quantize "q8_0": supported types are int4, int8, nvfp4, mxfp4, mxfp8'
            return 400, [{"error": wrong if "quantize" in body else "MLX runtime is not available"}]
        if "quantize" in body and not converts:
            return 400, [{"error": _NO_QUANTISING}]
        if "from" in body:
            self.models[model] = {**self.models[body["from"]], "name": model}
        else:
            # Ollama's conversion does not know SmolLM2's pre-tokenizer.
            pre = "default" if is_safetensors else _pre_tokenizer(self.blobs[next(iter(files.values()))])
            self.install(model, "361.82M", 0.4, pre=pre)
        return 200, [{"status": "writing manifest"}, {"status": "success"}]

    def __enter__(self) -> Self:
        fake = self

        class Handler(BaseHTTPRequestHandler):
            def handle_any(self) -> None:
                route = self.path.removeprefix("/api/")
                content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                if not route.startswith("blobs/"):
                    status, lines = fake.answer(route, json.loads(content or "{}"))
                else:
                    if self.command == "POST":
                        fake.blobs[route.removeprefix("blobs/")] = content
                    status, lines = (200 if route.removeprefix("blobs/") in fake.blobs else 404), []
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                self.wfile.write("".join(json.dumps(line) + "\n" for line in lines).encode())

            do_GET = do_POST = do_HEAD = handle_any

            def log_message(self, *_: object) -> None:
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.005], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()


def _pre_tokenizer(blob: bytes) -> str | None:
    if not blob.startswith(b"GGUF"):
        return None
    with tempfile.NamedTemporaryFile() as file:
        file.write(blob)
        file.flush()
        return gguf.GGUFReader(file.name).fields["tokenizer.ggml.pre"].contents()
