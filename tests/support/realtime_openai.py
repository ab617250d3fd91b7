"""The server's side of OpenAI's Realtime protocol, and of xAI's variety of it."""

import asyncio
import base64
import secrets

from aiohttp import web

from tests.support.realtime_messages import Json, call_message, sound_message, user_message
from tests.support.realtime_session import KEYS, WORD_BASE64, WORD_S, Session

VOICES = {"openai": ("marin", "cedar", "alloy"), "grok": ("ara", "eve", "rex")}
USAGE = {"total_tokens": 30, "input_tokens": 20, "output_tokens": 10}


class OpenAISession(Session):
    detects_turns = True
    tool_choice = "auto"
    _buffer = b""

    @property
    def model(self) -> str:
        return self._request.query["model"]

    @property
    def _has_key(self) -> bool:
        return self._request.headers.get("Authorization") == f"Bearer {KEYS[self.row_id]}"

    def _check_handshake(self) -> None:
        if self.row_id == "grok" and not self._has_key:
            raise web.HTTPUnauthorized

    async def _greet(self) -> None:
        if not self._has_key:
            key = self._request.headers.get("Authorization", "").removeprefix("Bearer ")
            await self._error("invalid_api_key", f"Incorrect API key provided: {key[:8]}***{key[-4:]}.")
            await self._socket.close(code=3000, message=b"invalid_request_error.invalid_api_key")
        else:
            await self._send(
                "conversation.created" if self.row_id == "grok" else "session.created", session={}
            )

    async def reach_limit(self) -> None:
        await self._error("session_expired", "Your session hit the maximum duration of 60 minutes.")
        await self._socket.close(code=1001)

    async def _send(self, type: str, **fields: object) -> None:
        await self._socket.send_json({"type": type, "event_id": _id("event"), **fields})

    async def _error(self, code: str, message: str, about: Json | None = None) -> None:
        error = {"type": "invalid_request_error", "code": code, "message": message}
        await self._send("error", error=error | {"event_id": (about or {}).get("event_id")})

    async def _refuse(self, event: Json, code: str, message: str) -> None:
        self.violations.append(message)
        await self._error(code, message, event)

    async def _receive(self, event: Json) -> None:
        match event["type"]:
            case "session.update":
                await self._update(event)
            case "input_audio_buffer.append":
                self._buffer += base64.b64decode(event["audio"])
            case "input_audio_buffer.commit":
                await self._commit(event)
            case "conversation.item.create":
                await self._create(event)
            case "conversation.item.truncate" if self.row_id == "openai":
                await self._truncate(event)
            case "response.create" if self._is_answering:
                await self._refuse(event, "conversation_already_has_active_response", "A response is active.")
            case "response.create":
                self._response = {"id": _id("resp"), "metadata": event["response"].get("metadata")}
                self._begin(self._answer())
            case "response.cancel" if self._is_answering:
                self._answering.cancel()
                await asyncio.wait([self._answering])
                await self._done("cancelled", reason="client_cancelled")
            case "response.cancel":
                await self._error(
                    "response_cancel_not_active", "Cancellation failed: no active response found"
                )
            case other:
                await self._refuse(event, "invalid_value", f"Invalid value: {other!r}.")

    async def _update(self, event: Json) -> None:
        session = event["session"]
        audio = session.get("audio", {})
        is_flat = self.row_id == "grok"
        listening, speaking = (session,) * 2 if is_flat else (audio.get("input", {}), audio.get("output", {}))
        voice = speaking.get("voice", self.voice)
        if voice and voice.lower() not in VOICES[self.row_id]:
            await self._error("invalid_value", f"Invalid value: '{voice}'. It is not a voice.", event)
            return
        self.voice = voice
        self.detects_turns = bool(listening.get("turn_detection", self.detects_turns))
        self.instructions = session.get("instructions", self.instructions)
        self.tools = session.get("tools", self.tools)
        self.tool_choice = session.get("tool_choice", self.tool_choice)
        await self._send("session.updated", session=session)

    async def _add(self, item: Json, message: Json) -> None:
        previous = self.messages[-1]["id"] if self.messages else None
        self.messages.append(message)
        message["id"] = item["id"]
        await self._send("conversation.item.added", previous_item_id=previous, item=item)

    async def _commit(self, event: Json) -> None:
        sound, self._buffer = self._buffer, b""
        if len(sound) < 4800:
            await self._refuse(event, "input_audio_buffer_commit_empty", "The buffer is under 100 ms.")
            return
        self.sound += sound
        item = {"id": _id("item"), "type": "message", "role": "user", "content": [{"type": "input_audio"}]}
        await self._send("input_audio_buffer.committed", item_id=item["id"])
        await self._add(item, sound_message(sound, 24000))

    async def _create(self, event: Json) -> None:
        item = event["item"]
        if event.get("previous_item_id") != (self.messages[-1]["id"] if self.messages else "root"):
            await self._refuse(event, "item_create_invalid_previous_item_id", "That is not the last item.")
        elif item["type"] == "function_call_output":
            await self._add(
                item, {"role": "tool", "tool_call_id": item["call_id"], "content": item["output"]}
            )
        else:
            text = " ".join(part["text"] for part in item["content"] if "text" in part)
            images = [part["image_url"] for part in item["content"] if part["type"] == "input_image"]
            if images and self.row_id == "grok":
                await self._refuse(event, "invalid_value", "Invalid value: 'input_image'.")
            else:
                await self._add(item, user_message(text, images) | {"role": item["role"]})

    async def _truncate(self, event: Json) -> None:
        message = next((each for each in self.messages if each["id"] == event["item_id"]), None)
        words = message["content"].split() if message else []
        kept = event["audio_end_ms"] / 1000 / WORD_S
        if not 0 < kept <= len(words) + 0.01:
            await self._refuse(event, "invalid_value", "The audio is shorter than that.")
            return
        message["content"] = " ".join(words[: round(kept)])
        await self._send("conversation.item.truncated", item_id=event["item_id"], content_index=0)

    async def _done(self, status: str, **details: object) -> None:
        details = {"type": status, **details} if details else None
        response = self._response | {"status": status, "status_details": details, "usage": USAGE}
        await self._send("response.done", response=response)

    async def _answer(self) -> None:
        mishap = self._next_mishap()
        if mishap == "hang":
            await asyncio.Event().wait()
        await self._send("response.created", response=self._response | {"status": "in_progress"})
        if mishap in ("quota", "failed"):
            code = "insufficient_quota" if mishap == "quota" else "server_error"
            await self._done("failed", error={"type": code, "code": code, "message": "It did not work."})
            return
        if mishap == "error":
            await self._error("unknown_parameter", f"Unknown parameter, sent with {KEYS[self.row_id]}.")
        words, calls = await self._think()
        # A reasoning model may say a preamble first, as a message of its own.
        if self.model.startswith("gpt-realtime-2") and len(words) > 2:
            await self._speak([words[0], words[1].rstrip()], None, phase="commentary")
            await self._speak([words[2].lstrip(), *words[3:]], mishap, phase="final_answer")
        elif words:
            await self._speak(words, mishap)
        for call in calls:
            item = {"id": _id("item"), "type": "function_call", "call_id": _id("call"), "name": call["name"]}
            await self._send("response.output_item.added", item=item | {"arguments": ""})
            await self._add(item | {"arguments": ""}, call_message(item["call_id"], call))
            await self._send("response.output_item.done", item=item | call)
        await self._done("completed")

    async def _speak(self, words: list[str], mishap: str | None, **phase: str) -> None:
        item = {"id": _id("item"), "type": "message", "role": "assistant", "content": [], **phase}
        where = {"response_id": self._response["id"], "item_id": item["id"], "content_index": 0}
        await self._send("response.output_item.added", item=item)
        await self._add(item, message := {"role": "assistant", "content": ""})
        await self._send("response.content_part.added", part={"type": "audio", "transcript": ""}, **where)
        for count, word in enumerate(words, 1):
            message["content"] += word
            await self._send("response.output_audio_transcript.delta", delta=word, **where)
            if mishap != "mute":
                await self._send("response.output_audio.delta", delta=WORD_BASE64, **where)
            await self._after_word(count, mishap)
        await self._send("response.output_audio.done", **where)
        await self._send("response.output_item.done", item=item | {"status": "completed"})


def _id(kind: str) -> str:
    return f"{kind}_{secrets.token_hex(8)}"
