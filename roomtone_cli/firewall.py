"""Which ports phones need, and the commands that open them."""

import shutil
import subprocess
from pathlib import Path
from typing import Literal

from roomtone.advice import under_compose
from roomtone.settings import Settings
from roomtone_cli.ports import all_ports

Firewall = Literal["ufw", "firewalld"]

# `ufw status` needs root, and this file does not.
UFW_CONFIG = Path("/etc/ufw/ufw.conf")


def advice(settings: Settings) -> list[str]:
    """Lines for the operator. Empty when nothing listens beyond loopback."""
    return [] if settings.loopback_only else advice_for(settings, active_firewalls())


def advice_for(settings: Settings, firewalls: list[Firewall]) -> list[str]:
    ports = [str(port) for port in all_ports(settings) if port.for_phones]
    lines = [f"Phones need these ports: {', '.join(ports)}."]
    if under_compose():
        lines.append("A container cannot see the host's firewall. If there is one, open them in it.")
    for firewall in firewalls:
        lines.append(f"{firewall} is active. Unless you have opened them already, run:")
        if firewall == "ufw":  # Its stock rules let mDNS in.
            lines += [f"  sudo ufw allow {port}" for port in ports]
        else:
            opened = " ".join(f"--add-port={port}" for port in ports)
            lines.append(f"  sudo firewall-cmd --permanent {opened} --add-service=mdns")
            lines.append("  sudo firewall-cmd --reload")
    return lines


def active_firewalls(ufw_config: Path = UFW_CONFIG) -> list[Firewall]:
    active: list[Firewall] = []
    if _ufw_is_enabled(ufw_config):
        active.append("ufw")
    if _firewalld_runs():
        active.append("firewalld")
    return active


def _ufw_is_enabled(config: Path) -> bool:
    if "Status: active" in _output("ufw", "status"):
        return True
    try:
        return "ENABLED=yes" in config.read_text().split()
    except OSError:
        return False


def _firewalld_runs() -> bool:
    # On some systems only root may ask the firewall itself, while anyone may ask systemd.
    return (
        _output("firewall-cmd", "--state") == "running"
        or _output("systemctl", "is-active", "firewalld") == "active"
    )


def _output(program: str, *arguments: str) -> str:
    if not shutil.which(program):
        return ""
    try:
        done = subprocess.run(
            [program, *arguments], stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=2
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.strip()
