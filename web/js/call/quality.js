// Connection quality and lost audio, read only while they are on display.

/** @import { Room } from "livekit-client" */
/** @import { Sdk } from "./sdk.js" */
import { state, update } from "../state.js";
import { agentIn } from "./agent.js";

const POLL_MS = 2000;

/** @param {Room} room @param {Sdk} sdk @param {AbortSignal} until */
export function followQuality(room, sdk, until) {
  const timer = setInterval(async () => {
    if (!state.showLatency) return;
    const [voice] = agentIn(room, sdk)?.audioTrackPublications.values() ?? [];
    const report = await voice?.track?.getRTCStatsReport().catch(() => undefined);
    const sound = [...(report?.values() ?? [])].find(({ type }) => type === "inbound-rtp");
    const lost = Math.max(0, sound?.packetsLost ?? 0);
    const lostShare = sound?.packetsReceived ? lost / (lost + sound.packetsReceived) : null;
    if (!until.aborted) update({ quality: room.localParticipant.connectionQuality, lostShare });
  }, POLL_MS);
  until.addEventListener("abort", () => {
    clearInterval(timer);
    update({ quality: null, lostShare: null });
  });
}
