// One call of a tool in the conversation: a line that unfolds, or a question with Yes and No.

/** @import { Entry, ToolEvent } from "../types.js" */
import { confirmCall } from "../call/turns.js";
import { state } from "../state.js";
import { button } from "./controls.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { structured } from "./shown.js";

/** @type {Record<ToolEvent["status"], string>} */
const OUTCOMES = {
  awaiting: "Not answered",
  started: "Started",
  done: "",
  declined: "Not allowed",
  failed: "Failed",
  cancelled: "Cancelled",
};

/** @param {ToolEvent} call @param {string} title */
const question = (call, title) =>
  h(
    "div",
    { className: "question", role: "group", "aria-label": "Needs your yes" },
    // The spoken question lists the arguments too, but cuts them short.
    h("p", { dir: "auto" }, (Object.keys(call.arguments ?? {}).length === 0 && call.question) || `${title}?`),
    structured(call.arguments),
    h(
      "div",
      { className: "inline" },
      button("No", () => confirmCall(call.call_id, false)),
      button("Yes", () => confirmCall(call.call_id, true), "primary"),
    ),
  );

/** @param {ToolEvent} call @param {string} title @param {boolean} running */
function line(call, title, running) {
  const outcome = running ? "Running" : OUTCOMES[call.status];
  const mark = call.status === "done" ? "check" : call.status === "failed" ? "alert" : "tool";
  const label = [icon(mark), h("span", {}, [title, outcome].filter(Boolean).join(" · "))];
  const details = [structured(call.arguments), call.result && h("p", { dir: "auto" }, call.result)];
  if (!details.some(Boolean)) return h("p", { className: "step" }, ...label);
  const summary = h("summary", { className: "step" }, ...label, icon("down"));
  return h("details", {}, summary, h("div", { className: "card" }, ...details));
}

export class Activity {
  element = h("li");
  #shown = "";

  /** @param {Entry} entry */
  show({ call, text }) {
    if (!call) return;
    const open = state.openCalls.some(({ call_id }) => call_id === call.call_id);
    if (this.#shown === `${call.status} ${open}`) return;
    this.#shown = `${call.status} ${open}`;
    this.element.className = `activity ${call.status}`;
    fill(this.element, open && call.status === "awaiting" ? question(call, text) : line(call, text, open));
  }
}
