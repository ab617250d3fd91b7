// What can be done to a room. Each rejects with a message that can be shown.

/** @import { RoomSettings } from "../types.js" */
import { state, update } from "../state.js";
import { api, roomPath } from "./api.js";
import { refresh } from "./health.js";

/** @param {Partial<RoomSettings>} changes */
export async function changeRoom(changes) {
  try {
    await api("PATCH", roomPath(state.room), changes);
  } catch (error) {
    update({ refusals: state.refusals + 1 });
    throw error;
  } finally {
    await refresh();
  }
}

/** @param {string} typed @returns {Promise<string>} the box's spelling of the name */
export async function createRoom(typed) {
  // A browser would read these as steps in the path, and ask for something else.
  if (/^\.*$/.test(typed.trim())) throw new Error("A room name needs letters or digits.");
  const { name } = await api("PATCH", roomPath(typed), {});
  await refresh();
  return name;
}

/** @param {string} name */
export async function deleteRoom(name) {
  await api("DELETE", roomPath(name));
  if (state.room === name) update({ room: "" });
  await refresh();
}

/** @param {string} name @param {boolean} stays */
export async function sendAssistant(name, stays) {
  await api(stays ? "POST" : "DELETE", roomPath(name, "/agent"), undefined, 20_000);
  await refresh();
}

/** @param {string} name */
export const linkTo = (name) => `${location.origin}/?room=${encodeURIComponent(name)}`;
