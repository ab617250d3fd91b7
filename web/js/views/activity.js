// One call of a tool in the conversation: a line that unfolds.

/** @import { Entry, ToolEvent } from "../types.js" */
import { state } from "../state.js";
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

/** @param {ToolEvent} call @param {string} title @param {boolean} open */
function line(call, title, open) {
  const outcome = open ? (call.status === "awaiting" ? "Waiting for a yes" : "Running") : OUTCOMES[call.status];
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
    fill(this.element, line(call, text, open));
  }
}
