"""Finds the box: on this machine, or on another that this one has been paired with."""

import hashlib
import os
import re
import ssl
from pathlib import Path

from pydantic import BaseModel, ValidationError
from yarl import URL

from roomtone.errors import SettingsError, SetupError
from roomtone.keys import load_keys
from roomtone.settings import Settings
from roomtone_cli.talk.box import Box, Untrusted
from roomtone_cli.talk.terminal import tell
from roomtone_cli.talk.wishes import Wishes
from token_server.private_files import write_private

PAIRING_FILE = "talk.json"
AUTHORITY_FILE = "talk-ca.crt"
_USUAL_HTTP_PORT = Settings.model_fields["http_port"].default
_CODE = re.compile(r"[A-Za-z0-9 -]{1,64}")


class Pairing(BaseModel):
    origin: str
    ca_pem: str | None
    cookie: str
    room: str | None

    @property
    def box(self) -> Box:
        return Box(self.origin, {"Cookie": self.cookie}, self.ca_pem)


async def find_box(wishes: Wishes, settings: Settings) -> tuple[Box, str]:
    """The box, and the room to join."""
    path = settings.data_dir / PAIRING_FILE
    if wishes.pair is not None:
        address, code = read_invitation(wishes.pair, wishes.server)
        pairing = await _pair(await _meet(address, wishes.fingerprint), code, wishes, path)
    else:
        remembered = _recall(path)
        if wishes.server is not None:
            box = await _meet(read_address(wishes.server), wishes.fingerprint)
            if not remembered:  # A guest, if the box has open access.
                return box, wishes.room or settings.rooms[0]
            remembered = _follow(remembered, box, path)
        if not remembered:
            return _own_box(settings), wishes.room or settings.rooms[0]
        pairing = remembered
    return pairing.box, wishes.room or pairing.room or settings.rooms[0]


def point_sdk_at(box: Box, settings: Settings) -> None:
    """The native SDK takes its proxy and its authorities only from the environment, and ignores NO_PROXY."""
    for name in ("HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "https_proxy"):
        os.environ.pop(name, None)
    if box.ca_pem:
        _write(settings.data_dir / AUTHORITY_FILE, box.ca_pem)
        os.environ["SSL_CERT_FILE"] = str(settings.data_dir / AUTHORITY_FILE)
        os.environ.pop("SSL_CERT_DIR", None)


def read_invitation(typed: str, server: str | None) -> tuple[str, str]:
    """The address and the code, from a link or from a code alone."""
    address, _, code = typed.strip().rpartition("#")
    if not _CODE.fullmatch(code):
        raise SettingsError(
            "--pair needs the code that `roomtone pair` prints, or its whole link, with the # and the code."
        )
    if not (address := server or address):
        raise SettingsError("A code needs the box's address. Add --server ADDRESS, or give the whole link.")
    return read_address(address), code


def read_address(typed: str) -> str:
    has_scheme = "://" in typed
    try:
        url = URL(typed.strip() if has_scheme else f"http://{typed.strip()}")
        if url.scheme in ("http", "https") and url.host and " " not in url.host:
            return str((url if has_scheme or url.explicit_port else url.with_port(_USUAL_HTTP_PORT)).origin())
    except ValueError:
        pass
    raise SettingsError(
        f"{typed!r} is no address of a box. Give one such as 192.168.1.20 or http://box.lan:8480."
    )


def _own_box(settings: Settings) -> Box:
    return Box(
        settings.server_url,
        {"Authorization": f"Bearer {load_keys(settings).api_key}"},
        if_unreachable="Start it with `roomtone up`. If it runs on another machine, give --pair the link "
        "that `roomtone pair` prints there.",
        if_unknown="Use the same ROOMTONE_DATA_DIR or ROOMTONE_API_KEY that it was started with, or --pair.",
    )


async def _meet(address: str, fingerprint: str | None) -> Box:
    """Learns the box's HTTPS address and its authority. Nothing secret is sent until they are known."""
    stranger = Box(address, verifies=fingerprint is None, if_unreachable="Check the address and the port.")
    try:
        trust = await stranger.call("GET", "/trust.json")
    except Untrusted:
        raise Untrusted(
            f"This machine does not trust the certificate of {address}. Use the link as `roomtone pair` "
            "prints it, or add --fingerprint with the fingerprint that it prints."
        ) from None
    origin = str(trust.get("https_origin"))
    if not origin.startswith("https://"):
        raise SetupError(
            f"Something other than roomtone answers at {address}. Check the address and the port."
        )
    if not trust.get("ca_fingerprint") and fingerprint is None:  # It has a certificate of the owner's.
        return Box(origin)
    try:
        pem = await (await stranger.request("GET", "/ca.crt")).text()
        certificate = ssl.PEM_cert_to_DER_cert(pem.strip().partition(ssl.PEM_FOOTER)[0] + ssl.PEM_FOOTER)
        ssl.create_default_context(cadata=certificate)
    except (ValueError, ssl.SSLError):
        raise SetupError(f"{address} gave no certificate. Check that it is the box's address.") from None
    actual = hashlib.sha256(certificate).digest()
    shown = actual.hex(":").upper()
    if fingerprint is None:
        tell(f"The box's certificate has the fingerprint {shown}. `roomtone pair` must show the same.")
    elif re.sub(r"[\s:]", "", fingerprint).lower() != actual.hex():
        raise Untrusted(
            f"The certificate at {address} has the fingerprint {shown}, not the one given, so nothing was "
            "sent. Compare the address and the fingerprint with those that `roomtone pair` prints."
        )
    # Only the one whose fingerprint was taken, whatever else came with it.
    return Box(origin, ca_pem=ssl.DER_cert_to_PEM_cert(certificate))


async def _pair(box: Box, code: str, wishes: Wishes, path: Path) -> Pairing:
    if not os.access(path.parent, os.W_OK):  # The code can be spent only once.
        raise SetupError(
            f"Cannot write to {path.parent}. Fix that, or set ROOMTONE_DATA_DIR to another folder."
        )
    answer = await box.request("POST", "/api/pair", {"code": code, "name": wishes.name, "room": wishes.room})
    cookie = "; ".join(f"{name}={morsel.value}" for name, morsel in answer.cookies.items())
    pairing = Pairing(origin=box.origin, ca_pem=box.ca_pem, cookie=cookie, room=(await answer.json())["room"])
    _write(path, pairing.model_dump_json())
    tell(f"Paired with {box.origin} as {wishes.name}. From now on, `roomtone talk` is enough.")
    return pairing


def _follow(pairing: Pairing, box: Box, path: Path) -> Pairing:
    """The cookie goes to a new address only under the authority that it was given under."""
    if box.ca_pem != pairing.ca_pem or not (box.ca_pem or box.origin == pairing.origin):
        raise SetupError(
            f"{box.origin} is not the box that this machine is paired with. Give --pair a link from it, "
            f"or delete {path} to forget the other."
        )
    moved = pairing.model_copy(update={"origin": box.origin})
    _write(path, moved.model_dump_json())
    return moved


def _write(path: Path, text: str) -> None:
    try:
        if not path.exists() or path.read_bytes() != text.encode():  # A Pi's card may be read-only by now.
            write_private(path, text.encode())
    except OSError as error:
        raise SetupError(f"Cannot write {path}: {error.strerror}. Fix that, and try again.") from error


def _recall(path: Path) -> Pairing | None:
    try:
        pairing = Pairing.model_validate_json(path.read_bytes())
        if pairing.ca_pem:
            ssl.create_default_context(cadata=pairing.ca_pem)
    except FileNotFoundError:
        return None
    except (ValidationError, ssl.SSLError):
        raise SetupError(f"{path} is damaged. Pair again with --pair, or delete it.") from None
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}. Fix that, or pair again.") from error
    return pairing
