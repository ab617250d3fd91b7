"""Checks a call's arguments against the tool's schema."""

import json
from typing import Any

from jsonschema import Draft202012Validator, validators
from jsonschema.exceptions import best_match
from referencing import Registry


def mended(arguments: dict[str, Any], schema: dict[str, Any]) -> dict[str, Any]:
    """Small models quote numbers, and write null for what they leave out. Both have only one meaning."""
    properties, required = schema.get("properties"), schema.get("required") or ()
    result = {}
    for name, value in arguments.items():
        wanted = properties.get(name) if isinstance(properties, dict) else None
        kind = wanted.get("type") if isinstance(wanted, dict) else None
        if value is None and name not in required and isinstance(kind, str):
            continue
        is_quoted = isinstance(value, str) and kind in ("integer", "number", "boolean", "array", "object")
        result[name] = _unquoted(value) if is_quoted else value
    return result


def _unquoted(text: str) -> Any:
    try:
        return json.loads(text, parse_constant=str)
    except (ValueError, RecursionError):
        return text


def flaw_in(arguments: dict[str, Any], schema: dict[str, Any]) -> str | None:
    # With a registry of its own, the validator fetches no address that a schema refers to.
    validator = validators.validator_for(schema, Draft202012Validator)(schema, registry=Registry())
    try:
        error = best_match(validator.iter_errors(arguments))
    except Exception:  # A broken schema raises anything. Then it is for the tool to judge its arguments.
        return None
    return ": ".join([*map(str, error.path), error.message[:300]]) if error else None
