// What a tool or a plug-in puts on the page: a picture, data, or sources. None of it is trusted.

/** @import { Entry } from "../types.js" */
import { humanised } from "../state.js";
import { webAddress } from "../transcript.js";
import { fill, h } from "./dom.js";

// Beyond these a phone shows nothing that can be read, and a large result would stall it.
const MOST_ROWS = 50;
const MOST_DEPTH = 2;
const MOST_CHARACTERS = 2000;

/** @param {unknown} value @returns {value is Record<string, unknown>} */
const isRecord = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** @param {unknown} value */
function plain(value) {
  const text = typeof value === "string" ? value : (JSON.stringify(value ?? undefined) ?? "–");
  return text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}…` : text;
}

/** @param {Record<string, unknown>[]} rows */
function table(rows) {
  const columns = [...new Set(rows.flatMap(Object.keys))].slice(0, MOST_ROWS);
  const head = h("tr", {}, ...columns.map((name) => h("th", { scope: "col" }, humanised(name))));
  const body = rows.map((row) => h("tr", {}, ...columns.map((name) => h("td", {}, plain(row[name])))));
  const scrolling = { className: "wide", tabIndex: 0, role: "group", "aria-label": "Table" };
  return h("div", scrolling, h("table", {}, h("thead", {}, head), h("tbody", {}, ...body)));
}

/** JSON as a table, a list, or names and values. Null if it is empty. @param {unknown} value @returns {Node | null} */
export function structured(value, depth = 0) {
  if (value === null || value === undefined) return null;
  if (typeof value !== "object" || depth >= MOST_DEPTH) return h("span", { dir: "auto" }, plain(value));
  const all = Object.entries(value);
  if (all.length === 0) return null;
  const some = all.slice(0, MOST_ROWS);
  const items = some.map(([, item]) => item);
  /** @param {unknown} item */
  const inner = (item) => structured(item, depth + 1) ?? "–";
  const shown = isRecord(value)
    ? h("dl", {}, ...some.flatMap(([name, item]) => [h("dt", {}, humanised(name)), h("dd", {}, inner(item))]))
    : items.every(isRecord)
      ? table(items)
      : h("ul", {}, ...items.map((item) => h("li", {}, inner(item))));
  return some.length === all.length ? shown : h("div", {}, shown, `and ${all.length - some.length} more`);
}

/** @param {{title: string, url: string}} source */
function sourceLink({ title, url }) {
  const address = webAddress(url);
  if (!address) return h("p", { className: "source" }, title || url);
  const link = { className: "source", href: address.href, target: "_blank", rel: "noopener noreferrer" };
  // The host is always in sight, since a title can claim anything.
  return h("a", link, h("bdi", {}, title || address.pathname), h("small", {}, address.host));
}

export class Shown {
  element = h("li", { className: "shown card" });

  /** @param {Entry} entry */
  show({ shown }) {
    if (!shown || this.element.hasChildNodes()) return;
    const { title, image, data, sources } = shown;
    const heading = title || (sources.length > 0 && "Sources");
    fill(
      this.element,
      heading && h("h3", { dir: "auto" }, heading),
      image?.startsWith("data:image/") && h("img", { src: image, alt: title || "A picture from the assistant" }),
      structured(data),
      sources.length > 0 && h("div", {}, ...sources.slice(0, MOST_ROWS).map(sourceLink)),
    );
  }
}
