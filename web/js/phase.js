// Which one state the orb shows. Pure: the order of the rules is their priority.

/** @import { Fault, Phase, State } from "./types.js" */
/** @import { Platform } from "./browser/platform.js" */
import { AGENT_DISMISSED, agentMissing, BOX_DOWN, boxUnwell, microphoneFault, PLAYBACK_BLOCKED } from "./faults.js";

/** @param {State} state */
const roomOf = (state) => state.rooms.find((room) => room.name === state.room);

/** @param {State} state */
export const isPushToTalk = (state) => roomOf(state)?.attention === "push";

/** Whether most of what is heard here may be meant for somebody else. @param {State} state */
export const overhears = (state) => ["wake", "ambient"].includes(roomOf(state)?.attention ?? "");

/** Whether speech that begins now needs the name. Live words come only once it has been said. @param {State} state */
const awaitsName = (state) =>
  roomOf(state)?.attention === "wake" &&
  !state.followUp &&
  !state.live.some(({ side, partial, typed }) => side === "person" && partial && !typed);

/** Whether what is said to this device leaves it. @param {State} state */
export const isMicrophoneOpen = (state) => state.holding || !(state.muted || isPushToTalk(state));

/** @param {State} state */
export const isAgentReady = (state) =>
  state.call === "joined" && state.agentState !== null && state.agentState !== "initializing";

/** @param {State} state @param {Platform} platform @returns {{phase: Phase, fault?: Fault}} */
export function phaseOf(state, platform) {
  /** @param {Fault} fault @returns {{phase: Phase, fault: Fault}} */
  const failing = (fault) => ({ phase: "fault", fault });

  if (state.callFault) return failing(state.callFault);
  if (state.call === "idle") {
    const fault = state.reachable ? boxUnwell(state.status) : BOX_DOWN;
    return fault ? failing(fault) : { phase: state.asking > 0 ? "thinking" : "idle" };
  }
  if (state.call !== "joined") return { phase: state.call };
  if (!isAgentReady(state)) {
    if (roomOf(state)?.dismissed) return failing(AGENT_DISMISSED);
    return state.agentOverdue ? failing(agentMissing(state.status)) : { phase: "waiting" };
  }
  if (state.playbackBlocked) return failing(PLAYBACK_BLOCKED);
  if (state.holding && state.microphoneSent) return { phase: "hearing" };
  if (state.agentState === "speaking" || state.agentState === "thinking") return { phase: state.agentState };
  if (state.microphoneProblem) return failing(microphoneFault(state.microphoneProblem, platform));
  // "Listening" is a promise: it is not made before the microphone reaches the room.
  if (!state.microphoneSent) return { phase: "connecting" };
  // The television is not "you".
  if (state.voiced && !awaitsName(state)) return { phase: "hearing" };
  if (state.turnFault) return failing(state.turnFault);
  if (!isMicrophoneOpen(state)) return { phase: "muted" };
  return { phase: awaitsName(state) ? "resting" : "listening" };
}
