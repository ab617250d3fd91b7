"""The container files, as Compose and hadolint read them. tests/test_house/test_compose.py runs them."""

import os
import re
import shutil
import subprocess
import tomllib
from unittest import mock

import pytest
import yaml

from roomtone import advice
from roomtone.link import HAND_ON_S
from roomtone.settings import VARIABLES
from roomtone_cli.install.programs import LIVEKIT_VERSION, OLLAMA_VERSION
from roomtone_cli.llm import tuning
from roomtone_cli.service import STOP_DEADLINE_S
from tests.support.compose import ROOT, compose_config

DOCKERFILE = (ROOT / "deploy/Dockerfile").read_text()
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


def test_the_images_run_the_versions_that_up_installs():
    assert f"LIVEKIT_IMAGE=docker.io/livekit/livekit-server:v{LIVEKIT_VERSION}\n" in DOCKERFILE
    assert SERVICES["ollama"]["image"] == f"docker.io/ollama/ollama:{OLLAMA_VERSION}"
    bases = re.findall(r"^ARG \w+_IMAGE=(\S+)", DOCKERFILE, re.M)
    assert len(bases) == 2 and all(re.search(r":v?\d+\.\d+\.\d+", image) for image in bases)


def test_every_file_keeps_to_what_podman_has_too():
    files = [ROOT / "docker-compose.yml", *ROOT.glob("deploy/*.yml")]
    text = "".join(file.read_text() for file in files)
    assert set(re.findall(r"logging:\s+driver: (\S+)", text)) == {"json-file"}
    # It assumes no registry for a short name.
    assert {image.split("/")[0] for image in re.findall(r"image: (\S+)", text)} == {"docker.io", "ghcr.io"}


def test_the_image_is_built_from_the_lock_and_every_package_and_is_not_root():
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    let_in = re.findall(r"^!(\S+)", (ROOT / ".dockerignore").read_text(), re.M)
    assert {*wheel["packages"], "uv.lock", "README.md"} <= set(let_in)
    assert "uv sync --locked" in DOCKERFILE and re.findall(r"^USER (\S+)", DOCKERFILE, re.M) == ["10001"]


def test_every_setting_reaches_the_containers_and_no_key_is_in_the_file():
    environment = SERVICES["agent"]["environment"]
    assert sorted(environment) == sorted([*VARIABLES, advice.PROJECT, "HTTPS_PROXY", "NO_PROXY"])
    assert not any(value for name, value in environment.items() if name.endswith(("_KEY", "_SECRET")))


def test_the_bundled_ollama_is_set_like_the_managed_one():
    assert tuning.server_environment().items() <= SERVICES["ollama"]["environment"].items()


@pytest.mark.slow
def test_hadolint_finds_nothing():
    if not shutil.which("hadolint"):
        pytest.skip("needs hadolint, which tests/run installs")
    done = subprocess.run(["hadolint", ROOT / "deploy/Dockerfile"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.slow
def test_with_no_setting_four_services_run_on_the_hosts_network(tmp_path):
    services = compose_config(tmp_path)
    assert sorted(services) == ["agent", "livekit", "ollama", "server"]
    for service in services.values():
        assert (service["network_mode"], service["restart"]) == ("host", "unless-stopped")
        assert service["healthcheck"]["test"]
    url = services["agent"]["environment"]["ROOMTONE_OLLAMA_URL"]
    assert url == services["ollama"]["environment"]["OLLAMA_HOST"] == "http://127.0.0.1:11435"


@pytest.mark.slow
def test_one_line_of_env_replaces_the_bundled_ollama(tmp_path):
    (tmp_path / ".env").write_text("ROOMTONE_LLM_URL=http://llm.example:8080\nROOMTONE_DATA_DIR=/home/me")
    services = compose_config(tmp_path)
    assert "ollama" not in services
    environment = services["agent"]["environment"]
    assert (environment["ROOMTONE_LLM_URL"], environment["ROOMTONE_DATA_DIR"]) == (
        "http://llm.example:8080",
        "/data",
    )


@pytest.mark.slow
@pytest.mark.parametrize("profiles", ["", "media,backup", "replaced", "*"])
@pytest.mark.parametrize(
    ("overlays", "variables", "started"),
    [
        ((), {}, "agent livekit ollama server"),
        ((), {"LIVEKIT_URL": "ws://media.example"}, "agent ollama server"),
        ((), {"ROOMTONE_LLM_URL": "http://llm.example"}, "agent livekit server"),
        (("llamacpp",), {}, "agent livekit llamacpp server"),
        (("nodes",), {"REDIS_PASSWORD": "sesame"}, "agent livekit livekit-2 ollama redis server"),
    ],
)
def test_only_the_settings_decide_which_services_start(tmp_path, profiles, overlays, variables, started):
    services = compose_config(tmp_path, *overlays, COMPOSE_PROFILES=profiles, **variables)
    assert sorted(name for name, service in services.items() if service.get("scale") != 0) == started.split()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("overlays", "command"),
    [
        ((), "docker compose up"),
        (("llamacpp",), "docker compose -f docker-compose.yml -f deploy/compose.llamacpp.yml up"),
        (
            ("nodes", "nvidia"),
            "docker compose -f docker-compose.yml -f deploy/compose.nodes.yml "
            "-f deploy/compose.nvidia.yml up",
        ),
        (("desktop",), "deploy/docker-desktop.sh up"),
    ],
)
def test_the_advice_of_each_service_names_the_files_that_it_was_started_with(
    tmp_path, monkeypatch, overlays, command
):
    services = compose_config(tmp_path, *overlays, REDIS_PASSWORD="sesame", ROOMTONE_HOST="192.168.1.20")
    monkeypatch.setattr(advice, "PODMAN_MARK", tmp_path / ".containerenv")
    for name in ("server", "agent", "livekit"):
        with mock.patch.dict(os.environ, {k: v for k, v in services[name]["environment"].items() if v}):
            assert advice.under_compose() and advice.compose("up") == command


@pytest.mark.slow
def test_the_nvidia_overlay_gives_ollama_the_gpu(tmp_path):
    [device] = compose_config(tmp_path, "nvidia")["ollama"]["deploy"]["resources"]["reservations"]["devices"]
    assert (device["driver"], device["capabilities"]) == ("nvidia", ["gpu"])


@pytest.mark.slow
def test_the_llamacpp_overlay_takes_ollamas_place_and_gives_gemma_the_sound(tmp_path):
    services = compose_config(tmp_path, "llamacpp")
    assert sorted(services) == ["agent", "livekit", "llamacpp", "server"]
    command = services["llamacpp"]["command"]
    host, port = (command[command.index(option) + 1] for option in ("--host", "--port"))
    for name in ("agent", "server"):
        assert services[name]["environment"]["ROOMTONE_LLM_URL"] == f"http://{host}:{port}/v1"
        assert services[name]["environment"]["ROOMTONE_BACKEND"] == "gemma-audio"


@pytest.mark.slow
def test_the_nodes_overlay_runs_two_livekits_on_one_redis_with_the_same_keys(tmp_path):
    services = compose_config(tmp_path, "nodes", REDIS_PASSWORD="sesame")
    assert sorted(services) == ["agent", "livekit", "livekit-2", "ollama", "redis", "server"]
    first, second, redis = (services[name] for name in ("livekit", "livekit-2", "redis"))
    for part in ("command", "volumes", "network_mode", "depends_on", "build"):
        assert first[part] == second[part]
    for node in (first, second):
        assert node["environment"]["ROOMTONE_REDIS_URL"] == "redis://:sesame@127.0.0.1:6380"
    assert first["environment"]["ROOMTONE_LIVEKIT_PORT"] != second["environment"]["ROOMTONE_LIVEKIT_PORT"]
    assert redis["environment"]["REDISCLI_AUTH"] == "sesame" and "sesame" not in str(redis["command"])
    assert "--port 6380 --bind 127.0.0.1  --save" in redis["command"][-1]


def test_docker_gives_a_worker_the_time_to_hand_its_rooms_on():
    assert int(SERVICES["agent"]["stop_grace_period"].removesuffix("s")) > HAND_ON_S + STOP_DEADLINE_S


@pytest.mark.slow
def test_extras_files_and_their_secrets_reach_the_agent(tmp_path):
    (tmp_path / ".env").write_text('EXTRAS="openai grok"\nHA_TOKEN=abc')
    agent = compose_config(tmp_path)["agent"]
    mounted = {volume["target"]: (volume["source"], volume.get("read_only")) for volume in agent["volumes"]}
    assert mounted["/config"] == (str(tmp_path / "config"), True)
    assert (agent["build"]["args"], agent["environment"]["HA_TOKEN"]) == ({"EXTRAS": "openai grok"}, "abc")


@pytest.mark.slow
def test_the_desktop_overlay_shares_one_network_and_publishes_the_phones_ports(tmp_path):
    services = compose_config(tmp_path, "desktop", ROOMTONE_HOST="192.168.1.20", ROOMTONE_PORT="9443")
    published = {
        (port["published"], port["target"], port["protocol"]) for port in services.pop("network")["ports"]
    }
    assert published == {
        ("9443", 9443, "tcp"),
        ("8480", 8480, "tcp"),
        ("7881", 7881, "tcp"),
        ("7882", 7882, "udp"),
    }
    assert {service["network_mode"] for service in services.values()} == {"service:network"}
    assert services["livekit"]["environment"]["ROOMTONE_HOST"] == "192.168.1.20"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("stand_ins", "found"),
    [
        ({"uname": "echo Darwin", "ipconfig": '[ "$2" = en1 ] && echo 192.168.1.20'}, "192.168.1.20"),
        ({"uname": "echo Linux", "powershell.exe": r"printf '192.168.1.21\r\n'"}, "192.168.1.21"),
        (
            {
                "uname": "echo Linux",
                "ip": "echo 2: docker0 inet 172.17.0.1/16; echo 3: wlan0 inet 10.0.0.5/24",
            },
            "10.0.0.5",
        ),
        ({"uname": "echo Darwin", "ipconfig": "exit 1"}, None),
    ],
)
def test_the_desktop_script_finds_the_hosts_address(tmp_path, stand_ins, found):
    shutil.copytree(ROOT / "deploy", tmp_path / "deploy")
    for name, script in {**stand_ins, "docker": 'echo "$ROOMTONE_HOST $*"'}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    environment = {"PATH": f"{tmp_path}:/usr/bin:/bin"}
    done = subprocess.run(
        [tmp_path / "deploy/docker-desktop.sh"], env=environment, capture_output=True, text=True
    )
    if found:
        assert done.stdout == f"{found} compose -f docker-compose.yml -f deploy/compose.desktop.yml up\n"
    else:
        assert done.returncode == 1 and "set ROOMTONE_HOST" in done.stderr
