"""Puts the document together."""

import re
from collections.abc import Iterable
from importlib.metadata import version
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from token_server import limits
from token_server.callers import Role
from token_server.openapi import shapes
from token_server.openapi.operations import OPERATIONS, Operation

Json = dict[str, Any]

_REFERENCE = "#/components/schemas/{model}"
_COUNT = {"type": "integer", "minimum": 0}
_EVENT_PARAMETERS = (
    ("query", "after", _COUNT, "Only events past this offset."),
    ("query", "before", _COUNT, "The newest events before this offset."),
    ("query", "limit", _COUNT, f"At most this many, up to {limits.EVENTS_PER_PAGE}."),
    ("query", "last", _COUNT, "The newest this many."),
    ("query", "types", {"type": "string"}, "Only these types, separated by commas."),
    ("header", "Last-Event-ID", _COUNT, "In a stream, takes the place of `after`."),
)


def document(routes: Iterable[tuple[str, str, Role | None]]) -> Json:
    """Each route is a method, a path, and the least role that may call it, if it needs one."""
    paths: dict[str, Json] = {}
    for method, path, role in routes:
        paths.setdefault(path, {})[method.lower()] = _operation(OPERATIONS[f"{method} {path}"], path, role)
    used = [shapes.Error, *(shape for one in OPERATIONS.values() for shape in (one.takes, one.gives))]
    _, schemas = models_json_schema(
        [(shape, "validation") for shape in used if isinstance(shape, type)], ref_template=_REFERENCE
    )
    return {
        "openapi": "3.1.0",
        "info": {"title": "roomtone", "version": version("roomtone")},
        "paths": paths,
        "components": {
            "schemas": schemas["$defs"],
            "securitySchemes": {
                "key": {"type": "http", "scheme": "bearer", "description": "ROOMTONE_API_KEY: the owner."},
                "device": {"type": "apiKey", "in": "cookie", "name": "__Host-roomtone"},
            },
        },
    }


def _operation(operation: Operation, path: str, role: Role | None) -> Json:
    success: Json = {"description": "Success."}
    if isinstance(operation.gives, str):
        success["content"] = {operation.gives: {}}
    elif operation.gives:
        success["content"] = _content(operation.gives)
    described: Json = {
        "operationId": operation.name,
        "summary": operation.summary,
        "description": f"The least role that may call it is {role}." if role else "Anyone may call it.",
        "security": [{"key": []}, {"device": []}] if role else [],
        "parameters": [
            {"in": "path", "name": name, "required": True, "schema": {"type": "string"}}
            for name in re.findall(r"{(\w+)}", path)
        ],
        "responses": {
            str(operation.status): success,
            "default": {"description": "A refusal.", "content": _content(shapes.Error)},
        },
    }
    if operation.takes:
        described["requestBody"] = {"required": True, "content": _content(operation.takes)}
    if operation.gives is shapes.Health:
        described["responses"]["503"] = success | {"description": "A part is missing."}
    if operation.gives is shapes.EventPage:
        success["content"]["text/event-stream"] = {}
        described["parameters"] += [
            {"in": place, "name": name, "schema": schema, "description": meaning}
            for place, name, schema, meaning in _EVENT_PARAMETERS
        ]
    return described


def _content(shape: type[BaseModel]) -> Json:
    return {"application/json": {"schema": {"$ref": _REFERENCE.format(model=shape.__name__)}}}
