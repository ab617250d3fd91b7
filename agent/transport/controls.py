"""What people in the room can do besides speaking: type, interrupt, hold to talk, say yes to a tool."""

import asyncio
import logging

from livekit import rtc
from livekit.agents import types
from pydantic import BaseModel, StrictBool, ValidationError

from agent.dialog.conversation import Conversation
from agent.runtime import clock
from agent.tools.asking import DOUBLE_TAP_S
from agent.transport.camera import CAMERA_ATTRIBUTE, until_camera_is_known
from agent.transport.microphones import Microphones, name_of

log = logging.getLogger(__name__)

MAX_TYPED_CHARS = 4000
TYPED_WITHIN_S = 10.0


class _Consent(BaseModel):
    call_id: str
    yes: StrictBool


class Controls:
    def __init__(self, room: rtc.Room, conversation: Conversation, microphones: Microphones) -> None:
        self._pressed: tuple[str, float] = ("", 0.0)
        self._room = room
        self._conversation = conversation
        self._microphones = microphones
        self._readers: set[asyncio.Task[None]] = set()
        self._in_order = asyncio.Lock()
        room.register_text_stream_handler(types.TOPIC_CHAT, self._on_chat)
        self._methods = {
            "roomtone.interrupt": self._on_interrupt,
            "roomtone.hold": self._on_hold,
            "roomtone.confirm": self._on_confirm,
        }
        for name, handler in self._methods.items():
            room.local_participant.register_rpc_method(name, handler)

    def close(self) -> None:
        """The native SDK never frees a room that still has a method."""
        for name in self._methods:
            self._room.local_participant.unregister_rpc_method(name)

    def _on_interrupt(self, _call: rtc.RpcInvocationData) -> str:
        self._conversation.interrupt()
        self._microphones.start_afresh()
        return ""

    def _on_hold(self, call: rtc.RpcInvocationData) -> str:
        if call.payload not in ("down", "up"):
            raise _refusal("The payload must be down or up.")
        if call.payload == "down":
            self._conversation.interrupt()
        self._microphones.hold(call.caller_identity, call.payload == "down")
        return ""

    def _on_confirm(self, call: rtc.RpcInvocationData) -> str:
        try:
            consent = _Consent.model_validate_json(call.payload)
        except ValidationError:
            raise _refusal('The payload must be {"call_id": "...", "yes": true or false}.') from None
        person = self._room.remote_participants.get(call.caller_identity)
        if not person or consent.call_id != self._conversation.awaiting:
            raise _refusal("That question is no longer open. Ask again.")
        call_id, at_s = self._pressed
        if call_id != consent.call_id or clock.now() - at_s > DOUBLE_TAP_S:
            self._pressed = (consent.call_id, clock.now())
            words = "Yes" if consent.yes else "No"
            self._conversation.take_typed(words, name_of(person), person.identity, consent.call_id)
        return ""

    def _on_chat(self, reader: rtc.TextStreamReader, identity: str) -> None:
        task = asyncio.create_task(self._read(reader, identity))
        self._readers.add(task)
        task.add_done_callback(self._readers.discard)

    async def _read(self, reader: rtc.TextStreamReader, identity: str) -> None:
        text = ""
        try:
            async with asyncio.timeout(TYPED_WITHIN_S):
                async for chunk in reader:
                    text += chunk
                    if len(text) > MAX_TYPED_CHARS:
                        message = f"A typed message may have {MAX_TYPED_CHARS} characters."
                        self._conversation.give_notice("too_long", message, "Send it in parts.")
                        return
                # A message sent on joining can overtake the news of who has joined.
                while not (sender := self._room.remote_participants.get(identity)):
                    await asyncio.sleep(0.05)
        except Exception as error:  # The sender left, or sent something that is no text.
            log.debug("A typed message did not arrive whole: %r", error)
            return
        if text.strip():
            async with self._in_order:
                await until_camera_is_known(sender, (reader.info.attributes or {}).get(CAMERA_ATTRIBUTE))
            self._conversation.take_typed(text.strip(), name_of(sender), identity)


def _refusal(message: str) -> rtc.RpcError:
    return rtc.RpcError(rtc.RpcError.ErrorCode.APPLICATION_ERROR, message)
