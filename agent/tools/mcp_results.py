"""Splits what an MCP tool returns into words for the model and things for the page."""

import json
import re
from collections.abc import Sequence

from mcp import types

from agent.llm.images import downscaled
from agent.tools.redaction import for_journal, masked
from roomtone.events import Shown, Source

_MAX_IMAGES = 4
_MAX_IMAGE_CHARS = 200_000
_MAX_SOURCES = 10
_MAX_DATA_CHARS = 50_000


def read_result(result: types.CallToolResult, title: str, secrets: Sequence[str]) -> tuple[str, list[Shown]]:
    texts: list[str] = []
    images: list[Shown] = []
    sources: list[Source] = []
    for block in result.content:
        if isinstance(block, types.TextContent):
            texts.append(block.text)
        elif isinstance(block, types.ImageContent) and len(images) < _MAX_IMAGES:
            try:
                images.append(Shown(title=title, image=_picture(block)))
                texts.append("(A picture is shown on the screen.)")
            except ValueError as error:
                texts.append(f"(A picture could not be shown: {error}.)")
        elif isinstance(block, types.ResourceLink):
            # An address that the model is not given cannot be read aloud.
            if block.uri.startswith(("http://", "https://")):
                name, url = (masked(text, secrets) for text in (block.title or block.name, block.uri))
                sources.append(Source(title=name[:200], url=url[:2000]))
            else:
                texts.append(f"{block.name}: {block.uri}")
        elif isinstance(block, types.EmbeddedResource) and isinstance(
            block.resource, types.TextResourceContents
        ):
            texts.append(block.resource.text)
        else:
            texts.append("(media left out)")
    data = result.structured_content
    if data is not None and not any(isinstance(block, types.TextContent) for block in result.content):
        texts.append(json.dumps(data, ensure_ascii=False))
    if sources:
        texts.append("(The sources are shown on the screen.)")
    data = for_journal(data, secrets) if _is_worth_showing(data) else None
    rest = [Shown(title=title, data=data, sources=sources[:_MAX_SOURCES])] if data or sources else []
    return masked("\n".join(texts), secrets), [*images, *rest]


def _picture(block: types.ImageContent) -> str:
    """A small one stays as it is, so that a chart keeps its sharp lines."""
    is_usual = block.mime_type in ("image/png", "image/jpeg", "image/webp", "image/gif")
    if is_usual and len(block.data) <= _MAX_IMAGE_CHARS and re.fullmatch(r"[A-Za-z0-9+/]+=*", block.data):
        return f"data:{block.mime_type};base64,{block.data}"
    return downscaled(f"data:image/*;base64,{block.data}")


def _is_worth_showing(data: object) -> bool:
    # Server libraries wrap a plain answer in an object of one field.
    only_wraps = (
        isinstance(data, dict)
        and len(data) == 1
        and not any(isinstance(v, dict | list) for v in data.values())
    )
    return not only_wraps and len(json.dumps(data)) <= _MAX_DATA_CHARS
