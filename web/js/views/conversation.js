// The scrolling conversation. Only a window of it is in the page, so its length costs nothing.

import { loadOlder } from "../box/journal.js";
import { assistantName, state, watch } from "../state.js";
import { Activity } from "./activity.js";
import { Bubble } from "./bubble.js";
import { byId } from "./dom.js";
import { Shown } from "./shown.js";

const WINDOW = 90;
const STEP = 30;
// The window moves when the reader is this near its edge.
const EDGE_PX = 600;
// Within this of the end, the reader is following along.
const FOLLOWING_PX = 32;

const scroller = byId("scroller");
const list = byId("bubbles");
/** @type {Map<string, Bubble | Activity | Shown>} */
let bubbles = new Map();
let following = true;
let start = 0;
let lastTop = 0;

/** @param {string} side */
const viewFor = (side) => (side === "tool" ? new Activity() : side === "shown" ? new Shown() : new Bubble());
const entries = () => [...state.history, ...state.live];
const distanceToEnd = () => scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight;

/** @param {number} shift how many entries to move the window by */
function draw(shift = 0) {
  const all = entries();
  const [firstKey] = bubbles.keys();
  // Older pages arrive in front, so the window is found again by its first bubble.
  const found = all.findIndex(({ key }) => key === firstKey);
  const furthest = Math.max(0, all.length - WINDOW);
  following ||= all.length === 0;
  start = following ? furthest : Math.max(0, Math.min(furthest, (found < 0 ? start : found) + shift));

  // Safari has no scroll anchoring, so the reader's place is kept by hand.
  const top = scroller.scrollTop;
  const anchor = following ? undefined : [...bubbles.values()].find(({ element }) => element.offsetTop >= top)?.element;
  const anchorTop = anchor?.offsetTop ?? 0;

  const before = bubbles;
  bubbles = new Map();
  for (const entry of all.slice(start, start + WINDOW)) {
    const bubble = before.get(entry.key) ?? bubbles.get(entry.key) ?? viewFor(entry.side);
    bubble.show(entry);
    bubbles.set(entry.key, bubble);
  }
  for (const [key, { element }] of before) if (!bubbles.has(key)) element.remove();
  let next = list.firstElementChild;
  for (const { element } of bubbles.values()) {
    if (element === next) next = next.nextElementSibling;
    else list.insertBefore(element, next);
  }

  byId("room").classList.toggle("silent", all.length === 0);
  byId("to-latest").hidden = following;
  if (following) scroller.scrollTop = scroller.scrollHeight;
  else if (anchor?.isConnected && anchor.offsetTop !== anchorTop)
    scroller.scrollTop = top + anchor.offsetTop - anchorTop;
  lastTop = scroller.scrollTop;
  if (start < STEP && (scroller.scrollTop < EDGE_PX || !following)) loadOlder();
}

function onScroll() {
  const atLatest = start + WINDOW >= entries().length;
  // Only a move upwards lets go of the end: a resize also scrolls.
  if (atLatest && distanceToEnd() < FOLLOWING_PX) following = true;
  else if (scroller.scrollTop < lastTop) following = false;
  lastTop = scroller.scrollTop;
  byId("to-latest").hidden = following;
  if (following) return;
  if (scroller.scrollTop < EDGE_PX) draw(-STEP);
  else if (!atLatest && distanceToEnd() < EDGE_PX) draw(STEP);
}

export function showLatest() {
  following = true;
  draw();
}

export function mountConversation() {
  scroller.addEventListener("scroll", onScroll, { passive: true });
  new ResizeObserver(() => following && draw()).observe(scroller);
  // A picture has no height until it has loaded.
  list.addEventListener("load", () => following && draw(), { capture: true });
  byId("to-latest").onclick = () => {
    showLatest();
    scroller.focus();
  };
  byId("expand").onclick = () => {
    byId("expand").setAttribute("aria-pressed", String(byId("room").classList.toggle("reading")));
  };
  watch(
    () => [state.history, state.live, state.openCalls, assistantName()],
    () => draw(!following && scroller.scrollTop < EDGE_PX ? -STEP : 0),
  );
}
