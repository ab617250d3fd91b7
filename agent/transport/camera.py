"""What a person shows the assistant: a photo that they sent, or one frame of their camera. In memory only."""

import asyncio
import contextlib
from collections.abc import Callable
from typing import cast

from livekit import rtc
from PIL import Image

from agent.dialog.ports import Photo
from agent.llm.images import as_data_url, from_file

PHOTO_TOPIC = "roomtone.photo"
CAMERA_ATTRIBUTE = "roomtone.camera"
MAX_PHOTO_BYTES = 4 * 1024 * 1024
# A camera on a locked phone sends nothing, and the turn must go on without it.
# One that has just been turned on or flipped can take over a second to send its first frame.
_FRAME_WAIT_S = 2.5
_PHOTO_WAIT_S = 5.0

# LiveKit ends a camera's track with tiny blank frames, which arrive before the news that it is off.
_BLANK_SIDE_PX = 16


def _from_frame(event: rtc.VideoFrameEvent) -> str:
    frame = event.frame.convert(rtc.VideoBufferType.RGBA)
    image = Image.frombytes("RGBA", (frame.width, frame.height), bytes(frame.data))
    # A phone held upright sends its frames on their side, with the quarter turns to undo that.
    return as_data_url(image.rotate(-90 * cast(int, event.rotation), expand=True))


class Camera:
    """No frame reaches Python until a turn asks for one."""

    def __init__(self, room: rtc.Room, on_refused: Callable[[str], None]) -> None:
        self._room = room
        self._on_refused = on_refused
        self._photos: dict[str, Photo] = {}
        room.register_byte_stream_handler(PHOTO_TOPIC, self._on_photo)
        room.on("track_published", self._on_track)
        room.on("participant_disconnected", self._on_left)
        for person in room.remote_participants.values():
            for publication in person.track_publications.values():
                self._on_track(publication, person)

    def waiting_photo(self, identity: str) -> Photo | None:
        return self._photos.get(identity)

    def take_photo(self, identity: str) -> Photo | None:
        """From here on it belongs to one turn, whatever they send next."""
        return self._photos.pop(identity, None)

    async def look(self, identity: str, photo: Photo | None) -> str | None:
        """The photo, else a fresh frame of that person's camera, as a JPEG data URL."""
        if photo:
            # Unlike awaiting it, this leaves the photo alone when a speculative turn is cancelled.
            await asyncio.wait([photo], timeout=_PHOTO_WAIT_S)
            if picture := _picture_in(photo):
                return picture
        camera = self._camera_of(identity)
        return await _one_frame(camera) if camera else None

    def has_picture(self, identity: str, photo: Photo | None) -> bool:
        has_photo = photo is not None and (not photo.done() or bool(_picture_in(photo)))
        return has_photo or self._camera_of(identity) is not None

    def _forget_photo(self, identity: str) -> None:
        if photo := self.take_photo(identity):
            photo.cancel()

    async def aclose(self) -> None:
        self._room.unregister_byte_stream_handler(PHOTO_TOPIC)
        self._room.off("track_published", self._on_track)
        self._room.off("participant_disconnected", self._on_left)
        photos = list(self._photos.values())
        for identity in list(self._photos):
            self._forget_photo(identity)
        await asyncio.gather(*photos, return_exceptions=True)

    def _camera_of(self, identity: str) -> rtc.RemoteTrackPublication | None:
        person = self._room.remote_participants.get(identity)
        publications = person.track_publications.values() if person else ()
        return next((each for each in publications if _is_camera(each) and not each.muted), None)

    def _on_track(self, publication: rtc.RemoteTrackPublication, _: rtc.RemoteParticipant) -> None:
        # Subscribing only when asked would add a negotiation and a key frame to the wait for an answer.
        if _is_camera(publication):
            publication.set_subscribed(True)

    def _on_photo(self, reader: rtc.ByteStreamReader, identity: str) -> None:
        self._forget_photo(identity)
        self._photos[identity] = asyncio.create_task(_read_photo(reader, self._on_refused))
        self._photos[identity].add_done_callback(lambda _: reader.close())

    def _on_left(self, person: rtc.RemoteParticipant) -> None:
        self._forget_photo(person.identity)


async def until_camera_is_known(person: rtc.RemoteParticipant, track_sid: str | None) -> None:
    """A typed message travels apart from the news of tracks, and can overtake that of the camera it names."""
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(_FRAME_WAIT_S):
            while track_sid and track_sid not in person.track_publications:
                await asyncio.sleep(0.02)


def _picture_in(photo: Photo) -> str | None:
    return photo.result() if photo.done() and not photo.cancelled() else None


def _is_camera(publication: rtc.RemoteTrackPublication) -> bool:
    return publication.kind == rtc.TrackKind.KIND_VIDEO


async def _one_frame(camera: rtc.RemoteTrackPublication) -> str | None:
    with contextlib.suppress(TimeoutError, StopAsyncIteration):
        async with asyncio.timeout(_FRAME_WAIT_S):
            while camera.track is None:  # It was turned on a moment ago.
                await asyncio.sleep(0.02)
            async with contextlib.aclosing(rtc.VideoStream(camera.track, capacity=1)) as frames:
                event = await anext(frames)
        if max(event.frame.width, event.frame.height) > _BLANK_SIDE_PX:
            return await asyncio.to_thread(_from_frame, event)
    return None


async def _read_photo(reader: rtc.ByteStreamReader, on_refused: Callable[[str], None]) -> str | None:
    content = bytearray()
    try:
        async for chunk in reader:
            content += chunk
            if len(content) > MAX_PHOTO_BYTES:
                raise ValueError(f"it is larger than {MAX_PHOTO_BYTES // 2**20} MB")
        # An empty stream is how the page takes a photo back.
        return await asyncio.to_thread(from_file, bytes(content)) if content else None
    except (ValueError, rtc.StreamError) as error:
        on_refused(f"A photo was left out: {error}.")
        return None
