// What the page says when something is wrong: the cause, the remedy and one button.

/** @import { CaptureProblem, Fault, Status } from "./types.js" */
/** @import { Platform } from "./browser/platform.js" */

/** @param {string} title @param {string} remedy @returns {Fault} */
export const retryable = (title, remedy) => ({ title, remedy, button: "Try again", action: "retry" });

/** The box writes for a terminal, with commands in backticks. @param {string} message */
export const quoted = (message) => message.replace(/`([^`]+)`/g, "“$1”");

export const BOX_DOWN = retryable(
  "Can’t reach the box",
  "Check that it is switched on and that you are on its Wi-Fi. This page keeps trying.",
);
export const BUSY = retryable(
  "The assistant is busy",
  "The box is talking in as many rooms as it can. You will be let in when one of them hangs up.",
);
export const NO_SIGNALLING = retryable(
  "The call can’t be set up",
  "The box answers, but its media server does not. Run “roomtone doctor” on the box.",
);
export const NO_MEDIA = retryable(
  "Sound can’t get through",
  "Turn off any VPN and leave the guest Wi-Fi. If the box has a firewall, “roomtone doctor” names the ports to open.",
);
/** @type {Fault} */
export const NO_OWN_ADDRESS = {
  title: "Firefox needs the microphone",
  remedy: "On a network with no router, it can call only once the microphone is allowed. You can still type.",
  button: "Use the microphone",
  action: "microphone",
};
export const NO_WEBRTC = retryable(
  "This browser can’t make calls",
  "Update it, or turn off the extension or setting that blocks WebRTC. Typing still works.",
);

/** @type {Fault} */
export const PLAYBACK_BLOCKED = {
  title: "Sound is paused",
  remedy: "The browser needs one tap before it plays the assistant’s voice.",
  button: "Tap to hear",
  action: "play",
};

/** @type {Fault} */
export const AGENT_DISMISSED = {
  title: "The assistant was sent out",
  remedy: "It hears nothing in this room until someone calls it in.",
  button: "Call it in",
  action: "summon",
};

/** Why no conversation could be had now, if that is so. @param {Status | null} status */
export function boxUnwell(status) {
  if (!status || Object.values(status.parts).every(Boolean)) return null;
  return retryable("The box isn’t ready", status.problems[0] ?? "It may be starting. If this lasts, tell its owner.");
}

/** @param {Status | null} status @returns {Fault} */
export const agentMissing = (status) => ({
  title: "The assistant isn’t here",
  remedy: status?.problems[0] ?? "The box keeps sending for it. If it stays away, run “roomtone doctor” there.",
  button: "Call it in",
  action: "summon",
});

/** Where each browser keeps a permission that was refused. @param {string} device @param {Platform} platform */
function howToAllow(device, { system, browser, installed }) {
  if (system === "ios" && installed) return `Close this app, open it again and tap Allow.`;
  if (system === "ios" && browser === "safari")
    return `In Safari, tap the page menu in the address bar, then Website Settings, and set ${device} to Allow.`;
  if (system === "ios") return `Open Settings, choose this browser and turn on ${device}. Then reload.`;
  if (browser === "safari") return `Open Safari, Settings for This Website, and set ${device} to Allow.`;
  if (browser === "firefox")
    return `In Firefox, open the permissions beside the address and clear the block on ${device}.`;
  if (installed) return `Open this app’s info, then its site settings, and allow ${device}.`;
  if (system === "android") return `Tap the icon left of the address, then Permissions, and turn on ${device}.`;
  return `Click the icon left of the address and turn on ${device}.`;
}

/** For whoever sets up a device that stays, when the page cannot keep its screen on. @param {Platform} platform */
export function howToStayAwake({ system }) {
  const remedy =
    system === "android"
      ? "Turn off Battery Saver. If this message stays, keep it charging and turn on Stay awake, under Developer options in Settings."
      : system === "ios"
        ? "Turn off Low Power Mode, and in Settings, Display & Brightness, set Auto-Lock to Never."
        : "In the system’s power settings, set the screen never to turn off.";
  return `This page can’t keep the screen on, and may stop listening when it goes off. ${remedy}`;
}

/**
 * @param {"Microphone" | "Camera"} device
 * @param {CaptureProblem} problem
 * @param {Platform} platform
 * @returns {{title: string, remedy: string}}
 */
export function captureFault(device, problem, platform) {
  const name = device.toLowerCase();
  return {
    denied: { title: `The ${name} is blocked`, remedy: howToAllow(device, platform) },
    missing: { title: `No ${name} found`, remedy: "Plug one in, or use another device." },
    busy: { title: `The ${name} is in use`, remedy: "End the call or close the app that has it." },
    lost: { title: `The ${name} stopped`, remedy: "A call or the lock screen took it. One tap brings it back." },
    insecure: { title: `The ${name} needs HTTPS`, remedy: "Open this page from the box’s QR code." },
  }[problem];
}

/** @param {CaptureProblem} problem @param {Platform} platform @returns {Fault} */
export function microphoneFault(problem, platform) {
  const { title, remedy } = captureFault("Microphone", problem, platform);
  return { title, remedy: `${remedy} You can still type.`, button: "Use the microphone", action: "microphone" };
}
