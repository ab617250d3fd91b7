"""A stand-in for the model management of Ollama, for what the real one cannot be made to do offline."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self


class FakeOllama:
    def __init__(self) -> None:
        self.version = "0.24.0"
        self.models: dict[str, dict] = {}
        self.loaded: list[str] = []
        self.pull_error: str | None = None
        self.load_errors: dict[str, str] = {}
        self.breaks_off_pulls = 0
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
                self.install(model, "361.82M")
                return 200, [{"status": "writing manifest"}, {"status": "success"}]
            case "show" if model in self.models:
                return 200, [{"capabilities": self.models[model]["can"]}]
            case "generate" if model in self.load_errors:
                return 500, [{"error": self.load_errors[model]}]
            case "generate" if model in self.models:
                self.loaded = [model]
                return 200, [{"done": True}]
        return 404, [{"error": f"model '{model}' not found"}]

    def _pull(self, model: str) -> list[dict]:
        steps = [{"status": "pulling manifest"}]
        if self.pull_error:
            return [*steps, {"error": self.pull_error}]
        steps.append({"status": "pulling", "digest": "sha256:1", "total": 7_200_000_000, "completed": 0})
        if self.breaks_off_pulls:
            self.breaks_off_pulls -= 1
            return steps
        self.install(model)
        return [*steps, {"status": "success"}]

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
