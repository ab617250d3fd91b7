// The call's controls, within reach of a thumb.

import { closeCamera, openCamera } from "../browser/camera.js";
import { settle } from "../browser/taps.js";
import { hangUp, startCall } from "../call/call.js";
import { press, release } from "../call/turns.js";
import { state, update, watch } from "../state.js";
import { byId } from "./dom.js";
import { icon } from "./icons.js";

export function mountDock() {
  const [start, controls, hold] = [byId("start"), byId("call-controls"), byId("hold")];
  start.onclick = startCall;
  byId("hang-up").onclick = hangUp;
  byId("mute").onclick = () => update({ muted: !state.muted });
  byId("camera").onclick = () => (state.camera ? closeCamera() : openCamera());
  mountHold(hold);

  watch(
    () => [state.call === "idle"],
    () => {
      const hadFocus = start.parentElement?.contains(document.activeElement);
      // It takes the place of Hang up, and opens the microphone.
      if (start.hidden) settle(start);
      start.hidden = state.call !== "idle";
      controls.hidden = state.call === "idle";
      if (hadFocus) (start.hidden ? hold : start).focus();
    },
  );
  watch(
    () => [state.muted, state.camera, state.holding],
    () => {
      byId("mute").setAttribute("aria-pressed", String(state.muted));
      byId("mute").replaceChildren(icon(state.muted ? "microphone-off" : "microphone"));
      byId("camera").setAttribute("aria-pressed", String(state.camera !== null));
      hold.setAttribute("aria-pressed", String(state.holding));
    },
  );
  watch(
    () => [state.microphoneLevel],
    () => byId("bars").style.setProperty("--level", state.microphoneLevel.toFixed(2)),
  );
}

/** @param {HTMLElement} hold */
function mountHold(hold) {
  let lastDirectUse = Number.NEGATIVE_INFINITY;
  const letGo = () => {
    lastDirectUse = performance.now();
    release();
  };
  hold.onpointerdown = (event) => {
    if (event.button !== 0) return;
    hold.setPointerCapture(event.pointerId);
    press();
  };
  hold.onpointerup = hold.onpointercancel = letGo;
  hold.oncontextmenu = (event) => event.preventDefault();
  // Enter, a screen reader and a switch cannot hold anything: for them one press begins and the next ends.
  hold.onclick = ({ detail }) => {
    if (detail === 0 && performance.now() - lastDirectUse > 100) (state.holding ? release : press)();
  };

  // Space keeps its usual meaning in fields and dialogs, and on a button that was reached by keyboard.
  let tabbed = false;
  let spaceDown = false;
  addEventListener("pointerdown", () => {
    tabbed = false;
  });
  addEventListener("keydown", (event) => {
    tabbed ||= event.key === "Tab";
    if (event.code !== "Space" || state.call === "idle") return;
    const target = event.target instanceof Element && event.target !== hold ? event.target : null;
    if (target?.closest(tabbed ? "input, dialog, button" : "input, dialog")) return;
    event.preventDefault();
    spaceDown = true;
    if (!event.repeat) press();
  });
  addEventListener("keyup", (event) => {
    if (event.code !== "Space" || !spaceDown) return;
    event.preventDefault();
    spaceDown = false;
    letGo();
  });
  // The release would go to another window, and the floor would be held for ever.
  addEventListener("blur", letGo);
}
