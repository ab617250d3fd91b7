"""Holds the API's answers to its OpenAPI document."""

import copy

import jsonschema

# They need Home Assistant, and are toured beside it.
CONNECTED = {
    ("GET", "/api/home"),
    ("POST", "/api/home/states"),
    ("POST", "/api/home/actions"),
    ("GET", "/api/weather"),
    ("GET", "/api/calendar"),
    ("POST", "/api/calendar"),
}


class Tour:
    """Calls routes, and checks each body, status and answer against the document."""

    def __init__(self, door, document: dict) -> None:
        self._door, self._document = door, document
        self._closed = copy.deepcopy(document["components"])
        for schema in self._closed["schemas"].values():
            if "properties" in schema:
                schema["additionalProperties"] = False  # A field that is not documented must fail too.
        self.unvisited = {(method.upper(), path) for path, one in document["paths"].items() for method in one}

    async def __call__(self, method: str, path: str, body=None, *, refused=False, query="", **names: str):
        operation = self._document["paths"][path][method.lower()]
        assert (body is None) == ("requestBody" not in operation), path
        if body is not None:
            self._check(body, operation["requestBody"]["content"]["application/json"])
        response = await self._door.request(method, path.format(**{"room": "den"} | names) + query, body)
        content = operation["responses"]["default" if refused else str(response.status)].get("content", {})
        assert (response.status >= 400) == refused or path == "/healthz"
        self.unvisited.discard((method, path))
        if not content:
            return None
        media_type = response.headers["Content-Type"].partition(";")[0]
        if "schema" in content[media_type]:
            self._check(response.json, content[media_type])
        return response.json if media_type == "application/json" else response.body

    def _check(self, value, media: dict) -> None:
        jsonschema.Draft202012Validator(media["schema"] | {"components": self._closed}).validate(value)
