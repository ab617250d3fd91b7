// What a person can do to a turn with a button: hold the floor, interrupt, say yes or no.

import { roomPath } from "../box/api.js";
import { isAgentReady } from "../phase.js";
import { state, update, watch } from "../state.js";
import { joinedRoom } from "./call.js";
import { awaitAnswer } from "./typing.js";

// People let go during their last syllable, and sound travels slower than the message that ends the turn.
const RELEASE_TAIL_MS = 200;

let releaseTimer = 0;

/** A lost call needs no remedy: its agent is gone, and the next one starts afresh. @param {string} method */
function tellAgent(method, payload = "") {
  if (!state.agent) return;
  joinedRoom()
    ?.localParticipant.performRpc({ destinationIdentity: state.agent, method, payload })
    .catch(() => {});
}

export const interrupt = () => tellAgent("roomtone.interrupt");

/** Answers a tool that waits for a yes. Rejects with a message that can be shown. @param {string} id @param {boolean} yes */
export async function confirmCall(id, yes) {
  const [room, answer] = [joinedRoom(), { call_id: id, yes }];
  if (!room || !state.agent || !isAgentReady(state)) return awaitAnswer(roomPath(state.room, "/confirm"), answer);
  await room.localParticipant
    .performRpc({ destinationIdentity: state.agent, method: "roomtone.confirm", payload: JSON.stringify(answer) })
    .catch(() => Promise.reject(new Error("The assistant did not take that answer. Ask for it again.")));
}

export function press() {
  clearTimeout(releaseTimer);
  if (state.call === "joined") update({ holding: true });
}

export function release() {
  clearTimeout(releaseTimer);
  releaseTimer = setTimeout(() => update({ holding: false }), RELEASE_TAIL_MS);
}

export function superviseTurns() {
  let held = false;
  const sendHold = () => {
    if (state.holding || held) tellAgent("roomtone.hold", state.holding ? "down" : "up");
    held = state.holding;
  };
  watch(() => [state.holding, isAgentReady(state) && state.agent], sendHold);
}
