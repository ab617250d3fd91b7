// The controls that the sheets are made of.

/** @import { Child } from "./dom.js" */
/** @import { IconName } from "./icons.js" */
import { messageOf } from "../box/api.js";
import { settle } from "../browser/taps.js";
import { toast } from "../state.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

// A button that was armed and then left alone must not stay dangerous.
const CONFIRM_MS = 6000;
/** @type {Record<string, [shown: string, saved: string]>} */
const STATES = { range: ["value", "defaultValue"], "select-one": ["selected", "defaultSelected"] };

/** Runs an action and shows why it failed, if it does. @param {() => unknown} action */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    toast(messageOf(error));
  }
}

/**
 * Makes a control save each change. If that fails it goes back, so that it never looks saved when it is not.
 * The DOM's own defaults hold what was last saved.
 * @template {HTMLInputElement | HTMLSelectElement} Control
 * @param {Control} control
 * @param {() => unknown} save
 */
export function saving(control, save) {
  control.onchange = async () => {
    const radios = control.type === "radio" && [...document.getElementsByName(control.name)];
    const parts = radios || (control instanceof HTMLSelectElement ? [...control.options] : [control]);
    const [shown, saved] = STATES[control.type] ?? ["checked", "defaultChecked"];
    const chosen = parts.map((part) => Reflect.get(part, shown));
    try {
      await save();
      for (const [n, part] of parts.entries()) Reflect.set(part, saved, chosen[n]);
    } catch (error) {
      for (const part of parts) Reflect.set(part, shown, Reflect.get(part, saved));
      control.dispatchEvent(new Event("input"));
      toast(`Not saved. ${messageOf(error)}`);
    }
  };
  return control;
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

/** A button that takes a second, separate tap. @param {string} label @param {string} question @param {() => unknown} action */
export function dangerButton(label, question, action) {
  let timer = 0;
  /** @param {boolean} armed */
  const arm = (armed) => {
    clearTimeout(timer);
    element.classList.toggle("danger", armed);
    element.textContent = armed ? question : label;
    if (!armed) return;
    settle(element);
    timer = setTimeout(() => arm(false), CONFIRM_MS);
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
  const input = h("input", { maxLength, value, placeholder: label, "aria-label": label, dir: "auto" });
  const form = h("form", { className: "inline" }, input, h("button", { className: "button" }, action));
  form.onsubmit = (event) => {
    event.preventDefault();
    const text = input.value;
    if (!text.trim()) return input.focus();
    input.value = ""; // At once, so that the next one can be typed.
    attempt(() =>
      submit(text.trim()).catch((error) => {
        input.value = `${text} ${input.value}`.trim();
        throw error;
      }),
    );
  };
  return form;
}

/** A name that can be changed. Its button is lit while the name is not saved. @param {string} label @param {string} name @param {(name: string) => Promise<unknown>} save */
export function nameForm(label, name, save) {
  const input = h("input", { maxLength: 64, defaultValue: name, placeholder: label, "aria-label": label, dir: "auto" });
  const submit = h("button", { className: "button", "aria-label": `Save: ${label}` }, "Save");
  const form = h("form", { className: "inline" }, input, submit);
  const mark = () => submit.classList.toggle("primary", input.value.trim() !== input.defaultValue);
  input.oninput = mark;
  form.onsubmit = (event) => {
    event.preventDefault();
    const typed = input.value.trim();
    if (!typed) return input.focus();
    attempt(async () => {
      await save(typed);
      input.defaultValue = typed;
      mark();
    });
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
  const input = h("input", {
    type: "checkbox",
    role: "switch",
    className: "switch",
    defaultChecked: checked,
    "data-key": title,
  });
  saving(input, () => change(input.checked));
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
  const input = h("input", { type: "radio", name, defaultChecked: checked, "data-key": `${name} ${value}` });
  saving(input, choose);
  return h("label", { className: "row choice" }, input, label);
}

/**
 * @param {string} label
 * @param {[value: string, text: string][]} options
 * @param {string} value
 * @param {(value: string) => unknown} change
 */
export function select(label, options, value, change) {
  const list = options.map(([id, text]) => h("option", { value: id, defaultSelected: id === value }, text));
  const input = h("select", { "data-key": label, "aria-label": label }, ...list);
  saving(input, () => change(input.value));
  return h("label", { className: "row" }, h("span", {}, label), input);
}

/**
 * @param {string} label
 * @param {{min: number, max: number, step: number, value: number, format: (value: number) => string}} range
 * @param {{onInput?: (value: number) => unknown, onChange?: (value: number) => unknown}} handlers
 */
export function slider(label, { min, max, step, value, format }, { onInput, onChange }) {
  const bounds = { min: String(min), max: String(max), step: String(step), defaultValue: String(value) };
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
  saving(input, () => onChange?.(input.valueAsNumber));
  show();
  return h("label", { className: "row" }, h("span", {}, label), input, shown);
}
