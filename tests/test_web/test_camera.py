"""The camera and photos, judged by the pixels that reach the model."""

import base64
import io

import numpy as np
import pytest
from PIL import Image
from playwright.async_api import expect

from tests.support.scripted_model import images_in, last_user_text


def picture_with(llm, question: str) -> Image.Image | None:
    body = [body for body in llm.requests if question in last_user_text(body)][-1]
    urls = images_in(body)
    assert len(urls) <= 1
    return Image.open(io.BytesIO(base64.b64decode(urls[0].split(",")[1]))).convert("RGB") if urls else None


def strongest_colour(picture: Image.Image) -> str:
    return ["red", "green", "blue"][np.asarray(picture).mean(axis=(0, 1)).argmax()]


async def attach(screen, colour: str) -> None:
    file = io.BytesIO()
    Image.new("RGB", (3000, 2000), colour).save(file, "PNG")
    async with screen.page.expect_file_chooser() as chooser:
        await screen.tap("Attach a photo")
    await (await chooser.value).set_files(
        {"name": "a.png", "mimeType": "image/png", "buffer": file.getvalue()}
    )
    await screen.says("Goes with your next question")


async def ask(screen, question: str) -> None:
    settled = screen.page.locator(".bubble.assistant:not(.partial)")
    before = await settled.count()
    await screen.type(question)
    await expect(settled).to_have_count(before + 1)


async def test_one_frame_of_the_camera_goes_with_a_turn_and_none_is_stored(screen, house, llm):
    llm.responder = lambda body: "Green."
    await screen.join()
    await screen.tap("Camera")
    await screen.says("Camera on")
    first = await screen.page.evaluate("instruments.liveTracks('video')[0].label")
    await screen.tap("Flip the camera")
    await screen.until(
        "first => instruments.liveTracks('video').filter(t => t.label !== first).length === 2", first
    )
    await screen.tap("Flip the camera")
    await screen.until(
        "first => instruments.liveTracks('video').filter(t => t.label === first).length === 2", first
    )

    await ask(screen, "What is this?")

    frame = picture_with(llm, "What is this?")
    assert strongest_colour(frame) == "green"  # Chromium's first fake camera films a green dial.
    await screen.says("With a picture")
    await screen.tap("Camera")
    await expect(screen.page.get_by_text("Camera on", exact=True)).to_be_hidden()
    assert await screen.live_tracks("video") == 0
    await ask(screen, "And now?")
    assert picture_with(llm, "And now?") is None
    stored = b"".join(path.read_bytes() for path in house.data_dir.rglob("*") if path.is_file())
    assert b"JFIF" not in stored and b"data:image/jpeg" not in stored and b"/9j/4AAQ" not in stored


async def test_a_photo_goes_with_its_question_unless_it_is_taken_back(screen, llm):
    llm.responder = lambda body: "Lovely."
    await attach(screen, "blue")
    await ask(screen, "Outside a call")
    assert strongest_colour(picture_with(llm, "Outside a call")) == "blue"

    await screen.join()
    await attach(screen, "red")
    await ask(screen, "In a call")
    photo = picture_with(llm, "In a call")
    assert strongest_colour(photo) == "red"
    assert max(photo.size) <= 1024
    await expect(screen.button("Remove the photo")).to_be_hidden()

    await attach(screen, "blue")
    await screen.tap("Remove the photo")
    await ask(screen, "Taken back")
    assert strongest_colour(picture_with(llm, "Taken back")) == "red"  # A follow-up has the one before.

    await screen.page.set_input_files(
        "#photo-file", {"name": "a.png", "mimeType": "image/png", "buffer": b"no"}
    )
    await screen.says("That file is not a picture")


async def test_a_photo_that_is_attached_while_an_answer_is_pending_waits_for_its_own_question(screen, llm):
    llm.responder = lambda body: "Lovely."
    settled = screen.page.locator(".bubble.assistant:not(.partial)")
    for place, first, second in (("outside", "red", "blue"), ("in a call", "green", "red")):
        answers = await settled.count()
        llm.first_token_s = 3
        await attach(screen, first)
        await screen.type(f"First, {place}")
        await expect(screen.button("Remove the photo")).to_be_hidden()
        await attach(screen, second)
        await expect(settled).to_have_count(answers + 1)

        llm.first_token_s = 0
        await ask(screen, f"Second, {place}")

        assert strongest_colour(picture_with(llm, f"First, {place}")) == first
        assert strongest_colour(picture_with(llm, f"Second, {place}")) == second
        if place == "outside":
            await screen.join()


@pytest.mark.real_time_sound
async def test_a_photo_goes_with_a_spoken_question(screen, house, room, llm):
    await screen.join()
    await attach(screen, "blue")

    await screen.speak("how-old-is-the-brooklyn-bridge")

    await house.wait_for_event(room, "replied")
    assert strongest_colour(picture_with(llm, "old")) == "blue"
    await expect(screen.button("Remove the photo")).to_be_hidden()
