// The address bar: `?room=NAME` is a room's link and `#CODE` a pairing code.

import { roomTitle, state, update, watch } from "../state.js";

/** The box's spelling, so that a link typed by hand finds its room. @param {string} typed */
const idOf = (typed) =>
  typed
    .normalize("NFC")
    .toLowerCase()
    .replace(/['’.,!?]/g, "")
    .replaceAll("&", " and ")
    .trim()
    .replace(/\s+/g, "-");

/** Moves to the linked room. @returns {string} the pairing code, if any */
export function takeAddress() {
  const linked = new URLSearchParams(location.search).get("room")?.trim();
  if (linked) update({ room: idOf(linked), linked: { name: idOf(linked), typed: linked } });
  return location.hash.slice(1);
}

export function followAddress() {
  // Opening a pairing link in a tab that is already here changes only the fragment.
  addEventListener("hashchange", () => location.hash && location.reload());
  const write = () => {
    if (state.screen !== "room" || !state.room) return;
    history.replaceState(history.state, "", `/?room=${encodeURIComponent(state.room)}`);
    document.title = `${roomTitle(state.room)} · roomtone`;
  };
  watch(() => [state.screen, state.room, roomTitle(state.room)], write);
  // The entry that Back comes to may name the room before this one.
  addEventListener("popstate", () => location.hash || write());
}
