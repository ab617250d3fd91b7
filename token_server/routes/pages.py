"""The page, the trust guide and the CA's certificate."""

import re

from aiohttp import web

from token_server.box import Box
from token_server.network.visit import Visit
from token_server.refusal import Refusal
from token_server.routes.call import RouteRequest
from token_server.web_files import SERVICE_WORKER

_APP = "/index.html"
_TRUST_GUIDE = "/trust.html"
_ACCEPTS_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(?:\.0*)?\s*(?:,|$))")

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; manifest-src 'self'; "
    "img-src 'self' data: blob:; media-src 'self' blob: mediastream:; worker-src 'self' blob:; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'; connect-src 'self'"
)


def https_only(box: Box, visit: Visit) -> Refusal:
    return Refusal(
        403, "https_only", f"Over the network this needs HTTPS. Use {box.site.https_origin(visit.host)}."
    )


async def file(call: RouteRequest) -> web.Response:
    request, visit = call.request, call.visit
    path = _APP if request.path == "/" else request.path
    if not visit.private:
        if path == _APP:
            path = _TRUST_GUIDE
        elif path == SERVICE_WORKER or path.startswith("/vendor/"):
            raise https_only(call.box, visit)
    found = call.box.web_files.get(path)
    if found is None:
        raise web.HTTPNotFound
    headers = {"Cache-Control": "no-cache", "ETag": f'W/"{found.etag}"', "Vary": "Accept-Encoding"}
    # A policy binds only pages and workers. On every module too, it would add a tenth to the first load.
    if path.endswith(".html") or path == SERVICE_WORKER:
        # The guide probes HTTPS. The app names its socket because older Safaris do not count it as 'self'.
        reaches = call.box.site.https_origin(visit.host) if path == _TRUST_GUIDE else visit.socket_origin
        headers["Content-Security-Policy"] = f"{_POLICY} {reaches}"
        headers["Permissions-Policy"] = "microphone=(self), camera=(self), geolocation=()"
    if found.etag in request.headers.get("If-None-Match", ""):
        return web.Response(status=304, headers=headers)
    headers["Content-Type"] = found.content_type
    if found.gzipped and _ACCEPTS_GZIP.search(request.headers.get("Accept-Encoding", "")):
        return web.Response(body=found.gzipped, headers=headers | {"Content-Encoding": "gzip"})
    return web.Response(body=found.body, headers=headers)


async def ca(call: RouteRequest) -> web.Response:
    # With this type, and not as an attachment, Safari offers to install it as a profile.
    return web.Response(
        body=call.box.site.authority.public_pem,
        content_type="application/x-x509-ca-cert",
        headers={"Content-Disposition": 'inline; filename="roomtone-ca.crt"'},
    )


async def trust(call: RouteRequest) -> web.Response:
    site = call.box.site
    return web.json_response(
        {"https_origin": site.https_origin(call.visit.host), "ca_fingerprint": site.ca_fingerprint}
    )
