// Changes that this device made, for as long as the box can take them back.

import { state, toast, update } from "../state.js";
import { ApiError, api, request } from "./api.js";

// The box allows a little longer, so that a last-moment tap still works.
const OFFERED_MS = 60_000;

/** @param {string} id */
const withdraw = (id) => update({ undoable: state.undoable.filter((change) => change.id !== id) });

/** @param {Response} answer to a change @param {string} text what was done, such as "Removed milk" */
export function offerUndo(answer, text) {
  const id = answer.headers.get("Roomtone-Change");
  if (!id) return;
  update({ undoable: [...state.undoable, { id, text }] });
  setTimeout(() => withdraw(id), OFFERED_MS);
}

/** @param {string} text @param {string} method @param {string} path @param {object} [body] */
export const changeUndoably = async (text, method, path, body) => offerUndo(await request(method, path, body), text);

/** Rejects with a message that can be shown. The offer stays if the box did not answer. */
export async function undoLatest() {
  const latest = state.undoable.at(-1);
  if (!latest) return;
  try {
    await api("POST", "/api/undo", { change: latest.id });
  } catch (error) {
    if (error instanceof ApiError && [404, 409].includes(error.status)) withdraw(latest.id);
    throw error;
  }
  withdraw(latest.id);
  update({ undone: state.undone + 1 });
  toast("Undone");
}
