"""Starts Home Assistant on loopback, with nothing that reaches the network. It runs in its own Python.

Its arguments are a folder and a port. The tokens go to tokens.json in that folder once it is up.
"""

import asyncio
import json
import sys
from datetime import timedelta
from pathlib import Path

from homeassistant import bootstrap, runner  # isort: skip
from homeassistant.auth.const import GROUP_ID_ADMIN, GROUP_ID_USER
from homeassistant.components.http import config as http
from homeassistant.components.network import util as network


async def token_for(hass, group: str) -> str:
    user = await hass.auth.async_create_user(group, group_ids=[group])
    lasting = await hass.auth.async_create_refresh_token(
        user, client_name="tests", token_type="long_lived_access_token", access_token_expiration=timedelta(1)
    )
    return hass.auth.async_create_access_token(lasting)


async def main(folder: Path, port: int) -> None:
    for integrations in (
        "DEFAULT_INTEGRATIONS",
        "DEFAULT_INTEGRATIONS_RECOVERY_MODE",
        "CRITICAL_INTEGRATIONS",
    ):
        getattr(bootstrap, integrations).clear()
    network.async_get_source_ip = lambda *_: "127.0.0.1"
    for defaults in (http._DEFAULT_CONFIG, http._DEFAULT_CONFIG_LEGACY_PORT):  # noqa: SLF001
        defaults.update(server_host=["127.0.0.1"], server_port=port, ip_ban_enabled=False)
    hass = await bootstrap.async_setup_hass(runner.RuntimeConfig(str(folder), skip_pip=True))
    tokens = folder / "tokens.json"
    if not tokens.exists():
        made = {"admin": await token_for(hass, GROUP_ID_ADMIN), "user": await token_for(hass, GROUP_ID_USER)}
        tokens.write_text(json.dumps(made))
    await hass.async_run()


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), int(sys.argv[2])), loop_factory=runner.create_event_loop)
