// The orb, its caption and the camera's picture.

/** @import { Fault } from "../types.js" */
import { refresh } from "../box/health.js";
import { flipCamera } from "../browser/camera.js";
import { openMicrophone } from "../browser/microphone.js";
import { resumePlayback } from "../browser/player.js";
import { startCall } from "../call/call.js";
import { requestToken } from "../call/connect.js";
import { interrupt } from "../call/turns.js";
import { overhears } from "../phase.js";
import { isPaired, state, update, watch } from "../state.js";
import { caption, currentPhase, HINTS } from "./caption.js";
import { attempt } from "./controls.js";
import { byId, setText } from "./dom.js";
import { whyPanel } from "./panels/why.js";
import { openSheet } from "./sheet.js";

/** @type {Record<Fault["action"], () => unknown>} */
const REMEDIES = {
  retry: () => (state.callFault ? startCall() : refresh()),
  microphone: openMicrophone,
  play: resumePlayback,
  dismiss: () => update({ turnFault: null }),
  summon: () => requestToken(state.room, false).then(refresh),
};

function remedy() {
  const { fault } = currentPhase();
  if (fault) attempt(REMEDIES[fault.action]);
}

/** What a tap on the orb does now. @returns {[label: string, action: (() => void) | null]} */
function orbAction() {
  const { phase, fault } = currentPhase();
  if (fault) return [fault.title, remedy];
  if (state.call === "idle") return ["Talk to the assistant", startCall];
  return ["Interrupt", phase === "speaking" || phase === "thinking" || state.ringing ? interrupt : null];
}

/** A ring round the orb runs down while a follow-up needs no name. @param {HTMLElement} orb */
function showFollowUp(orb) {
  const ring = orb.querySelector("circle");
  for (const animation of ring?.getAnimations() ?? []) animation.cancel();
  orb.classList.toggle("following-up", state.followUp !== null);
  if (!state.followUp) return;
  const { seconds } = state.followUp;
  const easing = matchMedia("(prefers-reduced-motion: reduce)").matches
    ? `steps(${Math.ceil(seconds) || 1})`
    : "linear";
  ring?.animate({ strokeDashoffset: ["0px", "100px"] }, { duration: seconds * 1000, easing, fill: "forwards" });
}

const offersWhy = () =>
  isPaired() &&
  state.ignoredLast &&
  overhears(state) &&
  !state.followUp &&
  ["resting", "listening"].includes(currentPhase().phase);

export function mountStage() {
  const orb = byId("orb");
  orb.onclick = () => orbAction()[1]?.();
  byId("remedy").onclick = remedy;
  byId("why").onclick = () => openSheet(whyPanel);
  byId("flip-camera").onclick = flipCamera;

  watch(
    () => [currentPhase().phase, ...caption(), state.call, state.ringing, offersWhy()],
    () => {
      const { phase, fault } = currentPhase();
      const [title, detail] = caption();
      const [label, action] = orbAction();
      orb.dataset.phase = byId("stage").dataset.phase = phase;
      orb.setAttribute("aria-label", label);
      orb.setAttribute("aria-disabled", String(!action));
      setText(byId("phase"), title);
      setText(byId("phase-detail"), detail);
      setText(byId("remedy"), fault?.button ?? "");
      byId("remedy").hidden = !fault;
      byId("why").hidden = !offersWhy();
      byId("phase-detail").hidden = offersWhy();
    },
  );
  watch(
    () => [state.followUp],
    () => showFollowUp(orb),
  );

  const level = () =>
    state.agentState === "speaking" ? state.agentLevel : currentPhase().phase === "hearing" ? state.microphoneLevel : 0;
  watch(
    () => [level()],
    () => orb.style.setProperty("--level", level().toFixed(2)),
  );

  let wasSpeaking = false;
  watch(
    () => [state.agentState],
    () => {
      if (wasSpeaking) update({ hintsShown: Math.min(HINTS, state.hintsShown + 1) });
      wasSpeaking = state.agentState === "speaking";
    },
  );

  watch(
    () => [state.tool],
    () => {
      byId("tool").hidden = !state.tool;
      byId("tool").textContent = state.tool;
    },
  );

  watch(
    () => [state.camera],
    () => {
      const view = byId("camera-view", HTMLVideoElement);
      view.srcObject = state.camera && new MediaStream([state.camera]);
      view.classList.toggle("mirrored", state.camera?.getSettings().facingMode === "user");
      byId("viewfinder").hidden = !state.camera;
      byId("room").classList.toggle("filming", state.camera !== null);
    },
  );
}
