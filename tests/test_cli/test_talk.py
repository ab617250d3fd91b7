import builtins
import json

import numpy as np
import pytest
import soundfile

from roomtone.client import Refused
from roomtone.errors import SettingsError, SetupError
from roomtone.settings import Settings
from roomtone_cli.main import run
from roomtone_cli.talk.box import Untrusted
from roomtone_cli.talk.buffer import BEHIND_S, PlayBuffer
from roomtone_cli.talk.cleaning import Cleaner, ZeroWatch, frame_of
from roomtone_cli.talk.devices import Device, choose
from roomtone_cli.talk.files import READ_RATE, FileMicrophone, FileSpeaker, read_sound
from roomtone_cli.talk.pairing import find_box, read_invitation
from roomtone_cli.talk.wishes import Wishes
from tests.support.front_door import FrontDoor

DEVICES = [
    Device(0, "HDMI 2", ("speaker",)),
    Device(1, "USB Speakerphone (hw:1,0)", ("microphone", "speaker")),
    Device(2, "USB Camera (hw:2,0)", ("microphone",)),
    Device(3, "sysdefault", ("microphone", "speaker")),
    Device(4, "default", ("microphone", "speaker"), ("microphone", "speaker")),
]


@pytest.mark.parametrize(
    ("typed", "number"), [(None, 4), ("2", 2), ("camera", 2), ("default", 4), ("hw:1", 1)]
)
def test_a_device_is_chosen_by_number_or_by_part_of_its_name(typed, number):
    assert choose(DEVICES, "microphone", typed).number == number


@pytest.mark.parametrize(
    ("role", "typed", "said"),
    [
        ("microphone", "usb", r"more than one microphone. Choose from: 1 \(.*\), 2 \(.*\)\.$"),
        ("microphone", "hdmi", "--input is 'hdmi', which is no microphone"),
        ("speaker", "2", "--output is '2', which is no speaker"),
    ],
)
def test_a_device_that_is_unclear_or_missing_gets_the_choices(role, typed, said):
    with pytest.raises(SettingsError, match=said):
        choose(DEVICES, role, typed)


def test_a_machine_with_only_a_speaker_is_told_so():
    with pytest.raises(SetupError, match="No microphone was found"):
        choose(DEVICES[:1], "microphone", None)


def test_without_portaudio_it_says_what_to_install(monkeypatch, capsys):
    real_import = builtins.__import__

    def without(name, *rest, **named):
        if name == "sounddevice":
            raise OSError("PortAudio library not found")
        return real_import(name, *rest, **named)

    monkeypatch.setattr(builtins, "__import__", without)
    assert run(["talk", "--list-devices"]) == 1
    assert "libportaudio2" in capsys.readouterr().err


def test_a_microphone_that_gives_only_zeros_is_told_once_and_so_is_its_return():
    watch, zeros = ZeroWatch("USB"), frame_of(bytes(320), 16000)
    news = [watch.news(frame) for frame in [*[zeros] * 700, frame_of(b"\1\0" * 160, 16000), *[zeros] * 700]]
    muted, back = filter(None, news)
    assert "USB gives only zeros" in muted and news.index(muted) > 200
    assert "now gives sound" in back


def test_the_speaker_loses_no_speech_and_catches_up_in_silence():
    buffer, speech, silence = PlayBuffer(16000), b"\0\x10" * 160, bytes(320)
    buffer.add(speech)
    assert buffer.take(320) == silence  # It gathers a little first.
    for pcm in [speech] * 29 + [silence] * 500:
        buffer.add(pcm)
    assert [buffer.take(320) for _ in range(31)] == [speech] * 30 + [silence]
    for pcm in [silence] * 500 + [speech]:
        buffer.add(pcm)
    assert [buffer.take(320) for _ in range(100)].index(speech) <= BEHIND_S * 100


def test_what_the_speaker_played_is_taken_out_of_the_microphone():
    rate, random = 16000, np.random.default_rng(1)
    syllables = np.repeat(random.uniform(0, 1, 40) ** 2, rate // 10)
    played = (random.normal(0, 4000, 4 * rate) * syllables).astype(np.int16)
    echo = np.pad(played // 2, (rate * 12 // 100, 0))[: len(played)]

    def level_left(*, knows: bool) -> float:
        cleaner, left = Cleaner(), []
        for out, back in zip(played.reshape(-1, 160), echo.reshape(-1, 160), strict=True):
            cleaner.played(frame_of(out.tobytes() if knows else bytes(320), rate))
            cleaner.clean(frame := frame_of(back.tobytes(), rate))
            left.append(np.array(frame.data))
        return float(np.std(left[200:]))

    assert level_left(knows=True) < level_left(knows=False) / 10


@pytest.mark.parametrize(
    ("name", "rate", "channels", "subtype"),
    [
        ("a.wav", 44100, 2, "PCM_24"),
        ("a.WAV", 8000, 1, "PCM_U8"),
        ("a.wav", 22050, 1, "FLOAT"),
        ("a.flac", 16000, 1, "PCM_16"),
    ],
)
def test_a_file_of_any_rate_and_depth_is_read(tmp_path, name, rate, channels, subtype):
    tone = np.sin(np.arange(rate) * 2 * np.pi * 440 / rate) / 2
    soundfile.write(tmp_path / name, np.tile(tone[:, None], channels), rate, subtype)
    samples = np.frombuffer(read_sound(tmp_path / name), np.int16)
    assert len(samples) == READ_RATE and np.abs(np.fft.rfft(samples)).argmax() == 440


def test_files_that_will_not_do_are_named_with_the_cause(tmp_path):
    (tmp_path / "text.wav").write_text("Hello")
    soundfile.write(tmp_path / "zeros.wav", np.zeros(1600), 16000)
    soundfile.write(tmp_path / "empty.wav", np.zeros(0), 16000)
    causes = {
        "gone": "No such file",
        "text": "holds no sound",
        "empty": "holds no sound",
        "zeros": "only zeros",
    }
    for name, cause in causes.items():
        with pytest.raises(SetupError, match=rf"{name}\.wav.*{cause}"):
            FileMicrophone(tmp_path / f"{name}.wav")
    with pytest.raises(SettingsError, match="Cannot write --output"):
        FileSpeaker(tmp_path / "gone" / "reply.wav")


@pytest.mark.parametrize(
    ("typed", "server", "address"),
    [
        ("http://10.0.0.2:9000/#ABCD-1234", None, "http://10.0.0.2:9000"),
        ("https://box.lan/#ABCD-1234", None, "https://box.lan"),
        ("ABCD-1234", "box.lan", "http://box.lan:8480"),
        ("ABCD-1234", "[fd00::2]:80", "http://[fd00::2]"),
    ],
)
def test_an_invitation_is_a_link_or_a_code_with_an_address(typed, server, address):
    assert read_invitation(typed, server) == (address, "ABCD-1234")


@pytest.mark.parametrize(
    ("typed", "server"),
    [("ABCD1234", None), ("http://box.lan:8480/", None), ("A", "ftp://box"), ("A", "box:x")],
)
def test_a_wrong_invitation_is_a_wrong_call(typed, server):
    with pytest.raises(SettingsError):
        read_invitation(typed, server)


async def test_pairing_checks_the_fingerprint_is_remembered_and_goes_to_no_other_box(tmp_path):
    (tmp_path / "pi").mkdir()
    pi, file = Settings(data_dir=tmp_path / "pi"), tmp_path / "pi" / "talk.json"
    async with FrontDoor(tmp_path / "ours") as door, FrontDoor(tmp_path / "theirs") as other:
        link = (await door.request("POST", "/api/pairing-codes", {})).json["url"]
        fingerprint = (await door.request("GET", "/trust.json")).json["ca_fingerprint"]
        with pytest.raises(Untrusted, match="not the one given"):
            await find_box(Wishes(None, "Pi", pair=link, fingerprint="00" * 32), pi)
        with pytest.raises(Untrusted, match="add --fingerprint"):
            await find_box(Wishes(None, "Pi", pair=link, server=door.https_url), pi)
        await find_box(Wishes("hall", "Pi", pair=link, fingerprint=fingerprint.lower()), pi)
        with pytest.raises(Refused, match="wrong, used"):
            await find_box(Wishes(None, "Pi", pair=link), pi)
        with pytest.raises(SetupError, match="not the box that this machine is paired with"):
            await find_box(Wishes(None, "Pi", server=other.url), pi)

        box, room = await find_box(Wishes(None, "Pi"), pi)
        assert (box.origin, room, file.stat().st_mode & 0o777) == (door.https_url, "hall", 0o600)
        assert (await box.call("GET", "/api/me"))["device"]["name"] == "Pi"

        file.write_text(json.dumps(json.loads(file.read_text()) | {"origin": other.https_url}))
        with pytest.raises(Untrusted):
            await (await find_box(Wishes(None, "Pi"), pi))[0].call("GET", "/api/me")
        await find_box(Wishes(None, "Pi", server=door.url), pi)  # The box has moved.
        assert json.loads(file.read_text())["origin"] == door.https_url

    file.write_text("{")
    with pytest.raises(SetupError, match="is damaged"):
        await find_box(Wishes(None, "Pi"), pi)
