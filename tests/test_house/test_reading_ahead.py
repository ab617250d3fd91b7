import pytest

from tests.support.scripted_model import last_user_text


@pytest.mark.real_time_sound
async def test_a_request_is_read_ahead_with_the_memories_that_bear_on_it(house, llm, room):
    await house.ask(room, "Remember that the lighthouse keeper is called Morag.")
    try:
        phone = await house.join(room)
        await phone.speak(
            "Tell me about the lighthouse keeper and what she does in the long dark evenings of the winter."
        )
        await phone.wait_for_sound()
    finally:
        assert "forgotten" in (await house.ask(room, "Forget about the lighthouse keeper."))["reply"]

    note = llm.last_user_text.partition("Morag")
    assert note[1] and any(last_user_text(body).startswith(note[0] + note[1]) for body in llm.warmups)
