"""The server's side of Gemini's Live protocol."""

import asyncio
import base64
import json
import secrets

from pydantic.alias_generators import to_camel

from tests.support.realtime_messages import Json, call_message, sound_message, user_message
from tests.support.realtime_session import KEYS, WORD_BASE64, WORD_S, Session

VOICES = ("Puck", "Kore")
USAGE = {"promptTokenCount": 20, "responseTokenCount": 10, "totalTokenCount": 30}


class GeminiSession(Session):
    detects_turns = True
    _activity: bytes | None = None

    async def reach_limit(self) -> None:
        await self._send(goAway={"timeLeft": "50s"})

    async def _send(self, **message: object) -> None:
        await self._socket.send_bytes(json.dumps(message).encode())

    async def _close(self, code: int, reason: str) -> None:
        await self._socket.close(code=code, message=reason.encode())

    async def _refuse(self, reason: str) -> None:
        self.violations.append(reason)
        await self._close(1007, reason)

    async def _receive(self, event: Json) -> None:
        match _in_camel_case(event):
            case {"setup": setup}:
                await self._set_up(setup)
            case {"clientContent": content}:
                await self._interrupt()
                for turn in content.get("turns") or ():
                    self._add(turn)
                if content.get("turnComplete"):
                    self._begin(self._answer())
            case {"realtimeInput": _} if self.detects_turns:
                await self._refuse("Explicit activity control needs automatic activity detection disabled.")
            case {"realtimeInput": {"activityStart": _}}:
                await self._interrupt()
                self._activity = b""
            case {"realtimeInput": {"audio": audio}} if self._activity is not None:
                self._activity += base64.urlsafe_b64decode(audio["data"])
            case {"realtimeInput": {"activityEnd": _}} if self._activity:
                self.sound += self._activity
                self.messages.append(sound_message(self._activity, 16000))
                self._activity = None
                self._begin(self._answer())
            case {"toolResponse": {"functionResponses": responses}}:
                for each in responses:
                    output = each["response"]["output"]
                    self.messages.append({"role": "tool", "tool_call_id": each["id"], "content": output})
                self._begin(self._answer())
            case _:
                await self._refuse("Request contains an invalid argument.")

    async def _set_up(self, setup: Json) -> None:
        speech = setup["generationConfig"]["speechConfig"]
        self.voice = speech["voiceConfig"]["prebuiltVoiceConfig"]["voiceName"]
        if self._request.headers.get("x-goog-api-key") != KEYS["gemini"]:
            await self._close(1007, "API key not valid. Please pass a valid API key.")
        elif "toolConfig" in setup:
            await self._refuse("Invalid JSON payload received. Unknown name \"toolConfig\" at 'setup'.")
        elif self.voice not in VOICES:
            await self._close(1007, f"Requested voice api_name '{self.voice}' is not available.")
        else:
            detection = setup.get("realtimeInputConfig", {}).get("automaticActivityDetection", {})
            self.detects_turns = not detection.get("disabled")
            self.instructions = setup["systemInstruction"]["parts"][0]["text"]
            self.tools = [tool for group in setup.get("tools", ()) for tool in group["functionDeclarations"]]
            await self._send(setupComplete={})

    def _add(self, turn: Json) -> None:
        text = "\n".join(part["text"] for part in turn["parts"] if "text" in part)
        blobs = [part["inlineData"] for part in turn["parts"] if "inlineData" in part]
        images = [f"data:{blob['mimeType']};base64,{_in_plain_base64(blob['data'])}" for blob in blobs]
        if text != ".":  # The plugin's way of ending a turn.
            role = "assistant" if turn["role"] == "model" else "user"
            self.messages.append(user_message(text, images) | {"role": role})

    async def _interrupt(self) -> None:
        if self._is_answering:
            self._answering.cancel()
            await asyncio.wait([self._answering])
            await self._send(serverContent={"interrupted": True})
            await self._send(serverContent={"turnComplete": True})

    async def _answer(self) -> None:
        await asyncio.sleep(0.05)  # What follows the end of the sound arrives before the model has begun.
        mishap = self._next_mishap()
        if mishap == "hang":
            await asyncio.Event().wait()
        if mishap in ("quota", "failed"):
            quota = "You exceeded your current quota, please check your plan and billing details."
            await self._close(1011, quota if mishap == "quota" else "Internal error encountered.")
            return
        words, calls = await self._think()
        if words:
            self.messages.append({"role": "assistant", "content": "".join(words)})
        for count, word in enumerate(words, 1):
            sound = {"inlineData": {"mimeType": "audio/pcm;rate=24000", "data": WORD_BASE64}}
            if mishap != "mute":
                await self._send(serverContent={"modelTurn": {"parts": [sound]}})
            await self._send(serverContent={"outputTranscription": {"text": word}})
            await self._after_word(count, mishap)
        if calls:
            await self._call(calls)
            return
        await self._send(serverContent={"generationComplete": True})
        await asyncio.sleep(len(words) * WORD_S)  # It waits for its sound to have been played.
        await self._send(serverContent={"turnComplete": True}, usageMetadata=USAGE)
        await self._send(sessionResumptionUpdate={"newHandle": secrets.token_hex(8), "resumable": True})

    async def _call(self, calls: list[Json]) -> None:
        ids = [f"function-call-{secrets.token_hex(6)}" for _ in calls]
        self.messages += map(call_message, ids, calls)
        wanted = [
            {"id": id, "name": call["name"], "args": json.loads(call["arguments"] or "{}")}
            for id, call in zip(ids, calls, strict=True)
        ]
        await self._send(toolCall={"functionCalls": wanted})


def _in_plain_base64(url_safe: str) -> str:
    return base64.b64encode(base64.urlsafe_b64decode(url_safe)).decode()


def _in_camel_case(value):
    """Protobuf's JSON takes either spelling, and the SDK sends both."""
    if isinstance(value, dict):
        return {
            to_camel(name) if "_" in name else name: inner if name == "properties" else _in_camel_case(inner)
            for name, inner in value.items()
        }
    return [_in_camel_case(inner) for inner in value] if isinstance(value, list) else value
