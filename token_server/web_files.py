"""The page's files, read and compressed once. No request ever names a path on the disk."""

import gzip
import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from roomtone.advice import page_fitted

_INSTALLED = Path(__file__).with_name("web")
WEB_DIR = _INSTALLED if _INSTALLED.is_dir() else Path(__file__).parents[1] / "web"
SERVICE_WORKER = "/sw.js"
_VERSIONED = {SERVICE_WORKER, "/js/browser/service-worker.js"}

_TEXT_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".webmanifest": "application/manifest+json",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
}
_BINARY_TYPES = {".png": "image/png", ".ico": "image/x-icon", ".webp": "image/webp", ".woff2": "font/woff2"}


@dataclass(frozen=True)
class WebFile:
    content_type: str
    body: bytes
    gzipped: bytes | None
    etag: str


def load_web_files(folder: Path = WEB_DIR) -> dict[str, WebFile]:
    """By URL path."""
    bodies = {
        f"/{path.relative_to(folder).as_posix()}": page_fitted(path.read_bytes())
        for path in sorted(folder.rglob("*"))
        if _is_served(path, folder)
    }
    # Any change to any file changes the service worker, which is what makes a browser fetch them anew.
    version = _hash(json.dumps({url: _hash(body) for url, body in bodies.items()}).encode()).encode()
    urls = json.dumps(["/", *(url for url in bodies if url != SERVICE_WORKER)]).encode()
    for url in bodies.keys() & _VERSIONED:
        bodies[url] = bodies[url].replace(b"__VERSION__", version).replace(b"__FILES__", urls)
    return {url: _web_file(Path(url).suffix, body) for url, body in bodies.items()}


def _is_served(path: Path, folder: Path) -> bool:
    hidden = any(part.startswith(".") or part == "node_modules" for part in path.relative_to(folder).parts)
    known = path.suffix in _TEXT_TYPES or path.suffix in _BINARY_TYPES or "LICENSE" in path.name
    return known and not hidden and path.is_file()


def _web_file(suffix: str, body: bytes) -> WebFile:
    if suffix in _BINARY_TYPES:
        return WebFile(_BINARY_TYPES[suffix], body, None, _hash(body))
    content_type = f"{_TEXT_TYPES.get(suffix, 'text/plain')}; charset=utf-8"
    return WebFile(content_type, body, gzip.compress(body, mtime=0), _hash(body))


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
