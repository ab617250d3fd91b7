"""A worker on another machine, when the box changes from a fallback."""

from roomtone import model_choice
from roomtone.model_choice import ModelChoice
from roomtone.model_record import record_choice
from roomtone.settings import Settings
from roomtone_cli.machines import join
from tests.support.front_door import FrontDoor
from tests.support.waiting import until
from token_server.network.authority import load_authority

KEY = "a-key-for-workers-of-32-characters"
OLLAMA = "http://127.0.0.1:1/v1"  # never asked


async def test_it_asks_for_the_boxs_new_model(tmp_path, monkeypatch):
    monkeypatch.setattr(join, "FOLLOW_S", 0.01)
    monkeypatch.setattr(model_choice, "_successors", {})
    async with FrontDoor(tmp_path, ROOMTONE_WORKER_KEY=KEY) as door:
        record_choice(door.settings, ModelChoice(OLLAMA, "fallback", notice="Gemma is being fetched."))
        address = f"{door.https_url}/{load_authority(door.settings.data_dir, '127.0.0.1').fingerprint}"
        invited = Settings.model_validate({"ROOMTONE_JOIN": address, "ROOMTONE_WORKER_KEY": KEY})
        async with join.joined(invited) as (_, choice):
            assert choice.current.model == "fallback"
            record_choice(door.settings, ModelChoice(OLLAMA, "gemma4:e2b"))
            await until(lambda: choice.current.model == "gemma4:e2b", "the worker to follow")
            assert choice.current.notice is None
