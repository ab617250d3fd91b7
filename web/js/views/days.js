// The days of the week, to tick.

import { DAY_NAMES } from "../countdown.js";
import { h } from "./dom.js";

/** @param {number[]} chosen Monday is 0 */
export const dayPicker = (chosen) =>
  h(
    "div",
    { className: "days", role: "group", "aria-label": "On these days" },
    ...DAY_NAMES.map((name, day) =>
      h("label", {}, h("input", { type: "checkbox", defaultChecked: chosen.includes(day) }), name),
    ),
  );

/** @param {HTMLElement} picker */
export const daysChosen = (picker) =>
  [...picker.querySelectorAll("input")].flatMap((box, day) => (box.checked ? day : []));
