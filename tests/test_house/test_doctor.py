"""`roomtone doctor` on a real box, running and stopped, with one thing after another broken."""

import asyncio
import contextlib
import json
import os
import shutil
import signal
import subprocess

import pytest

from tests.support.house import House
from tests.support.waiting import until
from token_server.network.authority import CA_FILE, load_authority

pytestmark = pytest.mark.slow


def findings_in(done: subprocess.CompletedProcess) -> dict[str, dict]:
    assert done.stdout.startswith("{"), done.stderr
    report = json.loads(done.stdout)
    assert done.returncode == (0 if report["ok"] else 1)
    assert all(check["remedy"] for check in report["checks"] if check["status"] in ("failed", "warning"))
    return {check["name"]: check for check in report["checks"]}


def having(status: str, findings: dict[str, dict]) -> set[str]:
    return {name for name, finding in findings.items() if finding["status"] == status}


async def doctor(house) -> dict[str, dict]:
    return findings_in(await house.run("doctor", "--json", within_s=150))


@pytest.mark.real_time_sound
async def test_a_sound_box_passes_and_is_left_as_it_was(house, llm):
    llm.responder = lambda body: "Yes."
    rooms = [room["name"] for room in (await house.api("GET", "/api/rooms"))["rooms"]]
    findings = await doctor(house)

    assert not having("failed", findings), findings
    assert having("skipped", findings) == {"firewall", "media_tcp"}
    assert "sound" in llm.last_user_text or "for you" in llm.last_user_text
    assert [room["name"] for room in (await house.api("GET", "/api/rooms"))["rooms"]] == rooms


@pytest.mark.real_time_sound
async def test_a_model_that_fails_and_a_replaced_authority(house, llm, tmp_path):
    llm.quirk = lambda body: {"status": 500, "body": {"error": "out of memory"}}
    ca = house.data_dir / CA_FILE
    original = ca.read_bytes()
    load_authority(tmp_path, "127.0.0.1")
    ca.write_bytes((tmp_path / CA_FILE).read_bytes())
    try:
        findings = await doctor(house)
    finally:
        ca.write_bytes(original)

    assert having("failed", findings) == {"certificate", "first_token", "round_trip"}
    assert "smaller model" in findings["round_trip"]["remedy"]


async def test_a_hung_livekit_with_which_no_worker_can_register(house):
    async def worker_is_missed():
        return not (await house.request("GET", "/healthz")).json["parts"]["agent"]

    hung = house.kill("livekit", signal.SIGSTOP)
    house.kill("agent")
    try:
        await until(worker_is_missed, "the worker to be missed", every_s=0.3)
        done = await house.run("doctor")
    finally:
        with contextlib.suppress(ProcessLookupError):  # `roomtone up` may have replaced it.
            os.kill(hung, signal.SIGCONT)

    assert done.returncode == 1
    assert "Failed: livekit, worker." in done.stdout
    assert done.stdout.count("Remedy:") >= 2


LAN = "ip link set lo up; ip link add eth0 type veth peer name eth1; ip link set eth0 up; ip link set eth1 up"
LAN += "; ip address add 10.77.0.1/24 dev eth0"


def dropping(protocol: str) -> str:
    chain = "nft add table inet t; nft 'add chain inet t c { type filter hook input priority 0; }'"
    return f"{chain}; nft add rule inet t c ip daddr 10.77.0.1 meta l4proto {protocol} drop"


async def on_a_stopped_box(breakage: str, host: str = "10.77.0.1") -> dict[str, dict]:
    """In a network and a file system of its own, where it may be broken freely."""
    unshare = ["unshare", "--map-root-user", "--net", "--mount"]
    if not all(map(shutil.which, ("unshare", "ip", "nft"))) or subprocess.run([*unshare, "true"]).returncode:
        pytest.skip("needs Linux namespaces, iproute2 and nftables")
    script = f'set -e; {LAN}; {breakage}; exec "$0" doctor --json'
    box = House(ROOMTONE_HOST=host)
    try:
        command = [*unshare, "sh", "-c", script, *box.command]
        options = {"cwd": box.folder, "env": box.env, "capture_output": True, "text": True, "timeout": 120}
        findings = findings_in(await asyncio.to_thread(subprocess.run, command, **options))
        assert not box.processes()
        return findings
    finally:
        await box.aclose()


# These ask for the house only so that LiveKit has been installed.


async def test_udp_blocked_and_the_disk_full_on_a_stopped_box(house):
    small_disk = 'mkdir "$ROOMTONE_DATA_DIR"; mount -t tmpfs -o size=1m none "$ROOMTONE_DATA_DIR"'
    findings = await on_a_stopped_box(f"{dropping('udp')}; {small_disk}")
    assert having("failed", findings) == {"server", "disk", "media_udp"}
    assert {"address", "ports", "livekit", "media_tcp"} <= having("ok", findings)


async def test_tcp_blocked_and_memory_short_on_a_stopped_box(house):
    little = (
        "sed 's/^MemAvailable:.*/MemAvailable: 90000 kB/' /proc/meminfo > low; mount --bind low /proc/meminfo"
    )
    findings = await on_a_stopped_box(f"{dropping('tcp')}; {little}")
    assert having("failed", findings) == {"server", "memory", "media_tcp"}
    assert "media_udp" in having("ok", findings)


async def test_an_address_that_is_not_the_boxs_and_a_firewall(house):
    ufw = "printf '#!/bin/sh\\necho Status: active' > ufw; chmod +x ufw; PATH=$PWD:$PATH"
    findings = await on_a_stopped_box(ufw, host="10.88.0.9")
    assert having("failed", findings) == {"server", "address", "media_udp", "media_tcp"}
    assert "sudo ufw allow" in findings["firewall"]["remedy"]
