// What is under way in the room: timers, a job in the background, and whatever is ringing.

/** @import { Timer } from "../types.js" */
import { taskOf } from "../box/open-calls.js";
import { boxNow, cancelTimer } from "../box/timers.js";
import { settle } from "../browser/taps.js";
import { countdown, repeatText, timerName } from "../countdown.js";
import { stopRinging, whatRings } from "../ringing.js";
import { roomTitle, shortTime, state, watch } from "../state.js";
import { iconButton } from "./controls.js";
import { byId, h, keepInReach, setText } from "./dom.js";
import { icon } from "./icons.js";
import { timerPanel } from "./panels/timer.js";
import { Rows } from "./rows.js";
import { openSheet } from "./sheet.js";

/** @typedef {{id: string, timer?: Timer, task?: string}} Card */

// The finger that cancelled a timer has left by then, and the gap can close.
const GAP_MS = 2000;

const list = byId("under-way");
let ticker = 0;
let tidier = 0;

/** @param {Timer} timer */
const leftOf = (timer) => countdown(timer, boxNow()).left ?? shortTime(timer.due);

/** @param {Node} name @param {Node} value */
const readout = (name, value) => h("span", { className: "readout" }, name, value);

/** @param {Timer} timer */
function timerCard(timer) {
  const [name, left] = [h("bdi"), h("span", { role: "timer" })];
  const cancel = iconButton("close", `Cancel ${timerName(timer)}`, () => cancelTimer(timer));
  /** @param {Card} card */
  const show = (card) => {
    timer = card.timer ?? timer;
    const label = `${timerName(timer)}${timer.room === state.room ? "" : ` · ${roomTitle(timer.room)}`}`;
    cancel.setAttribute("aria-label", `Cancel ${label}`);
    setText(name, [label, repeatText(timer.repeat)].filter(Boolean).join(" · "));
    setText(left, leftOf(timer));
  };
  const open = h(
    "button",
    { type: "button", className: "opener", "aria-haspopup": "dialog" },
    icon("timer"),
    readout(name, left),
  );
  open.onclick = () => openSheet(timerPanel(timer));
  return { element: h("li", {}, open, cancel), show };
}

/** @param {string | undefined} task */
const jobCard = (task) => ({
  element: h("li", { className: "job" }, icon("tool"), readout(h("bdi", {}, "Working on"), h("span", {}, task))),
});

const rows = new Rows(list, (/** @type {Card} */ { timer, task }) => (timer ? timerCard(timer) : jobCard(task)), "");

/** @returns {Card[]} */
const cards = () => [
  ...state.timers.map((timer) => ({ id: timer.id, timer })),
  ...state.openCalls.flatMap((call) => (taskOf(call) ? { id: call.call_id, task: taskOf(call) ?? "" } : [])),
];

/** Cancel buttons that `change` has moved take no tap yet. @param {() => void} change */
function rearrange(change) {
  const buttons = () => [...list.querySelectorAll("button")];
  const before = new Map(buttons().map((button) => [button, button.getBoundingClientRect().left]));
  change();
  list.hidden = list.childElementCount === 0;
  settle(...buttons().filter((button) => button.getBoundingClientRect().left !== before.get(button)));
  makeRoom();
}

function makeRoom() {
  byId("room").classList.toggle("occupied", !list.hidden || whatRings() !== "" || state.undoable.length > 0);
}

function tick() {
  clearTimeout(ticker);
  rows.show(cards());
  const next = state.timers.find(({ paused }) => !paused);
  setText(byId("wall-timer"), next ? `${timerName(next)} · ${leftOf(next)}` : "");
  const nextMs = Math.min(...state.timers.map((timer) => countdown(timer, boxNow()).changesInMs));
  if (Number.isFinite(nextMs)) ticker = setTimeout(tick, nextMs);
}

function draw() {
  rearrange(tick);
  clearTimeout(tidier);
  if (!list.hidden) tidier = setTimeout(() => rearrange(() => rows.tidy(cards())), GAP_MS);
}

export function mountTray() {
  keepInReach(byId("ringing"), "#sheet");
  byId("stop-ringing").onclick = stopRinging;
  watch(() => [state.timers, state.openCalls, state.me?.time_zone], draw);
  watch(() => [state.undoable], makeRoom);
  watch(
    () => [whatRings()],
    () => {
      // It comes up where the timers' crosses were, and pushes those down.
      if (byId("ringing").hidden !== !whatRings()) settle(byId("stop-ringing"), ...list.querySelectorAll("button"));
      setText(byId("ringing-name"), whatRings());
      byId("ringing").hidden = !whatRings();
      makeRoom();
    },
  );
}
