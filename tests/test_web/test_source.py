"""What can be told about the page without a browser."""

import gzip
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
WEB = ROOT / "web"
SDK = ROOT / "node_modules" / "livekit-client"


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_pure_modules():
    command = ["node", "--test", str(Path(__file__).with_name("logic.test.js"))]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


@pytest.mark.skipif(not SDK.exists(), reason="needs livekit-client: run `npm ci`")
def test_the_vendored_sdk_is_the_pinned_build_with_its_licence():
    pinned = json.loads((ROOT / "package.json").read_text())["devDependencies"]["livekit-client"]
    assert json.loads((SDK / "package.json").read_text())["version"] == pinned
    assert (WEB / "vendor/livekit-client.js").read_bytes() == (
        SDK / "dist/livekit-client.umd.js"
    ).read_bytes()
    assert (WEB / "vendor/livekit-client.LICENSE.txt").read_bytes() == (SDK / "LICENSE").read_bytes()


def test_no_module_can_write_text_as_html():
    sinks = re.compile(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|DOMParser|setHTML|srcdoc")
    assert [path.name for path in (WEB / "js").rglob("*.js") if sinks.search(path.read_text())] == []


def test_everything_that_a_first_load_could_fetch_is_under_300_kb_compressed():
    files = [path for path in WEB.rglob("*") if path.is_file() and path.suffix not in (".ts", ".txt")]
    assert sum(len(gzip.compress(path.read_bytes())) for path in files) < 300_000
