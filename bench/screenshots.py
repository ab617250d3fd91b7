"""Makes the README's screenshots again, from a real box in a real call. Only the model's words are scripted.

python -m bench.screenshots
"""

import asyncio
import io

from PIL import Image, ImageDraw
from playwright.async_api import expect

from bench.results import ROOT
from tests.support.browser import DESKTOP, Browser, Screen
from tests.support.house import House
from tests.support.recordings import synthesise
from tests.support.scripted_model import ScriptedModel

FOLDER = ROOT / "docs" / "images"
SCALE = 1.5
GAP_PX = 40
CORNER_PX = 44
ANSWERS = {
    "rice": "About twelve minutes, with the lid on.",
    "butter": "Olive oil works well. Use about three quarters as much, and add a pinch of salt. "
    "For a cake, plain yoghurt is good too.",
}


def answer(body: dict) -> str:
    return ANSWERS["butter" if len(body["messages"]) > 2 else "rice"]


async def shot(screen: Screen) -> Image.Image:
    await screen.page.mouse.move(0, 0)
    picture = Image.open(io.BytesIO(await screen.page.screenshot())).convert("RGBA")
    # Drawn large and then reduced, for smooth corners.
    mask = Image.new("L", (picture.width * 3, picture.height * 3))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, *mask.size), CORNER_PX * 3, fill=255)
    picture.putalpha(mask.reduce(3))
    return picture


def save(name: str, *pictures: Image.Image) -> None:
    """Side by side."""
    width, height = pictures[0].size
    strip = Image.new("RGBA", (len(pictures) * (width + GAP_PX) - GAP_PX, height))
    for place, picture in enumerate(pictures):
        strip.paste(picture, (place * (width + GAP_PX), 0))
    FOLDER.mkdir(parents=True, exist_ok=True)
    strip.save(FOLDER / name, quality=90, method=6)
    print(f"{FOLDER / name}: {(FOLDER / name).stat().st_size // 1000} KB")


async def main() -> None:
    async with ScriptedModel() as llm, House(llm) as house, Browser() as browser:
        llm.responder = answer
        phone = await browser.paired(house, "kitchen", color_scheme="dark", device_scale_factor=SCALE)
        await phone.join()
        listening = await shot(phone)

        await phone.speak(synthesise("How long does rice take to cook?"))
        await house.wait_for_event("kitchen", "replied")
        await phone.shows("listening")
        await phone.speak(synthesise("What can I use instead of butter?"))
        await expect(phone.bubbles("assistant").last).to_contain_text("as much")
        speaking = await shot(phone)
        await house.wait_for_event("kitchen", "replied", count=2)
        await phone.shows("listening")

        await phone.page.emulate_media(color_scheme="light")
        await phone.tap("Settings", "Voice and language")
        await expect(phone.page.get_by_role("radio").first).to_be_visible()
        save("phone.webp", listening, speaking, await shot(phone))

        desktop = await browser.paired(house, "kitchen", "Grace", size=DESKTOP, device_scale_factor=SCALE)
        await desktop.join()
        await expect(desktop.bubbles()).to_have_count(4)
        save("desktop.webp", await shot(desktop))


if __name__ == "__main__":
    asyncio.run(main())
