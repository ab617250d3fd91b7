"""Makes a tool for the model from a plug-in's function."""

import inspect
import re
from collections.abc import Callable
from typing import Any, get_type_hints

from pydantic import BaseModel, Field, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import to_json

from agent.lang.errors import ToolError
from agent.plugins.guard import Guarded, Skipped
from agent.plugins.turns import PluginTurn, report
from agent.tools.tool import Tool, TurnContext
from roomtone.plugins import Registration

# What every model server takes for a tool's name.
_NAME = re.compile(r"[A-Za-z0-9_]{1,64}")


class _WithoutTitles(GenerateJsonSchema):
    """They only repeat the names, and a model on a CPU pays for each word."""

    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def as_tool(registration: Registration, guarded: Guarded) -> Tool:
    """Raises if the function cannot be described to a model."""
    function = registration.function
    name, description = function.__name__, inspect.getdoc(function)
    if not _NAME.fullmatch(name):
        raise ValueError("a tool's name may have at most 64 ASCII letters, digits and _")
    if not description:
        raise ValueError("a tool needs a docstring, which tells the model what it is for")
    model, names = _arguments_of(function)
    schema = model.model_json_schema(schema_generator=_WithoutTitles)
    del schema["title"]

    async def run(context: TurnContext, arguments: dict[str, Any]) -> str:
        try:
            checked = model.model_validate(arguments)
        except ValidationError as error:
            wrong = "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
            raise ToolError(f"The arguments were wrong ({wrong}).") from None
        return await _call(guarded, name, context, **{names[field]: value for field, value in checked})

    return Tool(name, description, schema, run, needs_yes=registration.needs_yes, speaks=registration.speaks)


def as_skill(registration: Registration, guarded: Guarded) -> Tool:
    name = registration.function.__name__

    async def run(context: TurnContext, _: dict[str, Any]) -> str:
        return await _call(guarded, name, context, context.request)

    return Tool(name, "", {}, run, speaks=True)


async def _call(guarded: Guarded, name: str, context: TurnContext, /, *given: object, **named: object) -> str:
    await context.go_ahead()
    try:
        return _as_text(await guarded.call(_check, PluginTurn(context), *given, **named))
    except Skipped as skipped:
        report(context, skipped)
        raise ToolError(f"The {name.replace('_', ' ')} tool did not work.") from None


def _arguments_of(function: Callable[..., object]) -> tuple[type[BaseModel], dict[str, str]]:
    """The fields are numbered, since pydantic keeps names such as `json` and `schema` for itself."""
    hints = get_type_hints(function, include_extras=True)
    parameters = list(inspect.signature(function).parameters.values())
    if not parameters or hints.get(parameters[0].name) in (str, int, float, bool):
        raise ValueError("a tool's first parameter must be the turn")
    fields: dict[str, Any] = {}
    names = {}
    for number, parameter in enumerate(parameters[1:]):
        if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            raise ValueError(f"{parameter} cannot be given by name")
        default = ... if parameter.default is parameter.empty else parameter.default
        fields[f"field_{number}"] = (hints.get(parameter.name, str), Field(default, alias=parameter.name))
        names[f"field_{number}"] = parameter.name
    return create_model("Arguments", **fields), names


def _check(result: object) -> None:
    try:
        _as_text(result).encode()
    except ValueError:
        raise ValueError(f"a {type(result).__name__} that cannot be written as text or JSON") from None


def _as_text(result: object) -> str:
    if result is None:
        return "Done."
    return result if isinstance(result, str) else to_json(result).decode()
