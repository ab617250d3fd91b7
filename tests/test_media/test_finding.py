"""From the words to what the box says that the room is playing."""

import asyncio
import itertools

import numpy as np
import pytest

from agent.audio.decoding import MUSIC_RATE, decoded
from agent.audio.sleep_sounds import sleep_sound
from roomtone.media import SOUNDS
from tests.support import broadcaster
from tests.support.music import pitch_of
from tests.support.waiting import until
from token_server.network.outbound import NotPublic, _require_public


@pytest.fixture
def people(monkeypatch):
    here = ["Ada"]
    monkeypatch.setattr("token_server.dispatch.dispatcher.Dispatcher.people", lambda *_: here)
    return here


@pytest.fixture
def settings(folder, radio, people):
    return {"ROOMTONE_MUSIC_DIR": str(folder), "ROOMTONE_RADIO_DIRECTORY": radio.url}


@pytest.fixture(autouse=True)
async def _read(say, door):
    async def is_read() -> bool:
        return (await door.request("POST", "/api/rooms/home/media", {"action": "play"})).status == 200

    await until(is_read, "the music folder")


async def playing(door) -> dict | None:
    return (await door.api("GET", "/api/rooms/study/media"))["playing"]


async def pitches(door) -> list[int]:
    """Left and right, as an agent would decode them."""
    url = f"{door.url}/media/{(await playing(door))['key']}"
    sound = await asyncio.to_thread(lambda: np.concatenate(list(itertools.islice(decoded(url), 5, 10))))
    return [pitch_of(channel, MUSIC_RATE) for channel in sound.T]


async def save(door, name: str, url: str, **more):
    return await door.request("POST", "/api/stations", {"name": name, "url": url, **more})


async def test_by_song_artist_album_genre_and_playlist_as_they_are_heard(say, door):
    for said, reply, hertz in [
        ("Play Paper Lanterns.", "Playing Paper Lanterns by The Quiet Herons.", {300}),
        ("Put on paper lantern, please.", "Playing Paper Lanterns by The Quiet Herons.", {300}),
        ("Play some jazz.", "Playing Jazz.", {300, 400}),
        ("I want to listen to some rock music.", "Playing Classic Rock.", {500}),
        ("Play something by the Quite Herrons.", "Playing The Quiet Herons.", {300, 400}),
        ("Play Zoe Marketti.", "Playing Zoë Marchetti.", {500}),
        ("Play Route sixty-six.", "Playing Route 66 by Zoë Marchetti.", {500}),
        ("Play Low Tide by Fedra.", "Playing Low Tide by Phaedra.", {600}),
        ("Play the album Estuary.", "Playing the album Estuary.", {300}),
        ("Play Don't Stop.", "Playing the album Don't Stop.", {600}),
        ("Play my long drive playlist.", "Playing the playlist Long Drive.", {500}),
    ]:
        assert (await say(said), say.route.skill) == (reply, "media"), said
        left, right = await pitches(door)
        assert left in hertz and right == 1.5 * left, said
    assert await say("Play Bohemian Rhapsody.") == "I can't find Bohemian Rhapsody."
    assert await say("Play Route 67.") == "I can't find Route 67."


async def test_its_controls(say, door):
    await say("Play the album Estuary.")
    for said, reply, title, more in [
        ("What is this?", "This is Paper Lanterns by The Quiet Herons.", "Paper Lanterns", {}),
        ("Pause.", "", "Paper Lanterns", {"paused": True}),
        ("Resume.", "", "Paper Lanterns", {"paused": False}),
        ("Turn it up.", "", "Paper Lanterns", {"volume": 7}),
        ("Speak louder.", "Okay, louder.", "Paper Lanterns", {"volume": 7}),
        ("Turn the music down.", "", "Paper Lanterns", {"volume": 6}),
        ("Next.", "", "Low Tide", {}),
        ("Skip this song.", "Nothing comes after this one.", "Low Tide", {}),
        ("Go back.", "", "Paper Lanterns", {}),
        ("Never mind.", "", "Paper Lanterns", {}),
        ("Shuffle.", "Shuffling.", "Paper Lanterns", {}),
        ("Stop the music in twenty minutes.", "It will stop in 20 minutes.", "Paper Lanterns", {}),
    ]:
        assert await say(said) == reply, said
        now = await playing(door)
        assert now["item"]["title"] == title and more.items() <= now.items(), said
    assert now["stops_at"]
    assert await say("Stop.") == "" and await playing(door) is None
    assert await say("What song is this?") == "Nothing is playing."


async def test_it_stops_at_its_time_and_in_an_empty_room(say, door, people, monkeypatch):
    async def has_stopped() -> bool:
        return await playing(door) is None

    assert await say("Play rain sounds for 1 second.") == "Playing rain for 1 second."
    await until(has_stopped, "the sleep timer")
    await say("Play some jazz.")
    monkeypatch.setattr("token_server.media.players.EMPTY_S", 0)
    people.clear()
    await until(has_stopped, "the empty room")
    assert await say("Play some jazz.") == "Nobody is in this room to hear it."


@pytest.mark.parametrize("name", SOUNDS)
def test_a_sound_to_sleep_to_has_no_seam_and_does_not_clip(name):
    sound = np.concatenate(list(itertools.islice(sleep_sound(name), 10, 60))) / 32768
    levels = sound.reshape(10, -1).std(axis=1)
    assert np.mean(np.abs(sound) > 0.99) < 1e-4 and levels.min() > 0.02
    assert name == "waves" or levels.max() < 1.3 * levels.min()


async def test_radio_behind_a_playlist_and_a_redirect_hls_and_a_podcast(say, door, radio):
    await save(door, "Harbour Radio 4", f"{radio.url}/listen.pls")
    await save(door, "Coast FM", f"{radio.url}/master.m3u8")
    assert (
        await say("Play the news.")
        == "No news programme is saved. Add one in the page's settings, under Music."
    )
    await save(door, "The Bulletin", f"{radio.url}/feed", kind="podcast", is_news=True)

    assert await say("Put on Harbor Radio four.") == "Playing Harbour Radio 4."
    assert (await pitches(door))[0] == broadcaster.LIVE_HZ
    assert await say("What's playing?") == f"This is {broadcaster.ON_AIR}, on Harbour Radio 4."
    assert await say("Tune in to Coast FM.") == "Playing Coast FM."
    assert (await pitches(door))[0] == broadcaster.HLS_HZ
    for said in ("Play the news.", "Play the latest episode of the Bulletin podcast."):
        assert await say(said) == "Playing Tuesday & rain, from The Bulletin."
    assert (await pitches(door))[0] == broadcaster.EPISODE_HZ

    radio.is_off_air = True
    assert await say("Play the radio.") == "I can't reach that just now."
    assert "is a page" in (await save(door, "Wrong", f"{radio.url}/page")).json["error"]["message"]
    await door.stop()
    await door.start()
    assert [one["url"] for one in (await door.api("GET", "/api/stations"))["stations"]] == [radio.url] * 3


async def test_no_address_from_a_directory_a_feed_or_a_redirect_leads_into_the_lan(say, door, radio):
    async with broadcaster.Broadcaster() as neighbour:
        by_name = neighbour.url.replace("127.0.0.1", "localhost")
        radio.listed = {
            "Sly FM": f"{neighbour.url}/live",
            "Sly FM 2": f"{by_name}/live",
            "Fair FM": f"{radio.url}/live",
        }
        assert await say("Tune in to Fair FM.") == "Playing Fair FM."
        assert await say("Tune in to Sly FM.") == "I can't find Sly FM."
        refused = await save(door, "Bounce", f"{radio.url}/moved?to={neighbour.url}/live")
        assert "private network" in refused.json["error"]["message"]

        radio.episode_url = f"{neighbour.url}/episode.mp3"
        await save(door, "Bulletin", f"{radio.url}/feed", kind="podcast")
        assert await say("Play the Bulletin podcast.") == "I can't reach that just now."
        assert neighbour.paths == []


@pytest.mark.parametrize(
    "address", ["10.0.0.1", "100.64.0.1", "::1", "fd00::1", "::ffff:192.168.1.1", "64:ff9b::a00:1"]
)
def test_what_counts_as_private(address):
    _require_public("8.8.8.8")
    with pytest.raises(NotPublic):
        _require_public(address)


async def test_an_alarm_keeps_its_station(say, door, radio):
    await save(door, "Harbour FM", f"{radio.url}/live")
    for said in ("Wake me at 7 am with Harbour FM.", "Wake me up to the radio at 8 am."):
        assert (await say(said)).endswith("I'll wake you with Harbour FM.")
    assert [one["station"] for one in (await door.api("GET", "/api/timers"))["timers"]] == ["Harbour FM"] * 2


async def test_questions_about_the_song_and_wishes_to_keep_it_do_not_reach_the_model(say):
    await say("Play Paper Lanterns.")
    for said in ("Do you happen to know which song we're hearing?", "I'd love the title of this track."):
        assert "Paper Lanterns" in await say(said)
    for said in ("Stick this tune in my gardening playlist.", "Give this song four stars."):
        assert (await say(said)).startswith("I can't keep favourites or change playlists.")


@pytest.mark.parametrize("said", ["Carry on with the story.", "Continue the poem.", "Sing me a song."])
async def test_what_the_model_can_make_up_is_not_looked_for_in_the_folder(say, said):
    assert await say(said) is None


async def test_a_guest_may_only_ask_for_quiet(say, door):
    await say("Play some jazz.")
    await door.api("PATCH", "/api/rooms/study", {"limited": True})
    assert "only talk and set timers" in await say("Play Route 66.")
    assert await say("Stop.") == "" and await playing(door) is None
