"""`roomtone talk`, with WAV files for its devices."""

import asyncio
import os

import numpy as np
import pytest
import soundfile

from tests.support.house import ROOMTONE
from tests.support.recordings import RATE, synthesise, transcribe, words
from tests.support.waiting import until


@pytest.mark.real_time_sound
async def test_on_the_box_it_holds_the_button_for_a_file_and_writes_the_answer(house, llm, room, tmp_path):
    llm.responder = lambda body: "The capital is Berlin."
    await house.api("PATCH", f"/api/rooms/{room}", {"attention": "push"})
    question = synthesise("What is the capital of Germany?").write_wav(tmp_path / "question.wav")
    answer = tmp_path / "answer.wav"

    done = await house.run("talk", room, "--input", str(question), "--output", str(answer), "--name", "Desk")

    assert done.returncode == 0, done.stderr
    asked, replied = done.stdout.splitlines()[-2:]
    assert asked.startswith("Desk: ") and "germany" in words(asked)
    assert replied == "Juniper: The capital is Berlin."
    assert "berlin" in words(transcribe(*soundfile.read(answer, dtype="float32")))


async def test_another_machine_pairs_stays_comes_back_and_leaves_when_removed(house, room, tmp_path):
    link = (await house.api("POST", "/api/pairing-codes", {"role": "member"}))["url"]
    soundfile.write(tmp_path / "hush.wav", np.full(120 * RATE, 2, np.int16), RATE)
    output = tmp_path / "output.txt"
    environment = {name: value for name, value in os.environ.items() if not name.startswith("ROOMTONE_")}
    environment |= {"ROOMTONE_DATA_DIR": str(tmp_path / "pi"), "PYTHONPROFILEIMPORTTIME": "1"}
    options = ["--pair", link, "--stay", "--name", room, "--input", "hush.wav", "--output", "heard.wav"]
    with output.open("w") as file:
        pi = await asyncio.create_subprocess_exec(
            ROOMTONE, "talk", room, *options, cwd=tmp_path, env=environment, stdout=file, stderr=file
        )

    async def has_said(text: str) -> None:
        await until(lambda: text in output.read_text() or pi.returncode is not None, repr(text), 60)
        assert text in output.read_text(), output.read_text()[-2000:]

    try:
        await has_said(f"In {room}")
        assert (await house.api("GET", f"/api/rooms/{room}"))["attention"] == "wake"

        await house.wait_for_restart("server", house.kill("server"))
        await has_said(f"Back in {room}")

        async def is_heard() -> bool:
            await house.request("POST", f"/api/rooms/{room}/say", {"text": "Hello again."})
            return np.abs(soundfile.read(tmp_path / "heard.wav")[0]).max(initial=0) > 0.05

        await until(is_heard, "the voice to reach the file", 60, every_s=0.3)

        devices = (await house.api("GET", "/api/devices"))["devices"]
        await house.api("DELETE", f"/api/devices/{next(d['id'] for d in devices if d['name'] == room)}")
        assert await asyncio.wait_for(pi.wait(), 30) == 1
    finally:
        if pi.returncode is None:
            pi.kill()
            await pi.wait()
    assert "does not know this device" in output.read_text()
    loaded = {line.split("|")[-1].strip().split(".")[0] for line in output.read_text().splitlines()}
    assert "livekit" in loaded and not loaded & {"agent", "ctranslate2", "onnxruntime", "piper"}
