// What a person can do to a turn, other than speak: type, show a photo, hold the floor, interrupt.

import { api, roomPath } from "../box/api.js";
import { refresh } from "../box/health.js";
import { dropLive, showLive } from "../box/journal.js";
import { bytesOf } from "../browser/photo.js";
import { isAgentReady } from "../phase.js";
import { currentRoom, isPaired, myName, state, toast, update, watch } from "../state.js";
import { cameTrue } from "../time.js";
import { joinedRoom, startCall } from "./call.js";
import { startWait } from "./meter.js";
import { tracksPublished } from "./publish.js";

const AGENT_WAIT_MS = 15_000;
const RECEIPT_WAIT_MS = 30_000;
const ANSWER_WAIT_MS = 120_000;
// People let go during their last syllable, and sound travels slower than the message that ends the turn.
const RELEASE_TAIL_MS = 200;

let releaseTimer = 0;
let typedCount = 0;
/** Resolves when the agent has the photo that is attached now. @type {Promise<unknown>} */
let photoSent = Promise.resolve();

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
  const room = joinedRoom();
  if (!room || !state.agent) return sendTyped(yes ? "Yes" : "No");
  const payload = JSON.stringify({ call_id: id, yes });
  await room.localParticipant
    .performRpc({ destinationIdentity: state.agent, method: "roomtone.confirm", payload })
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

/** Rejects, with a message that can be shown, if the text did not get through. @param {string} text */
export async function sendTyped(text) {
  const key = `typed-${++typedCount}`;
  const bubble = /** @type {const} */ ({ key, side: "person", speaker: myName(), text, typed: true });
  const at = new Date().toISOString();
  const room = state.room;
  showLive({ ...bubble, at, partial: true });
  try {
    if (state.call === "idle" && isPaired()) {
      await api("POST", roomPath(room, "/ask"), { text, image: state.photo ?? undefined }, ANSWER_WAIT_MS);
      update({ photo: null });
      if (state.room === room) showLive({ ...bubble, at });
      if (!currentRoom()) await refresh(); // The question has made the room.
    } else {
      await sendInCall(text);
      // Only the journal proves that it arrived: an agent that has just died still looks present.
      const arrived = await cameTrue(() => !state.live.some((entry) => entry.key === key), RECEIPT_WAIT_MS);
      if (!arrived) throw new Error("The assistant did not get that. Your words are kept.");
    }
  } catch (error) {
    dropLive(key);
    throw error;
  }
}

/** @param {string} text */
async function sendInCall(text) {
  if (state.call === "idle") startCall();
  await cameTrue(() => isAgentReady(state) || state.call === "idle", AGENT_WAIT_MS);
  await Promise.all([photoSent, tracksPublished()]);
  const room = joinedRoom();
  if (!room || !isAgentReady(state)) throw new Error("Not sent: the assistant isn’t here. Your words are kept.");
  startWait();
  await room.localParticipant.sendText(text, { topic: "lk.chat" });
}

export function superviseTurns() {
  const readyAgent = () => (isAgentReady(state) ? state.agent : null);

  let held = false;
  const sendHold = () => {
    if (state.holding || held) tellAgent("roomtone.hold", state.holding ? "down" : "up");
    held = state.holding;
  };
  watch(() => [state.holding, readyAgent()], sendHold);

  // The photo goes ahead, so that it is there for a spoken question too. An empty one withdraws it.
  let offered = false;
  const sendPhoto = () => {
    const [agent, photo] = [readyAgent(), state.photo];
    if (!agent || !(photo || offered)) return;
    offered = photo !== null;
    const options = { topic: "roomtone.photo", mimeType: "image/jpeg", destinationIdentities: [agent] };
    photoSent = photoSent
      .then(async () => {
        const writer = await joinedRoom()?.localParticipant.streamBytes(options);
        if (photo) await writer?.write(bytesOf(photo));
        await writer?.close();
      })
      .catch(() => photo && toast("The photo could not be sent. Attach it again."));
  };
  watch(() => [state.photo, readyAgent()], sendPhoto);

  watch(
    () => [state.room],
    () => update({ photo: null }),
  );
}
