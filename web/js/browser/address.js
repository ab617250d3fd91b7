// The address bar: `?room=NAME` is a room's link and `#CODE` a pairing code.

import { roomTitle, state, update, watch } from "../state.js";

/** Moves to the linked room. @returns {string} the pairing code, if any */
export function takeAddress() {
  const linked = new URLSearchParams(location.search).get("room")?.trim();
  // The box's spelling, so that a link typed by hand finds the room in the list.
  if (linked) update({ room: linked.normalize("NFC").toLowerCase().replace(/\s+/g, "-") });
  return location.hash.slice(1);
}

export function followAddress() {
  // Opening a pairing link in a tab that is already here changes only the fragment.
  addEventListener("hashchange", () => location.hash && location.reload());
  watch(
    () => [state.screen, state.room],
    () => {
      if (state.screen !== "room" || !state.room) return;
      history.replaceState(null, "", `/?room=${encodeURIComponent(state.room)}`);
      document.title = `${roomTitle(state.room)} · roomtone`;
    },
  );
}
