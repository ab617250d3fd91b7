"""The whole box, set up while it runs."""

import json

import pytest

from tests.support.house import House, free_ports
from tests.support.mcp_servers import everything_over_http
from tests.support.scripted_model import ScriptedModel
from tests.support.waiting import until

pytestmark = pytest.mark.slow


@pytest.mark.real_time_sound
@pytest.mark.timeout(400)
async def test_it_is_connected_with_no_restart_and_a_spoken_request_switches_this_rooms_lamp(ha, usual):
    async with ScriptedModel() as model, House() as house:
        worker, port = house.pid("agent"), free_ports(1)
        model.responder = lambda _: {"status": 500, "body": "The model is switched off."}
        await house.api("PATCH", "/api/setup/home", {"ha_url": ha.url, "ha_token": ha.tokens["admin"]})
        await house.api("PATCH", "/api/setup/model", {"llm_url": model.url})
        phone = await house.join("study")

        await phone.speak("turn-on-the-lamp.flac")
        await house.wait_for_event("study", "replied", text="Turned on the desk lamp.", skill="home")
        on = [name for name, one in (await ha.states()).items() if one["state"] == "on"]
        assert on == ["light.office_rgbw_lights"]
        await house.hang_up()

        assert (await house.ask("study", "Open the garage door."))["skill"] == "home"
        question = await house.wait_for_event("study", "tool", status="awaiting")
        assert await ha.state("cover.garage_door") == "closed"
        pressed = await house.api(
            "POST", "/api/rooms/study/confirm", {"call_id": question["call_id"], "yes": True}
        )
        assert pressed["reply"] == "Opened the garage door."

        model.responder = lambda _: "From the new server."
        await house.api("PATCH", "/api/setup/household", {"wake_word": "hey marigold"})
        async with everything_over_http(port):
            await house.api("PATCH", "/api/setup/mcp", {"mcp_url": f"http://127.0.0.1:{port}/mcp"})

            async def has_tools() -> bool:
                return "I also have" in (await house.ask("study", "What can you do?"))["reply"]

            await until(has_tools, "the server's tools", every_s=0.5)
        assert (await house.ask("study", "Why is the sea salty?"))["reply"] == "From the new server."
        assert model.requests[-1]["messages"][0]["content"].startswith("You are Marigold,")
        assert house.pid("agent") == worker

        checks = {
            one["name"]: one["status"]
            for one in json.loads((await house.run("doctor", "--json", within_s=200)).stdout)["checks"]
        }
        assert (checks["home_connection"], checks["mcp_connection"]) == ("ok", "failed")
