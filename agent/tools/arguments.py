"""Checks a call's arguments against the tool's schema."""

import json
from collections.abc import Iterator
from typing import Any

from jsonschema import Draft202012Validator, validators
from jsonschema.exceptions import best_match
from jsonschema.protocols import Validator
from referencing import Registry

_MAX_DEPTH = 8
_LEFT_OUT = (None, "", "null", "None")


def mended(arguments: dict[str, Any], schema: dict[str, Any]) -> dict[str, Any]:
    """Small models quote numbers, give one item for a list, and fill in what they should leave out.

    A value is changed only if the schema refuses it as it stands.
    """
    try:
        return _with_mended_fields(arguments, schema, _validator(schema), 0)
    except Exception:  # A broken schema raises anything.
        return arguments


def flaw_in(arguments: dict[str, Any], schema: dict[str, Any]) -> str | None:
    try:
        error = best_match(_validator(schema).iter_errors(arguments))
    except Exception:  # A broken schema raises anything. Then it is for the tool to judge its arguments.
        return None
    return ": ".join([*map(str, error.path), error.message[:300]]) if error else None


def _validator(schema: dict[str, Any]) -> Validator:
    # With a registry of its own, the validator fetches no address that a schema refers to.
    return validators.validator_for(schema, Draft202012Validator)(schema, registry=Registry())


def _with_mended_fields(
    fields: dict[str, Any], schema: dict[str, Any], root: Validator, depth: int
) -> dict[str, Any]:
    properties, required = schema.get("properties") or {}, schema.get("required") or ()
    result = {}
    for name, value in fields.items():
        wanted = properties.get(name, {})
        is_filler = value in _LEFT_OUT and name not in required
        if not is_filler or root.evolve(schema=wanted).is_valid(value):
            result[name] = _mended(value, wanted, root, depth + 1)
    return result


def _mended(value: Any, schema: Any, root: Validator, depth: int) -> Any:
    fits = root.evolve(schema=schema).is_valid
    if depth > _MAX_DEPTH or fits(value):
        return value
    readings = (r for choice in _choices(schema, root, depth) for r in _readings(value, choice, root, depth))
    return next(filter(fits, readings), value)


def _choices(schema: Any, root: Validator, depth: int) -> Iterator[dict[str, Any]]:
    """The plain schemas behind references and unions."""
    if not isinstance(schema, dict) or depth > _MAX_DEPTH:
        return
    yield schema
    if str(schema.get("$ref")).startswith("#/"):
        target: Any = root.schema
        for step in schema["$ref"].split("/")[1:]:
            target = target[step]
        yield from _choices(target, root, depth + 1)
    for choice in (*schema.get("anyOf", ()), *schema.get("oneOf", ()), *schema.get("allOf", ())):
        yield from _choices(choice, root, depth + 1)


def _readings(value: Any, schema: dict[str, Any], root: Validator, depth: int) -> Iterator[Any]:
    """What the model may have meant, the likeliest first."""
    if isinstance(value, str):
        yield from (one for one in schema.get("enum", ()) if str(one).lower() == value.strip().lower())
        if (unquoted := _unquoted(value)) is not value:
            yield unquoted
            value = unquoted if isinstance(unquoted, list | dict) else value
    elif isinstance(value, int | float) and not isinstance(value, bool):
        yield str(value)
    if isinstance(value, dict):
        yield _with_mended_fields(value, schema, root, depth)
    kinds = schema.get("type", ())
    is_broken_list = isinstance(value, str) and value.lstrip().startswith("[")
    if "array" in kinds and value not in _LEFT_OUT and not is_broken_list:
        items = value if isinstance(value, list) else [value]
        yield [_mended(item, schema.get("items", {}), root, depth + 1) for item in items]
    elif isinstance(value, list) and len(value) == 1:
        yield value[0]


def _unquoted(text: str) -> Any:
    try:
        value = json.loads(text.lower() if text in ("True", "False") else text)
        json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        return text
    return value
