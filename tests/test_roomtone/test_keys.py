from concurrent.futures import ThreadPoolExecutor

import pytest

from roomtone.errors import SetupError
from roomtone.keys import KEYS_FILE, load_keys
from roomtone.settings import Settings


def test_processes_that_start_together_get_the_same_private_keys(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        found = set(pool.map(load_keys, [Settings(data_dir=tmp_path)] * 8))
    assert len(found) == 1
    assert [(file.name, file.stat().st_mode & 0o777) for file in tmp_path.iterdir()] == [(KEYS_FILE, 0o600)]


def test_two_boxes_share_no_key_and_a_set_one_wins(tmp_path):
    first = load_keys(Settings(data_dir=tmp_path / "a"))
    second = load_keys(Settings(data_dir=tmp_path / "b", api_key="chosen"))
    assert first.livekit_secret != second.livekit_secret and second.api_key == "chosen"


def test_a_damaged_file_is_reported_and_kept(tmp_path):
    (tmp_path / KEYS_FILE).write_text("{")
    with pytest.raises(SetupError, match="damaged"):
        load_keys(Settings(data_dir=tmp_path))
    assert (tmp_path / KEYS_FILE).read_text() == "{"
