// Keeps up with the box: who this device is, whether the box is well, and its rooms.

/** @import { State } from "../types.js" */
import { onReturn } from "../browser/lifecycle.js";
import { isPaired, state, update, watch } from "../state.js";
import { ApiError, api } from "./api.js";

const WELL_POLL_MS = 10_000;
const UNWELL_POLL_MS = 2000;

let timer = 0;
let latest = 0;

/** An equal answer keeps its identity, so that nothing is drawn again. @param {Partial<State>} answers */
function keepChanged(answers) {
  const changed = Object.entries(answers).filter(
    ([key, value]) => JSON.stringify(state[/** @type {keyof State} */ (key)]) !== JSON.stringify(value),
  );
  update(Object.fromEntries(changed));
}

/** A guest may not read the status, only which parts are up. */
async function readStatus() {
  if (isPaired()) return api("GET", "/api/status");
  return { ...(await (await fetch("/healthz")).json()), problems: [] };
}

/** Asks the box now, and again later. Never rejects. */
export async function refresh() {
  clearTimeout(timer);
  const mine = ++latest;
  try {
    if (!state.me || !state.reachable) keepChanged({ me: await api("GET", "/api/me") });
    const [status, { rooms }] = await Promise.all([readStatus(), api("GET", "/api/rooms")]);
    // An older answer must not undo a setting that was changed since.
    if (mine === latest) keepChanged({ status, rooms, reachable: true, room: state.room || rooms[0]?.name || "home" });
  } catch (error) {
    if (error instanceof ApiError && error.status === 401) update({ screen: "pairing", reachable: true });
    else if (!(error instanceof ApiError) || error.code === "unreachable") update({ reachable: false });
  }
  if (mine !== latest || state.screen === "pairing" || (document.hidden && state.call === "idle")) return;
  const well = state.reachable && Object.values(state.status?.parts ?? {}).every(Boolean);
  timer = setTimeout(refresh, well ? WELL_POLL_MS : UNWELL_POLL_MS);
}

export function followBox() {
  onReturn(() => state.screen === "room" && refresh());
  watch(
    () => [state.call === "joined", state.agent, state.agentOverdue],
    () => state.screen === "room" && refresh(),
  );
}
