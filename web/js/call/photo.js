// The attached photo's way to the agent. It belongs to the first question that is asked after it was attached.

import { bytesOf } from "../browser/photo.js";
import { isAgentReady } from "../phase.js";
import { myName, state, toast, update, watch } from "../state.js";
import { joinedRoom } from "./call.js";

/** @type {Promise<unknown>} */
let sending = Promise.resolve();
/** Whether the agent holds a photo that no question has taken. */
let offered = false;

const readyAgent = () => (isAgentReady(state) ? state.agent : null);

/** Resolves when the agent has the photo that is attached now. */
export const photoSent = () => sending;

/** A question has it now. One that was attached since stays. @param {string | null} photo */
export function spendPhoto(photo) {
  if (!photo || state.photo !== photo) return;
  offered = false;
  update({ photo: null });
}

/** The photo goes ahead, so that it is there for a spoken question too. An empty one withdraws it. */
function send() {
  const [agent, photo] = [readyAgent(), state.photo];
  if (!agent || !(photo || offered)) return;
  offered = photo !== null;
  const options = { topic: "roomtone.photo", mimeType: "image/jpeg", destinationIdentities: [agent] };
  sending = sending
    .then(async () => {
      const writer = await joinedRoom()?.localParticipant.streamBytes(options);
      if (photo) await writer?.write(bytesOf(photo));
      await writer?.close();
    })
    .catch(() => photo && toast("The photo could not be sent. Attach it again."));
}

export function supervisePhoto() {
  watch(() => [state.photo, readyAgent()], send);

  /** Speech that has ended and is not in the journal yet, with the photo that was attached then. */
  const saidWith = new Map();
  watch(
    () => [state.live],
    () => {
      for (const { key, side, partial, typed } of state.live)
        if (side === "person" && !partial && !typed && !saidWith.has(key)) saidWith.set(key, state.photo);
    },
  );
  watch(
    () => [state.arrived],
    () => {
      if (state.arrived?.side !== "person") return;
      const { key, asker, speaker, spoken, withImage } = state.arrived;
      const photo = saidWith.has(key) ? saidWith.get(key) : state.photo;
      saidWith.delete(key);
      const mine = asker && state.deviceId ? asker === state.deviceId : speaker === myName();
      if (!mine || !spoken || !withImage) return;
      spendPhoto(photo);
      if (state.photo) send(); // The agent lets go of whichever it holds when it takes up a question.
    },
  );
  watch(
    () => [state.room, state.screen],
    () => {
      saidWith.clear();
      update({ photo: null });
    },
  );
}
