// The Markdown that models write unasked, as runs of plain text. Pure, and it never makes HTML.

/** @typedef {{text: string, style?: "strong" | "em" | "code" | "s", url?: string}} Run */

// A mark counts only at a word's edge, so that 2*3*4 and snake_case stay. A reply may end before its closing mark.
const INLINE = new RegExp(
  [
    /\\(?<escaped>[\\`*_#|~[\]])/,
    /(?<ticks>`+)(?<code>[^`]+)\k<ticks>/,
    /!?\[(?<label>[^[\]]+)\]\((?<url>(?:[^\s()]|\([^\s()]*\))+)[^()]*\)/,
    /(?<edge>^|[^\w*\\])(?:(?<pair>\*\*\*?|__|~~)(?<bold>[^\s*].*?)(?:\k<pair>|$)|(?<one>[*_])(?<slanted>[^\s*_](?:.*?[^\s*])??)\k<one>(?![\w*]))/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

/** @param {string} line @param {Run["style"]} [style] @returns {Run[]} */
function inline(line, style) {
  /** @type {Run[]} */
  const runs = [];
  let from = 0;
  for (const match of line.matchAll(INLINE)) {
    const { escaped, code, label, url, edge = "", pair, bold, slanted } = match.groups ?? {};
    runs.push({ text: line.slice(from, match.index) + edge + (escaped ?? ""), style });
    if (code) runs.push({ text: code, style: "code" });
    if (label) runs.push({ text: withoutMarkdown(label), style, url });
    if (bold) runs.push(...inline(bold, pair === "~~" ? "s" : "strong"));
    if (slanted) runs.push(...inline(slanted, style ?? "em"));
    from = match.index + match[0].length;
  }
  return [...runs, { text: line.slice(from), style }];
}

/** @param {string} line @returns {Run[] | null} null for a line that only draws a rule */
function block(line) {
  if (/^[\s|:]*(?:[-*_=][\s|:]*){3,}$/.test(line)) return null;
  const heading = /^\s*#{1,6}\s+(.*)/.exec(line)?.[1];
  if (heading) return inline(heading, "strong");
  const cells = /^\s*\|(.+)\|\s*$/.exec(line)?.[1]?.split("|");
  if (cells) return inline(cells.map((cell) => cell.trim()).join(" · "));
  return inline(line.replace(/^\s*(?:> )+(?!\d)/, "").replace(/^(\s*)[-*+]\s+/, "$1• "));
}

/** @param {string} text @returns {Run[]} */
export function runsIn(text) {
  /** @type {Run[]} */
  const runs = [];
  let fenced = false;
  for (const line of text.split("\n")) {
    const isFence = /^\s*```[^`]*$/.test(line);
    if (isFence) fenced = !fenced;
    /** @type {Run[] | null} */
    const more = isFence ? null : fenced ? [{ text: line, style: "code" }] : block(line);
    if (more) runs.push({ text: runs.length > 0 ? "\n" : "" }, ...more);
  }
  return runs.filter((run) => run.text);
}

/** @param {string} text @returns {string} */
export const withoutMarkdown = (text) =>
  runsIn(text)
    .map((run) => run.text)
    .join("");
