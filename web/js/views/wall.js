// The dimmed clock for a tablet on the wall. The call goes on behind it, and speech or a tap wakes it.

import { whatRings } from "../ringing.js";
import { state, watch } from "../state.js";
import { caption, currentPhase } from "./caption.js";
import { byId, setText } from "./dom.js";
import { isSheetOpen } from "./sheet.js";
import { showWeather } from "./wall-weather.js";

const QUIET_MS = 60_000;
const MINUTE_MS = 60_000;
// Plain noise makes the orb "hear", so it takes a real turn, or a fault, to light the room.
const WAKING = new Set(["thinking", "speaking", "fault"]);

const wall = byId("wall", HTMLDialogElement);
let clockTimer = 0;
let quietTimer = 0;

function tick() {
  const now = new Date();
  const parts = new Intl.DateTimeFormat(undefined, { hour: "numeric", minute: "2-digit" }).formatToParts(now);
  const digits = parts.filter(({ type }) => type !== "dayPeriod").map(({ value }) => value);
  setText(byId("wall-time"), digits.join("").trim());
  setText(byId("wall-date"), now.toLocaleDateString(undefined, { weekday: "long", day: "numeric", month: "long" }));
  showWeather();
  // It wanders a little, so that it does not burn into the screen.
  wall.style.setProperty("--drift", String(Math.sin(now.getMinutes())));
  clockTimer = setTimeout(tick, MINUTE_MS - (now.getTime() % MINUTE_MS));
}

export function dim() {
  if (wall.open) return;
  clearTimeout(clockTimer);
  wall.showModal();
  tick();
}

function putOffDimming() {
  clearTimeout(quietTimer);
  if (!state.dimWhenQuiet || state.screen !== "room") return;
  // The clock must not hide that the camera is on.
  const inUse = () => isSheetOpen() || state.camera || state.holding || whatRings() || state.live.length > 0;
  quietTimer = setTimeout(() => (inUse() ? putOffDimming() : dim()), QUIET_MS);
}

export function mountWall() {
  byId("wake").onclick = () => wall.close();
  wall.addEventListener("close", () => wall.open || clearTimeout(clockTimer));
  for (const activity of ["pointerdown", "keydown", "wheel"])
    addEventListener(activity, putOffDimming, { passive: true });
  watch(
    () => [
      state.dimWhenQuiet,
      state.screen,
      WAKING.has(currentPhase().phase),
      state.arrived,
      whatRings(),
      state.followUp,
    ],
    () => {
      wall.close();
      putOffDimming();
    },
  );
  const standing = () => (state.call === "idle" && state.reachable ? "Not listening" : caption()[0]);
  watch(
    () => [standing(), state.camera],
    () => setText(byId("wall-phase"), state.camera ? `${standing()} · Camera on` : standing()),
  );
}
