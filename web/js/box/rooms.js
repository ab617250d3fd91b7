// What can be done to a room. Each rejects with a message that can be shown.

/** @import { Room } from "../types.js" */
import { roomCalled, state, update } from "../state.js";
import { api, request, roomPath } from "./api.js";
import { refresh } from "./health.js";
import { offerUndo } from "./undo.js";

/**
 * @param {Partial<Room>} changes
 * @param {{name?: string, undoable?: string}} options the room, if not this one; what to offer an Undo for
 */
export async function changeRoom(changes, { name = state.room, undoable } = {}) {
  const answer = await request("PATCH", roomPath(name), changes);
  /** @type {Room} */
  const changed = await answer.json();
  if (undoable) offerUndo(answer, undoable);
  update({ rooms: state.rooms.map((room) => (room.name === name ? changed : room)) });
  refresh(); // This also outdates a reading that began before the change.
}

/** @param {string} typed @returns {Promise<string>} the box's spelling of the name */
export async function createRoom(typed) {
  // A browser would read these as steps in the path, and ask for something else.
  if (/^\.*$/.test(typed.trim())) throw new Error("A room name needs letters or digits.");
  const { name } = await api("PATCH", roomPath(roomCalled(typed)), {});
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
