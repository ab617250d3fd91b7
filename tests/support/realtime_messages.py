"""What a speech-to-speech stand-in has been told, as the chat messages that its scripted model reads."""

from typing import Any

Json = dict[str, Any]


def user_message(text: str, images: list[str]) -> Json:
    parts = [{"type": "image_url", "image_url": {"url": url}} for url in images]
    return {"role": "user", "content": [*parts, {"type": "text", "text": text}] if images else text}


def sound_message(pcm: bytes, rate: int) -> Json:
    return user_message(f"({len(pcm) / 2 / rate:.1f} s of sound)", [])


def call_message(call_id: str, call: Json) -> Json:
    return {
        "role": "assistant",
        "content": "",
        "tool_calls": [{"id": call_id, "type": "function", "function": call}],
    }


def merged(messages: list[Json]) -> list[Json]:
    """A note and the sound after it are one turn."""
    turns: list[Json] = []
    for message in messages:
        message = {name: value for name, value in message.items() if name != "id"}
        if turns and turns[-1]["role"] == message["role"] == "user":
            parts = [*_parts(turns.pop()), *_parts(message)]
            images = [part["image_url"]["url"] for part in parts if "image_url" in part]
            message = user_message("\n".join(part["text"] for part in parts if part.get("text")), images)
        turns.append(message)
    return turns


def _parts(message: Json) -> list[Json]:
    return [{"text": message["content"]}] if isinstance(message["content"], str) else message["content"]
