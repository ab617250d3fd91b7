"""A box, a second LiveKit node and two joined workers, each a host in a network namespace of its own.

This process must itself be the box's host: start it under `OWN_NETWORK`.
"""

import asyncio
import json
import re
import secrets
import shutil
import signal
import subprocess
import time
from collections.abc import Mapping

from tests.support.house import START_S, House
from tests.support.phone import Phone
from tests.support.scripted_model import Body, ScriptedModel, last_user_text, text_of
from tests.support.waiting import until

# With a process namespace too, so that nothing outlives the command.
OWN_NETWORK = ("unshare", "--map-root-user", "--net", "--pid", "--mount-proc", "--fork", "--kill-child")
BOX = "192.168.77.1"
HOSTS = {"node": "192.168.77.2", "one": "192.168.77.3", "two": "192.168.77.4"}
WORKERS = ("one", "two")
STORY = "Once upon a time a fox lived by a river. Every day it watched the boats go by."
RECALL = "What is the password?"


def obstacle() -> str | None:
    """Why no cluster can run here."""
    if missing := [name for name in ("unshare", "nsenter", "ip", "redis-server") if not shutil.which(name)]:
        return f"needs {', '.join(missing)}"
    trial = "ip link add lan type bridge && ip link add eth0 type veth peer name eth1"
    if subprocess.run([*OWN_NETWORK, "sh", "-c", trial], capture_output=True).returncode:
        return "needs the right to make network namespaces"
    return None


def _ip(command: str, *under: str) -> None:
    subprocess.run([*under, "ip", *command.split()], check=True)


def _respond(body: Body) -> str:
    """It knows a room's password only from the history that it is sent."""
    if "story" in last_user_text(body):
        return STORY
    if RECALL not in last_user_text(body):
        return "Very well."
    told = re.search(r"password is (\w+)", " ".join(map(text_of, body["messages"])))
    return f"It is {told[1]}." if told else "I was never told."


class Cluster(House):
    """The model listens on the box's loopback, so the workers can reach it only through the box."""

    def __init__(self, llm: ScriptedModel) -> None:
        self._password = secrets.token_hex(8)
        super().__init__(
            llm,
            ROOMTONE_HOST=BOX,
            ROOMTONE_WORKER_KEY=secrets.token_hex(24),
            ROOMTONE_REDIS_URL=f"redis://:{self._password}@{BOX}:6379",
            LIVEKIT_API_KEY="cluster",
            LIVEKIT_API_SECRET=secrets.token_hex(32),
        )
        llm.responder = _respond
        self.workers: dict[str, subprocess.Popen] = {}
        self.rooms: dict[str, Phone] = {}
        self._inside: dict[str, tuple[str, ...]] = {}

    async def start(self) -> None:
        await self._lay_network()
        redis = ["redis-server", "--bind", BOX, "--requirepass", self._password, "--save", ""]
        self._spawn("redis", redis, self.env)
        await until(lambda: self._redis("ping") == "PONG", "Redis", every_s=0.1)
        for verb in ("serve", "livekit"):
            self._spawn(f"box-{verb}", [*self.command, verb], self.env)
        shared = ("ROOMTONE_REDIS_URL", "LIVEKIT_API_KEY", "LIVEKIT_API_SECRET")
        self._run_on("node", "livekit", {name: self.env[name] for name in shared})
        await until((self.data_dir / "ca.pem").exists, "the box's CA", 60)
        invited = await self.run("invite", "--json")
        assert invited.returncode == 0, invited.stderr
        self._invitation = json.loads(invited.stdout)
        for name in WORKERS:
            self.start_worker(name)
        await until(self.healthy, "the box to be healthy", START_S, every_s=0.3)
        await self.wait_for_workers(2)
        await until(lambda: self._redis("hlen", "nodes") == "2", "both LiveKit nodes", 60, every_s=0.2)

    async def _lay_network(self) -> None:
        for step in ("link set lo up", "link add lan type bridge", f"address add {BOX}/24 dev lan"):
            _ip(step)
        _ip("link set lan up")
        for name, address in HOSTS.items():
            holder = self._spawn(name, ["unshare", "--net", "sh", "-c", "echo made; exec sleep 1d"], self.env)
            await until(lambda name=name: "made" in self.log_of(name), "a namespace")
            self._inside[name] = ("nsenter", f"--net=/proc/{holder.pid}/ns/net")
            _ip(f"link add {name} master lan up type veth peer name eth0 netns {holder.pid}")
            for step in (f"address add {address}/24 dev eth0", "link set lo up", "link set eth0 up"):
                _ip(step, *self._inside[name])

    def _spawn(self, name: str, command: list[str], env: Mapping[str, str]) -> subprocess.Popen:
        with (self.folder / f"{name}.log").open("ab") as log:
            return subprocess.Popen(
                command, cwd=self.folder, env=env, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

    def _run_on(self, host: str, verb: str, settings: Mapping[str, str]) -> subprocess.Popen:
        """With those settings, and none of the box's but the folder of models."""
        env = {
            name: value
            for name, value in self.env.items()
            if name == "ROOMTONE_CACHE_DIR" or not name.startswith(("ROOMTONE_", "LIVEKIT_"))
        }
        env |= {**settings, "ROOMTONE_DATA_DIR": str(self.folder / host)}
        return self._spawn(host, [*self._inside[host], *self.command, verb], env)

    def _redis(self, *command: str) -> str:
        env = self.env | {"REDISCLI_AUTH": self._password}
        done = subprocess.run(["redis-cli", "-h", BOX, *command], env=env, capture_output=True, text=True)
        return done.stdout.strip()

    def log_of(self, name: str) -> str:
        return (self.folder / f"{name}.log").read_text(errors="replace")

    @property
    def output(self) -> str:
        return "".join(f"== {log.stem}\n{self.log_of(log.stem)}" for log in sorted(self.folder.glob("*.log")))

    # Workers

    def start_worker(self, name: str) -> None:
        self.workers[name] = self._run_on(name, "agent", self._invitation)

    async def wait_for_workers(self, count: int) -> None:
        async def are_ready() -> bool:
            return f"roomtone_workers {count}.0".encode() in (await self.request("GET", "/metrics")).body

        await until(are_ready, f"{count} workers", 120, every_s=0.2)

    def signal_worker(self, name: str, how: signal.Signals) -> None:
        self.workers[name].send_signal(how)

    def set_cable(self, host: str, *, plugged: bool) -> None:
        """Unplugged, the host sends no goodbye and answers nothing."""
        _ip(f"link set {host} {'up' if plugged else 'down'}")

    # Rooms

    def node_of(self, room: str) -> str:
        return self._redis("hget", "room_node_map", room)

    def rooms_of(self, worker: str) -> list[str]:
        """Those that its latest process has listened in."""
        latest = self.log_of(worker).rpartition("joined the box")[2]
        return [room for room in self.rooms if f"Listening in {room}\n" in latest]

    async def open_room(self, room: str) -> None:
        """Puts a phone in it, which gives the room's name as its password."""
        self.rooms[room] = phone = await self.join(room)
        await phone.type(f"The password is {room}.")
        await self.wait_for_event(room, "replied", text="Very well.")

    async def wait_for_quiet(self) -> None:
        def is_quiet(phone: Phone) -> bool:
            return phone.agent_state == "listening" and phone.ear.quiet_s > 0.5

        await until(lambda: all(map(is_quiet, self.rooms.values())), "every room to be quiet", 30)

    async def wait_for_successor(self, room: str, forerunner: str) -> None:
        phone = self.rooms[room]

        def has_come() -> bool:
            others = [agent for agent in phone.agents if agent.identity != forerunner]
            states = [agent.attributes.get("lk.agent.state", "initializing") for agent in others]
            return any(state != "initializing" for state in states) and phone.ear.attached

        await until(has_come, f"another agent in {room}", 60)

    async def recall(self, room: str) -> tuple[str, float]:
        """Asks for the password. Gives the answer, and the wall time at which the phone first heard it."""
        phone = self.rooms[room]
        before = len(await self.events(room, "replied", kind="answer"))
        asked_at = time.time()
        await phone.type(RECALL)
        answer = await self.wait_for_event(room, "replied", count=before + 1, kind="answer")
        # Not the first sound since the question, which could be a notice that the assistant was away.
        began_at = max([asked_at, *(at for at, state in phone.states if state == "thinking")])
        return answer["text"], (await until(lambda: phone.ear.audible_after(began_at), "the answer's sound"))[
            0
        ]

    async def recall_after(self, forerunners: Mapping[str, str]) -> dict[str, tuple[str, float]]:
        """`recall` in each of those rooms, as soon as its agent is another than the one named."""

        async def one(room: str) -> tuple[str, float]:
            await self.wait_for_successor(room, forerunners[room])
            return await self.recall(room)

        return dict(zip(forerunners, await asyncio.gather(*map(one, forerunners)), strict=True))

    def agents_of(self, worker: str) -> dict[str, str]:
        return {room: self.rooms[room].agents[-1].identity for room in self.rooms_of(worker)}
