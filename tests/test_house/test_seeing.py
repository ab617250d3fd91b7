"""What a phone shows is what the model gets: asserted on the pixels of its request."""

import asyncio
import base64
import contextlib
import io

import pytest
from livekit import rtc
from PIL import Image

from agent.llm.images import MAX_SIDE_PX
from tests.support.scripted_model import images_in

RED, GREEN, BLUE = (220, 30, 30), (30, 200, 30), (30, 30, 220)


def halves(left, right, size):
    image = Image.new("RGB", size, left)
    image.paste(right, (size[0] // 2, 0, *size))
    return image


def jpeg(image):
    file = io.BytesIO()
    image.save(file, "JPEG")
    return file.getvalue()


def colour_at(image, across, down):
    return pytest.approx(image.getpixel((int(image.width * across), int(image.height * down))), abs=30)


class Camera:
    def __init__(self, picture):
        self.picture, self.rotation = picture, rtc.VideoRotation.VIDEO_ROTATION_0
        self.source = rtc.VideoSource(*picture.size)
        self.track = rtc.LocalVideoTrack.create_video_track("camera", self.source)

    async def film(self):
        while True:
            pixels = self.picture.convert("RGBA").tobytes()
            frame = rtc.VideoFrame(*self.picture.size, rtc.VideoBufferType.RGBA, pixels)
            self.source.capture_frame(frame, rotation=self.rotation)
            await asyncio.sleep(0.1)

    @contextlib.asynccontextmanager
    async def on(self, phone):
        filming = asyncio.create_task(self.film())
        options = rtc.TrackPublishOptions(source=rtc.TrackSource.SOURCE_CAMERA, simulcast=False)
        publication = await phone.room.local_participant.publish_track(self.track, options)
        try:
            await asyncio.wait_for(publication.wait_for_subscription(), 20)
            await asyncio.sleep(1)  # The first key frame.
            yield
        finally:
            filming.cancel()
            await phone.room.local_participant.unpublish_track(publication.sid)


@pytest.fixture
def seen(house, llm, room):
    """Has a phone ask, and gives the pictures that the model was sent."""
    llm.responder = lambda body: "Yes."

    async def ask(phone):
        turns = len(await house.events(room, "replied"))
        await phone.type("What is this?")
        await house.wait_for_event(room, "replied", count=turns + 1)
        return [
            Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2])))
            for url in images_in(llm.requests[-1])
        ]

    return ask


async def test_each_turn_gets_one_fresh_upright_frame_of_its_speakers_camera(house, room, seen):
    ada, bob = await house.join(room, "Ada"), await house.join(room, "Bob")
    camera = Camera(halves(RED, BLUE, (320, 240)))
    async with camera.on(ada):
        (first,) = await seen(ada)
        assert (colour_at(first, 0.2, 0.5), colour_at(first, 0.8, 0.5)) == (RED, BLUE)

        camera.picture, camera.rotation = halves(GREEN, RED, (320, 240)), rtc.VideoRotation.VIDEO_ROTATION_90
        assert await seen(bob) == []
        (second,) = await seen(ada)
        assert (colour_at(second, 0.5, 0.2), colour_at(second, 0.5, 0.8)) == (GREEN, RED)
    assert await seen(ada) == []


async def test_a_photo_goes_downscaled_with_its_senders_next_turns_only_and_is_not_stored(house, room, seen):
    phone = await house.join(room)
    await phone.send_photo(jpeg(halves(GREEN, BLUE, (3000, 2000))))

    (photo,) = await seen(phone)

    assert (photo.width, colour_at(photo, 0.2, 0.5), colour_at(photo, 0.8, 0.5)) == (MAX_SIDE_PX, GREEN, BLUE)
    assert await seen(phone) == [photo]
    assert await seen(await house.join(room, "Bob", headers=await house.pair("Bob"))) == []
    stored = b"".join(path.read_bytes() for path in house.data_dir.rglob("*") if path.is_file())
    assert b"JFIF" not in stored and b"/9j/4AAQ" not in stored + house.output.encode()


async def test_a_photo_that_is_damaged_or_taken_back_leaves_a_plain_turn(house, room, seen):
    phone = await house.join(room)
    await phone.send_photo(b"not a picture")
    await house.wait_for_event(room, "fault", code="bad_image")
    await house.wait_for_event(room, "replied", kind="notice")
    assert await seen(phone) == []

    await phone.send_photo(jpeg(halves(RED, RED, (64, 64))))
    await phone.send_photo(b"")
    assert await seen(phone) == []


async def test_ask_takes_an_image_file(house, llm, room, tmp_path):
    halves(BLUE, RED, (200, 100)).save(tmp_path / "thing.png")
    assert (
        await house.run("ask", room, "What is this?", "--image", str(tmp_path / "thing.png"))
    ).returncode == 0
    (url,) = images_in(llm.requests[-1])
    assert colour_at(Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))), 0.2, 0.5) == BLUE
