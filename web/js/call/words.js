// Live words from the room: both sides' speech, and what others type.

/** @import { Room } from "livekit-client" */
/** @import { Entry } from "../types.js" */
import { keepCutShort, showLive } from "../box/journal.js";
import { state, watch } from "../state.js";

/** @param {Room} room @param {AbortSignal} until */
export function followWords(room, until) {
  /** @param {string} identity */
  const nameOf = (identity) => room.getParticipantByIdentity(identity)?.name || "Someone";
  /** @param {Entry} entry */
  const show = (entry) => until.aborted || showLive(entry);

  room.registerTextStreamHandler("lk.transcription", async (reader, { identity }) => {
    const attributes = reader.info.attributes ?? {};
    const base = { key: attributes["lk.segment_id"] ?? reader.info.id, at: new Date().toISOString() };
    let text = "";
    try {
      // The agent's words are one stream of additions; a person's are a whole new stream for each guess.
      if (room.getParticipantByIdentity(identity)?.isAgent) {
        for await (const addition of reader) {
          text += addition;
          show({ ...base, side: "assistant", text, partial: true });
        }
        show({ ...base, side: "assistant", text });
      } else {
        text = await reader.readAll();
        const partial = reader.info.attributes?.["lk.transcription_final"] !== "true";
        show({ ...base, side: "person", speaker: nameOf(identity), text, partial });
      }
    } catch {
      closePartials(base.key); // Its sender left in mid-sentence.
    }
  });

  room.registerTextStreamHandler("lk.chat", async (reader, { identity }) => {
    const text = await reader.readAll().catch(() => "");
    show({
      key: reader.info.id,
      at: new Date().toISOString(),
      side: "person",
      speaker: nameOf(identity),
      text,
      typed: true,
    });
  });

  const closeAll = () => closePartials();
  watch(() => [state.agent], closeAll, until);
  until.addEventListener("abort", closeAll);
}

/** Nobody will finish these now. @param {string} [only] the key of one */
function closePartials(only) {
  for (const entry of state.live) {
    if (!entry.partial || entry.typed || (only && entry.key !== only)) continue;
    if (entry.side === "assistant") keepCutShort(entry.key);
    else showLive({ ...entry, partial: false });
  }
}
