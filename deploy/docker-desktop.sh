#!/bin/sh
# Runs `docker compose` for Docker Desktop, with this computer's LAN address as ROOMTONE_HOST.
# Its arguments go to `docker compose`; the default is `up`.
set -eu
cd "$(dirname "$0")/.."

# Only Ethernet and Wi-Fi count: the default route may lead into a VPN.
addresses() {
    if [ "$(uname -s)" = Darwin ]; then
        for number in 0 1 2 3 4 5 6 7 8 9; do ipconfig getifaddr "en$number" || true; done
    elif command -v powershell.exe >/dev/null; then # WSL, whose own address is a virtual one
        # shellcheck disable=SC2016
        powershell.exe -NoProfile -Command '(Get-NetIPConfiguration | Where-Object IPv4DefaultGateway |
            Where-Object { $_.NetAdapter.HardwareInterface }).IPv4Address.IPAddress' | tr -d '\r'
    else
        ip -4 -o address show scope global | awk '$2 ~ /^(en|eth|wl|bond|br[0-9])/ { sub("/.*", "", $4); print $4 }'
    fi
}

if [ -z "${ROOMTONE_HOST:-}" ] && ! grep -Eqs '^ *(export +)?ROOMTONE_HOST *= *[^[:space:]]' .env; then
    ROOMTONE_HOST=$(addresses 2>/dev/null | grep -v '^169\.254\.' | head -n 1)
    if [ -z "$ROOMTONE_HOST" ]; then
        echo "Cannot find this computer's LAN address. Connect it, or set ROOMTONE_HOST to that address." >&2
        exit 1
    fi
    export ROOMTONE_HOST
fi

[ $# -gt 0 ] || set -- up
exec docker compose -f docker-compose.yml -f deploy/compose.desktop.yml "$@"
