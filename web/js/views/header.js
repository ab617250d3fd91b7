// The bar at the top, and the box's notice under it.

import { platform } from "../browser/platform.js";
import { howToStayAwake, quoted } from "../faults.js";
import { isPaired, isStaying, roomTitle, state, toast, update, watch } from "../state.js";
import { byId } from "./dom.js";
import { backendsPanel, whatLeaves } from "./panels/backends.js";
import { listsPanel } from "./panels/lists.js";
import { roomsPanel } from "./panels/rooms.js";
import { settingsPanel } from "./panels/settings.js";
import { soundPanel } from "./panels/sound.js";
import { openSheet } from "./sheet.js";

/** The first that has not been dismissed. */
function notice() {
  const ofBox = state.status?.notice === undefined ? state.me?.notice : state.status.notice;
  const ofScreen = isStaying() && state.screenMaySleep && !state.knowsOfSleep && howToStayAwake(platform);
  return ofScreen || (ofBox !== state.dismissedNotice && ofBox) || "";
}

const dismissNotice = () =>
  update(notice() === howToStayAwake(platform) ? { knowsOfSleep: true } : { dismissedNotice: notice() });

const leaving = () => `This leaves your network: ${whatLeaves()}`;

export function mountHeader() {
  byId("open-rooms").onclick = () => openSheet(roomsPanel);
  byId("cloud").onclick = () => (isPaired() ? openSheet(backendsPanel) : toast(leaving()));
  byId("open-lists").onclick = () => openSheet(listsPanel);
  byId("open-sound").onclick = () => openSheet(soundPanel);
  byId("open-settings").onclick = () => openSheet(settingsPanel);
  byId("dismiss-notice").onclick = dismissNotice;
  watch(
    () => [whatLeaves(), isPaired()],
    () => {
      byId("open-lists").hidden = !isPaired();
      byId("cloud").hidden = !whatLeaves();
      byId("cloud").title = leaving();
      byId("cloud").setAttribute("aria-label", leaving());
    },
  );
  watch(
    () => [roomTitle(state.room), notice()],
    () => {
      byId("room-title").textContent = roomTitle(state.room) || "Rooms";
      byId("notice-text").textContent = quoted(notice());
      byId("notice").hidden = !notice();
    },
  );
}
