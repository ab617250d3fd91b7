"""The box's own certificate authority, and the server certificates that it signs."""

import ipaddress
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from roomtone.errors import SetupError
from token_server.private_files import write_private

CA_FILE = "ca.pem"
LEAF_FILE = "leaf.pem"

# A phone that trusts this CA must not be open to a forged bank if the box is stolen. Both kinds of name
# are listed, since a constraint binds only the kinds that it mentions.
PRIVATE_NETWORKS = (
    "10.0.0.0/8",
    "172.16.0.0/12",
    "192.168.0.0/16",
    "127.0.0.0/8",
    "100.64.0.0/10",
    "::1/128",
    "fc00::/7",
)
LOCAL_DOMAINS = ("localhost", "local", "lan", "home.arpa", "internal")

# Fixed dates: a box with no battery may make its CA while its clock is decades out.
_CA_VALID = (datetime(2020, 1, 1, tzinfo=UTC), datetime(2070, 1, 1, tzinfo=UTC))
# Apple refuses more than 825 days, and public roots are held to 398.
LEAF_LIFE = timedelta(days=365)
RENEW_BEFORE = timedelta(days=60)
# For a phone whose clock is behind the box's.
_BACKDATE = timedelta(days=2)

IPAddress = ipaddress.IPv4Address | ipaddress.IPv6Address


def as_ip(host: str) -> IPAddress | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def names_in(certificate: x509.Certificate) -> list[str]:
    try:
        names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except x509.ExtensionNotFound:
        return []
    return [str(name.value).lower() for name in names if isinstance(name, x509.DNSName | x509.IPAddress)]


@dataclass(frozen=True)
class Authority:
    certificate: x509.Certificate
    key: ec.EllipticCurvePrivateKey

    @property
    def fingerprint(self) -> str:
        return self.certificate.fingerprint(hashes.SHA256()).hex(":").upper()

    @property
    def public_pem(self) -> bytes:
        return self.certificate.public_bytes(serialization.Encoding.PEM)

    def may_sign(self, host: str) -> bool:
        constraints = self.certificate.extensions.get_extension_for_class(x509.NameConstraints).value
        permitted = [subtree.value for subtree in constraints.permitted_subtrees or ()]
        if ip := as_ip(host):
            return any(ip in network for network in permitted if not isinstance(network, str))
        return host.isascii() and any(f".{host}".endswith(f".{domain}") for domain in permitted)

    def sign_leaf(self, hosts: Sequence[str], now: datetime) -> bytes:
        """A new certificate and its key, as PEM."""
        key = ec.generate_private_key(ec.SECP256R1())
        names = [x509.IPAddress(ip) if (ip := as_ip(host)) else x509.DNSName(host) for host in hosts]
        leaf = (
            _certificate_for(key, _named("roomtone server"), now - _BACKDATE, now + LEAF_LIFE, is_ca=False)
            .issuer_name(self.certificate.subject)
            .add_extension(x509.SubjectAlternativeName(names), critical=False)
            .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(self.key.public_key()), False)
            .sign(self.key, hashes.SHA256())
        )
        return _pem(leaf, key)


def renewal_reason(leaf_pem: bytes, authority: Authority, hosts: Sequence[str], now: datetime) -> str | None:
    """Why this server certificate must be replaced, or None if it will do."""
    try:
        leaf = x509.load_pem_x509_certificate(leaf_pem)
        leaf.verify_directly_issued_by(authority.certificate)
        key = serialization.load_pem_private_key(leaf_pem, None)
    except (ValueError, TypeError, InvalidSignature):
        return "there was none from this CA"
    if key.public_key() != leaf.public_key():
        return "its key did not fit"
    if set(names_in(leaf)) != set(hosts):
        return "the address changed"
    if not leaf.not_valid_before_utc <= now < leaf.not_valid_after_utc - RENEW_BEFORE:
        return "it was out of date"
    return None


def load_authority(data_dir: Path, address: str) -> Authority:
    """Makes the CA on first use. It is never replaced: every phone would have to install the new one."""
    path = data_dir / CA_FILE
    try:
        if not path.exists():
            write_private(path, _new_authority(address))
        return read_authority(path)
    except OSError as error:
        raise SetupError(f"Cannot use {path}: {error.strerror}. Fix that and start again.") from error


def read_authority(path: Path) -> Authority:
    pem = path.read_bytes()
    try:
        certificate = x509.load_pem_x509_certificate(pem)
        certificate.verify_directly_issued_by(certificate)
        key = serialization.load_pem_private_key(pem, None)
        if not isinstance(key, ec.EllipticCurvePrivateKey) or key.public_key() != certificate.public_key():
            raise ValueError("the key does not fit the certificate")
    except (ValueError, TypeError, InvalidSignature) as error:
        raise SetupError(
            f"The certificate authority {path} is damaged, and has been left as it is. Put it back with "
            "`roomtone restore`, or move it away for a new one, which every phone must then install."
        ) from error
    return Authority(certificate, key)


def _new_authority(address: str) -> bytes:
    networks = [ipaddress.ip_network(network) for network in PRIVATE_NETWORKS]
    if (ip := as_ip(address)) and not any(ip in network for network in networks):
        networks.append(ipaddress.ip_network(ip))
    permitted = [*map(x509.DNSName, LOCAL_DOMAINS), *map(x509.IPAddress, networks)]
    key = ec.generate_private_key(ec.SECP256R1())
    # Browsers confuse two roots of one name, so each box has its own.
    name = _named(f"roomtone CA {secrets.token_hex(3)}")
    certificate = (
        _certificate_for(key, name, *_CA_VALID, is_ca=True)
        .issuer_name(name)
        .add_extension(x509.NameConstraints(permitted, None), critical=True)
        .sign(key, hashes.SHA256())
    )
    return _pem(certificate, key)


def _named(common_name: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, common_name)])


def _certificate_for(
    key: ec.EllipticCurvePrivateKey, subject: x509.Name, start: datetime, end: datetime, *, is_ca: bool
) -> x509.CertificateBuilder:
    usage = x509.KeyUsage(
        digital_signature=not is_ca,
        key_cert_sign=is_ca,
        crl_sign=is_ca,
        content_commitment=False,
        key_encipherment=False,
        data_encipherment=False,
        key_agreement=False,
        encipher_only=False,
        decipher_only=False,
    )
    return (
        x509.CertificateBuilder()
        .subject_name(subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(end)
        .add_extension(x509.BasicConstraints(ca=is_ca, path_length=0 if is_ca else None), critical=True)
        .add_extension(usage, critical=True)
        # On the CA too, where it rules out signing code or mail.
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
    )


def _pem(certificate: x509.Certificate, key: ec.EllipticCurvePrivateKey) -> bytes:
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return certificate.public_bytes(pem) + private
