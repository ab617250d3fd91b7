// The bar at the top, and the box's notice under it.

import { quoted } from "../faults.js";
import { roomTitle, state, update, watch } from "../state.js";
import { byId } from "./dom.js";
import { roomsPanel } from "./panels/rooms.js";
import { settingsPanel } from "./panels/settings.js";
import { soundPanel } from "./panels/sound.js";
import { openSheet } from "./sheet.js";

const notice = () => (state.status?.notice === undefined ? state.me?.notice : state.status.notice) ?? "";

export function mountHeader() {
  byId("open-rooms").onclick = () => openSheet(roomsPanel);
  byId("open-sound").onclick = () => openSheet(soundPanel);
  byId("open-settings").onclick = () => openSheet(settingsPanel);
  byId("dismiss-notice").onclick = () => update({ dismissedNotice: notice() });
  watch(
    () => [state.room, notice(), state.dismissedNotice],
    () => {
      byId("room-title").textContent = roomTitle(state.room) || "Rooms";
      byId("notice-text").textContent = quoted(notice());
      byId("notice").hidden = !notice() || notice() === state.dismissedNotice;
    },
  );
}
