// Keeps up with the box: who this device is, whether the box is well, and its rooms.

/** @import { Me, State } from "../types.js" */
import { onReturn } from "../browser/lifecycle.js";
import { currentRoom, isPaired, state, toast, update, watch } from "../state.js";
import { ApiError, api, showOut } from "./api.js";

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

/** Where guests are let in, a revoked device is refused nothing: it only finds that it has become one. */
export async function readMe() {
  const before = state.deviceId;
  /** @type {Me} */
  const me = await api("GET", "/api/me");
  if (state.deviceId !== before) return; // It was paired, or shown out, since it asked.
  if (before && !me.device) showOut();
  keepChanged({ me, deviceId: me.device?.id ?? "" });
}

/** Staying would make the room anew with the next word. */
export function leaveDeletedRoom() {
  const rooms = state.rooms.filter(({ name }) => name !== state.room);
  const staysIn = state.staysIn === state.room ? "" : state.staysIn;
  update({ room: "" }); // This ends a call, even if the next room has the same name.
  update({ rooms, room: rooms[0]?.name ?? "home", staysIn, knownRoom: "" });
  toast("That room was deleted.");
}

/** Asks the box now, and again later. Never rejects. */
export async function refresh() {
  clearTimeout(timer);
  const mine = ++latest;
  try {
    await readMe();
    const [status, { rooms }] = await Promise.all([readStatus(), api("GET", "/api/rooms")]);
    // An older answer must not undo a setting that was changed since.
    if (mine === latest) {
      keepChanged({ status, rooms, reachable: true, room: state.room || rooms[0]?.name || "home" });
      // A guest's own room goes by itself, and is theirs to make again.
      if (state.deviceId && state.room === state.knownRoom && !currentRoom()) leaveDeletedRoom();
    }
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
    () => [state.call === "joined", state.agent, state.agentOverdue, state.undone],
    () => state.screen === "room" && refresh(),
  );
  watch(
    () => [currentRoom()?.name],
    () => currentRoom() && update({ knownRoom: state.room }),
  );
}
