// The controls that the sheets are made of.

/** @import { Child } from "./dom.js" */
/** @import { IconName } from "./icons.js" */
import { messageOf } from "../box/api.js";
import { toast } from "../state.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

// A button that was armed and then left alone must not stay dangerous.
const CONFIRM_MS = 5000;

/** Runs an action and shows why it failed, if it does. @param {() => unknown} action */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    toast(messageOf(error));
  }
}

/** @param {string} label @param {() => unknown} action */
export const button = (label, action, kind = "") =>
  h(
    "button",
    { type: "button", className: `button ${kind}`, "data-key": label, onclick: () => attempt(action) },
    label,
  );

/** @param {IconName} name @param {string} label @param {() => unknown} action */
export const iconButton = (name, label, action, key = label) =>
  h(
    "button",
    { type: "button", className: "round", "aria-label": label, "data-key": key, onclick: () => attempt(action) },
    icon(name),
  );

/** A button for what cannot be undone: it takes a second tap. @param {string} label @param {string} question @param {() => unknown} action */
export function dangerButton(label, question, action) {
  let timer = 0;
  /** @param {boolean} armed */
  const arm = (armed) => {
    clearTimeout(timer);
    element.classList.toggle("danger", armed);
    element.textContent = armed ? question : label;
    if (armed) timer = setTimeout(() => arm(false), CONFIRM_MS);
  };
  const element = button(
    label,
    () => {
      const confirmed = element.classList.contains("danger");
      arm(!confirmed);
      return confirmed && action();
    },
    "warning",
  );
  element.setAttribute("aria-live", "polite");
  return element;
}

/**
 * One line to type, and a button. The words stay if `submit` fails.
 * @param {string} label
 * @param {string} action
 * @param {number} maxLength
 * @param {(text: string) => Promise<unknown>} submit
 */
export function textForm(label, action, maxLength, submit, value = "") {
  const input = h("input", { required: true, maxLength, value, placeholder: label, "aria-label": label, dir: "auto" });
  const form = h("form", { className: "inline" }, input, h("button", { className: "button" }, action));
  form.onsubmit = (event) => {
    event.preventDefault();
    const text = input.value;
    input.value = ""; // At once, so that the next one can be typed.
    attempt(() =>
      submit(text.trim()).catch((error) => {
        input.value ||= text;
        throw error;
      }),
    );
  };
  return form;
}

/** @param {string} title @param {Child} [detail] */
export const titled = (title, detail) =>
  h("span", { className: "titled" }, h("span", { dir: "auto" }, title), detail && h("small", {}, detail));

/** @param {Child[]} children */
export const row = (...children) => h("div", { className: "row" }, ...children);

/** @param {Child[]} children */
export const group = (...children) => h("div", { className: "group" }, ...children);

/** @param {string} text */
export const heading = (text) => h("h3", {}, text);

/** @param {Child[]} children */
export const note = (...children) => h("p", { className: "note" }, ...children);

/** @param {string} text @param {"good" | "bad" | "plain"} tone */
export const badge = (text, tone = "plain") => h("span", { className: `badge ${tone}` }, text);

/** @param {string} title @param {string} detail @param {boolean} checked @param {(on: boolean) => unknown} change */
export function toggle(title, detail, checked, change) {
  const input = h("input", { type: "checkbox", role: "switch", className: "switch", checked, "data-key": title });
  input.onchange = () => attempt(() => change(input.checked));
  return h("label", { className: "row" }, titled(title, detail), input);
}

/**
 * @param {string} name of the group of choices
 * @param {string} value
 * @param {boolean} checked
 * @param {() => unknown} choose
 * @param {Child} label
 */
export function radio(name, value, checked, choose, label) {
  const input = h("input", { type: "radio", name, checked, "data-key": `${name} ${value}` });
  input.onchange = () => attempt(choose);
  return h("label", { className: "row choice" }, input, label);
}

/**
 * @param {string} label
 * @param {[value: string, text: string][]} options
 * @param {string} value
 * @param {(value: string) => unknown} change
 */
export function select(label, options, value, change) {
  const list = options.map(([id, text]) => h("option", { value: id, selected: id === value }, text));
  const input = h("select", { "data-key": label, "aria-label": label }, ...list);
  input.onchange = () => attempt(() => change(input.value));
  return h("label", { className: "row" }, h("span", {}, label), input);
}

/**
 * @param {string} label
 * @param {{min: number, max: number, step: number, value: number, format: (value: number) => string}} range
 * @param {{onInput?: (value: number) => unknown, onChange?: (value: number) => unknown}} handlers
 */
export function slider(label, { min, max, step, value, format }, { onInput, onChange }) {
  const bounds = { min: String(min), max: String(max), step: String(step), value: String(value) };
  const input = h("input", { type: "range", ...bounds, "aria-label": label, "data-key": label });
  const shown = h("span", { className: "value", "aria-hidden": "true" });
  const show = () => {
    shown.textContent = format(input.valueAsNumber);
    input.setAttribute("aria-valuetext", shown.textContent);
    input.style.setProperty("--filled", `${(100 * (input.valueAsNumber - min)) / (max - min)}%`);
  };
  input.oninput = () => {
    show();
    onInput?.(input.valueAsNumber);
  };
  input.onchange = () => attempt(() => onChange?.(input.valueAsNumber));
  show();
  return h("label", { className: "row" }, h("span", {}, label), input, shown);
}
