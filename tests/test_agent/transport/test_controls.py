import asyncio
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from agent.transport.controls import Controls
from tests.support.simulated_room import TypedText
from tests.support.waiting import until


def test_closing_takes_back_every_method_so_that_the_room_can_be_freed():
    room, methods = Mock(), {}
    room.local_participant.register_rpc_method = methods.__setitem__
    room.local_participant.unregister_rpc_method = methods.pop
    controls = Controls(room, Mock(), Mock())
    assert "roomtone.interrupt" in methods

    controls.close()

    assert not methods


@pytest.fixture
def ada():
    """`taken` has each message of hers, with the tracks that were known when it was taken."""
    person = SimpleNamespace(name="Ada", identity="ada", track_publications={}, taken=[])
    room, conversation = Mock(remote_participants={"ada": person}), Mock()
    conversation.take_typed = lambda text, *_: person.taken.append((text, [*person.track_publications]))
    Controls(room, conversation, Mock())
    _, on_chat = room.register_text_stream_handler.call_args.args
    person.type = lambda text, camera="": on_chat(TypedText(text, {"roomtone.camera": camera}), "ada")
    return person


async def test_words_that_overtake_their_camera_wait_for_it_and_keep_their_order(ada):
    """No real room lets a test choose which of the two comes first."""
    ada.type("What is this?", camera="TR_back")
    ada.type("And its price?")
    await asyncio.sleep(0)
    ada.track_publications["TR_back"] = Mock()

    await until(lambda: len(ada.taken) == 2, "both messages")

    assert ada.taken == [("What is this?", ["TR_back"]), ("And its price?", ["TR_back"])]


async def test_words_whose_camera_never_comes_are_taken_all_the_same(ada):
    ada.type("What is this?", camera="TR_gone")

    await until(lambda: ada.taken, "the message")

    assert ada.taken == [("What is this?", [])]
