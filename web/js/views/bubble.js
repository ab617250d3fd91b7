// One thing that was said.

/** @import { Entry } from "../types.js" */
import { copy } from "../browser/share.js";
import { assistantName } from "../state.js";
import { iconButton } from "./controls.js";
import { h, setText } from "./dom.js";

const TODAY = new Intl.DateTimeFormat(undefined, { hour: "numeric", minute: "2-digit" });
const EARLIER = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
});

/** @param {string} iso */
export function shortTime(iso) {
  const moment = new Date(iso);
  return (moment.toDateString() === new Date().toDateString() ? TODAY : EARLIER).format(moment);
}

/** @param {Entry} entry */
export const speakerOf = (entry) =>
  entry.side === "person" ? (entry.speaker ?? "") : entry.side === "fault" ? "Something went wrong" : assistantName();

export class Bubble {
  #name = h("bdi", { className: "name" });
  #time = h("time");
  #mark = h("span", { className: "mark" });
  #words = h("p", { className: "words", dir: "auto" });
  /** @type {Entry | null} */
  #shown = null;

  element = h(
    "li",
    {},
    h("div", { className: "byline" }, this.#name, this.#time, this.#mark),
    h(
      "div",
      { className: "said" },
      this.#words,
      iconButton("copy", "Copy", () => copy(this.#words.textContent)),
    ),
  );

  /** @param {Entry} entry */
  show(entry) {
    if (entry === this.#shown) return;
    if (entry.at !== this.#shown?.at) {
      this.#time.dateTime = entry.at;
      setText(this.#time, shortTime(entry.at));
    }
    this.#shown = entry;
    const className = `bubble ${entry.side}${entry.partial ? " partial" : ""}`;
    if (this.element.className !== className) this.element.className = className;
    setText(this.#name, speakerOf(entry));
    setText(this.#mark, entry.interrupted ? "Interrupted" : entry.withImage ? "With a picture" : "");
    setText(this.#words, [entry.text.trim(), entry.remedy].filter(Boolean).join("\n"));
  }
}
