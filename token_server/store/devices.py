"""Paired devices and the codes that pair them. Only hashes of secrets and codes are stored."""

import hashlib
import secrets
import sqlite3
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from typing import Any, Literal

from token_server import limits
from token_server.refusal import Refusal
from token_server.store.database import Database, StoreError

DeviceRole = Literal["owner", "member"]

# Long enough to install a certificate on a phone for the first time, with interruptions.
CODE_LIFE_S = 3600
KEY_PREFIX = "api"
# Crockford's base 32, in which nothing can be misread as something else. Eight of them hold 40 bits.
_CODE_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_LOOK_ALIKES = str.maketrans("OIL", "011")


@dataclass
class Device:
    id: str
    name: str
    role: DeviceRole
    paired_at: str
    last_seen: str
    label: str = ""  # tells one person's devices apart
    stays_in: str | None = None  # While that room is limited, a member's device has a guest's rights.

    @property
    def is_key(self) -> bool:
        return self.id.startswith(KEY_PREFIX)


@dataclass(frozen=True)
class PairingCode:
    code: str
    role: DeviceRole
    expires_at: str


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _code_digest(typed: str) -> str:
    return digest("".join(filter(str.isalnum, typed)).upper().translate(_LOOK_ALIKES))


def _iso(time_s: float) -> str:
    return datetime.fromtimestamp(time_s, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _role_for(sql: sqlite3.Connection, code: str, now_s: float) -> DeviceRole | None:
    found = sql.execute(
        "SELECT * FROM pairing_codes WHERE code_hash = ? AND expires_s > ?", (_code_digest(code), now_s)
    ).fetchone()
    return None if found is None else "owner" if found["owner_if_first"] else found["role"]


def _spend(sql: sqlite3.Connection, code: str, role: DeviceRole) -> None:
    sql.execute("DELETE FROM pairing_codes WHERE code_hash = ?", (_code_digest(code),))
    if role == "owner":
        sql.execute("UPDATE pairing_codes SET owner_if_first = 0")


def _insert(sql: sqlite3.Connection, device: Device, secret: str) -> None:
    if sql.execute("SELECT count(*) FROM devices").fetchone()[0] >= limits.DEVICES:
        raise Refusal(
            409,
            "too_many_devices",
            f"{limits.DEVICES} devices are paired already. Ask the owner to remove one.",
        )
    sql.execute(
        "INSERT INTO devices VALUES (:id, :name, :role, :hash, :paired_at, :last_seen, :label, :stays_in)",
        asdict(device) | {"hash": digest(secret)},
    )


class Devices:
    """Held in memory as well, so that checking a request never waits for the disk."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._by_secret: dict[str, Device] = {}
        self.time_zone: str | None = None

    async def load(self) -> None:
        for row in await self._database.execute("SELECT * FROM devices ORDER BY rowid"):
            fields = dict(row)
            secret_hash = fields.pop("secret_hash")
            self._by_secret[secret_hash] = Device(**fields)
        for row in await self._database.execute("SELECT value FROM household WHERE name = 'time_zone'"):
            self.time_zone = row["value"]

    def all(self) -> list[Device]:
        return list(self._by_secret.values())

    def get(self, device_id: str) -> Device | None:
        return next((device for device in self._by_secret.values() if device.id == device_id), None)

    @property
    def has_owner(self) -> bool:
        return any(device.role == "owner" for device in self._by_secret.values())

    def recognise(self, secret: str) -> Device | None:
        if device := self._by_secret.get(digest(secret)):
            device.last_seen = _iso(time.time())
        return device

    async def save_last_seen(self, device: Device) -> None:
        with suppress(StoreError):  # A full disk must not lock anyone out.
            await self._database.execute(
                "UPDATE devices SET last_seen = ? WHERE id = ?", device.last_seen, device.id
            )

    async def new_code(self, role: DeviceRole | None, made_by: str | None, now_s: float) -> PairingCode:
        """With no role, the code makes an owner only of a device that comes before any other owner."""
        letters = "".join(secrets.choice(_CODE_ALPHABET) for _ in range(8))
        owner_if_first = role is None and not self.has_owner
        expires_s = now_s + CODE_LIFE_S

        def insert(sql: sqlite3.Connection) -> None:
            sql.execute(
                "INSERT INTO pairing_codes VALUES (?, ?, ?, ?, ?)",
                (_code_digest(letters), role or "member", owner_if_first, made_by, expires_s),
            )
            sql.execute(
                "DELETE FROM pairing_codes WHERE rowid NOT IN "
                "(SELECT rowid FROM pairing_codes ORDER BY rowid DESC LIMIT ?)",
                (limits.PAIRING_CODES,),
            )

        await self._database.run(insert)
        shown = role or ("owner" if owner_if_first else "member")
        return PairingCode(f"{letters[:4]}-{letters[4:]}", shown, _iso(expires_s))

    async def pair(
        self,
        code: str,
        name: str,
        time_zone: str | None,
        now_s: float,
        label: str = "",
        stays_in: str | None = None,
    ) -> tuple[Device, str] | None:
        """Spends the code for a new device and its secret. None if the code is wrong, spent or too old."""
        secret = secrets.token_urlsafe(32)

        def spend(sql: sqlite3.Connection) -> Device | None:
            if (role := _role_for(sql, code, now_s)) is None:
                return None
            device = Device(secrets.token_hex(6), name, role, _iso(now_s), _iso(now_s), label, stays_in)
            _spend(sql, code, role)
            _insert(sql, device, secret)
            if time_zone:
                sql.execute("INSERT OR IGNORE INTO household VALUES ('time_zone', ?)", (time_zone,))
            return device

        device = await self._database.run(spend)
        if device is None:
            return None
        self._by_secret[digest(secret)] = device
        self.time_zone = self.time_zone or time_zone
        return device, secret

    async def new_key(self, name: str, now_s: float) -> tuple[Device, str]:
        """A program is a member's device, whose secret comes as a bearer token."""
        secret = KEY_PREFIX + secrets.token_urlsafe(32)
        device = Device(
            KEY_PREFIX + secrets.token_hex(6), name, "member", _iso(now_s), _iso(now_s), "API key"
        )
        await self._database.run(lambda sql: _insert(sql, device, secret))
        self._by_secret[digest(secret)] = device
        return device, secret

    async def promote(self, device: Device, code: str, now_s: float) -> Device | None:
        """For one that is paired already. A code that would give it nothing is left for somebody else."""

        def spend(sql: sqlite3.Connection) -> DeviceRole | None:
            role = _role_for(sql, code, now_s)
            if (role, device.role) == ("owner", "member"):
                _spend(sql, code, "owner")
                sql.execute("UPDATE devices SET role = 'owner' WHERE id = ?", (device.id,))
            return role

        if (role := await self._database.run(spend)) == "owner":
            device.role = "owner"
        return device if role else None

    async def change(self, device: Device, **fields: Any) -> None:
        """Any of `name`, `label` and `stays_in`."""
        new = replace(device, **fields)
        statement = "UPDATE devices SET name = ?, label = ?, stays_in = ? WHERE id = ?"
        await self._database.execute(statement, new.name, new.label, new.stays_in, new.id)
        vars(device).update(fields)

    async def revoke(self, device_id: str) -> None:
        """The codes that it made go with it."""
        await self._database.execute("DELETE FROM devices WHERE id = ?", device_id)
        self._by_secret = {key: device for key, device in self._by_secret.items() if device.id != device_id}
