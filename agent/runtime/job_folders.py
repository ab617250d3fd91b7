"""Lets a room's job start on a full disk.

The framework makes a temporary folder for each job, and fails the job if it cannot. The folder is only for
recordings, which are off. There is no public switch, so this replaces a name in the pinned version's module.
"""

import os
import tempfile
from types import SimpleNamespace

from livekit.agents import job


def do_without_on_a_full_disk() -> None:
    vars(job)["tempfile"] = SimpleNamespace(TemporaryDirectory=_folder)


def _folder() -> object:
    try:
        return tempfile.TemporaryDirectory()
    except OSError:
        return SimpleNamespace(name=os.devnull, cleanup=lambda: None)
