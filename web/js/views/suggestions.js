// What to try, while nothing has been said in the room.

import { sendTyped } from "../call/typing.js";
import { currentRoom, isPaired, state, watch } from "../state.js";
import { button } from "./controls.js";
import { byId, fill } from "./dom.js";

const MOST = 3;
const IF_CONNECTED = { weather: "Do I need a coat?", home: "Which lights are on?", calendar: "What’s on today?" };

export function mountSuggestions() {
  const texts = () => {
    if (state.history.length + state.live.length > 0 || (currentRoom()?.language ?? "en") !== "en") return [];
    const own = Object.entries(IF_CONNECTED).filter(([name]) => isPaired() && state.me?.connected?.includes(name));
    return ["What can you do?", ...own.map(([, text]) => text), "What time is it in Tokyo?", "What’s 15% of 80?"].slice(
      0,
      MOST,
    );
  };
  watch(
    () => [texts().join()],
    () => fill(byId("suggestions"), ...texts().map((text) => button(text, () => sendTyped(text)))),
  );
}
