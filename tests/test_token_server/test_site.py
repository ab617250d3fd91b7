"""The CA, the leaf and the user's own certificate."""

import asyncio
import ipaddress
import ssl
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import aiohttp
import psutil
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.x509.oid import ExtendedKeyUsageOID

from roomtone.errors import SettingsError
from roomtone.settings import Settings
from tests.support.front_door import OWNER, FrontDoor
from tests.support.waiting import until
from token_server.network.authority import load_authority, names_in
from token_server.network.site import Site
from token_server.network.visit import Connection, visit_of

NOW = datetime.now(UTC)


def handshake(server: ssl.SSLContext, ca_pem: bytes, name: str) -> x509.Certificate:
    """What OpenSSL, in its strict mode, accepts from that server. No socket is opened."""
    client = ssl.create_default_context(cadata=ca_pem.decode())
    client.verify_flags |= ssl.VERIFY_X509_STRICT
    up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
    ends = client.wrap_bio(down, up, server_hostname=name), server.wrap_bio(up, down, server_side=True)
    for end in ends * 2:
        try:
            end.do_handshake()
        except ssl.SSLWantReadError:
            continue
    return x509.load_der_x509_certificate(ends[0].getpeercert(binary_form=True))


def serving(folder: Path, pem: bytes) -> ssl.SSLContext:
    (folder / "served.pem").write_bytes(pem)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "served.pem")
    return context


def site_at(folder: Path, address: str, now: datetime = NOW, **settings: str) -> Site:
    return Site(Settings(data_dir=folder, **settings), address, now)


@pytest.mark.parametrize("name", ["192.168.1.20", "roomtone.local", "localhost", "127.0.0.1"])
def test_the_leaf_is_what_apple_asks_for(tmp_path, name):
    site = site_at(tmp_path, "192.168.1.20")
    leaf = handshake(site.tls, site.authority.public_pem, name)

    assert (
        ExtendedKeyUsageOID.SERVER_AUTH
        in leaf.extensions.get_extension_for_class(x509.ExtendedKeyUsage).value
    )
    assert leaf.not_valid_after_utc - leaf.not_valid_before_utc <= timedelta(days=398)
    assert (leaf.signature_hash_algorithm.name, leaf.public_key().curve.name) == ("sha256", "secp256r1")


@pytest.mark.parametrize(
    ("name", "trusted"),
    [
        *(
            (name, True)
            for name in ("10.1.2.3", "172.31.0.1", "100.64.0.9", "fd00::1", "a.lan", "a.home.arpa")
        ),
        *(
            (name, False)
            for name in ("bank.example", "notlocal", "a.local.example", "8.8.8.8", "2001:db8::1")
        ),
        ("203.0.113.7", True),  # the box's own
        ("203.0.113.8", False),
    ],
)
def test_a_stolen_ca_can_vouch_only_for_local_names(tmp_path, name, trusted):
    authority = load_authority(tmp_path, "203.0.113.7")
    server = serving(tmp_path, authority.sign_leaf([name], NOW))
    assert authority.may_sign(name) is trusted
    if trusted:
        assert names_in(handshake(server, authority.public_pem, name)) == [name]
    else:
        with pytest.raises(ssl.SSLCertVerificationError, match="permitted subtree"):
            handshake(server, authority.public_pem, name)


def test_the_ca_and_a_sound_leaf_last_and_an_old_leaf_is_renewed_in_place(tmp_path):
    long_ago = NOW - timedelta(days=340)
    ca = site_at(tmp_path, "10.0.0.2", long_ago).authority.public_pem
    first_leaf = (tmp_path / "leaf.pem").read_bytes()
    site = site_at(tmp_path, "10.0.0.2", long_ago + timedelta(days=1))
    assert (tmp_path / "leaf.pem").read_bytes() == first_leaf

    site.refresh("10.0.0.2", NOW)
    assert handshake(site.tls, ca, "10.0.0.2").not_valid_after_utc > NOW + timedelta(days=300)


def test_a_leaf_made_while_the_clock_was_wrong_is_replaced(tmp_path):
    site = site_at(tmp_path, "10.0.0.2", NOW + timedelta(days=900))
    site.refresh("10.0.0.2", NOW)
    assert handshake(site.tls, site.authority.public_pem, "10.0.0.2")


def test_an_address_outside_the_constraints_is_explained(tmp_path):
    site = site_at(tmp_path, "10.0.0.2")
    site.refresh("203.0.113.7", NOW)
    assert "ROOMTONE_TLS_CERT" in site.problem(NOW)
    assert site.https_origin() == "https://roomtone.local:8443"
    with pytest.raises(SettingsError, match=r"ROOMTONE_HOST.*ROOMTONE_TLS_CERT"):
        site_at(tmp_path, "voice.example.org", host="voice.example.org")


@pytest.mark.parametrize(
    ("peer", "encrypted", "private"),
    [("127.0.0.1", False, True), ("10.0.0.9", True, True), ("10.0.0.9", False, False)],
)
def test_plain_http_is_private_only_on_loopback_whatever_it_claims(tmp_path, peer, encrypted, private):
    headers = {"Host": "localhost:8480", "X-Forwarded-For": "127.0.0.1", "X-Forwarded-Proto": "https"}
    connection, site = Connection(peer, "10.0.0.2", encrypted), site_at(tmp_path, "10.0.0.2")
    for public_url in (None, "https://voice.example.org"):
        assert visit_of(connection, headers, site, public_url).private is private


async def test_a_running_server_follows_a_new_address(tmp_path, monkeypatch):
    monkeypatch.setattr("token_server.server.ADDRESS_CHECK_S", 0.02)
    async with FrontDoor(tmp_path) as door:
        tls = await door.trusting()
        monkeypatch.setattr("token_server.server.lan_address", lambda _: "127.0.0.9")

        async def certified() -> bool:
            try:
                return bool(
                    await door.request(
                        "GET", f"{door.https_url}/ca.crt", ssl=tls, server_hostname="127.0.0.9"
                    )
                )
            except aiohttp.ClientConnectorCertificateError:
                return False

        await until(certified, "a certificate for the new address")
        assert (await door.api("GET", "/api/status"))["url"].startswith("http://127.0.0.9:")


async def test_the_users_own_certificate_is_served_and_reloaded(tmp_path, monkeypatch):
    monkeypatch.setattr("token_server.server.ADDRESS_CHECK_S", 0.02)
    theirs, pair = load_authority(tmp_path, "127.0.0.1"), tmp_path / "theirs.pem"
    tls = ssl.create_default_context(cadata=theirs.public_pem.decode())
    pair.write_bytes(theirs.sign_leaf(["first.lan"], NOW))

    async with FrontDoor(tmp_path, ROOMTONE_TLS_CERT=str(pair), ROOMTONE_TLS_KEY=str(pair)) as door:

        async def status_at(name: str) -> dict:
            options = {"headers": OWNER | {"Host": name}, "ssl": tls, "server_hostname": name}
            return await door.api("GET", f"{door.https_url}/api/status", **options)

        async def has_moved() -> bool:
            return "second.lan" in (await door.api("GET", "/api/status"))["url"]

        pair.write_text("half written")
        await asyncio.sleep(0.1)
        status = await status_at("first.lan")
        assert (status["url"], status["ca_fingerprint"]) == (f"https://first.lan:{door.settings.port}/", None)

        pair.write_bytes(theirs.sign_leaf(["second.lan"], NOW))
        await until(has_moved, "the renewed certificate")
        assert await status_at("second.lan")


def test_a_certificate_with_the_wrong_key_is_explained(tmp_path):
    authority = load_authority(tmp_path, "127.0.0.1")
    for name in ("a.pem", "b.pem"):
        (tmp_path / name).write_bytes(authority.sign_leaf(["a.lan"], NOW))
    with pytest.raises(SettingsError, match=r"ROOMTONE_TLS_CERT.*ROOMTONE_TLS_KEY"):
        site_at(tmp_path, "10.0.0.2", tls_cert=str(tmp_path / "a.pem"), tls_key=str(tmp_path / "b.pem"))


async def test_the_ca_is_offered_without_its_key(door):
    offered = await door.request("GET", "/ca.crt", headers={})
    assert b"PRIVATE" not in offered.body
    fingerprint = x509.load_pem_x509_certificate(offered.body).fingerprint(hashes.SHA256())
    assert (await door.api("GET", "/trust.json"))["ca_fingerprint"] == fingerprint.hex(":").upper()


async def test_on_loopback_nothing_listens_on_the_network(door):
    sockets = psutil.Process().net_connections()
    ours = [one for one in sockets if one.laddr.port in (door.settings.port, door.settings.http_port, 5353)]
    assert ours
    assert all(ipaddress.ip_address(one.laddr.ip).is_loopback and one.laddr.port != 5353 for one in ours)


@pytest.mark.slow
def test_on_a_lan_of_its_own():
    lan = "ip link add eth0 type veth peer name eth1 && for i in lo eth0 eth1; do ip link set $i up; done"
    inside = [
        "unshare",
        "-rn",
        "sh",
        "-c",
        f'{lan} && ip addr add 192.168.77.2/24 dev eth0 && exec "$@"',
        "sh",
    ]
    try:
        subprocess.run([*inside, "true"], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("needs a network namespace")
    checks = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-p",
        "no:cacheprovider",
        Path(__file__).with_name("lan_checks.py"),
    ]
    result = subprocess.run([*inside, *checks], capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "3 passed" in result.stdout
