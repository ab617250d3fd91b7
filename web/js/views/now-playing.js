// What is playing, with its controls: above the composer, and on the lock screen.

/** @import { Playing } from "../types.js" */
import { controlMusic } from "../box/media.js";
import { isPaired, shortTime, state, watch } from "../state.js";
import { attempt, iconButton, titled } from "./controls.js";
import { byId, fill, h } from "./dom.js";
import { musicPanel } from "./panels/music.js";
import { openSheet } from "./sheet.js";

/** @type {[MediaSessionAction, string][]} */
const LOCK_SCREEN = [
  ["play", "resume"],
  ["pause", "pause"],
  ["stop", "stop"],
  ["nexttrack", "next"],
  ["previoustrack", "back"],
];

/** @param {Playing} playing */
function draw({ item, paused, stops_at: stopsAt }) {
  const detail = [item.artist, stopsAt && `until ${shortTime(stopsAt)}`].filter(Boolean).join(" · ");
  const steps = isPaired() && (item.kind === "song" || item.kind === "podcast");
  const about = h("button", { type: "button", className: "opener", disabled: !isPaired() }, titled(item.title, detail));
  about.onclick = () => openSheet(musicPanel);
  fill(
    byId("now-playing"),
    about,
    steps && iconButton("back", "Previous", () => controlMusic("back")),
    iconButton(
      paused ? "play" : "pause",
      paused ? "Resume" : "Pause",
      () => controlMusic(paused ? "resume" : "pause"),
      "pause",
    ),
    steps && iconButton("next", "Next", () => controlMusic("next")),
    iconButton("stop", "Stop the music", () => controlMusic("stop")),
  );
}

/** @param {Playing | null} playing */
function showOnLockScreen(playing) {
  const session = navigator.mediaSession;
  if (!session) return;
  session.metadata = playing && new MediaMetadata(playing.item);
  session.playbackState = playing ? (playing.paused ? "paused" : "playing") : "none";
  for (const [button, action] of LOCK_SCREEN)
    session.setActionHandler(button, playing && (() => attempt(() => controlMusic(action))));
}

export function mountNowPlaying() {
  watch(
    () => [state.playing],
    () => {
      byId("now-playing").hidden = !state.playing;
      if (state.playing) draw(state.playing);
      showOnLockScreen(state.playing);
    },
  );
}
