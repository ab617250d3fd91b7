"""Gets a call out of the model by schema-constrained decoding.

A server's own `tools` go at the head of the prompt, so that all of it is read again. These go at its end.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from agent.lang.likeness import name_terms
from agent.llm.calls import ToolCall
from agent.llm.client import LlmClient
from agent.llm.prompt import Prompt
from agent.tools.redaction import cut
from agent.tools.tool import Tool

NONE = "none"
AFTER_RESULTS = "Tell me that in a few plain words."
_LONG_NUMBER = re.compile(r"(?<![.\d])\d{7,}")
# A CPU reads a line of this in a second.
_DESCRIPTION_CHARS, _ARGUMENT_CHARS = 200, 80


async def call_among(
    tools: Sequence[Tool], prompt: Prompt, llm_client: LlmClient, *, is_plain: bool
) -> ToolCall | None:
    """None if the model wants none of them. Raises ModelError."""
    tool = tools[0] if is_plain else await _chosen(tools, prompt, llm_client)
    if not tool:
        return None
    if not (properties := tool.parameters.get("properties")):
        return ToolCall(tool.name)
    arguments = ", ".join(_argument(name, schema) for name, schema in properties.items())
    task = f"Call {_line(tool)}\nFrom my words, write its arguments as one line of JSON: {arguments}."
    prompt, shape = replace(prompt, task=task), {"type": "object"} | tool.parameters
    filled = await llm_client.filled(prompt, shape)
    if invented := _invented(filled, prompt):  # Such as a phone number, where a name was given.
        in_words = {name: {"type": "string", "pattern": '^[^0-9"+]{1,80}$'} for name in invented}
        if all(isinstance(filled[name], str) for name in invented):
            return ToolCall(
                tool.name, await llm_client.filled(prompt, shape | {"properties": properties | in_words})
            )
        return ToolCall(tool.name, filled, flaw=f"nobody has said its {invented[0]}, so ask for that")
    return ToolCall(tool.name, filled)


def _invented(arguments: dict[str, Any], prompt: Prompt) -> list[str]:
    """Those that hold a long number which stands nowhere in the conversation."""
    texts = [
        *(one.text for one in prompt.history),
        *(text for step in prompt.rounds for _, text in step.results),
    ]
    known = re.sub(r"\D", "", " ".join(name_terms(" ".join(texts))))
    return [
        name
        for name, value in arguments.items()
        if any(run not in known for run in _LONG_NUMBER.findall(str(value)))
    ]


async def _chosen(tools: Sequence[Tool], prompt: Prompt, llm_client: LlmClient) -> Tool | None:
    by_name = {tool.name: tool for tool in tools}
    way_out = "The request has been carried out." if prompt.rounds else "It is only talk."
    task = "\n".join(["Which tool is needed now? Answer in JSON.", *map(_line, tools), f"{NONE}: {way_out}"])
    shape = {"type": "object", "properties": {"tool": {"enum": [*by_name, NONE]}}, "required": ["tool"]}
    return by_name.get(str((await llm_client.filled(replace(prompt, task=task), shape)).get("tool")))


def _line(tool: Tool) -> str:
    return f"{tool.name}: {cut(' '.join(tool.description.split()), _DESCRIPTION_CHARS)}"


def _argument(name: str, schema: Any) -> str:
    schema = schema if isinstance(schema, dict) else {}
    about = " or ".join(map(str, schema.get("enum", ()))) or str(schema.get("description", ""))
    return f"{name} ({cut(about, _ARGUMENT_CHARS)})" if about else name
