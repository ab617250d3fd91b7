// A typed message, in a call or outside one.

import { ApiError, api, roomPath } from "../box/api.js";
import { refresh } from "../box/health.js";
import { dropLive, showLive } from "../box/journal.js";
import { isAgentReady } from "../phase.js";
import { currentRoom, isPaired, myName, roomAsTyped, roomTitle, state, toast, update } from "../state.js";
import { cameTrue } from "../time.js";
import { joinedRoom, startCall } from "./call.js";
import { startWait } from "./meter.js";
import { photoSent, spendPhoto } from "./photo.js";
import { tracksPublished } from "./publish.js";

const AGENT_WAIT_MS = 15_000;
// An agent with nothing else to do has taken up a message by then, or never got it.
const RECEIPT_WAIT_MS = 15_000;
// Past the box's own deadlines for an agent and its reply, whose errors say more.
const ANSWER_WAIT_MS = 150_000;

let typedCount = 0;

/** Asks outside a call. The orb shows meanwhile that an answer is coming. @param {string} path @param {object} body */
export async function awaitAnswer(path, body) {
  update({ asking: state.asking + 1 });
  try {
    return await api("POST", path, body, ANSWER_WAIT_MS);
  } finally {
    update({ asking: state.asking - 1 });
  }
}

/** Rejects, with a message that can be shown, if the text did not get through. @param {string} text */
export async function sendTyped(text) {
  const key = `typed-${++typedCount}`;
  const bubble = /** @type {const} */ ({ key, side: "person", speaker: myName(), text, typed: true });
  const at = new Date().toISOString();
  const { room, photo } = state;
  // Only the journal proves that it arrived: an agent that has just died still looks present.
  const hasArrived = () => !state.live.some((entry) => entry.key === key);
  showLive({ ...bubble, at, partial: true });
  try {
    if (state.call === "idle" && isPaired()) {
      spendPhoto(photo);
      const answer = await awaitAnswer(roomPath(roomAsTyped(), "/ask"), { text, image: photo ?? undefined });
      if (state.room === room) showLive({ ...bubble, at });
      if (!currentRoom()) await refresh();
      if (answer.new_room) toast(`${roomTitle(room)} is a new room.`);
    } else {
      await sendInCall(text, photo);
      await receipt(hasArrived);
    }
  } catch (error) {
    // Handing the words back would have them asked twice. The journal brings the answer when the box is back.
    if (error instanceof ApiError && hasArrived() && state.room === room)
      return error.code === "unreachable" ? undefined : toast(error.message);
    dropLive(key);
    if (state.room === room && state.screen === "room") update({ photo: state.photo ?? photo });
    throw error;
  }
}

/** @param {string} text @param {string | null} photo */
async function sendInCall(text, photo) {
  if (state.call === "idle") startCall();
  await cameTrue(() => isAgentReady(state) || state.call === "idle", AGENT_WAIT_MS);
  await Promise.all([photoSent(), tracksPublished()]);
  const room = joinedRoom();
  const notSent = new Error("Not sent: the assistant isn’t here. Your words are kept.");
  if (!room || !isAgentReady(state)) throw notSent;
  startWait();
  // The words can reach the agent before the news of a camera that was just turned on, so they name it.
  const [camera = ""] = room.localParticipant.videoTrackPublications.keys();
  const options = { topic: "lk.chat", attributes: { "roomtone.camera": camera } };
  await room.localParticipant.sendText(text, options).catch(() => Promise.reject(notSent));
  spendPhoto(photo);
}

/** A message waits its turn for as long as the agent that got it is busy. @param {() => boolean} hasArrived */
async function receipt(hasArrived) {
  const { agent } = state;
  const isQueued = () => state.agent === agent && ["thinking", "speaking"].includes(state.agentState ?? "");
  while (await cameTrue(() => hasArrived() || isQueued(), RECEIPT_WAIT_MS)) {
    if (hasArrived()) return;
    await cameTrue(() => hasArrived() || !isQueued(), Number.POSITIVE_INFINITY);
  }
  throw new Error("The assistant did not get that. Your words are kept.");
}
