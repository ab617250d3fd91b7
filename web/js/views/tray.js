// What is under way in the room: timers, a job in the background, and whatever is ringing.

import { taskOf } from "../box/open-calls.js";
/** @import { Timer } from "../types.js" */
import { boxNow, cancelTimer } from "../box/timers.js";
import { interrupt } from "../call/turns.js";
import { countdown, timerName } from "../countdown.js";
import { capitalised, state, toast, watch } from "../state.js";
import { shortTime } from "./bubble.js";
import { iconButton } from "./controls.js";
import { byId, fill, h, setText } from "./dom.js";
import { icon } from "./icons.js";

let ticker = 0;

/** @param {string} name @param {Node | string} value */
const readout = (name, value) => h("span", { className: "readout" }, h("bdi", {}, name), value);

/** @param {Timer} timer @param {HTMLElement} left */
function timerCard(timer, left) {
  const name = timerName(timer);
  const cancel = () => cancelTimer(timer).then(() => toast(`Cancelled: ${name}`));
  return h("li", {}, icon("timer"), readout(name, left), iconButton("close", `Cancel ${name}`, cancel, timer.id));
}

function draw() {
  const clocks = state.timers.map((timer) => ({ timer, left: h("span", { role: "timer" }) }));
  const jobs = state.openCalls.map(taskOf).filter((task) => task !== null);
  fill(
    byId("under-way"),
    ...clocks.map(({ timer, left }) => timerCard(timer, left)),
    ...jobs.map((task) => h("li", { className: "job" }, icon("tool"), readout("Working on", h("span", {}, task)))),
  );
  byId("under-way").hidden = clocks.length + jobs.length === 0;

  const tick = () => {
    clearTimeout(ticker);
    let nextMs = Number.POSITIVE_INFINITY;
    for (const { timer, left } of clocks) {
      const shown = countdown(timer, boxNow());
      setText(left, shown.left ?? shortTime(timer.due));
      nextMs = Math.min(nextMs, shown.changesInMs);
    }
    const [next] = clocks;
    setText(byId("wall-timer"), next ? `${timerName(next.timer)} · ${next.left.textContent}` : "");
    if (Number.isFinite(nextMs)) ticker = setTimeout(tick, nextMs);
  };
  tick();
}

export function mountTray() {
  byId("stop-ringing").onclick = interrupt;
  watch(() => [state.timers, state.openCalls], draw);
  const isOccupied = () => Boolean(state.timers.length || state.ringing || state.openCalls.some(taskOf));
  watch(
    () => [isOccupied()],
    () => byId("room").classList.toggle("occupied", isOccupied()),
  );
  watch(
    () => [state.ringing],
    () => {
      setText(byId("ringing-name"), capitalised(state.ringing));
      byId("ringing").hidden = !state.ringing;
    },
  );
}
