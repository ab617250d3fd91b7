// One thing that was said.

/** @import { Entry } from "../types.js" */
import { copy } from "../browser/share.js";
import { runsIn } from "../markdown.js";
import { assistantName, shortTime } from "../state.js";
import { webAddress } from "../transcript.js";
import { connectHint } from "./connect-hint.js";
import { iconButton } from "./controls.js";
import { fill, h, setText } from "./dom.js";

/** A link's host is always in sight, since its words can claim anything. @param {string} markdown */
const formatted = (markdown) =>
  runsIn(markdown).map(({ text, style, url }) => {
    const address = url && webAddress(url);
    if (!address) return style ? h(style, {}, text) : text;
    return h("a", { href: address.href, target: "_blank", rel: "noopener noreferrer" }, `${text} (${address.host})`);
  });

/** @param {Entry} entry */
function markOf({ interrupted, withImage, typed, partial }) {
  if (interrupted) return "Interrupted";
  return withImage ? "With a picture" : typed && partial ? "Waiting" : "";
}

/** @param {Entry} entry */
export const speakerOf = (entry) =>
  entry.side === "person" ? (entry.speaker ?? "") : entry.side === "fault" ? "Something went wrong" : assistantName();

export class Bubble {
  #name = h("bdi", { className: "name" });
  #time = h("time");
  #mark = h("span", { className: "mark" });
  #words = h("p", { className: "words", dir: "auto" });
  #hint = h("div", { className: "hint" });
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
    const before = this.#shown;
    this.#shown = entry;
    const className = `bubble ${entry.side}${entry.partial ? " partial" : ""}`;
    if (this.element.className !== className) this.element.className = className;
    setText(this.#name, speakerOf(entry));
    setText(this.#mark, markOf(entry));
    if (entry.missing && !this.#hint.parentNode) {
      fill(this.#hint, connectHint(entry.missing));
      this.element.append(this.#hint);
    }
    if (entry.side !== "assistant") setText(this.#words, [entry.text.trim(), entry.remedy].filter(Boolean).join("\n"));
    else if (entry.text !== before?.text) fill(this.#words, ...formatted(entry.text.trim()));
  }
}
