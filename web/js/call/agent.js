// Follows the room's agent, and its replacement when a worker dies.

/** @import { Room } from "livekit-client" */
/** @import { Sdk } from "./sdk.js" */
import { isAgentReady } from "../phase.js";
import { state, update, watch } from "../state.js";

// The box replaces a dead agent within about this time. After it, waiting is a fault.
const OVERDUE_MS = 12_000;

/** A killed agent lingers in the room beside its replacement, so the newest one counts. @param {Room} room @param {Sdk} sdk */
export function agentIn(room, sdk) {
  return [...room.remoteParticipants.values()]
    .filter((participant) => participant.kind === sdk.ParticipantKind.AGENT)
    .sort((a, b) => Number(a.joinedAt ?? 0) - Number(b.joinedAt ?? 0))
    .at(-1);
}

/**
 * The same value keeps its identity, so that what shows it is not begun again.
 * @template Value @param {string | undefined} attribute @param {Value} before @returns {Value}
 */
function parsed(attribute, before) {
  const value = attribute ? JSON.parse(attribute) : null;
  return JSON.stringify(value) === JSON.stringify(before) ? before : value;
}

/** @param {Room} room @param {Sdk} sdk @param {AbortSignal} until */
export function followAgent(room, sdk, until) {
  const look = () => {
    if (until.aborted) return;
    const agent = agentIn(room, sdk);
    const tracks = [...(agent?.audioTrackPublications.values() ?? [])];
    for (const track of tracks) if (!track.isDesired) track.setSubscribed(true);
    const voice = tracks.find(({ trackName }) => trackName !== "music");
    const music = tracks.find(({ trackName }) => trackName === "music");
    update({
      agent: agent?.identity ?? null,
      agentState: agent?.attributes["lk.agent.state"] ?? null,
      agentVoice: voice?.track?.mediaStreamTrack ?? null,
      music: music?.track?.mediaStreamTrack ?? null,
      playing: parsed(agent?.attributes["roomtone.playing"], state.playing),
      followUp: parsed(agent?.attributes["roomtone.window"], state.followUp),
      ringing: agent?.attributes["roomtone.ringing"] ?? "",
    });
  };
  // The SDK tells of a change before it has finished making it.
  const lookSoon = () => queueMicrotask(look);
  const { RoomEvent } = sdk;
  room
    .on(RoomEvent.Connected, lookSoon)
    .on(RoomEvent.Reconnected, lookSoon)
    .on(RoomEvent.ParticipantConnected, lookSoon)
    .on(RoomEvent.ParticipantDisconnected, lookSoon)
    .on(RoomEvent.ParticipantAttributesChanged, lookSoon)
    .on(RoomEvent.TrackPublished, lookSoon)
    .on(RoomEvent.TrackSubscribed, lookSoon)
    .on(RoomEvent.TrackUnsubscribed, lookSoon);

  let timer = 0;
  const isWaiting = () => state.call === "joined" && !isAgentReady(state);
  const timeTheWait = () => {
    clearTimeout(timer);
    // A fault of the agent that has gone says nothing about the next one.
    if (isWaiting()) update({ turnFault: null });
    if (isWaiting()) timer = setTimeout(() => update({ agentOverdue: true }), OVERDUE_MS);
    else update({ agentOverdue: false });
  };
  watch(() => [isWaiting()], timeTheWait, until);
  until.addEventListener("abort", () => {
    clearTimeout(timer);
    update({
      agent: null,
      agentState: null,
      agentVoice: null,
      music: null,
      playing: null,
      agentOverdue: false,
      followUp: null,
      ringing: "",
    });
  });
}
